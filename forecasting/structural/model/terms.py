"""What a term of the model is, and those for the level and for drivers. Sizes are proportions: 0.1 is about 10%."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.series import Series
from forecasting.structural.drivers import driver_values


class Part(StrEnum):
    """What the terms are added up into, to explain a series."""

    LEVEL = "Level"
    SWINGS = "Passing swings"
    YEAR = "Time of year"
    WEEK = "Weekday"
    CALENDAR = "Calendar"
    DRIVERS = "Drivers"


class Term(NamedTuple):
    """Columns whose coefficients share one normal prior."""

    name: str
    part: Part
    columns: Floats  # a row each, over the periods
    deviation: float
    memory: float = np.inf  # years, over which a coefficient forgets all but 37% of itself
    doubt: float = 0.0  # how far the data may move the variance: the deviation of its logarithm
    mean: float = 0.0
    in_noise: bool = False  # its deviation is a multiple of the series' noise

    def over(self, periods: slice) -> "Term":
        return Term(self.name, self.part, self.columns[:, periods], *self[3:])


OPENING, MARKET = "Opening", "Market"
_OPENING_YEARS = 0.12  # over which a new property makes up all but 37% of what it starts short by
_SLOW_SWINGS = {365: (2.0, 3), 52: (3.0, 5)}  # size in noise and memory in years, by periods in a year
_USUAL_SLOW_SWING = 2.0, 15
_ELASTICITY = 1.0  # its deviation
_KNOWN = 1e-6  # the deviation of a typed elasticity
_LEAST_DRIVER = 0.01  # of its usual size, which keeps a typed 0 from having no logarithm


def level_terms(per_year: int, periods: slice) -> Iterator[Term]:
    """Yield the level's terms. The first two are the kernel's: the level that shifts move, and its slope.

    Days show swings that months average away, and too few years to tell a slope from them.
    """
    time = np.arange(periods.start, periods.stop)[None]
    ones, daily = np.ones(time.shape), per_year == 365
    yield Term("Start", Part.LEVEL, ones, 2.0)
    yield Term("Slope", Part.LEVEL, 0 * ones, (0.01 if daily else 0.06) / per_year, 6, 1.5)
    yield Term("Years", Part.LEVEL, ones, *_SLOW_SWINGS.get(per_year, _USUAL_SLOW_SWING), 1.5, in_noise=True)
    yield Term("Months", Part.SWINGS, ones, 0.5, 0.2, 1.0, in_noise=True)
    if daily:
        yield Term("Days", Part.SWINGS, ones, 0.5, 0.01, 1.0, in_noise=True)
    yield Term(OPENING, Part.LEVEL, np.exp(-time / per_year / _OPENING_YEARS), 0.2, doubt=2.5)


def driver_name(driver: Series) -> str:
    return f"Driver {driver.name}"


def driver_terms(series: Series, length: int) -> Iterator[Term]:
    """Yield a term a driver. One that is always positive acts in proportion, and any other by being there."""
    typed = dict(series.elasticities)
    for driver in series.drivers:
        values = driver_values(driver, series.start, length)
        known = values[: len(series)][series.status == 0]  # machines are 0 while closed, but are no promotion
        if not len(known):
            continue
        if is_proportional := known.min() > 0:
            column = np.log(np.maximum(values / known.mean(), _LEAST_DRIVER * known.min() / known.mean()))
        else:
            column = np.arcsinh(values / (np.abs(known[known != 0]).mean() if known.any() else 1)) / np.arcsinh(1)
        if driver.name in typed:
            yield Term(driver_name(driver), Part.DRIVERS, column[None], _KNOWN, mean=typed[driver.name])
        elif np.ptp(known) and is_proportional:  # a prior that shrank would leave all its growth to the trend
            yield Term(driver_name(driver), Part.DRIVERS, column[None], _ELASTICITY)
        elif np.ptp(known):
            yield Term(driver_name(driver), Part.DRIVERS, column[None], 0.3, doubt=2.5)
