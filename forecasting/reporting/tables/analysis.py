"""An analysis' results as plain tables, shared by the command line, the downloads and the workbook."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import pandas as pd

from forecasting.analysis import Analysis, methods, results
from forecasting.analysis.assumptions import assumptions
from forecasting.analysis.whatif import baseline
from forecasting.core.errors import InputError
from forecasting.evaluation.holdout import Comparison
from forecasting.models.combination import CombinationFit
from forecasting.models.forecast import Forecast, bounds_of
from forecasting.models.lineup import title_of
from forecasting.presenting.columns import in_unit
from forecasting.reporting.tables import planning
from forecasting.reporting.tables.candidates import candidate_table
from forecasting.series import Series
from forecasting.series.periods import labels
from forecasting.series.units import PERCENT, Unit

Subject = TypeVar("Subject")


def or_reason(table: Callable[[Subject], pd.DataFrame], subject: Subject) -> pd.DataFrame:
    """The table, or why it cannot be made."""
    try:
        return table(subject)
    except InputError as error:
        return pd.DataFrame({"not available": [str(error)]})


def named(series: Series, table: pd.DataFrame) -> pd.DataFrame:
    """With the series' name in front, its unit behind, and periods written as labels."""
    result = in_unit(table, series.unit)
    for name, dtype in zip(table.columns, table.dtypes, strict=True):
        if isinstance(dtype, pd.PeriodDtype):
            result[name] = labels(pd.PeriodIndex(table[name]))
    result.insert(0, "series", series.name)
    return result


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


def forecast(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, results.forecast(analysis).to_frame().reset_index())


def outlook(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, planning.outlook(baseline(analysis), analysis.plan.fiscal_start))


def assuming(table: Callable[[Analysis], pd.DataFrame]) -> Callable[[Analysis], pd.DataFrame]:
    """With a last column for what the forecast assumes, if anything, since a CSV file has nowhere else for it."""

    def made(analysis: Analysis) -> pd.DataFrame:
        assumed = " ".join(map(str, assumptions(analysis.with_plan(measure="series"))))
        return table(analysis).assign(**{"assumptions": assumed} if assumed else {})

    return made


def with_total(rows: pd.DataFrame, forecast: Forecast, unit: Unit) -> pd.DataFrame:
    """A forecast's rows, and below them their sum or mean, whose ranges are those of the summed paths."""
    point, name = unit.combined(forecast.point), "Total" if unit.adds_up else "Average"
    whole = pd.DataFrame([{"period": name, "forecast": point, **bounds_of(unit.combined(forecast.paths), point)}])
    return pd.concat([rows, in_unit(whole, unit)], ignore_index=True)


def over_time(series: Series, forecast: Forecast, horizon: int | None = None) -> pd.DataFrame:
    """The recent actuals, and then the forecast with its 80% range."""
    ahead = forecast.to_frame()[["forecast", "lower_80", "upper_80"]][:horizon]
    recent = pd.DataFrame({"actual": series.values}, series.periods)[-max(len(ahead), 2 * series.season, 8) :]
    rows = pd.concat([recent, ahead], axis=1).rename_axis("period").reset_index()
    return named(series, rows).drop(columns="series")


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


def data(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, analysis.series.to_frame())
