"""The terms for seasons and the calendar. Each depends on a period's date alone, so series and cutoffs share them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Ints
from forecasting.core.caching import remembered
from forecasting.series.holidays import EASTER, LUNAR_NEW_YEAR, days_off, holiday_days
from forecasting.series.periods import DAYS_IN_YEAR, frequency_of
from forecasting.structural import days
from forecasting.structural.model.terms import Part, Term

OWN_SEASON, MONTH_LENGTH, CASINO_WEEK, WEEKDAY_MIX = "Each period's own", "Length", "Casino week", "Weekday mix"
STANDING_DATES, DAY_OF_MONTH = "Dates that stand out", "Day of the month"
WAVES = "Year"
WEEKDAY_UNDONE = "The weekday, on dates that stand out"
# A day's takings against the average, Monday to Sunday, in a typical casino. Only the prior: the data moves it.
CASINO_WEEKDAYS = np.array([-0.2, -0.22, -0.17, -0.12, 0.28, 0.38, 0.05])
_THURSDAY, _FRIDAY, _SATURDAY = 3, 4, 5  # day 0 was a Thursday
_BLOCK_YEARS = 4  # terms are built in whole blocks, and cut to size
_HOLIDAY_REACH = 4  # days on each side


def _waves(phase: Floats, count: int) -> Floats:
    """Give `count` harmonics, each smaller than the last, so that a season is expected to be smooth."""
    harmonics = np.arange(1, count + 1)[:, None]
    angles = 2 * np.pi * harmonics * phase
    return np.vstack([np.cos(angles) / harmonics, np.sin(angles) / harmonics])


def _season_terms(first: pd.Period, length: int) -> Iterator[Term]:
    frequency, ordinals = frequency_of(first), first.ordinal + np.arange(length)
    year = days.day_edges(first, length)[1:] / DAYS_IN_YEAR % 1

    def marks(places: Ints) -> Floats:
        return (places % frequency.season == np.arange(frequency.season)[:, None]).astype(float)

    if frequency.per_year == 365:
        weekdays, dates = marks(ordinals + _THURSDAY), pd.PeriodIndex.from_ordinals(ordinals, freq="D")
        yield Term(OWN_SEASON, Part.WEEK, weekdays, 0.04, 0.8, 1.5)
        yield Term("Weekdays", Part.WEEK, weekdays - 1 / 7, 0.5)
        yield Term(WAVES, Part.YEAR, _waves(year, 6), 0.08, doubt=1.5)
        month = ((dates.day - 1) / dates.days_in_month).to_numpy()
        yield Term(DAY_OF_MONTH, Part.CALENDAR, _waves(month, 5), 0.015, doubt=1.5)
    elif frequency.per_year == 52:
        yield Term(OWN_SEASON, Part.YEAR, marks((52 * year).astype(int)), 0.03, 15, 1.5)
        yield Term(WAVES, Part.YEAR, _waves(year, 6), 0.1, 30, 1.5)
    elif frequency.per_year > 1:
        yield Term(OWN_SEASON, Part.YEAR, marks(ordinals), 0.03, 40, 1.7)
        waves = _waves(ordinals / frequency.season, max(1, frequency.season // 4))
        yield Term(WAVES, Part.YEAR, waves, 0.04, 80, 2)


def _month_terms(first: pd.Period, length: int) -> Iterator[Term]:
    """Yield the terms for length and weekdays, of amounts that add up over a month's or a quarter's days."""
    lengths = np.log(days.lengths(first, length) * frequency_of(first).per_year / DAYS_IN_YEAR)
    shares = days.weekday_shares(first, length)
    yield Term(MONTH_LENGTH, Part.CALENDAR, lengths[None], 0.4, mean=0.8)
    yield Term(CASINO_WEEK, Part.CALENDAR, (CASINO_WEEKDAYS @ shares)[None], 0.5, mean=0.6)
    yield Term(WEEKDAY_MIX, Part.CALENDAR, shares, 0.03, doubt=1.5)


def _holiday_shares(first: pd.Period, length: int, country: str) -> Iterator[Term]:
    """Yield holidays' terms for weeks and longer. Each brings the two days before it, as a long weekend does."""
    edges, deviation = days.day_edges(first, length), 0.15 if frequency_of(first).per_year == 52 else 0.05
    for name, numbers in holiday_days(first, length, country).items():
        taken = np.unique(numbers[:, None] - np.arange(1 if name in (EASTER, LUNAR_NEW_YEAR) else 3))
        shares = np.diff(np.searchsorted(taken, edges)) / np.diff(edges)
        yield Term(name, Part.CALENDAR, shares[None], deviation, doubt=2)


