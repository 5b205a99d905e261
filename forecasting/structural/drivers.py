"""Other series as regressors: their values over any span, with an assumption where none is given."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, interpolate, median, present
from forecasting.core.caching import remembered
from forecasting.core.errors import InputError
from forecasting.series import Series
from forecasting.series.periods import Frequency, parse_period
from forecasting.structural.seasonal import STRONG_SEASON, seasonal_strength

_NEARLY_ALWAYS = 0.8  # a driver that is 0 less often than the rest of the time is an amount, such as machines
_FAR_OUT = 3  # times
_TREND_YEARS = 5
_FURTHEST = np.log(1000)  # of a default future from the last value, so that a long horizon cannot overflow
_YEARS_AHEAD = 2  # a convention: how far the assumed values are written out around typed ones


def _held(known: Floats, per_year: int) -> float:
    """Give the value that a driver is held at: 0 if it comes and goes, or else its latest, unless that is far out."""
    is_on = known[-max(2, per_year // 2) :].all() or np.mean(known != 0) >= _NEARLY_ALWAYS
    if len(known) < 2 or not is_on:
        return 0.0
    usual = median(known[-3:])
    return float(known[-1]) if abs(usual) / _FAR_OUT <= abs(known[-1]) <= abs(usual) * _FAR_OUT else usual


def _filled(driver: Series) -> Floats:
    is_ticked = (present(driver.values) == 1).all()  # a 1 marks each period that has it, and the rest are blank
    return np.nan_to_num(driver.values) if is_ticked else interpolate(driver.values)


def _is_seasonal(known: Floats, season: int) -> bool:
    return len(known) >= 2 * season and seasonal_strength(known, season) > STRONG_SEASON


def _yearly_rate(known: Floats, frequency: Frequency, is_seasonal: bool) -> float:
    """Give the usual change of the logarithm in a year. Medians take no notice of a single step or an odd cell."""
    recent = known[-_TREND_YEARS * frequency.per_year :]
    if len(recent) <= frequency.year_lag or recent.min() <= 0:
        return 0.0
    logs = np.log(recent)
    quarter = frequency.season if is_seasonal else max(frequency.per_year // 4, 1)
    rates = [median(logs[lag:] - logs[:-lag]) * frequency.per_year / lag for lag in (quarter, frequency.year_lag)]
    return median(np.array([0, *rates]))  # the smaller, if the two agree in sign


def trend_growth(driver: Series) -> float:
    """Return how fast a driver has grown in its last five years, in percent a year. Its default future goes on so."""
    known = _filled(driver)
    return float(100 * np.expm1(_yearly_rate(known, driver.frequency, _is_seasonal(known, driver.season))))


@remembered(128)
def _carried_on(driver: Series) -> tuple[Floats, Floats, float]:
    """Give a driver's values without gaps, the cycle that repeats after them, and its growth in each period."""
    known, frequency = _filled(driver), driver.frequency
    is_seasonal = _is_seasonal(known, driver.season)
    cycle = known[-driver.season :] if is_seasonal else np.array([_held(known, frequency.per_year)])
    return known, cycle, _yearly_rate(known, frequency, is_seasonal) / frequency.per_year


def driver_values(driver: Series, first: pd.Period, length: int) -> Floats:
    """Give a driver over any span. Past its end it grows as it has, with its season; an on-off one is 0."""
    known, cycle, rate = _carried_on(driver)
    positions = driver.position(first) + np.arange(length)
    cycles, place = np.divmod(np.maximum(positions - len(known), 0), len(cycle))
    ahead = cycle[place] * np.exp(np.minimum(rate * len(cycle) * (cycles + 1), _FURTHEST))
    on_off = not known.all() or not np.ptp(known)
    inside = known[positions.clip(0, len(known) - 1)]
    return np.where(positions >= len(known), ahead, np.where((positions < 0) & on_off, 0.0, inside))


def with_growth(driver: Series, growth: Mapping[int, float], after: pd.Period) -> Series:
    """Write a driver's future from its growth on a year before, in percent by calendar year.

    Periods up to `after`, which may be of any frequency, keep their values. Other years grow as they would have.
    """
    if not growth:
        return driver
    if min(growth.values()) <= -100:
        raise InputError(f"{driver.name} cannot fall by 100% or more in a year. Type a smaller fall.")
    lag, freq = driver.frequency.year_lag, driver.start.freq
    last = pd.Period(str(max(*growth, after.year, driver.end.year) + _TREND_YEARS)).asfreq(freq, "end")
    periods = pd.period_range(driver.start - lag, last)
    usual = driver_values(driver, periods[0], len(periods))
    values = usual.copy()
    years, ahead = periods.year, np.flatnonzero(periods.start_time > after.end_time)
    for position in ahead[ahead >= lag]:
        if years[position] in growth:
            values[position] = values[position - lag] * (1 + growth[years[position]] / 100)
        elif usual[position - lag]:
            values[position] *= values[position - lag] / usual[position - lag]
    return replace(driver, values=values[lag:])


def is_itself(driver: Series, series: Series) -> bool:
    """Whether a driver is the series itself, under any name. Two constants are alike only by chance."""
    same = driver.start == series.start and np.array_equal(driver.values[: len(series)], series.values, equal_nan=True)
    return bool(same and np.nanmax(series.values) > np.nanmin(series.values))


def with_driver_values(series: Series, given: Iterable[tuple[str, str, float]]) -> Series:
    """Set drivers' future values from rows of a driver, a period and a value. Past periods keep what they had."""
    rows = [(name, parse_period(period, series.start), value) for name, period, value in given]

    def updated(driver: Series) -> Series:
        typed = {
            driver.position(period): value
            for name, period, value in rows
            if name == driver.name and period > series.end
        }
        if not typed:
            return driver
        ahead = _YEARS_AHEAD * series.frequency.per_year
        reach = max(len(driver), max(typed) + 1, driver.position(series.end) + 1 + ahead)
        values = driver_values(driver, driver.start, reach)
        for position, value in typed.items():
            if position >= 0:
                values[position] = value
        return replace(driver, values=values)

    return replace(series, drivers=tuple(map(updated, series.drivers)))
