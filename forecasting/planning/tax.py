"""Win to tax. Amounts are in currency, with a row for each period and a column for each path."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Ints
from forecasting.core.caching import cached_property
from forecasting.core.frozen import Frozen
from forecasting.planning.fiscal import fiscal_quarters
from forecasting.planning.law import Bracket, Law, Schedule, in_force
from forecasting.planning.ledger import ratio
from forecasting.series.keys import Keys, folded
from forecasting.series.periods import frequency_of

Amounts = tuple[float | None, ...]  # by period, as they are saved; None is not known


def amounts(values: Floats) -> Amounts:
    return tuple(None if value != value else value for value in values.ravel().tolist())


def column(values: Amounts) -> Floats:
    return np.array(values, float)[:, None]


class Calendar(NamedTuple):
    """A run of periods, with their fiscal years and months."""

    first: pd.Period
    length: int
    fiscal_start: int
    is_fiscal: bool = False  # its quarters are numbered within fiscal years already

    @property
    def periods(self) -> pd.PeriodIndex:
        return pd.period_range(self.first, periods=self.length)

    @property
    def years(self) -> Ints:
        return fiscal_quarters(self.first, self.length, 1 if self.is_fiscal else self.fiscal_start) // 4

    @property
    def months_a_period(self) -> int:
        return max(12 // frequency_of(self.first).per_year, 1)

    def span(self, year: int) -> slice:
        return slice(*np.searchsorted(self.years, [year, year + 1]).tolist())

    def by_year(self, values: Floats) -> Floats:
        edges = [0, *(np.flatnonzero(np.diff(self.years)) + 1).tolist(), self.length]
        return np.array([values[begin:end].sum(axis=0) for begin, end in pairwise(edges)])

    def since(self, at: int) -> "Calendar":
        return self._replace(first=self.first + at, length=self.length - at)


@lru_cache(maxsize=64)
def months_of(calendar: Calendar) -> list[str]:
    """A quarter or a year has several, so that the law can change within it. A week has the month of its date."""
    count = calendar.months_a_period
    early = (13 - calendar.fiscal_start) % 12 if calendar.is_fiscal or count == 12 else 0
    last = calendar.periods.asfreq("M", how="end").asi8 - early
    return np.datetime_as_string((last[:, None] + np.arange(1 - count, 1)).ravel().astype("M8[M]")).tolist()


class Payer(Frozen):
    """One game of one property, or the finest part of one that the file has."""

    name: str
    keys: Keys = Keys()
    source: str  # whose win is its own; empty for a game that only fills its property's brackets
    part: Amounts = ()  # its share of that win, if not the whole. With no source, its win
    deductions: tuple[tuple[str, Amounts], ...] = ()  # each series that may be deducted, as a share of its win
    paid: Amounts = ()  # as the file has it


def owner_of(name: str, keys: Keys) -> str:
    """Games with no property are one property's."""
    return folded(keys.property or ("" if keys.game else name))


def tax_on(win: Floats, brackets: Sequence[Bracket]) -> Floats:
    """On a cumulative amount: each bracket's step in rate applies to all that lies above its start."""
    tax, below = np.zeros_like(win), 0.0
    for bracket in brackets:
        over = np.maximum(win, bracket.above)
        over -= bracket.above
        over *= (bracket.rate - below) / 100
        tax += over
        below = bracket.rate
    return tax


def _rise_in_tax(taxable: Floats, brackets: Sequence[Bracket]) -> Floats:
    so_far = taxable.copy()
    for at in range(1, len(so_far)):  # several times quicker than cumsum down a wide array
        so_far[at] += so_far[at - 1]
    tax = tax_on(so_far, brackets)
    tax[1:] = tax[1:] - tax[:-1]
    return tax


def _shared_out(taxable: list[Floats], schedule: Schedule) -> list[Floats]:
    """A period's tax is the rise in the tax on the year so far. Games that are taxed together pay one rate in it."""
    pooled = sum(taxable[1:], taxable[0])
    if schedule.is_flat and np.isnan(pooled[:, 0]).any():  # a gap hides only which bracket has been reached
        return [each * schedule.brackets[0].rate / 100 for each in taxable]
    tax = _rise_in_tax(pooled, schedule.brackets)
    if len(taxable) == 1:
        return [tax]
    rate = ratio(tax, pooled)
    return [each * rate for each in taxable]


