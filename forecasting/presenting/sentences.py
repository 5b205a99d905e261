"""What a series and its forecast come to, in sentences that a finance reader follows."""

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.models.forecast import Forecast, range_80
from forecasting.series import Series
from forecasting.series.periods import label, span_label
from forecasting.series.status import Status
from forecasting.series.units import DIGITS, Unit, digits_to_show

AS_ONE_SERIES = "This page treats the total as one series. The Forecast page also draws on the forecast of each part."


def growth_words(growth: float) -> str:
    if abs(growth) < 0.0005:
        return ", level with a year earlier"
    return "" if np.isnan(growth) else f", {'up' if growth >= 0 else 'down'} {abs(growth):.1%} on a year earlier"


def amount_words(unit: Unit, amount: float, digits: int = DIGITS) -> str:
    """Word an amount over some periods, as in "$2.89B of win" or "a hold of 9.1% on average"."""
    figure = unit.format(amount, digits)
    if unit.kind == "other":
        return figure
    return f"{figure} of {unit.measure}" if unit.adds_up else f"a {unit.measure} of {figure} on average"


def growth_on(series: Series, amount: float, earlier: Floats, length: int) -> float:
    """Return the growth on the same periods a year before, or NaN unless all of them were observed."""
    return (
        amount / base - 1 if len(earlier) == length and (base := float(series.unit.combined(earlier))) > 0 else np.nan
    )


def _comparable(series: Series) -> Floats:
    """Return the values to compare with last year's. A closure that recurs is in both years, and so stays."""
    return np.where(series.recurring.shut, series.amounts, series.observed)


def year_before(series: Series, first: int, length: int) -> slice:
    frequency = series.frequency
    start = first - (frequency.year_lag if length < frequency.per_year else frequency.per_year)
    return slice(start, start + length) if start >= 0 else slice(0)


def _year_before(series: Series, first: int, length: int) -> Floats:
    return _comparable(series)[year_before(series, first, length)]


def history_finding(given: Series) -> str:
    series = given.completed
    so_far = (
        f" {label(given.end)} has {given.unit.format(given.values[-1])} so far." if len(given) > len(series) else ""
    )
    opens_in_part = len(series) > 1 and series.status[0] == Status.PARTIAL
    length = min(series.frequency.per_year, len(series) - opens_in_part)
    latest = np.where(series.recurring.shut, series.amounts, series.values)[-length:]
    if np.isnan(latest).any() or length == 1:
        length, latest = 1, series.values[-1:]
    amount = float(series.unit.combined(latest))
    growth = growth_words(growth_on(series, amount, _year_before(series, len(series) - length, length), length))
    when = f"the {series.frequency.count(length)} to {label(series.end)}" if length > 1 else label(series.end)
    average = "" if series.unit.adds_up or length == 1 else " on average"
    growth = "" if np.isnan(_comparable(series)[-length:]).any() else growth
    return f"{series.unit.format(amount)}{average} in {when}{growth}.{so_far}"


def unobserved_summary(series: Series) -> str:
    spans = [f"{span_label(first, last)} {why.name.lower()}" for first, last, why in series.spans()]
    spans[:0] = [f"closed {when}" for when in series.recurring.when]
    return "; ".join(spans[:8]) + (f"; and {len(spans) - 8} more" if len(spans) > 8 else "")


def forecast_finding(series: Series, forecast: Forecast) -> str:
    horizon, money = len(forecast.point), series.unit.format
    amount = float(series.unit.combined(forecast.point))
    low, high = range_80(series.unit.combined(forecast.paths), amount)
    digits = digits_to_show(amount, high - low)
    growth = growth_words(growth_on(series, amount, _year_before(series, len(series), horizon), horizon))
    return (
        f"Expect {amount_words(series.unit, amount, digits)} over the next "
        f"{series.frequency.count(horizon)}{growth}. "
        f"There is an 80% chance of {money(low, digits)} to {money(high, digits)}."
    )
