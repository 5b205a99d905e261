"""The structural model as a method, and the steady level, which takes its seasons and calendar from it."""

from dataclasses import dataclass

import numpy as np

from forecasting.adjustment.cleaning import Cleaning
from forecasting.adjustment.structure.fit import MARKET, Structure, structure_of
from forecasting.adjustment.structure.terms import Part
from forecasting.core.arrays import Floats
from forecasting.models.base import Fit, FitType, Model
from forecasting.models.ranges import spread
from forecasting.series import Series

# Of the steady level; tuned across many series.
_HALF_LIFE_MONTHS = 2  # in monthly data. Finer data has more values to go by, and so forgets sooner:
_FINER = 0.7  # its half-life in periods grows with this power of the periods in a month
_TREND_YEARS = 10
_LEAST_TREND = 0.25  # the share of a trend that is carried on, however ragged it was
_STRAIGHTNESS = 4  # the rest is carried on in proportion to this power of its R²
_FEWEST_FOR_TREND = 4


@dataclass(frozen=True, eq=False)
class StructuralFit(Fit):
    learnt: Structure

    @property
    def structure(self) -> Structure | None:
        return None if self.learnt.plain else self.learnt

    @property
    def description(self) -> str:
        names = {term.part for term in self.learnt.system.terms} - {Part.LEVEL, Part.SWINGS}
        words = ["Level", *(part.lower() for part in Part if part in names)]
        return ", ".join(words) + ", with seasons borrowed from its like" * (MARKET in self.learnt.design.names)

    def centre(self, history: Series, horizon: int) -> Floats:
        structure = self.learnt.on(history)
        recovered = structure.learnt.recovery.ahead(np.zeros((1, horizon)))[0]
        return structure.scale.invert(sum(structure.ahead(history, horizon).values()) + recovered)

    def simulate(self, history: Series, shocks: Floats) -> Floats:
        return spread(self.learnt.on(history), history, self.centre(history, shocks.shape[1]), shocks)


class OnStructure(Model[FitType]):
    """A method that needs no cleaning, and whose ranges need no refits."""

    calibrate: bool = False

    @property
    def uses_drivers(self) -> bool:
        return True

    def cleaning_of(self, series: Series) -> Cleaning | None:
        return None

    def structure_of(self, series: Series) -> Structure:
        return structure_of(series, plain=not self.adjust)


class Structural(OnStructure[StructuralFit]):
    """Levels that revert at several speeds, seasons, the calendar, drivers and shocks, in one Gaussian model."""

    name = "structural"
    title = "Structural"

    def _fit(self, series: Series) -> StructuralFit:
        return StructuralFit(series, self.structure_of(series))


def _patterns(parts: dict[Part, Floats]) -> Floats:
    return parts[Part.YEAR] + parts[Part.WEEK] + parts[Part.CALENDAR] + parts[Part.DRIVERS]


def _lasting_slope(time: Floats, levels: Floats, per_year: int) -> float:
    """A trend seldom lasts in full, unless it has been long and straight."""
    recent = time >= time[-1] - _TREND_YEARS * per_year
    time, levels = time[recent] - time[recent].mean(), levels[recent] - levels[recent].mean()
    if len(time) < _FEWEST_FOR_TREND or not levels.any():
        return 0.0
    slope = time @ levels / (time @ time)
    straight = (slope * (time @ levels) / (levels @ levels)) ** _STRAIGHTNESS
    years = np.ptp(time) / per_year
    least = _LEAST_TREND
    return float(slope * (least + (1 - least) * straight) * years**2 / (years**2 + 1))


@dataclass(frozen=True, eq=False)
class SteadyFit(StructuralFit):
    @property
    def description(self) -> str:
        return "The recent level, and as much of its trend as has been steady"

    def centre(self, history: Series, horizon: int) -> Floats:
        structure, per_year = self.learnt.on(history), history.frequency.per_year
        scale, shifted = structure.scale, np.cumsum(structure.jumps)
        levels = scale.moved(history.observed, shifted[-1] - shifted - _patterns(structure.parts))
        known = np.flatnonzero(~np.isnan(levels) & ~structure.left_out)
        time = known if len(known) else np.flatnonzero(~np.isnan(levels))
        slope = _lasting_slope(time.astype(float), levels[time], per_year)
        weights = 0.5 ** (np.arange(len(time))[::-1] / (_HALF_LIFE_MONTHS * (per_year / 12) ** _FINER))
        line = np.average(levels[time] - slope * time, weights=weights) + slope * (len(history) + np.arange(horizon))
        recovered = structure.learnt.recovery.ahead(np.zeros((1, horizon)))[0]
        return scale.moved(line, _patterns(structure.ahead(history, horizon)) + recovered)


class SteadyLevel(OnStructure[SteadyFit]):
    """The recent level and a part of the trend, since trends seldom last in a mature casino market."""

    name = "steady"
    title = "Steady level"

    def _fit(self, series: Series) -> SteadyFit:
        return SteadyFit(series, self.structure_of(series))
