"""The structural model as a method, and the steady level, which takes its seasons and calendar from it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import ROUNDING, Floats
from forecasting.models.base import Fit, FitType, Model
from forecasting.models.ranges import Spread
from forecasting.series import Series
from forecasting.structural.cleaning import Cleaning
from forecasting.structural.model.fit import Structure, structure_of
from forecasting.structural.model.scale import Scale
from forecasting.structural.model.terms import MARKET, Part

# Of the steady level; tuned across many series.
_HALF_LIFE_MONTHS = 2  # in monthly data. Finer data has more values to go by, and so forgets sooner:
_FINER = 0.7  # its half-life in periods grows with this power of the periods in a month
_TREND_YEARS = 10
_LEAST_TREND = 0.25  # the share of a trend that is carried on, however ragged it was
_STRAIGHTNESS = 4  # the rest is carried on in proportion to this power of its R²
_FEWEST_FOR_TREND = 4
_AMOUNTS_FIRST = 2.5  # growth by percentages counts for half when it has fitted this many times better


@dataclass(frozen=True, eq=False)
class StructuralFit(Fit):
    learnt: Structure

    @property
    def structure(self) -> Structure | None:
        return None if self.learnt.design.plain else self.learnt

    @property
    def description(self) -> str:
        names = {term.part for term in self.learnt.design.layout.terms} - {Part.LEVEL, Part.SWINGS}
        words = ["Level", *(part.lower() for part in Part if part in names)]
        return ", ".join(words) + ", with seasons borrowed from its like" * (MARKET in self.learnt.design.names)

    def centre(self, history: Series, horizon: int) -> Floats:
        structure = self.learnt.on(history)
        recovered = structure.learnt.recovery.expected(horizon)
        return structure.scale.invert(sum(structure.ahead(history, horizon).values()) + recovered)

    def simulate(self, history: Series, shocks: Floats) -> Floats:
        centre = self.centre(history, shocks.shape[1])
        return Spread(self.learnt.on(history), history, centre).paths(shocks)

    def at_scores(self, past: Series, centre: Floats) -> Callable[[Floats], Floats] | None:
        structure = self.learnt.on(past)
        return None if structure.learnt.recovery.moves else Spread(structure, past, centre).at_scores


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


def _carried_on(time: Floats, levels: Floats, later: Floats, per_year: int) -> tuple[Floats, Floats]:
    """The levels' trend line, and the recent level going on with as much of it as is likely to last."""
    weights = 0.5 ** (np.arange(len(time))[::-1] / (_HALF_LIFE_MONTHS * (per_year / 12) ** _FINER))
    times, changes, years = time - time.mean(), levels - levels.mean(), np.ptp(time) / per_year
    slope = lasting = 0.0
    if len(time) >= _FEWEST_FOR_TREND and changes.any():
        slope = times @ changes / (times @ times)
        straight = (slope * (times @ changes) / (changes @ changes)) ** _STRAIGHTNESS
        lasting = slope * (_LEAST_TREND + (1 - _LEAST_TREND) * straight) * years**2 / (years**2 + 1)
    return levels.mean() + slope * times, np.average(levels - lasting * time, weights=weights) + lasting * later


def _steady(time: Floats, levels: Floats, later: Floats, per_year: int, scale: Scale) -> Floats:
    """Growth by amounts or by percentages, leaning to whichever has fitted better."""
    scaled = scale.apply(levels)
    (line, by_amounts), (curve, by_shares) = (_carried_on(time, each, later, per_year) for each in (levels, scaled))
    line_miss, curve_miss = (np.mean(each**2) + ROUNDING for each in (scale.apply(line) - scaled, curve - scaled))
    share = 1 / (1 + (_AMOUNTS_FIRST * curve_miss / line_miss) ** 4)
    return (1 - share) * by_amounts + share * scale.invert(by_shares)


@dataclass(frozen=True, eq=False)
class SteadyFit(StructuralFit):
    @property
    def description(self) -> str:
        return "The recent level, and as much of its trend as has been steady"

    def centre(self, history: Series, horizon: int) -> Floats:
        structure, per_year = self.learnt.on(history), history.frequency.per_year
        scale = structure.scale
        levels = scale.moved(history.observed, structure.steps - _patterns(structure.parts))
        known = np.flatnonzero(~np.isnan(levels) & ~structure.left_out)
        time = known if len(known) else np.flatnonzero(~np.isnan(levels))
        time = time[time >= time[-1] - _TREND_YEARS * per_year]
        line = _steady(time.astype(float), levels[time], len(history) + np.arange(-1.0, horizon), per_year, scale)
        line = scale.invert(structure.restrained(scale.apply(line[1:]), float(scale.apply(line)[0])))
        recovered = structure.learnt.recovery.expected(horizon)
        return scale.moved(line, _patterns(structure.ahead(history, horizon)) + recovered)


class SteadyLevel(OnStructure[SteadyFit]):
    """The recent level and a part of the trend, since trends seldom last in a mature casino market."""

    name = "steady"
    title = "Steady level"

    def _fit(self, series: Series) -> SteadyFit:
        return SteadyFit(series, self.structure_of(series))
