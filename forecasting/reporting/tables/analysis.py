"""An analysis' results as plain tables, shared by the command line, the downloads and the workbook."""

from collections.abc import Callable
from typing import TypeVar

import pandas as pd

from forecasting.analysis import Analysis, methods, results
from forecasting.core.errors import InputError
from forecasting.models import METHODS
from forecasting.models.combination import BlendFit
from forecasting.reporting.tables.candidates import candidate_table
from forecasting.series import Series
from forecasting.series.periods import labels

Subject = TypeVar("Subject")


def or_reason(table: Callable[[Subject], pd.DataFrame], subject: Subject) -> pd.DataFrame:
    """The table, or why it cannot be made."""
    try:
        return table(subject)
    except InputError as error:
        return pd.DataFrame({"not available": [str(error)]})


def named(series: Series, table: pd.DataFrame) -> pd.DataFrame:
    """With the series' name in front, and periods written as labels."""
    periods = {
        name: labels(pd.PeriodIndex(table[name])) for name in table if isinstance(table[name].dtype, pd.PeriodDtype)
    }
    return table.assign(series=series.name, **periods)[["series", *table.columns]]


def metrics(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, results.comparison(analysis).metrics)


def holdout_forecasts(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, results.comparison(analysis).table)


def forecast(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, results.forecast(analysis).to_frame().reset_index())


def sarima_models(analysis: Analysis) -> pd.DataFrame:
    return candidate_table(
        [methods.sarima(analysis), *analysis.rivals.pinned], methods.training(analysis)
    ).reset_index()


def as_fitted(analysis: Analysis) -> pd.DataFrame:
    comparison = results.comparison(analysis)
    rows = [
        (
            METHODS[name].title,
            comparison.fits[name].description if name in comparison.fits else "",
            comparison.failures.get(name, ""),
        )
        for name in comparison.methods
    ]
    return pd.DataFrame(rows, columns=["method", "fitted on the training data", "why it could not run"])


def backtest_summary(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, results.backtest(analysis).summary.reset_index())


def backtest_forecasts(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, results.backtest(analysis).table)


def members(fit: BlendFit) -> pd.DataFrame:
    rows = [(member.title, f"{member.weight:.0%}", member.fit.description) for member in fit.members]
    return pd.DataFrame(rows, columns=["Member", "Weight", "As fitted"])


def data(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, analysis.series.to_frame())
