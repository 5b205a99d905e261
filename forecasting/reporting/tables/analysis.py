"""An analysis' results as plain tables, shared by the command line, the downloads and the workbook."""

from collections.abc import Callable

import pandas as pd

from forecasting.analysis import Analysis, results
from forecasting.analysis.assumptions import assumptions
from forecasting.analysis.whatif import baseline
from forecasting.models.forecast import Forecast, bounds_of
from forecasting.presenting.columns import in_unit, named
from forecasting.reporting.tables import planning
from forecasting.series import Series
from forecasting.series.units import Unit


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


def data(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, analysis.series.to_frame())
