"""Closures that recur: on weekdays, holidays, dates or in a season. See docs/reference/series.md.

A period is dark if it is 0 or absent. Each rule sorts the periods into slots, such as Sundays or Januaries, and reads
each slot's record: 1 where it was dark, 0 where it traded, and NaN where it tells nothing, as within a longer closure.
"""

from calendar import day_name, month_name
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Ints, Mask, present, runs
from forecasting.core.caching import cached_property
from forecasting.core.words import with_and
from forecasting.series import holidays
from forecasting.series.periods import frequency_of

_END_OF_FEBRUARY = 58  # counting days from 0
_YEAR_OF_WEEKS = 364
# Rules of thumb.
_YEARS, _YEARS_IF_NEVER_OPEN = 3, 2  # running; a pandemic shut the same months twice
_WEEKS, _WEEKS_IF_NEVER_OPEN, _ODD_OPENINGS = 6, 3, 2
_HOLIDAYS_RUNNING = range(5, 13)  # the fewest and the most that show that every public holiday is dark
_CHANCE, _CHANCE_IF_TELLING = 0.04, 0.1  # that stray gaps fell so; the second for zeros and holidays
_MOSTLY, _NEW_HABIT = 0.75, 5  # a slot that has not mostly been dark needs this many times the evidence
_CHANCE_OF_WEEKS = 1e-5  # lower, as a history has many weeks to start in
_SCATTERED = 0.35  # of trading periods with a dark one next to them, and of those that were dark a year before
_TRACE = 0.02  # of the usual value: a late adjustment, not trade
_LONGEST_HOLIDAY, _SEASON_EDGE = 21, 14  # days
_EDGE_YEARS = 5
_SEASONS_UNREPORTED = 2  # a year; with more, the file reports every other month


class Closures(NamedTuple):
    shut: Mask  # the history, and then the periods ahead
    when: tuple[str, ...]  # those still in force, in words: "on Sundays", "from November to February"


class _Candidate(NamedTuple):
    when: str
    slots: Mask
    years: int = 0  # that it has recurred
    width: int = 1  # periods
    is_holiday: bool = False


