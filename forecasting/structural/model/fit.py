"""A series' structure: the model fitted to it, and what that says of its past and its future."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Mask, bent
from forecasting.core.caching import cached_property
from forecasting.series import Series
from forecasting.structural.model.dated import MONTH_LENGTH, dated_terms
from forecasting.structural.model.design import Design, is_constant, window_of
from forecasting.structural.model.learning import Learnt, learn
from forecasting.structural.model.marks import Marks
from forecasting.structural.model.scale import Scale
from forecasting.structural.model.shocks import ONE_OFF, SHIFT
from forecasting.structural.model.system import System
from forecasting.structural.model.terms import MARKET, Part

# How far a trend may go on: 15%, and 0.7 of what it has done in five years (or 20 values), but not over threefold.
_LEAST_REACH, _REACH, _FURTHEST_REACH = 0.15, 0.7, np.log(3)
_TREND_YEARS, _FEWEST_TREND = 5, 20
_STEEP_OPENING = -0.15  # the periods that are further under their level than this are an opening ramp


@dataclass(frozen=True, eq=False)
class Structure:
    """Arrays run over the whole series, and are on the model's scale."""

    series: Series
    design: Design
    learnt: Learnt
    marks: Marks

    @property
    def scale(self) -> Scale:
        return self.design.scale

    @property
    def skipped(self) -> int:
        """How many periods are too old to have been learnt from."""
        return len(self.series) - len(self.learnt.jumps)

    @property
    def system(self) -> System:
        """Built anew, being large."""
        return _system(self.design, self.series, window_of(self.series))

    @property
    def is_constant(self) -> bool:
        return is_constant(self.series)

    def whole(self, recent: np.ndarray) -> np.ndarray:
        return np.concatenate([np.zeros(self.skipped, recent.dtype), recent])

    @cached_property
    def parts(self) -> dict[Part, Floats]:
        recent = self.learnt.parts
        if not self.skipped:
            return recent
        older = _system(self.design, self.series, slice(0, self.skipped)).frozen(self.learnt.state)
        older[Part.LEVEL][:] = older[Part.SWINGS][:] = np.nan
        return {part: np.append(older[part], recent[part]) for part in Part}

    @cached_property
    def jumps(self) -> Floats:
        """Of the level, in each period."""
        return self.whole(self.learnt.jumps)

    @property
    def steps(self) -> Floats:
        """What to add to each period to bring it to the latest level."""
        levels = np.cumsum(self.jumps)
        return levels[-1] - levels

    @cached_property
    def one_offs(self) -> Mask:
        return self.whole(self.learnt.shocks.likely(ONE_OFF))

    @cached_property
    def shifts(self) -> Mask:
        """Those that are taken to last."""
        found = self.whole(self.learnt.shocks.likely(SHIFT))
        fresh = np.arange(len(found)) >= len(found) - self.learnt.recovery.age
        return found & ~fresh

    @cached_property
    def depressed(self) -> Mask:
        inside = np.zeros(len(self.learnt.jumps), bool)
        for span in self.learnt.stretches:
            inside[span] = True
        return self.whole(inside) & ~self.marks.ordinary

    @cached_property
    def ramp(self) -> Mask:
        steep = self.whole(self.learnt.opening < _STEEP_OPENING)
        return steep & ~self.marks.ordinary & (steep.sum() < self.series.observed_count / 2)

    @cached_property
    def left_out(self) -> Mask:
        """What a method without terms for them must not learn from."""
        return self.one_offs | self.depressed | self.ramp | self.marks.left_out

    def coefficients(self, name: str) -> tuple[Floats, Floats]:
        """A term's at the series' end, and their covariance. Empty if it has no such term."""
        states = self.design.layout.states_of(name)
        return self.learnt.state[states], self.learnt.covariance[np.ix_(states, states)]

    @cached_property
    def expected_last(self) -> tuple[float, float] | None:
        """What the earlier values led one to expect of the last, and the deviation of that."""
        miss, deviation = self.learnt.last_miss
        if np.isnan(miss) or self.series.observed_count < 2:
            return None
        return float(self.scale.apply(self.series.observed[-1:])[0] - miss), deviation

    def ahead(self, history: Series, horizon: int) -> dict[Part, Floats]:
        """`history` is the series with its drivers' future values."""
        parts = _future(self, history, horizon).expected(self.learnt.state)
        return parts | {Part.LEVEL: self.restrained(parts[Part.LEVEL], self.parts[Part.LEVEL][-1])}

    def restrained(self, levels: Floats, latest: float) -> Floats:
        """A trend levels off before it has gone about as far again as it has been seen to go."""
        per_year = self.series.frequency.per_year
        drift = (self.learnt.parts[Part.LEVEL] - np.cumsum(self.learnt.jumps))[
            -max(_TREND_YEARS * per_year, _FEWEST_TREND) :
        ]
        seen = np.ptp(drift) * len(drift) / (len(drift) + per_year / 2)  # a few weeks of it prove little
        return latest + bent(levels - latest, min(_LEAST_REACH + _REACH * seen, _FURTHEST_REACH))

    def error_factor(self, history: Series, horizon: int) -> Floats:
        return _future(self, history, horizon).error_factor(self.learnt.variances, self.learnt.covariance)

    def pattern(self, first: pd.Period, length: int) -> Floats:
        """Its latest seasons and calendar over any periods, but for the length of the months."""
        terms = dated_terms(first, length, self.series.country, self.series.unit.adds_up)
        state, own = self.learnt.state, set(self.design.names) - {MONTH_LENGTH}
        effects = (state[self.design.layout.states_of(term.name)] @ term.columns for term in terms if term.name in own)
        return sum(effects, np.zeros(length))

    def on(self, history: Series) -> "Structure":
        """With the same design and variances, of a history that may be longer."""
        known = _known(history)
        return self if known == self.series else _carried(self, known)


