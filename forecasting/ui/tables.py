"""Result tables as people read them."""

from numbers import Real

import pandas as pd
import streamlit as st

from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.holdout import Comparison, winners
from forecasting.exports.readable import readable, written
from forecasting.models import METHODS
from forecasting.units import Unit


def figure(cell: object) -> str:
    if not isinstance(cell, Real) or isinstance(cell, int):
        return str(cell)
    value = float(cell)
    return (
        ""
        if value != value
        else f"{value:,.0f}"
        if abs(value) >= 1e5
        else f"{value:,.2f}"
        if abs(value) >= 10
        else f"{value:.3g}"
    )


def show_whole(table: pd.DataFrame, alt: str) -> None:
    st.dataframe(table, hide_index=True, height="content", row_height=30, alt=alt)


def errors_by_horizon(comparison: Comparison, metric: str) -> None:
    errors = comparison.by_horizon(metric)
    cells = winners(errors).map(lambda best: "★ " if best else "") + errors.map(
        written, name=metric, unit=comparison.series.unit
    )
    cells.columns = [comparison.series.frequency.count(horizon) for horizon in errors.columns]
    cells.insert(0, "Method", [METHODS[method].title for method in errors.index])
    right = {name: st.column_config.TextColumn(alignment="right") for name in cells.columns[1:]}
    st.dataframe(
        cells,
        hide_index=True,
        height="content",
        row_height=30,
        column_config=right,
        alt="Each method's error by horizon; a star marks the best",
    )


def show_readable(table: pd.DataFrame, unit: Unit, alt: str) -> None:
    if not table.empty:
        cells = readable(table, unit)
        columns = {
            name: st.column_config.TextColumn(alignment="right")
            for name in cells.columns[table.dtypes.map(lambda dtype: dtype.kind == "f").to_numpy(bool)]
        }
        st.dataframe(
            cells,
            hide_index=True,
            row_height=30,
            column_config=columns,
            height="content" if len(table) < 15 else 420,
            alt=alt,
        )


def backtest_summary(backtest: Backtest) -> None:
    summary = backtest.summary
    amount = "{:.1f}%".format if backtest.in_percent else backtest.series.unit.format
    cells = {
        "Method": [METHODS[method].title for method in summary.index],
        "Average miss": summary.error.map(amount),
        "Bias": summary.bias.map(amount),
        "Inside 80% range": summary.coverage_80.map("{:.0%}".format),
        "Inside 95% range": summary.coverage_95.map("{:.0%}".format),
        "Forecasts scored": summary.forecasts,
        "p-value": summary.p_value.map(lambda p: "" if pd.isna(p) else f"{p:.2f}"),
    }
    show_whole(pd.DataFrame(cells), "Each method's backtest record, best first")
