"""A series' structure: the model fitted to it, and what that says of its past and its future."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecasting.core.arrays import TINY, Floats, Mask, median
from forecasting.core.caching import cached_property, remembered
from forecasting.series import Series
from forecasting.structural.allowance import Allowance
from forecasting.structural.model.dated import MONTH_LENGTH, dated_terms
from forecasting.structural.model.design import Design, Pattern, is_constant, window_of
from forecasting.structural.model.hold import Hold
from forecasting.structural.model.learning import Learnt, learn
from forecasting.structural.model.marks import Marks
from forecasting.structural.model.scale import Scale
from forecasting.structural.model.shocks import ONE_OFF, SHIFT
from forecasting.structural.model.steps import weigh_steps
from forecasting.structural.model.system import System
from forecasting.structural.model.terms import MARKET, Part
from forecasting.structural.recovery import SecondReading

_YOUNG_YEARS = 3  # with more of its own, a series gains nothing from its market's seasons
_STEEP_OPENING = -0.15  # the periods that are further under their level than this are an opening ramp


@dataclass(frozen=True, eq=False)
class Structure:
    """The model as fitted to a series. Arrays run over the whole series, and are on the model's scale."""

    series: Series
    design: Design
    learnt: Learnt
    marks: Marks
    hold: Hold | None  # of a win whose volume is known

    @cached_property
    def business(self) -> Floats:
        """The values that it learnt from: those observed, less the luck of the hold."""
        return _business(self.series, self.hold)

    @property
    def scale(self) -> Scale:
        return self.design.scale

    @property
    def skipped(self) -> int:
        """How many periods are too old to have been learnt from."""
        return len(self.series) - len(self.learnt.jumps)

    @property
    def system(self) -> System:
        """The model's terms over the window. They are large, and so are built anew each time."""
        return self.system_over(self.series, window_of(self.series))

    def system_over(self, series: Series, periods: slice) -> System:
        """Give its terms over some periods of this series, or of one that goes on from it."""
        borrowed = _borrowed(series, periods) if MARKET in self.design.names else None
        return self.design.over(series, borrowed, periods)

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
        older = self.system_over(self.series, slice(0, self.skipped)).frozen(self.learnt.state)
        older[Part.LEVEL][:] = older[Part.SWINGS][:] = np.nan
        return {part: np.append(older[part], recent[part]) for part in Part}

    @cached_property
    def jumps(self) -> Floats:
        """The jump of the level in each period."""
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
        """The shifts of level that are taken to last."""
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

    @cached_property
    def excess(self) -> Floats:
        """The proportion by which each period's business exceeds the pattern."""
        pattern = self.scale.invert(sum(self.parts.values(), np.zeros(1)))
        return (self.business - pattern) / self.scale.slope_at(pattern)

    @cached_property
    def allowance(self) -> Allowance:
        excess = np.where(self.ramp, np.nan, self.excess)
        return Allowance.of(excess, self.left_out, max(self.series.frequency.per_year // 12, 2), self.design.noise)

    @property
    def surprises(self) -> Floats:
        """How far each period of the window was from what the earlier ones foretold, luck included, in deviations."""
        if self.hold is None:
            return self.learnt.surprises
        deviations, business = self.hold.deviations(self.hold.volumes), self.learnt.surprises
        luck = np.nan_to_num(self.hold.luck / (deviations + TINY))[self.skipped :]
        size = median(deviations / self.scale.slope_at(self.business))
        return (self.design.noise * business + size * luck) / np.hypot(self.design.noise, size)

    def coefficients(self, name: str) -> tuple[Floats, Floats]:
        """Give a term's final coefficients and their covariance. Both are empty if it has no such term."""
        states = self.design.layout.states_of(name)
        return self.learnt.state[states], self.learnt.covariance[states, states]

    @cached_property
    def expected_last(self) -> tuple[float, float] | None:
        """What the earlier values led one to expect of the last, and the deviation of that."""
        miss, deviation = self.learnt.last_miss
        if np.isnan(miss) or self.series.observed_count < 2:
            return None
        if self.hold:
            luck = self.hold.deviations(self.hold.volumes[-1:])[0] / self.scale.slope_at(self.business[-1])
            deviation = float(np.hypot(deviation, luck))
        return float(self.scale.apply(self.business[-1:])[0] - miss), deviation

    def pattern(self, first: pd.Period, length: int) -> Pattern:
        """Give its latest seasons and calendar over any periods, but for the length of the months."""
        pattern = Pattern(np.zeros(length), np.zeros(length))
        for term in dated_terms(first, length, self.series.country, self.series.unit.adds_up):
            if term.name in self.design.names and term.name != MONTH_LENGTH:
                effects = pattern.week if term.part == Part.WEEK else pattern.year
                effects += self.learnt.state[self.design.layout.states_of(term.name)] @ term.columns
        return pattern

    def on(self, history: Series) -> "Structure":
        """Carry the fit on to a history that may be longer, with the same design and variances."""
        known = _known(history)
        return self if known == self.series else _carried(self, known)


def _business(series: Series, hold: Hold | None) -> Floats:
    return series.observed - hold.luck if hold else series.observed


def _known(series: Series) -> Series:
    """Cut off the drivers' future values, which have no part in a fit."""
    drivers = tuple(driver.head(max(1, driver.position(series.end) + 1)) for driver in series.drivers)
    return series if drivers == series.drivers else replace(series, drivers=drivers)


def _borrowed(series: Series, periods: slice) -> Pattern | None:
    """Give the seasons of the series' market, once that has shown more than a year of them."""
    market = series.market
    if market is None or not market.observed_count > market.frequency.per_year > 1:
        return None
    return structure_of(market).pattern(series.start + periods.start, periods.stop - periods.start)


def _learnt(
    series: Series, hold: Hold | None, design: Design, system: System, variances: Floats | None = None
) -> Structure:
    """Fit first without the user's events, so that one which only names what is found anyway changes no number."""
    window = window_of(series)
    marks, values = Marks.of(series, window, design.plain), design.scale.apply(_business(series, hold)[window])
    status = np.where(series.recurring.shut, 0, series.status)[window]  # a closure that recurs depresses nothing

    def under(used: Marks) -> Structure:
        used = used.over(window)

        def with_shifts(shifts: Mask) -> Learnt:
            return learn(system, values, status, used._replace(shifts=shifts | used.shifts), design.noise, variances)

        learnt = with_shifts(used.shifts)
        if not used.calm.any():
            learnt = weigh_steps(system, np.where(used.left_out, np.nan, values), learnt, with_shifts)
        if marks.left_out[-1] and not learnt.recovery.reading.every:  # the user has settled what the last value was
            learnt = replace(learnt, recovery=learnt.recovery._replace(reading=SecondReading()))
        return Structure(series, design, learnt, marks, hold)

    if marks.ordinary.any() and not design.plain:  # or an overruled value would make events of its neighbours
        free = under(marks.none())
        marks = marks._replace(calm=marks.calm | ~free.whole(free.learnt.shocks.chances.sum(axis=0) > 0))
    unnamed = under(marks.only_ordinary())
    if not series.events:
        return unnamed
    unfound = marks.left_out & (series.status == 0) & ~(unnamed.one_offs | unnamed.depressed | unnamed.ramp)
    return under(marks) if unfound.any() or (marks.shifts & ~unnamed.shifts).any() else unnamed


@remembered(256)  # every method of a backtest asks for the same 60 cutoffs, some of them thrice
def _fitted(series: Series, plain: bool) -> Structure:
    series.require(1, "A forecast")
    hold = None if plain else Hold.of(series)
    is_young = series.observed_count <= _YOUNG_YEARS * series.frequency.per_year
    borrowed = _borrowed(series, window_of(series)) if is_young and not plain else None
    return _learnt(series, hold, *Design.of(series, _business(series, hold), plain, borrowed))


@remembered(64)
def _carried(earlier: Structure, series: Series) -> Structure:
    system = earlier.system_over(series, window_of(series))
    return _learnt(series, Hold.of(series) if earlier.hold else None, earlier.design, system, earlier.learnt.variances)


def structure_of(series: Series, plain: bool = False) -> Structure:
    return _fitted(_known(series), plain or series.settled)