@dataclass(frozen=True, eq=False)
class _History:
    values: Floats  # 0 or NaN where dark, and infinite where open for an unknown amount
    start: pd.Period
    country: str
    length: int  # with the periods ahead

    @cached_property
    def per_year(self) -> int:
        return frequency_of(self.start).per_year

    @property
    def days(self) -> int:
        """The number of days in a period."""
        return 365 // self.per_year

    @cached_property
    def first_day(self) -> int:
        return self.start.asfreq("D", how="start").ordinal

    @cached_property
    def dark(self) -> Mask:
        return np.isnan(self.values) | (self.values == 0)

    @cached_property
    def idle(self) -> Mask:
        """Whether each period is dark or, in the last year, has only a trace."""
        recent = np.abs(self.values[-self.per_year :])
        traded = recent[(recent > 0) & np.isfinite(recent)]
        trace = recent < (_TRACE * np.median(traded) if len(traded) else 0)
        return self.dark | np.append(np.zeros(len(self.values) - len(recent), bool), trace)

    @cached_property
    def spell(self) -> Ints:
        """The length in days of the unbroken closure around each period."""
        edges = np.cumsum(~self.idle)
        return np.where(self.idle, np.bincount(edges, self.idle)[edges].astype(np.int64) * self.days, 0)

    def record(self, silent: Mask) -> Floats:
        return np.where(self.idle & (silent | ~self.dark), np.nan, self.dark)

    def periods_of(self, days: Ints) -> Ints:
        return (days - self.first_day) // self.days

    def marked(self, periods: Ints) -> Mask:
        mask = np.zeros(self.length, bool)
        mask[periods[(periods >= 0) & (periods < self.length)]] = True
        return mask

    @cached_property
    def by_year(self) -> Ints:
        """The period at each month, quarter or date of each year, a row a year. 29 February has no column."""
        if self.per_year <= 12:
            first = -(self.start.ordinal % self.per_year)
            return np.arange(first, len(self.values), self.per_year)[:, None] + np.arange(self.per_year)
        years = np.arange(self.start.year - 1, (self.start + len(self.values)).year + 1) - 1970
        edges = np.append(years, years[-1] + 1).astype("M8[Y]").astype("M8[D]").astype(np.int64)
        leap = (np.diff(edges) == 366)[:, None] & (np.arange(365) > _END_OF_FEBRUARY)
        return edges[:-1, None] + np.arange(365) + leap

    @cached_property
    def slot(self) -> Ints:
        """Each period's column in `by_year`. A week goes by its middle day."""
        if self.per_year <= 12:
            return (self.start.ordinal + np.arange(self.length)) % self.per_year
        middles = pd.DatetimeIndex(
            (self.first_day + self.days * np.arange(self.length) + self.days // 2).astype("M8[D]")
        )
        of_year = middles.day_of_year.to_numpy(np.int64) - 1
        return of_year - (middles.is_leap_year & (of_year > _END_OF_FEBRUARY))

    def yearly(self, record: Floats) -> Floats:
        return _at(record, self.by_year if self.per_year <= 12 else self.periods_of(self.by_year))


def find(values: Floats, start: pd.Period, country: str, ahead: int = 0) -> Closures:
    """Find the closures that have recurred by the end of `values`, and carry them `ahead` periods on."""
    past, known = _History(values, start, country, len(values) + ahead), len(values)
    if past.per_year == 1 or past.dark.all() or len(runs(past.dark)) < 2:
        return Closures(np.zeros(past.length, bool), ())
    shut, when = _weekdays(past) if past.days == 1 else (np.zeros(past.length, bool), [])
    candidates: list[_Candidate] = []
    explained = shut[:known].copy()
    for rule in () if _is_scattered(past, explained) else (_holidays, _seasons, _dates):
        for candidate in list(rule(past, explained, shut[:known])):
            candidates.append(candidate)
            explained |= _with_edges(past, candidate)
    strays = past.dark & ~explained & (past.spell < past.per_year * past.days)
    for candidate in candidates:
        if _is_no_chance(past, candidate, strays):
            shut[:known] |= _with_edges(past, candidate)
            shut[known:] |= candidate.slots[known:]
            when.append(candidate.when)
    return Closures(shut, tuple(dict.fromkeys(when)))


def _is_scattered(past: _History, weekdays: Mask) -> bool:
    """Whether it trades now and then at random, so that some dates are bound to have been dark every year."""
    traded, dark = ~past.dark, past.dark & ~weekdays
    lags = 1, frequency_of(past.start).year_lag
    return all(np.sum(traded[lag:] & dark[:-lag]) > _SCATTERED * np.sum(traded[lag:]) for lag in lags)


def _at(record: Floats, periods: Ints) -> Floats:
    return np.where((periods >= 0) & (periods < len(record)), record[periods.clip(0, len(record) - 1)], np.nan)


def _years_running(records: Floats) -> Ints:
    """Count the latest years that each column was dark, or 0 if too few. One year of trade among them costs one."""
    dark, traded = records[::-1] == 1, np.cumsum(records[::-1] == 0, axis=0)
    unbroken, but_for_one = (np.count_nonzero(dark & (traded <= most), axis=0) for most in (0, 1))
    years = np.where(unbroken > 0, np.maximum(unbroken, but_for_one - 1), 0)
    return np.where(years >= np.where(traded[-1] > 0, _YEARS, _YEARS_IF_NEVER_OPEN), years, 0)


def _weekdays(past: _History) -> tuple[Mask, list[str]]:
    """Find the weekdays that are closed, or once were. A closure for part of the year repeats last year's."""
    record, known = past.record(past.spell >= 7), len(past.values)
    weekday = (past.first_day + 3 + np.arange(past.length)) % 7  # day 0 was a Thursday
    telling = [np.flatnonzero((weekday[:known] == day) & ~np.isnan(record)) for day in range(7)]
    shut = np.zeros(past.length, bool)
    all_year: list[int] = []
    part_year: list[int] = []
    dark_shares = [record[positions].mean() for positions in telling if len(positions)]
    usual = [share for share in dark_shares if share < 0.5]
    if not usual:
        return shut, []
    by_chance = np.log(_CHANCE_OF_WEEKS) / np.log(max(np.median(usual), _CHANCE_OF_WEEKS))
    for day, positions in enumerate(telling):
        dark = record[positions] == 1
        needed = max(_WEEKS_IF_NEVER_OPEN if dark.all() else _WEEKS, by_chance)
        if not (streaks := [(first, stop) for first, stop in runs(dark) if stop - first >= needed]):
            continue
        (first, _), (_, stop) = streaks[0], streaks[-1]
        in_streak = np.zeros(known, bool)
        for start, end in streaks:
            in_streak[positions[start] : positions[end - 1] + 1 : 7] = True
        in_force = np.count_nonzero(~dark[stop:]) <= max(_ODD_OPENINGS, len(dark[stop:]) / 3)
        if _twice(in_streak) >= _WEEKS and _twice((record == 0) & (weekday[:known] == day)) >= _WEEKS:
            shut |= np.append(in_streak, np.resize(in_streak[-_YEAR_OF_WEEKS:], past.length - known))
            part_year.append(day)
        else:
            span = slice(positions[first] if first else 0, None if in_force else positions[stop - 1] + 1)
            shut[span] |= weekday[span] == day
            if in_force:
                all_year.append(day)
    shut[:known] &= past.idle
    named = ((all_year, ""), (part_year, " for part of the year"))
    return shut, [f"on {with_and([f'{day_name[day]}s' for day in days])}{more}" for days, more in named if days]


def _twice(days: Mask) -> int:
    """Count the last year's days that are marked, and were also marked a year before."""
    return int(np.count_nonzero((days[_YEAR_OF_WEEKS:] & days[:-_YEAR_OF_WEEKS])[-_YEAR_OF_WEEKS:]))


def _holidays(past: _History, explained: Mask, weekdays: Mask) -> Iterator[_Candidate]:
    if past.per_year <= 12:
        return
    record = past.record(explained | (past.spell > _LONGEST_HOLIDAY))
    if not (record == 1).any():
        return
    span = past.start, past.length, past.country
    if past.days == 1:
        off = past.periods_of(holidays.days_off(*span))
        latest = present(_at(record, off))[-_HOLIDAYS_RUNNING[-1] :]
        if len(latest) in _HOLIDAYS_RUNNING and latest.all():
            yield _Candidate("on public holidays", past.marked(off), len(latest), is_holiday=True)
            record[past.marked(off)[: len(record)]] = np.nan
    with_days_in_lieu = holidays.holiday_days(*span)
    for name, days in holidays.holiday_days(*span, observed=False).items():
        firsts = days[np.diff(days, prepend=-np.inf) > _LONGEST_HOLIDAY]
        width = len(days) // len(firsts)
        moves = len({str(day)[5:] for day in firsts.astype("M8[D]")}) > 1
        offsets = np.arange(1) if past.days > 1 else np.arange(-2, width + 3) if moves else np.arange(width)
        periods = past.periods_of(firsts[:, None] + offsets)
        years = _years_running(_at(record, periods))
        dark_on_holiday = (years > 0) & (offsets >= 0) & (offsets < width)
        if not dark_on_holiday.any():
            continue
        slots = past.marked(periods[:, years > 0])
        if past.days == 1:  # with no record of a day in lieu, a house that shuts at weekends is taken to give it
            lieu = past.periods_of(np.setdiff1d(with_days_in_lieu[name], days))
            record_in_lieu = present(_at(record, lieu))
            gives_days_in_lieu = record_in_lieu[-1] if len(record_in_lieu) else weekdays.any()
            if gives_days_in_lieu:
                slots |= past.marked(lieu)
        word = "on" if past.days == width == np.count_nonzero(years) == 1 else "around"
        yield _Candidate(f"{word} {name}", slots, int(years[dark_on_holiday].max()), is_holiday=True)


def _seasons(past: _History, explained: Mask, weekdays: Mask) -> Iterator[_Candidate]:
    """Find closed seasons of a week or more. Their edges may wander, so near them the latest years vote."""
    long = past.spell >= 7
    silent = (past.spell >= past.per_year * past.days) | (explained & ~weekdays)
    records = past.yearly(np.where(long, past.record(silent), 0.0))
    years = _years_running(records)
    shut = years > 0
    if past.per_year > 12 and shut.any():
        near = np.convolve(np.tile(shut, 3), np.ones(2 * _SEASON_EDGE + 1), "same")[365:-365] > 0
        from_middle = np.abs((past.by_year - past.first_day) % past.days - past.days // 2)
        latest = np.cumsum(~np.isnan(records[::-1]), axis=0)[::-1] <= _EDGE_YEARS
        votes = np.where(latest, (records - 0.5) * 0.1**from_middle, 0)
        shut = near & (np.nansum(votes, axis=0) >= 0)
        shut &= (records == 1).any(axis=0)
    blocks = [block for block in _blocks(shut) if years[block].any()]
    if past.per_year <= 12 and len(blocks) > _SEASONS_UNREPORTED and not (past.values == 0).any():
        return
    for block in blocks:
        width = len(block) if past.per_year <= 12 else max(int(np.count_nonzero(years[block])) // past.days, 1)
        yield _Candidate(_words(past, block), np.isin(past.slot, block), int(years[block].max()), width)


def _dates(past: _History, explained: Mask, weekdays: Mask) -> Iterator[_Candidate]:
    if past.days == 1:
        years = _years_running(past.yearly(past.record(explained | (past.spell > _LONGEST_HOLIDAY))))
        for block in _blocks(years > 0):
            yield _Candidate(_words(past, block), np.isin(past.slot, block), int(years[block].max()), len(block))


def _blocks(slots: Mask) -> list[Ints]:
    """Split a year's marked slots into runs, one of which may go on into the next year."""
    if slots.all():
        return []
    turn = int(slots.argmin())
    return [(np.arange(first, stop) + turn) % len(slots) for first, stop in runs(np.roll(slots, -turn))]


def _words(past: _History, block: Ints) -> str:
    def name(slot: int) -> str:
        if past.per_year <= 12:
            return month_name[slot + 1] if past.per_year == 12 else f"Q{slot + 1}"
        day = pd.Timestamp(2001, 1, 1) + pd.Timedelta(days=slot)
        return f"{day.day} {month_name[day.month]}"

    if len(block) == 1:
        return f"{'on' if past.days == 1 else 'in' if past.per_year <= 12 else 'around'} {name(block[0])}"
    return f"from {'about ' if past.days == 7 else ''}{name(block[0])} to {name(block[-1])}"


def _with_edges(past: _History, candidate: _Candidate) -> Mask:
    """Mark a candidate's dark periods so far, with those by which a season began early or ended late."""
    known = len(past.values)
    found = candidate.slots[:known] & past.idle
    for _ in range(0 if candidate.is_holiday else _SEASON_EDGE // past.days):
        found[1:] |= found[:-1] & past.dark[1:]
        found[:-1] |= found[1:] & past.dark[:-1]
    return found


def _is_no_chance(past: _History, candidate: _Candidate, strays: Mask) -> bool:
    """Whether gaps as many as the series has would seldom have met in the same slot, year after year."""
    known, month = len(past.values), max(past.per_year // 12, 1)
    zeros = past.values == 0
    all_zeros = zeros[candidate.slots[:known] & past.dark].mean() > 0.5
    lengths = sorted(stop - first for first, stop in runs(strays & zeros if all_zeros else strays))
    if lengths and lengths[-1] >= 2 * month:  # one long closure says nothing of stray gaps
        lengths.pop()
    stray_rate = sum(lengths) / (sum(lengths) + np.count_nonzero(~past.dark))
    rate = stray_rate + candidate.years * min(candidate.width, month) / known
    edges = 2 if candidate.width >= 2 * month else 1  # a long season must match at both ends
    chance = (len(lengths) + 1) * rate ** ((candidate.years - 1) * edges)
    if past.dark[candidate.slots[:known]].mean() < _MOSTLY:
        chance *= _NEW_HABIT
    return bool(chance < (_CHANCE_IF_TELLING if all_zeros or candidate.is_holiday else _CHANCE))
