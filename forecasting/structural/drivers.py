"""Other series as regressors: their values over any span, with an assumption where none is given."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, interpolate, median, present
from forecasting.series import Series
from forecasting.series.periods import parse_period
from forecasting.structural.seasonal import STRONG_SEASON, seasonal_strength

_NEARLY_ALWAYS = 0.8  # a driver that is 0 less often than the rest of the time is an amount, such as machines
_FAR_OUT = 3  # times
_YEARS_AHEAD = 2  # a convention: how far the assumed values are written out around typed ones


def _held(known: Floats, per_year: int) -> float:
    """0 for one that comes and goes. Otherwise its latest value, unless that alone is far out."""
    is_on = known[-max(2, per_year // 2) :].all() or np.mean(known != 0) >= _NEARLY_ALWAYS
    if len(known) < 2 or not is_on:
        return 0.0
    usual = median(known[-3:])
    return float(known[-1]) if abs(usual) / _FAR_OUT <= abs(known[-1]) <= abs(usual) * _FAR_OUT else usual


def driver_values(driver: Series, first: pd.Period, length: int) -> Floats:
    """Past its end a driver repeats its last season if it is seasonal, is 0 if it is an on-off one, or else holds."""
    is_ticked = (present(driver.values) == 1).all()  # a 1 marks each period that has it, and the rest are blank
    known = np.nan_to_num(driver.values) if is_ticked else interpolate(driver.values)
    on_off = not known.all() or not np.ptp(known)
    at = driver.position(first) + np.arange(length)
    if len(known) >= 2 * driver.season and seasonal_strength(known, driver.season) > STRONG_SEASON:
        ahead = known[-driver.season :][(at - len(known)) % driver.season]
    else:
        ahead = np.full(length, _held(known, driver.frequency.per_year))
    inside = known[at.clip(0, len(known) - 1)]
    return np.where(at >= len(known), ahead, np.where((at < 0) & on_off, 0.0, inside))


def is_itself(driver: Series, series: Series) -> bool:
    """Whatever its name. Two constants are alike by chance."""
    same = driver.start == series.start and np.array_equal(driver.values[: len(series)], series.values, equal_nan=True)
    return bool(same and np.nanmax(series.values) > np.nanmin(series.values))


def with_driver_values(series: Series, given: Iterable[tuple[str, str, float]]) -> Series:
    """`given` has a driver, a period and a value. Only future periods count; the others keep what they had."""
    rows = [(name, parse_period(period, series.start), value) for name, period, value in given]

    def updated(driver: Series) -> Series:
        own = {
            driver.position(period): value
            for name, period, value in rows
            if name == driver.name and period > series.end
        }
        if not own:
            return driver
        ahead = _YEARS_AHEAD * series.frequency.per_year
        reach = max(len(driver), max(own) + 1, driver.position(series.end) + 1 + ahead)
        values = driver_values(driver, driver.start, reach)
        for at, value in own.items():
            if at >= 0:
                values[at] = value
        return replace(driver, values=values)

    return replace(series, drivers=tuple(map(updated, series.drivers)))
