"""A series' structure: the model fitted to it, and what that says of its past and its future."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from forecasting.adjustment.structure.dated import MONTH_LENGTH, date_term, dated_terms, dates_of
from forecasting.adjustment.structure.learning import Learnt, Marks, learn
from forecasting.adjustment.structure.scale import Scale, first_guesses
from forecasting.adjustment.structure.shocks import ONE_OFF, SHIFT
from forecasting.adjustment.structure.system import System
from forecasting.adjustment.structure.terms import OPENING, Part, Term, driver_terms, level_terms
from forecasting.core.arrays import Floats, Mask, present, robust_deviation
from forecasting.core.caching import cached_property
from forecasting.series import Series

MARKET = "Market"
_WINDOWS = {365: 1500, 52: 520}  # the latest periods that are learnt from, by periods in a year
_USUAL_WINDOW = 240
_LEAST_MOVE = 0.02  # a holiday's share of a month must vary by this between years, or it is part of the season
_STANDS_OUT = 2.0  # deviations, by which a date must be out in every year
_STEEP_OPENING = -0.15  # the periods that are further under their level than this are an opening ramp
_BORROWED, _BORROWED_DEVIATION = 0.7, 0.25  # the share of its market's seasons that a series is expected to have
_FEWEST_CONSTANT = 4  # values that must be equal for a series to be taken for a constant


@dataclass(frozen=True, eq=False)
class Design:
    """What is settled before learning, and kept when a fit is carried on to later values."""

    scale: Scale
    noise: float
    names: tuple[str, ...]  # of the terms
    dates: tuple[int, ...] = ()  # of the year, that stand out


@dataclass(frozen=True, eq=False)
class Structure:
    """Arrays run over the whole series, and are on the model's scale. A plain one has no calendar and no events."""

    series: Series
    plain: bool
    design: Design
    system: System
    learnt: Learnt
    marks: Marks

    @property
    def scale(self) -> Scale:
        return self.design.scale

    @property
    def skipped(self) -> int:
        """How many periods are too old to have been learnt from."""
        return len(self.series) - len(self.system.columns)

    @property
    def is_constant(self) -> bool:
        return _is_constant(self.series)

    def whole(self, recent: np.ndarray) -> np.ndarray:
        return np.concatenate([np.zeros(self.skipped, recent.dtype), recent])

    def _system(self, series: Series, start: int, stop: int) -> System:
        return _system(series, self.plain, self.design, slice(start, stop))

    @cached_property
    def parts(self) -> dict[Part, Floats]:
        recent = self.system.smoothed(self.learnt.last)
        if not self.skipped:
            return recent
        older = self._system(self.series, 0, self.skipped).frozen(self.learnt.last.state)
        older[Part.LEVEL][:] = older[Part.SWINGS][:] = np.nan
        return {part: np.append(older[part], recent[part]) for part in Part}

    def _size(self, kind: int) -> Floats:
        scores = self.learnt.last.scores[self.system.shocked]
        return self.whole(self.learnt.shocks.variances[kind] * scores[kind])

    @cached_property
    def jumps(self) -> Floats:
        """Of the level, in each period."""
        return self._size(SHIFT)

    @cached_property
    def one_offs(self) -> Mask:
        return self.whole(self.learnt.shocks.likely(ONE_OFF))

    @cached_property
    def shifts(self) -> Mask:
        return self.whole(self.learnt.shocks.likely(SHIFT))

    @cached_property
    def depressed(self) -> Mask:
        inside = np.zeros(len(self.system.columns), bool)
        for span in self.learnt.stretches:
            inside[span] = True
        return self.whole(inside) & ~self.marks.ordinary

    @cached_property
    def ramp(self) -> Mask:
        states = self.system.states_of(OPENING)
        steep = self.whole(self.system.columns[:, states] @ self.learnt.last.state[states] < _STEEP_OPENING)
        return steep & ~self.marks.ordinary & (steep.sum() < self.series.observed_count / 2)

    @cached_property
    def left_out(self) -> Mask:
        """What a method without terms for them must not learn from."""
        return self.one_offs | self.depressed | self.ramp | self.marks.left_out

    def coefficients(self, name: str) -> tuple[Floats, Floats]:
        """A term's at the series' end, and their covariance. Empty if it has no such term."""
        states, last = self.system.states_of(name), self.learnt.last
        return last.state[states], last.covariance[np.ix_(states, states)]

    @cached_property
    def expected_last(self) -> tuple[float, float] | None:
        """What the earlier values led one to expect of the last, and the deviation of that."""
        score, information = self.learnt.last.scores[-1, -1], self.learnt.last.information[-1, -1]
        if not information or self.series.observed_count < 2:
            return None
        variance = 1 / information - self.learnt.shocks.variances[:, -1].sum()
        return float(self.scale.apply(self.series.observed[-1:])[0] - score / information), max(variance, 0) ** 0.5

    def ahead(self, history: Series, horizon: int) -> dict[Part, Floats]:
        """`history` is the series with its drivers' future values."""
        return _future(self, history, horizon).expected(self.learnt.last.state)

    def error_factor(self, history: Series, horizon: int) -> Floats:
        return _future(self, history, horizon).error_factor(self.learnt.variances, self.learnt.last.covariance)

    def pattern(self, first: pd.Period, length: int) -> Floats:
        """Its latest seasons and calendar over any periods, but for the length of the months."""
        terms = dated_terms(first, length, self.series.country, self.series.unit.adds_up)
        own = (term for term in terms if term.name in self.design.names and term.name != MONTH_LENGTH)
        return sum(
            (self.learnt.last.state[self.system.states_of(term.name)] @ term.columns for term in own), np.zeros(length)
        )

    def on(self, history: Series) -> "Structure":
        """With the same design and variances, of a history that may be longer."""
        known = _known(history)
        return self if known == self.series else _carried(self, known)