@dataclass(frozen=True, eq=False)
class Levy:
    """A law, applied to some payers over a calendar."""

    payers: Sequence[Payer]
    law: Law
    calendar: Calendar

    @cached_property
    def _properties(self) -> list[list[Payer]]:
        found: dict[str, list[Payer]] = {}
        for each in self.payers:
            found.setdefault(owner_of(each.name, each.keys), []).append(each)
        return list(found.values())

    def by_property(self, win_of: Callable[[str], Floats], since: int = 0) -> Iterator[tuple[str, Floats]]:
        """Each payer's source and tax. The wins begin with the period `since`, which begins a fiscal year."""
        for payers in self._properties:
            wins = [_win(each, win_of, since) for each in payers]
            for payer, tax in zip(payers, self._of_property(payers, wins, since), strict=True):
                if payer.source:
                    paid = column(payer.paid[since:])[:, 0]
                    known = np.flatnonzero(~np.isnan(paid))
                    tax[known] = paid[known, None]
                    yield payer.source, tax

    def on(self, wins: Mapping[str, Floats]) -> dict[str, Floats]:
        """By source. A period that is under no schedule, and has no tax paid, is NaN."""
        taxes: dict[str, Floats] = {}
        for source, tax in self.by_property(wins.__getitem__):
            taxes[source] = taxes.get(source, 0) + tax
        return taxes

    def only(self, sources: Sequence[str]) -> "Levy":
        """For those sources' properties."""
        wanted = set(sources)
        payers = [each for own in self._properties if any(each.source in wanted for each in own) for each in own]
        return Levy(payers, self.law, self.calendar)

    def on_sum(self, wins: Mapping[str, Floats], members: Sequence[str], whole: Floats) -> Floats:
        """Of a sum that has been reconciled or typed over, so that its members' win is scaled to `whole`."""
        plain = np.sum([wins[name] for name in members], axis=0)
        factor = np.where(np.isnan(plain + whole), 1, ratio(whole, plain))
        taxes = self.only(members).on({**wins, **{name: wins[name] * factor for name in members}})
        return np.sum([taxes[name] for name in members if name in taxes], axis=0)

    def _of_property(self, payers: list[Payer], wins: list[Floats], since: int) -> list[Floats]:
        count = self.calendar.months_a_period
        months, years = months_of(self.calendar)[since * count :], self.calendar.years[since:].repeat(count)
        if count > 1:
            wins = [each.repeat(count, axis=0) / count for each in wins]
        schedules = [self.law.of(each.name, each.keys) for each in payers]
        changes = {bisect_left(months, each.start) for own in schedules for each in own}
        edges = sorted({0, *changes, *(np.flatnonzero(np.diff(years)) + 1).tolist(), len(months)})
        taxes = [np.empty((len(months), max(each.shape[1] for each in wins))) for _ in payers]

        def taxable(at: int, schedule: Schedule, span: slice) -> Floats:
            kept = 1 - schedule.allowance / 100
            if shares := [column(own[since:]) for name, own in payers[at].deductions if name in schedule.deducts]:
                return wins[at][span] * (kept - np.sum(shares, axis=0)).repeat(count, axis=0)[span]
            return wins[at][span] * kept if schedule.allowance else wins[at][span]

        for begin, end in pairwise(edges):
            pools: dict[tuple[Schedule, int | None], list[int]] = {}
            for at, own in enumerate(schedules):
                if (schedule := in_force(own, months[begin])) is None:
                    taxes[at][begin:end] = np.where(wins[at][begin:end] == 0, 0, np.nan)
                elif payers[at].source or not schedule.is_flat:
                    pools.setdefault((schedule, at if schedule.apart else None), []).append(at)
            # The year's win so far counts towards a new schedule's brackets, but is not taxed again.
            year = slice(int(years.searchsorted(years[begin])), end)
            for (schedule, _), pool in pools.items():
                shared = _shared_out([taxable(at, schedule, year) for at in pool], schedule)
                for at, tax in zip(pool, shared, strict=True):
                    taxes[at][begin:end] = tax[begin - year.start :]
        return taxes if count == 1 else [each.reshape(-1, count, each.shape[1]).sum(axis=1) for each in taxes]


def _win(payer: Payer, win_of: Callable[[str], Floats], since: int) -> Floats:
    if not payer.source:
        return column(payer.part[since:])
    return win_of(payer.source) * column(payer.part[since:]) if payer.part else win_of(payer.source)
