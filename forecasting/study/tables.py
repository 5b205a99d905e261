"""The study's results as plain tables, shared by the pages, the command line and the workbook."""

from contextlib import suppress

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.evaluation.holdout import Comparison
from forecasting.models.combination import CombinationFit
from forecasting.models.lineup import title_of
from forecasting.presenting.columns import in_unit, named
from forecasting.series.units import PERCENT
from forecasting.study import methods, results
from forecasting.study.candidates import candidate_table


def _of_holdout(comparison: Comparison, table: pd.DataFrame) -> pd.DataFrame:
    """One-step errors are far smaller, and must never pass for the usual ones."""
    table = named(comparison.series, table)
    return table.assign(forecast_from="one step ahead") if comparison.one_step else table


def metrics(analysis: Analysis) -> pd.DataFrame:
    comparison = results.comparison(analysis)
    return _of_holdout(comparison, comparison.metrics)


def holdout_forecasts(analysis: Analysis) -> pd.DataFrame:
    comparison = results.comparison(analysis)
    return _of_holdout(comparison, comparison.table)


def sarima_models(analysis: Analysis) -> pd.DataFrame:
    """The current model and the pinned ones. One that is both has one column."""
    pinned, heading = methods.pinned(analysis), "Current"
    with suppress(InputError):
        current = methods.sarima_as_fitted(analysis)
        heading = f"Current{', pinned' * (current in pinned.values())}: {current.label}"
        pinned = {label: model for label, model in pinned.items() if model != current}
    return candidate_table({heading: methods.sarima(analysis), **pinned}, methods.training(analysis)).reset_index()


def as_fitted(analysis: Analysis) -> pd.DataFrame:
    comparison = results.comparison(analysis)
    rows = [
        (
            title_of(name),
            comparison.fits[name].description if name in comparison.fits else "",
            comparison.failures.get(name, ""),
        )
        for name in comparison.methods
    ]
    return pd.DataFrame(rows, columns=["method", "fitted on the training data", "why it could not run"])


def backtest_summary(analysis: Analysis) -> pd.DataFrame:
    backtest, series = results.backtest(analysis), analysis.series
    unit = series.unit.replace(currency=PERCENT, scale=1) if backtest.split.in_percent else series.unit
    return in_unit(named(series, backtest.summary.reset_index()), unit)


def backtest_forecasts(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, results.backtest(analysis).table)


def members(fit: CombinationFit) -> pd.DataFrame:
    rows = [(member.title, f"{member.weight:.0%}", member.fit.description) for member in fit.members]
    return pd.DataFrame(rows, columns=["Member", "Weight", "As fitted"])
