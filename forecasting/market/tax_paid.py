"""What the data says about tax: which wins it was paid on, at what rates, and what may be deducted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, ratio, window
from forecasting.core.caching import cached_property
from forecasting.market.sources import Register, covers
from forecasting.series import Series
from forecasting.series.context import index_by

_EXACT = 1e-4  # of the tax: rates that miss by less explain it to its rounding
_STEADY, _CHANGED = 0.02, 0.05  # of a rate: how far it wanders under one law, and the least that a new one moves it


class Payment(NamedTuple):
    """A series of tax, and the wins that it was paid on."""

    tax: Series
    wins: list[Series]
    rates: Floats  # each win's, as a share
    by_win: bool  # whether each has a rate of its own, which the figures bear out exactly
    changed_in: pd.Period | None  # if the rates are those since a change, and not the last year's


def _wins_over(wins: Sequence[Series], series: Series) -> Floats:
    """Return a row for each win, over another series' periods. A win that is more than late counts as 0."""
    delay = series.frequency.longest_delay
    rows = []
    for win in wins:
        is_over = series.end.ordinal - win.end.ordinal > delay
        rows.append(win.completed.in_currency(series.start, len(series), after=0 if is_over else np.nan))
    return np.array(rows)


def _periods_since_change(rates: Floats, year: int) -> int:
    """Count how long the latest rate has held, if under a year. A bracket that is reached yearly is no change."""
    differs = np.abs(rates / (rates[-1] or np.nan) - 1)
    held = int(np.argmax(~(differs[::-1] <= _STEADY)))
    before = rates[-year:][: year - held]
    if not 2 <= held < min(year, len(rates)) or np.abs(ratio(before, before[-1:]) - 1).max() > _STEADY:
        return year
    is_yearly = len(rates) > year and differs[-year - 1] < _CHANGED
    return held if differs[-held - 1] >= _CHANGED and not is_yearly else year


def _payment(tax: Series, wins: list[Series]) -> Payment | None:
    """Work out the rates that a tax was paid at, or give None if the figures give none from 0 to 100%."""
    paid, won = tax.in_currency(tax.start, len(tax)), _wins_over(wins, tax).T
    known, year = np.flatnonzero(~np.isnan(won.sum(axis=1) + paid)), tax.frequency.per_year
    if not len(known):
        return None
    count = _periods_since_change(ratio(paid[known], won[known].sum(axis=1)), year)
    last = known[-count:]
    won, paid, changed_in = won[last], paid[last], tax.periods[last[0]] if count < year else None
    if not won.sum() or not 0 <= paid.sum() / won.sum() <= 1:
        return None
    rates, _, rank, _ = np.linalg.lstsq(won, paid)
    can_be_told = 1 < len(wins) == rank == len({win.keys[:2] for win in wins}) and len(last) >= 2 * len(wins)
    is_exact = np.linalg.norm(won @ rates - paid) < _EXACT * np.linalg.norm(paid)
    if can_be_told and is_exact and np.abs(rates - 0.5).max() < 0.5 + _EXACT:
        return Payment(tax, wins, rates.clip(0, 1), True, changed_in)
    return Payment(tax, wins, np.full(len(wins), paid.sum() / won.sum()), False, changed_in)


@dataclass(frozen=True, eq=False)
class TaxPaid:
    register: Register
    series_named: Callable[[str], Series]

    @cached_property
    def _wins(self) -> dict[str, list[Series]]:
        """The wins that are counted, by property."""
        wins = (self.series_named(name) for name, source in self.register.counted.items() if source.measure == "win")
        return index_by(wins, lambda win: win.keys.property)

    def wins_covered_by(self, series: Series) -> list[Series]:
        """List the wins with a series' keys, or the parts of a total column that has them."""
        register, owner = self.register, series.keys.property
        if (total := register.catalogue.partner(series.name, "win")) in register.columns:
            return [self.series_named(name) for name in register.columns[total] if name in register.counted]
        pool = self._wins.get(owner, []) if owner else [win for wins in self._wins.values() for win in wins]
        return [win for win in pool if win.start.freq == series.start.freq and covers(series.keys, win.keys)]

    @cached_property
    def payments(self) -> list[Payment]:
        """Each win's narrowest series of tax. Several for the same wins, none of them their total, are not used."""
        every = self.register.catalogue.dataset.series
        taxes = (series for series in every if series.unit.kind == "tax" and series.keys.role != "derived")
        candidates = []
        for rivals in index_by(taxes, lambda tax: (*tax.keys[:2], tax.start.freqstr)).values():
            rivals = [tax for tax in rivals if tax.keys.role == "total"] or rivals
            if len(rivals) == 1 and (wins := self.wins_covered_by(rivals[0])):
                candidates.append((self.series_named(rivals[0].name).completed, wins))
        found, taken = list[Payment](), set[str]()
        for tax, wins in sorted(candidates, key=lambda pair: (len(pair[1]), not pair[0].keys.property)):
            if taken.isdisjoint(win.name for win in wins) and (payment := _payment(tax, wins)):
                found.append(payment)
                taken.update(win.name for win in wins)
        return found

    @cached_property
    def wins_under(self) -> dict[str, list[str]]:
        """The names of the wins that each series of tax in use was paid on."""
        return {payment.tax.name: [win.name for win in payment.wins] for payment in self.payments}

    @cached_property
    def by_win(self) -> dict[str, Series]:
        """Each win's share of the tax paid, in currency, up to its last actual."""
        found = {}
        for tax, wins, rates, *_ in self.payments:
            due = _wins_over(wins, tax) * rates[:, None]
            even = np.full(due.shape, 1 / len(wins))
            shares = even if len(wins) == 1 else np.where(due.sum(axis=0) == 0, even, ratio(due, due.sum(axis=0)))
            for win, amounts in zip(wins, shares * tax.in_currency(tax.start, len(tax)), strict=True):
                known = max(tax.position(win.completed.end) + 1, 0)
                found[win.name] = replace(tax, values=amounts[:known], unit=tax.unit.replace(scale=1))
        return found

    def paid(self, win: str, first: pd.Period, length: int) -> Floats:
        """Give the tax paid on a win, with NaN wherever the data does not have it."""
        if (tax := self.by_win.get(win)) is None:
            return np.full(length, np.nan)
        return window(tax.values, tax.position(first), length, before=np.nan)

    def deducted_shares(self, deduction: str, win: str, first: pd.Period, length: int) -> Floats | None:
        """Return a deduction as a share of the wins that it comes off: the actual one, or else the last year's."""
        past = self.series_named(deduction).completed
        wins = self.wins_covered_by(past)
        if win not in (other.name for other in wins):
            return None
        won = _wins_over(wins, past).sum(axis=0)
        deducted = np.abs(past.in_currency(past.start, len(past)))  # some files show them as negative
        last = np.flatnonzero(~np.isnan(won + deducted))[-past.frequency.per_year :]
        has_ended = max(other.end.ordinal for other in wins) - past.end.ordinal >= past.frequency.per_year
        usual = 0.0 if has_ended else float(ratio(deducted[last].sum(), won[last].sum()))
        return window(np.nan_to_num(ratio(deducted, won), nan=usual), past.position(first), length, after=usual)
