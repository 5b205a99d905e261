"""The structural model as a method, and the steady level, which takes its seasons and calendar from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from forecasting.core.arrays import ROUNDING, TINY, Floats, present
from forecasting.core.caching import remembered
from forecasting.models import ranges
from forecasting.models.base import Fit, FitType, Model
from forecasting.series import Series
from forecasting.structural.allowance import Allowance
from forecasting.structural.cleaning import Cleaning
from forecasting.structural.model.fit import Structure, structure_of
from forecasting.structural.model.marks import is_sparse
from forecasting.structural.model.prospect import Prospect, prospect_of
from forecasting.structural.model.terms import MARKET, Part

# Of the steady level; tuned across many series.
_HALF_LIFE_MONTHS = 2.5  # in monthly data. Finer data has more values to go by, and so forgets sooner:
_FINER = 0.8  # its half-life in periods grows with this power of the periods in a month
_NOISY = 0.5  # a month's noise at which the half-life is twice as long
_TREND_YEARS = 10
_LEAST_TREND = 0.25  # the share of a trend that is carried on, however ragged it was
_STRAIGHTNESS = 8  # the rest is carried on in proportion to this power of its R², taken over months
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
        parts = {term.part for term in self.learnt.design.layout.terms} - {Part.LEVEL, Part.SWINGS}
        words = ", ".join(["Level", *(part.lower() for part in Part if part in parts)])
        return f"{words}, with seasons borrowed from its like" if MARKET in self.learnt.design.names else words

    def prospect(self, history: Series, horizon: int) -> Prospect:
        return prospect_of(self.learnt, history, horizon)

    def centre(self, history: Series, horizon: int) -> Floats:
        """Give each period's mean. The pattern is its median, which skewed noise leaves too low."""
        prospect = self.prospect(history, horizon)
        misses = present(prospect.structure.excess[~prospect.structure.left_out])
        return prospect.pattern + misses.sum() / max(len(misses), 1) * prospect.sizes + prospect.allowance

    def shocks_to_come(self, past: Series, horizon: int) -> tuple[Allowance, Floats] | None:
        if not is_sparse(past):
            return super().shocks_to_come(past, horizon)
        prospect = self.prospect(past, horizon)
        return Allowance.of_every(prospect.structure.excess[~prospect.structure.left_out]), prospect.sizes

    def expected(self, past: Series, horizon: int) -> Floats:
        return _remembered_centre(self, past, horizon)

    def simulate(self, history: Series, shocks: Floats) -> Floats:
        horizon = shocks.shape[1]
        return ranges.paths(self.prospect(history, horizon), self.expected(history, horizon), shocks)

    def at_scores(self, past: Series, centre: Floats) -> Callable[[Floats], Floats] | None:
        prospect = self.prospect(past, len(centre))
        return None if prospect.structure.learnt.recovery.moves else partial(ranges.at_scores, prospect, centre)


@remembered(16)
def _remembered_centre(fit: StructuralFit, history: Series, horizon: int) -> Floats:
    return fit.centre(history, horizon)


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


def _misfit(time: Floats, misses: Floats, per_year: int) -> float:
    """Sum the squares of the months' mean misses, since the noise of days says nothing against a trend."""
    if per_year <= 12:
        return float(misses @ misses)
    months = (time[-1] - time).astype(int) * 12 // per_year
    return float(np.sum(np.bincount(months, misses) ** 2 / np.maximum(np.bincount(months), 1)))


def _carried_on(time: Floats, levels: Floats, weights: Floats, later: Floats, per_year: int) -> tuple[Floats, Floats]:
    """Give the levels' trend line, and the recent level going on with as much of it as is likely to last."""
    mean, years = levels.sum() / len(time), (time[-1] - time[0]) / per_year
    times, changes = time - time.sum() / len(time), levels - mean
    slope = lasting = 0.0
    if len(time) >= _FEWEST_FOR_TREND:
        slope = times @ changes / (times @ times)
        explained = slope * (times @ changes)
        straight = (explained / (explained + _misfit(time, changes - slope * times, per_year) + TINY)) ** _STRAIGHTNESS
        lasting = slope * (_LEAST_TREND + (1 - _LEAST_TREND) * straight) * years**2 / (years**2 + 1)
    return mean + slope * times, weights @ (levels - lasting * time) / weights.sum() + lasting * later


def _steady(structure: Structure, later: Floats) -> Floats:
    """Carry the level on to the `later` positions, by amounts or by percentages, whichever has fitted better."""
    scale, per_year = structure.scale, structure.series.frequency.per_year
    scaled = scale.apply(structure.business) + structure.steps - _patterns(structure.parts)
    known = np.flatnonzero(~np.isnan(scaled) & ~structure.left_out)
    known = known if len(known) else np.flatnonzero(~np.isnan(scaled))
    known = known[known >= known[-1] - _TREND_YEARS * per_year]
    time, scaled = known.astype(float), scaled[known]
    noisiness = structure.design.noise**2 * min(12 / per_year, 1) / _NOISY**2
    weights = 0.5 ** (np.arange(len(time))[::-1] / (_HALF_LIFE_MONTHS * (per_year / 12) ** _FINER * (1 + noisiness)))
    line, by_amounts = _carried_on(time, scale.invert(scaled), weights, later, per_year)
    curve, by_shares = _carried_on(time, scaled, weights, later, per_year)
    line_miss, curve_miss = (
        miss @ miss / len(miss) + ROUNDING for miss in (scale.apply(line) - scaled, curve - scaled)
    )
    share = 1 / (1 + (_AMOUNTS_FIRST * curve_miss / line_miss) ** 4)
    return (1 - share) * by_amounts + share * scale.invert(by_shares)


@dataclass(frozen=True, eq=False)
class SteadyFit(StructuralFit):
    @property
    def description(self) -> str:
        return "The recent level, and as much of its trend as has been steady"

    def centre(self, history: Series, horizon: int) -> Floats:
        prospect = self.prospect(history, horizon)
        scale = prospect.structure.scale
        line = scale.apply(_steady(prospect.structure, len(history) + np.arange(-1.0, horizon)))
        level = prospect.restrained(line[1:], float(line[0]))
        return scale.invert(level + _patterns(prospect.parts) + prospect.recovered) + prospect.allowance


class SteadyLevel(OnStructure[SteadyFit]):
    """The recent level and a part of the trend, since trends seldom last in a mature casino market."""

    name = "steady"
    title = "Steady level"

    def _fit(self, series: Series) -> SteadyFit:
        return SteadyFit(series, self.structure_of(series))
