"""Result tables as people read them. They are plain HTML, which draws in a fraction of a data grid's time."""

import re
from collections.abc import Container
from numbers import Real

import pandas as pd
import streamlit as st

from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.holdout import Comparison, winners
from forecasting.evaluation.metrics import METRICS
from forecasting.models.lineup import title_of
from forecasting.presenting.html import BEST, to_html
from forecasting.presenting.readable import readable, written
from forecasting.series.units import Unit
from forecasting.study.sentences.accuracy import miss


def _show(table: str) -> None:
    st.html(f'<div class="results" tabindex="0">{table}</div>')


def show_text(
    cells: pd.DataFrame, alt: str, figures: Container[str] = (), caption: str = "", strong: Container[int] = ()
) -> None:
    _show(to_html(cells, figures, alt, caption, strong=strong))


def show_readable(table: pd.DataFrame, title: str, totals: int = 0) -> None:
    if not table.empty:
        _show(readable(table, title, totals))


def errors_by_horizon(comparison: Comparison, metric: str) -> None:
    errors, series = comparison.by_horizon(metric), comparison.series
    rows = [
        [
            title_of(method),
            *(BEST * best + written(error, metric, series.unit) for error, best in zip(own, won, strict=True)),
        ]
        for method, own, won in zip(errors.index, errors.to_numpy(), winners(errors).to_numpy().tolist(), strict=True)
    ]
    horizons = [series.frequency.count(horizon) for horizon in errors.columns]
    show_text(
        pd.DataFrame(rows, columns=["Method", *horizons], dtype=object),
        "Each method's error by horizon; a star marks the best",
        horizons,
        f"{METRICS[metric]} by horizon · {series.unit.label()}{' squared' * (metric == 'mse')}",
    )


def backtest_summary(backtest: Backtest) -> None:
    figures = ["Average miss", "Bias", "Inside 80% range", "Inside 95% range", "Forecasts scored", "p-value"]
    rows = [
        (
            title_of(row.Index),
            *(miss(error, backtest.split) for error in (row.error, row.bias)),
            f"{row.coverage_80:.0%}",
            f"{row.coverage_95:.0%}",
            row.forecasts,
            "" if pd.isna(row.p_value) else f"{row.p_value:.2f}",
        )
        for row in backtest.summary.itertuples()
    ]
    show_text(
        pd.DataFrame(rows, columns=["Method", *figures], dtype=object),
        "Each method's backtest record, best first",
        figures,
        f"Backtest, best first · {backtest.series.unit.label()}",
    )


def _statistic(cell: object) -> str:
    if not isinstance(cell, Real) or isinstance(cell, int):
        return str(cell)
    if pd.isna(value := float(cell)):
        return ""
    return format(value, ",.0f" if abs(value) >= 1e5 else ",.2f" if abs(value) >= 10 else ".3g")


def sarima_models(table: pd.DataFrame, unit: Unit) -> None:
    rows = [[_statistic(cell) for cell in row] for row in table.to_numpy()]
    # A heading wraps between a model's parts, and never inside one.
    models = [
        re.sub(r"(?<=[^,:]) (?!with)", "\N{NO-BREAK SPACE}", re.sub("S?ARIMA", "", name)) for name in table.columns[1:]
    ]
    with st.container(key="candidates"):
        show_text(
            pd.DataFrame(rows, columns=["Statistic", *models], dtype=object),
            "The current and the pinned SARIMA models",
            models,
            f"Fitted to: {unit.label(scaled=True)}",
        )