def _holiday_days(first: pd.Period, length: int, country: str) -> Iterator[Term]:
    """Yield the daily terms that all holidays share, and then each one's own day, its eve and the days around it."""
    day, off = first.ordinal + np.arange(length), days_off(first, length, country)
    weekday = (day + _THURSDAY) % 7
    today, eve, after = (np.isin(day + ahead, off) for ahead in (0, 1, -1))
    weekend, busy_eve = weekday >= _SATURDAY, np.isin(weekday, (_FRIDAY, _SATURDAY))
    for name, marks, deviation in (
        ("A holiday on a weekday", today & ~weekend, 0.3),
        ("A holiday at a weekend", today & weekend, 0.1),
        ("Eve of a holiday", eve & ~busy_eve, 0.3),
        ("Eve on a Friday or Saturday", eve & busy_eve, 0.1),
        ("Day after a holiday", after & ~today, 0.1),
        ("A day between days off", ~today & ((eve & (weekday == 0)) | (after & (weekday == _FRIDAY))), 0.1),
    ):
        yield Term(name, Part.CALENDAR, marks[None].astype(float), deviation)
    for name, numbers in holiday_days(first, length, country).items():
        following = np.searchsorted(numbers, day, "right")
        since, until = day - np.append(-np.inf, numbers)[following], np.append(numbers, np.inf)[following] - day
        distance = np.minimum(since, until) / _HOLIDAY_REACH
        shapes = [
            since == 0,
            np.where((until == 1) & (since > 0), 0.6, 0),
            np.where(distance < 3, 0.5 * np.exp(-(distance**2)), 0),
        ]
        yield Term(name, Part.CALENDAR, np.array(shapes, float), 0.7, doubt=1.2, in_noise=True)


@remembered(32)
def _block(first: pd.Period, length: int, country: str, adds_up: bool) -> tuple[Term, ...]:
    per_year = frequency_of(first).per_year
    terms = list(_season_terms(first, length))
    if per_year in (4, 12) and adds_up:
        terms += _month_terms(first, length)
    if per_year > 1:
        terms += (_holiday_days if per_year == 365 else _holiday_shares)(first, length, country)
    return tuple(terms)


def dated_terms(first: pd.Period, length: int, country: str, adds_up: bool) -> list[Term]:
    size = _BLOCK_YEARS * frequency_of(first).per_year
    before = first.ordinal % size
    whole = _block(first - before, -(-(before + length) // size) * size, country, adds_up)
    return [term.over(slice(before, before + length)) for term in whole]


class StandingDates(NamedTuple):
    """Dates of the year that stand out, written as 100 × month + day."""

    dates: tuple[int, ...] = ()
    week: tuple[float, ...] = ()  # each weekday's effect, by the day's number modulo 7

    def terms(self, first: pd.Period, length: int) -> list[Term]:
        """Give each date its own effect. A night that fills the house does so on any weekday, so it may undo that."""
        if not self.dates:
            return []
        marks = np.equal.outer(self.dates, dates_of(first, length))
        weekday = marks * np.array(self.week)[(first.ordinal + np.arange(length)) % 7]
        return [
            Term(STANDING_DATES, Part.CALENDAR, marks.astype(float), 0.5),
            Term(WEEKDAY_UNDONE, Part.CALENDAR, weekday, 0.5, mean=-0.5),
        ]


def dates_of(first: pd.Period, length: int) -> Ints:
    day = (first.ordinal + np.arange(length)).astype("M8[D]")
    month = day.astype("M8[M]")
    return 100 * (month.astype(np.int64) % 12 + 1) + (day - month).astype(np.int64) + 1
