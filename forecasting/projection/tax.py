"""Win to tax, on plain arrays. Amounts are in currency, with a row for each period and a column for each path."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from forecasting.analysis.law import Bracket, Schedule, in_force
from forecasting.core.arrays import Floats, ratio
from forecasting.series.fiscal import Calendar


class TaxedGame(NamedTuple):
    """One of a property's games over a calendar."""

    schedules: list[Schedule]
    win: Floats
    deductions: Mapping[str, Floats]  # each series that may be deducted, as a share of the win by period
    paid: Floats  # by period; NaN wherever tax is to be calculated

    def taxable(self, schedule: Schedule) -> Floats:
        kept = 1 - schedule.allowance / 100 - sum(self.deductions.get(name, 0.0) for name in schedule.deducts)
        return self.win * np.reshape(kept, (-1, 1)) if schedule.allowance or schedule.deducts else self.win


def tax_on(win: Floats, brackets: Sequence[Bracket]) -> Floats:
    """Return the tax on a year's win so far: each bracket's step in rate applies to all that lies above its start."""
    tax, over, rate_below = np.zeros(win.shape), np.empty(win.shape), 0.0
    for bracket in brackets:
        np.maximum(win, bracket.above, out=over)
        over -= bracket.above
        over *= (bracket.rate - rate_below) / 100
        tax += over
        rate_below = bracket.rate
    return tax


def _rise_in_tax(taxable: Floats, brackets: Sequence[Bracket]) -> Floats:
    if taxable.shape[1] == 1:
        so_far = taxable.cumsum(axis=0)
    else:
        so_far = taxable.copy()
        for period in range(1, len(so_far)):  # several times quicker than cumsum down a wide array
            so_far[period] += so_far[period - 1]
    tax = tax_on(so_far, brackets)
    tax[1:] = tax[1:] - tax[:-1]
    return tax


def _taxed_together(taxable: list[Floats], schedule: Schedule) -> list[Floats]:
    """Tax games at one shared rate. A period's tax is the rise in the tax on the year so far."""
    pooled = sum(taxable[1:], taxable[0])
    if schedule.is_flat and np.isnan(pooled[:, 0]).any():  # a gap hides only which bracket has been reached
        return [win * schedule.brackets[0].rate / 100 for win in taxable]
    tax = _rise_in_tax(pooled, schedule.brackets)
    if len(taxable) == 1:
        return [tax]
    rate = ratio(tax, pooled)
    return [win * rate for win in taxable]


def taxes_of(games: Sequence[TaxedGame], calendar: Calendar) -> list[Floats]:
    """Tax each of one property's games. A period that is under no schedule, and has no tax paid, is NaN."""
    count, months = calendar.months_a_period, calendar.months
    years = calendar.years.repeat(count)
    changes = {bisect_left(months, schedule.start) for game in games for schedule in game.schedules}
    edges = sorted({0, *changes, *(np.flatnonzero(np.diff(years)) + 1).tolist(), len(months)})
    taxes = [np.empty((len(months), game.win.shape[1])) for game in games]

    def by_month(win: Floats) -> Floats:
        return win if count == 1 else win.repeat(count, axis=0) / count

    for begin, end in pairwise(edges):
        pools: dict[tuple[Schedule, int | None], list[int]] = {}
        for position, game in enumerate(games):
            if (schedule := in_force(game.schedules, months[begin])) is None:
                taxes[position][begin:end] = np.where(by_month(game.win)[begin:end] == 0, 0, np.nan)
                continue
            pools.setdefault((schedule, position if schedule.apart else None), []).append(position)
        # The year's win so far counts towards a new schedule's brackets, but is not taxed again.
        year_start = int(years.searchsorted(years[begin]))
        for (schedule, _), pool in pools.items():
            taxable = [by_month(games[position].taxable(schedule))[year_start:end] for position in pool]
            for position, tax in zip(pool, _taxed_together(taxable, schedule), strict=True):
                taxes[position][begin:end] = tax[begin - year_start :]

    if count > 1:
        taxes = [tax.reshape(-1, count, tax.shape[1]).sum(axis=1) for tax in taxes]
    for game, tax in zip(games, taxes, strict=True):
        is_paid = ~np.isnan(game.paid)
        tax[is_paid] = game.paid[is_paid, None]
    return taxes