def _known(series: Series) -> Series:
    """Without its drivers' future values, which have no part in a fit."""
    drivers = tuple(driver.head(max(1, driver.position(series.end) + 1)) for driver in series.drivers)
    return series if drivers == series.drivers else replace(series, drivers=drivers)


def _is_constant(series: Series) -> bool:
    return series.observed_count >= _FEWEST_CONSTANT and not np.ptp(present(series.observed))


def _terms(series: Series, plain: bool, dates: tuple[int, ...], length: int) -> list[Term]:
    dated = dated_terms(series.start, length, series.country, series.unit.adds_up)
    terms = [*level_terms(series.frequency.per_year, length), *dated, *driver_terms(series, length)]
    if plain:
        return [term for term in terms if term.part != Part.CALENDAR and term.name != OPENING]
    if dates:
        terms.append(date_term(series.start, length, dates))
    market = series.market
    if market is not None and market.observed_count > market.frequency.per_year > 1:
        pattern = structure_of(market).pattern(series.start, length)
        terms.append(Term(MARKET, Part.YEAR, pattern[None], _BORROWED_DEVIATION, mean=_BORROWED))
    return terms


def _system(series: Series, plain: bool, design: Design, periods: slice) -> System:
    terms = {term.name: term for term in _terms(series, plain, design.dates, max(periods.stop, len(series)))}
    return System([terms[name].over(periods) for name in design.names], series.frequency.per_year)


@lru_cache(maxsize=16)
def _future(structure: Structure, history: Series, horizon: int) -> System:
    return structure._system(history, len(history), len(history) + horizon)


def _window(series: Series) -> slice:
    observed = np.flatnonzero(series.status == 0)
    earliest = observed[-1] + 1 - _WINDOWS.get(series.frequency.per_year, _USUAL_WINDOW)
    return slice(int(observed[observed >= earliest][0]), len(series))


def _is_learnable(term: Term, per_year: int) -> bool:
    """A holiday that never falls in the data is not, and nor is one that stays in its month."""
    if term.part != Part.CALENDAR or not term.doubt or len(term.columns) > 1:
        return term.name != OPENING or bool(term.columns[0, 0] > 0.01)
    shares = term.columns[0]
    moves = shares if per_year > 12 else shares[per_year:] - shares[:-per_year]
    return bool(np.abs(moves).max(initial=0) > _LEAST_MOVE * min(per_year / 12, 1))


