"""A forecast as plain tables, shared by the pages, the command line, the downloads and the workbook."""

from collections.abc import Callable

import pandas as pd

from forecasting.market.ledger import Ledger
from forecasting.models.forecast import Forecast, bounds_of
from forecasting.outlook.view import Outlook
from forecasting.presenting.columns import in_unit, named
from forecasting.projection.fiscal import Outturn, totals
from forecasting.projection.months import months
from forecasting.series import Series
from forecasting.series.periods import label
from forecasting.series.units import Unit

_OUTTURN = ["actual_to_date", "total", "lower_80", "upper_80", "growth_percent"]


def by_period(outlook: Outlook) -> pd.DataFrame:
    return named(outlook.ledger.history, outlook.forecast.to_frame().reset_index())


def _figures(outturn: Outturn) -> tuple[float, ...]:
    return outturn.actual_to_date, outturn.total, *outturn.range_80, 100 * outturn.growth


def fiscal(ledger: Ledger, fiscal_start: int, by_quarter: bool = False) -> pd.DataFrame:
    """Tabulate the fiscal years or quarters. An incomplete one keeps its row, with blanks."""
    spans = totals(ledger, fiscal_start, by_quarter)
    rows = [(total.label if by_quarter else total.fiscal_year, *_figures(total)) for total in spans]
    table = pd.DataFrame(rows, columns=["quarter" if by_quarter else "fiscal_year", *_OUTTURN])
    return in_unit(table, ledger.history.unit)


def by_year(outlook: Outlook) -> pd.DataFrame:
    return named(outlook.ledger.history, fiscal(outlook.ledger, outlook.analysis.plan.fiscal_start))


def by_month(outlook: Outlook) -> pd.DataFrame:
    """Total a forecast of days or weeks by month."""
    rows = [(label(month.month), *_figures(month)) for month in months(outlook.ledger, len(outlook.forecast.point))]
    return named(outlook.ledger.history, pd.DataFrame(rows, columns=["month", *_OUTTURN]))


def assuming(table: Callable[[Outlook], pd.DataFrame], outlook: Outlook) -> pd.DataFrame:
    """Add a last column for what the forecast assumes, since a CSV file has nowhere else for it."""
    assumed = " ".join(map(str, outlook.assumptions()))
    return table(outlook).assign(assumptions=assumed) if assumed else table(outlook)


def with_total(rows: pd.DataFrame, forecast: Forecast, unit: Unit) -> pd.DataFrame:
    """Add a row for a forecast's sum or mean, whose ranges are those of the summed paths."""
    point, name = unit.combined(forecast.point), "Total" if unit.adds_up else "Average"
    whole = pd.DataFrame([{"period": name, "forecast": point, **bounds_of(unit.combined(forecast.paths), point)}])
    return pd.concat([rows, in_unit(whole, unit)], ignore_index=True)


def over_time(series: Series, forecast: Forecast) -> pd.DataFrame:
    """Return the recent actuals, and then the forecast with its 80% range."""
    ahead = forecast.to_frame()[["forecast", "lower_80", "upper_80"]]
    recent = pd.DataFrame({"actual": series.values}, series.periods)[-max(len(ahead), 2 * series.season, 8) :]
    rows = pd.concat([recent, ahead], axis=1).rename_axis("period").reset_index()
    return named(series, rows).drop(columns="series")