def _known(series: Series) -> Series:
    """Without its drivers' future values, which have no part in a fit."""
    drivers = tuple(driver.head(max(1, driver.position(series.end) + 1)) for driver in series.drivers)
    return series if drivers == series.drivers else replace(series, drivers=drivers)


def _borrowed(series: Series, length: int) -> Floats | None:
    """Its market's seasons, once that has shown more than a year of them."""
    market = series.market
    if market is None or not market.observed_count > market.frequency.per_year > 1:
        return None
    return structure_of(market).pattern(series.start, length)


def _system(design: Design, series: Series, periods: slice) -> System:
    return design.over(series, _borrowed(series, periods.stop) if MARKET in design.names else None, periods)


@lru_cache(maxsize=16)
def _future(structure: Structure, history: Series, horizon: int) -> System:
    return _system(structure.design, history, slice(len(history), len(history) + horizon))


def _learnt(series: Series, design: Design, system: System, variances: Floats | None = None) -> Structure:
    """First without the user's events, so that one which only names what is found anyway changes no number."""
    window = window_of(series)
    marks, values = Marks.of(series, window, design.plain), design.scale.apply(series.observed[window])
    status = (series.status * ~series.recurring.shut)[window]  # a closure that recurs depresses nothing

    def under(used: Marks) -> Structure:
        learnt = learn(system, values, status, used.over(window), design.noise, variances)
        return Structure(series, design, learnt, marks)

    if marks.ordinary.any() and not design.plain:  # or an overruled value would make events of its neighbours
        free = under(marks.none())
        marks = marks._replace(calm=marks.calm | ~free.whole(free.learnt.shocks.chances.sum(axis=0) > 0))
    unnamed = under(marks.only_ordinary())
    if not series.events:
        return unnamed
    unfound = marks.left_out & (series.status == 0) & ~(unnamed.one_offs | unnamed.depressed | unnamed.ramp)
    return under(marks) if unfound.any() or (marks.shifts & ~unnamed.shifts).any() else unnamed


@lru_cache(maxsize=256)  # every method of a backtest asks for the same 60 cutoffs, some of them thrice
def _fitted(series: Series, plain: bool) -> Structure:
    series.require(1, "A forecast")
    return _learnt(series, *Design.of(series, plain, None if plain else _borrowed(series, len(series))))


@lru_cache(maxsize=64)
def _carried(earlier: Structure, series: Series) -> Structure:
    system = _system(earlier.design, series, window_of(series))
    return _learnt(series, earlier.design, system, earlier.learnt.variances)


def structure_of(series: Series, plain: bool = False) -> Structure:
    return _fitted(_known(series), plain or series.settled)