def _standing_dates(system: System, values: Floats, noise: float, first: pd.Period) -> tuple[int, ...]:
    """The dates that have been far out the same way in each of two years or more, such as a race meeting's."""
    parts = system.smoothed(system.run(values, system.prior(noise), np.zeros((3, len(values)))))
    misses = values - sum(each for part, each in parts.items() if part != Part.SWINGS)
    by_date = pd.Series(misses).groupby(dates_of(first, len(values))).agg(["min", "max", "count"])
    least = np.maximum(by_date["min"], -by_date["max"])
    return tuple(by_date.index[(by_date["count"] >= 2) & (least > _STANDS_OUT * robust_deviation(misses))])


def _widened(term: Term, seasons: float) -> Term:
    """Two terms share the size of the seasons."""
    is_own_season = term.part == Part.YEAR and term.name != MARKET
    return term._replace(deviation=float(np.hypot(term.deviation, seasons / np.sqrt(2)))) if is_own_season else term


def _designed(series: Series, plain: bool) -> tuple[Design, System]:
    window, per_year = _window(series), series.frequency.per_year
    scale = Scale.of(series.observed[window], series.frequency)
    values = scale.apply(series.observed[window])
    noise, seasons = first_guesses(values, series.season)
    terms = [term.over(window) for term in _terms(series, plain, (), len(series))]
    if per_year < 365:  # or else a strong season would be taken for shifts of the level before it is learnt
        terms = [_widened(term, seasons) for term in terms]
    terms = terms[:2] if _is_constant(series) else [term for term in terms if _is_learnable(term, per_year)]
    dates: tuple[int, ...] = ()
    if per_year == 365 and not plain and len(values) > per_year:
        dates = _standing_dates(System(terms, per_year), values, noise, series.start + window.start)
        terms += [date_term(series.start, len(series), dates).over(window)] if dates else []
    return Design(scale, noise, tuple(term.name for term in terms), dates), System(terms, per_year)


def _marks(series: Series, plain: bool) -> Marks:
    marks = Marks(*np.zeros((3, len(series)), bool))
    seen = series.status == 0
    for event in () if plain else series.events:
        span = slice(max(series.position(event.first), 0), max(series.position(event.last) + 1, 0))
        if event.kind != "shift":
            (marks.ordinary if event.kind == "ordinary" else marks.left_out)[span] = True
        elif seen[: span.start].any() and seen[span.start :].any():
            marks.shifts[span.start + seen[span.start :].argmax()] = True
    if marks.left_out[_window(series)][seen[_window(series)]].all():  # there would be nothing to learn from
        marks.left_out[:] = False
    marks.ordinary[:] |= plain
    return marks


def _learnt(series: Series, plain: bool, design: Design, system: System, variances: Floats | None = None) -> Structure:
    """First without the user's events, so that one which only names what is found anyway changes no number."""
    window, marks = _window(series), _marks(series, plain)
    values = design.scale.apply(series.observed[window])
    status = (series.status * ~series.recurring.shut)[window]  # a closure that recurs depresses nothing

    def under(used: Marks) -> Structure:
        recent = Marks(*(each[window] for each in used))
        learnt = learn(system, values, status, recent, design.noise, variances)
        return Structure(series, plain, design, system, learnt, marks)

    unnamed = under(Marks(np.zeros_like(marks.left_out), np.zeros_like(marks.shifts), marks.ordinary))
    if not series.events:
        return unnamed
    unfound = marks.left_out & (series.status == 0) & ~(unnamed.one_offs | unnamed.depressed | unnamed.ramp)
    return under(marks) if unfound.any() or (marks.shifts & ~unnamed.shifts).any() else unnamed


@lru_cache(maxsize=64)
def _fitted(series: Series, plain: bool) -> Structure:
    series.require(1, "A forecast")
    return _learnt(series, plain, *_designed(series, plain))


@lru_cache(maxsize=64)
def _carried(earlier: Structure, series: Series) -> Structure:
    window = _window(series)
    system = earlier._system(series, window.start, window.stop)
    return _learnt(series, earlier.plain, earlier.design, system, earlier.learnt.variances)


def structure_of(series: Series, plain: bool = False) -> Structure:
    return _fitted(_known(series), plain or series.settled)
