"""Other series as regressors: their values over any span, with an assumption where none is given."""

from dataclasses import replace

import numpy as np
import pandas as pd

from forecasting.adjustment.seasonal import STRONG_SEASON, seasonal_strength
from forecasting.arrays import Floats, interpolate
from forecasting.series import Series


def driver_values(driver: Series, first: pd.Period, length: int) -> Floats:
    """Past its end a driver repeats its last season if it is seasonal, is 0 if it is an on-off one, or else holds."""
    known = interpolate(driver.values)
    on_off = not known.all() or not np.ptp(known)
    at = driver.position(first) + np.arange(length)
    if len(known) >= 2 * driver.season and seasonal_strength(known, driver.season) > STRONG_SEASON:
        ahead = known[-driver.season :][(at - len(known)) % driver.season]
    else:
        ahead = np.full(length, known[-1] if known.all() and len(known) > 1 else 0.0)
    inside = known[at.clip(0, len(known) - 1)]
    return np.where(at >= len(known), ahead, np.where((at < 0) & on_off, 0.0, inside))


def with_driver_values(series: Series, name: str, given: dict[pd.Period, float]) -> Series:
    """The periods that are not given keep their assumed values."""

    def updated(driver: Series) -> Series:
        reach = max(len(driver), max(map(driver.position, given)) + 1)
        values = driver_values(
            driver, driver.start, max(reach, driver.position(series.end) + 1 + 2 * series.frequency.per_year)
        )
        for period, value in given.items():
            if driver.position(period) >= 0:
                values[driver.position(period)] = value
        return replace(driver, values=values)

    return replace(
        series, drivers=tuple(updated(each) if given and each.name == name else each for each in series.drivers)
    )
