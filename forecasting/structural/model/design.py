"""What is settled before a series is learnt from: its window, its scale and its terms."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, present, robust_deviation
from forecasting.series import Series
from forecasting.structural.model.dated import StandingDates, dated_terms, dates_of
from forecasting.structural.model.scale import Scale, first_guesses, steady_growth
from forecasting.structural.model.system import StateLayout, System
from forecasting.structural.model.terms import MARKET, OPENING, Part, Term, driver_terms, level_terms

_WINDOWS = {365: 1500, 52: 520}  # the latest periods that are learnt from, by periods in a year
_USUAL_WINDOW = 240
_LEAST_MOVE = 0.02  # a holiday's share of a month must vary by this between years, or it is part of the season
_FADED = 0.01  # of an opening ramp that lies before the window
_STANDS_OUT = 2.0  # deviations, by which a date must be out in every year
_BORROWED, _BORROWED_DEVIATION = 0.7, 0.25  # the share of its market's seasons that a series is expected to have
_DATES = 1232  # one more than 31 December, as 100 × month + day
_NO_NOISE = 1e-5
_FEWEST_CONSTANT = 4  # values that must be equal for a series to be taken for a constant


class Pattern(NamedTuple):
    """A market's effects in each period, for a young series to borrow."""

    year: Floats  # with the holidays
    week: Floats  # 0 but on days


@dataclass(frozen=True, eq=False)
class Design:
    """A fit's scale and terms, kept when it is carried on. A plain one has no calendar, market or events."""

    plain: bool
    scale: Scale
    noise: float
    layout: StateLayout
    dates: StandingDates

    @classmethod
    def of(cls, series: Series, business: Floats, plain: bool, borrowed: Pattern | None) -> tuple[Self, System]:
        """Design a fit, and give its terms over the window too. `borrowed` is the seasons of the series' market."""
        window, per_year = window_of(series), series.frequency.per_year
        scale = Scale.of(business[window], series.frequency)
        values = scale.apply(business[window])
        noise, seasons = first_guesses(values, series.season)
        terms = _terms(series, plain, StandingDates(), borrowed, window)
        if per_year < 365:  # or else a strong season would be taken for shifts of the level before it is learnt
            terms = [_widened(term, seasons) for term in terms]
        else:  # a few years of days cannot move the slope's variance far
            slope = np.hypot(terms[1].deviation, steady_growth(values, series.frequency) / per_year)
            terms[1] = terms[1]._replace(deviation=slope)
        if is_constant(series):
            terms, noise = terms[:2], _NO_NOISE
        terms = [term for term in terms if _is_learnable(term, per_year)]
        dates = StandingDates()
        if per_year == 365 and not plain and len(values) > per_year:
            dates = _standing_dates(System.of(terms, per_year), values, noise, series.start + window.start)
            terms += dates.terms(series.start + window.start, len(values))
        system = System.of(terms, per_year)
        return cls(plain, scale, noise, system.layout, dates), system

    @property
    def names(self) -> Collection[str]:
        return self.layout.states.keys()

    def over(self, series: Series, borrowed: Pattern | None, periods: slice) -> System:
        """Give the same terms over other periods. One that this series lacks, such as a driver, is 0."""
        columns = np.zeros((periods.stop - periods.start, len(self.layout.kept)))
        for term in _terms(series, self.plain, self.dates, borrowed, periods):
            if term.name in self.names:
                columns[:, self.layout.states[term.name]] = term.columns.T
        return System(self.layout, columns, np.ones(len(columns)))


def _terms(series: Series, plain: bool, dates: StandingDates, borrowed: Pattern | None, periods: slice) -> list[Term]:
    """List every term over some periods. `borrowed` runs over the same periods."""
    first, length = series.start + periods.start, periods.stop - periods.start
    terms = [
        *level_terms(series.frequency.per_year, periods),
        *dated_terms(first, length, series.country, series.unit.adds_up),
        *(term.over(periods) for term in driver_terms(series, max(periods.stop, len(series)))),
    ]
    if plain:
        return [term for term in terms if term.part != Part.CALENDAR and term.name != OPENING]
    terms += dates.terms(first, length)
    if borrowed is not None:
        terms.append(Term(MARKET, Part.YEAR, borrowed.year[None], _BORROWED_DEVIATION, mean=_BORROWED))
        if borrowed.week.any():
            terms.append(Term("Market's weekdays", Part.WEEK, borrowed.week[None], _BORROWED_DEVIATION, mean=_BORROWED))
    return terms


def is_constant(series: Series) -> bool:
    known = present(series.observed)
    return not known.any() or (len(known) >= _FEWEST_CONSTANT and not np.ptp(known))


def window_of(series: Series) -> slice:
    observed = np.flatnonzero(series.status == 0)
    earliest = observed[-1] + 1 - _WINDOWS.get(series.frequency.per_year, _USUAL_WINDOW)
    return slice(int(observed[observed >= earliest][0]), len(series))


def _is_learnable(term: Term, per_year: int) -> bool:
    """Whether the data can show a term. It cannot show a holiday that never falls in it, or stays in its month."""
    if term.part != Part.CALENDAR or not term.doubt or len(term.columns) > 1:
        return term.name != OPENING or bool(term.columns[0, 0] > _FADED)
    shares = term.columns[0]
    moves = shares if per_year > 12 else shares[per_year:] - shares[:-per_year]
    return bool(np.abs(moves).max(initial=0) > _LEAST_MOVE * min(per_year / 12, 1))


def _standing_dates(system: System, values: Floats, noise: float, first: pd.Period) -> StandingDates:
    """Find the dates that have been far out the same way in each of two years or more, such as a race meeting's."""
    parts = system.smoothed(system.run(values, system.layout.prior(noise), np.zeros((3, len(values))), informed=False))
    misses = values - sum(effect for part, effect in parts.items() if part != Part.SWINGS)
    known = ~np.isnan(misses)
    dates, lowest, highest = dates_of(first, len(values))[known], np.full(_DATES, np.inf), np.full(_DATES, -np.inf)
    np.minimum.at(lowest, dates, misses[known])
    np.maximum.at(highest, dates, misses[known])
    stands_out = np.maximum(lowest, -highest) > _STANDS_OUT * max(robust_deviation(misses), noise)
    week = np.roll(parts[Part.WEEK][-7:], first.ordinal + len(values))
    found = np.flatnonzero(stands_out & (np.bincount(dates, minlength=_DATES) >= 2))
    return StandingDates(tuple(found.tolist()), tuple((week - week.mean()).tolist()))


def _widened(term: Term, seasons: float) -> Term:
    """Widen a seasonal term's prior to the size of the seasons, which two terms share."""
    is_own_season = term.part == Part.YEAR and term.name != MARKET
    return term._replace(deviation=float(np.hypot(term.deviation, seasons / np.sqrt(2)))) if is_own_season else term
