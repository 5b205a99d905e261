"""What the data says about tax: who pays it, what may be deducted, what was paid and at what rates."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.analysis.analysis import Analysis
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.planning.law import Bracket, Schedule, target
from forecasting.planning.ledger import ratio
from forecasting.planning.tax import Amounts, Calendar, Payer, amounts, owner_of
from forecasting.series import Series
from forecasting.series.keys import Keys, is_within

_EXACT = 1e-4  # of the tax: rates that miss by less explain it to its rounding
_IMPRINTED = 3  # periods


def beside(series: Series, first: pd.Period, length: int) -> Floats:
    """In currency, over other periods: 0 before it opens, and NaN after it ends."""
    at = series.position(first) + np.arange(length)
    return np.r_[0, series.amounts * series.unit.scale, np.nan][at.clip(-1, len(series)) + 1]


def imprint(members: Sequence[Series]) -> tuple[str, ...] | None:
    """Their sum's last figures, rounded, which another sum has only if it is the same. None if they never move."""
    first = max(each.end for each in members) - (_IMPRINTED - 1)
    sums = np.nansum([beside(each, first, _IMPRINTED) for each in members], axis=0)
    return tuple(f"{each:.4e}" for each in sums) if len(set(sums)) == _IMPRINTED else None


def _repeated(series: Series, calendar: Calendar) -> Floats:
    """Its actuals, and then its last year again and again."""
    past = series.completed
    at, year = past.position(calendar.first) + np.arange(calendar.length), min(past.frequency.year_lag, len(past))
    again = np.nan_to_num(past.amounts[-year:])[(at - len(past)) % year] * past.unit.scale
    return np.where(at < len(past), beside(past, calendar.first, calendar.length), again)


def _covers(wide: Keys, narrow: Keys) -> bool:
    return wide.property in ("", narrow.property) and (wide.game == narrow.game or is_within(narrow.game, wide.game))


class Paid(NamedTuple):
    """A series of tax, and the wins that it was paid on."""

    tax: Series
    wins: list[Series]
    rates: Floats  # each win's over the last year, as a share
    by_win: bool  # whether each has a rate of its own, which the figures bear out exactly


@dataclass(frozen=True, eq=False)
class Books:
    analysis: Analysis

    def _parts(self, name: str) -> list[str]:
        """At the finest level; itself if it has none."""
        catalogue = self.analysis.catalogue
        return sorted(each for each in catalogue.contained_in(name) if not catalogue.parts(each)) or [name]

    def _win_behind(self, name: str) -> str:
        catalogue = self.analysis.catalogue
        return (catalogue[name].unit.kind == "volume" and catalogue.partner(name, "win")) or name

    @cached_property
    def wins(self) -> list[Series]:
        """Every win once: without totals, or a property's whole beside its games."""
        catalogue = self.analysis.catalogue
        found = [
            each
            for each in catalogue.dataset.series
            if each.unit.kind == "win" and each.keys.role != "derived" and not catalogue.parts(each.name)
        ]
        by_game: dict[tuple[str, str], list[Series]] = {}
        for each in (each for each in found if each.keys.game):
            by_game.setdefault((each.keys.property, each.start.freqstr), []).append(each)
        added = set(map(imprint, by_game.values())) - {None}  # a report may spell one property in two ways
        return [
            self.analysis.member(each.name)
            for each in found
            if each.keys.game or (each.keys.property, each.start.freqstr) not in by_game
            if each.keys.game or not added or imprint([each]) not in added
        ]

    @cached_property
    def _games(self) -> dict[tuple[str, str], list[Series]]:
        """Of each property, by kind of period."""
        found: dict[tuple[str, str], list[Series]] = {}
        for each in self.wins:
            found.setdefault((owner_of(each.name, each.keys), each.start.freqstr), []).append(each)
        return found

    def _under(self, series: Series) -> list[Series]:
        return [each for each in self.wins if each.start.freq == series.start.freq and _covers(series.keys, each.keys)]

    @cached_property
    def paid(self) -> list[Paid]:
        """Each win's narrowest series of tax. Several for the same wins, none of them a total, are not used."""
        alike: dict[tuple[str, str], list[Series]] = {}
        for each in self.analysis.catalogue.dataset.series:
            if each.unit.kind == "tax" and each.keys.role != "derived":
                alike.setdefault((each.keys.property, each.keys.game), []).append(each)
        found, taken = list[Paid](), set[str]()
        for subject in sorted(alike, key=lambda subject: (not subject[0], -len(subject[1]))):
            taxes = [each for each in alike[subject] if each.keys.role == "total"] or alike[subject]
            wins = self._under(taxes[0])
            if len(taxes) == 1 and wins and taken.isdisjoint(each.name for each in wins):
                found += _with_rates(self.analysis.member(taxes[0].name).completed, wins)
                taken.update(each.name for each in wins)
        return found

    @cached_property
    def effective(self) -> tuple[Schedule, ...]:
        """Flat rates that give the last year's tax paid."""
        found: dict[str, float] = {}
        for paid in self.paid:
            for each, rate in zip(paid.wins if paid.by_win else [paid.tax], paid.rates, strict=False):
                found[target(each.keys.property, each.keys.game)] = round(100 * rate, 2 if paid.by_win else 4)
        return tuple(Schedule(applies_to=name, brackets=[Bracket(rate=rate)]) for name, rate in found.items())

    @cached_property
    def paid_on(self) -> dict[str, Series]:
        """Each win's share of the tax paid, in currency, up to its last actual."""
        found = {}
        for tax, wins, rates, _ in self.paid:
            whole = beside(tax, tax.start, len(tax))
            due = np.array([beside(each.completed, tax.start, len(tax)) for each in wins])
            ends = [max(tax.position(each.completed.end) + 1, 0) for each in wins]
            for row, end in zip(due, ends, strict=True):
                row[end:] *= np.nan
                if len(tax) - end >= tax.frequency.per_year:  # long gone from the file
                    row[end:] = 0
            due *= rates[:, None]
            even = np.full(due.shape, 1 / len(wins))
            shares = even if len(wins) == 1 else np.where(due.sum(axis=0) == 0, even, ratio(due, due.sum(axis=0)))
            for each, share, end in zip(wins, shares, ends, strict=True):
                found[each.name] = replace(tax, values=(whole * share)[:end], unit=tax.unit.replace(scale=1))
        return found

    def _paid(self, name: str, calendar: Calendar) -> Amounts:
        if (own := self.paid_on.get(name)) is None:
            return ()
        at = own.position(calendar.first) + np.arange(calendar.length)
        return amounts(np.r_[np.nan, own.values, np.nan][at.clip(-1, len(own)) + 1])

    def _deductions(self, name: str, deducts: Iterable[str], calendar: Calendar) -> Iterator[tuple[str, Amounts]]:
        """As a share of the wins that each is of: the actual one, and the last year's wherever there is none."""
        keys = self.analysis.catalogue[name].keys
        for each in map(self.analysis.member, self.analysis.present(deducts)):
            if each.start.freq == calendar.first.freq and _covers(each.keys, keys) and (wins := self._under(each)):
                past = each.completed
                win = np.sum([beside(own, past.start, len(past)) for own in wins], axis=0)
                deducted = np.abs(beside(past, past.start, len(past)))  # some files show them as negative
                last = np.flatnonzero(~np.isnan(win + deducted))[-past.frequency.per_year :]
                is_gone = max(own.end.ordinal for own in wins) - past.end.ordinal >= past.frequency.per_year
                usual = 0 if is_gone else float(ratio(deducted[last].sum(), win[last].sum()))
                shares = np.r_[0, np.nan_to_num(ratio(deducted, win), nan=usual), usual]
                at = past.position(calendar.first) + np.arange(calendar.length)
                yield each.name, amounts(shares[at.clip(-1, len(past)) + 1])

    def _payer(self, name: str, source: str, part: Amounts, deducts: Iterable[str], calendar: Calendar) -> Payer:
        win = self._win_behind(name)
        return Payer(
            name=win,
            keys=self.analysis.catalogue[win].keys,
            source=source,
            part=part,
            deductions=tuple(self._deductions(win, deducts, calendar)),
            paid=self._paid(win, calendar),
        )

    def taxed_as(self, source: str) -> list[Series]:
        """The series whose keys decide a source's schedules: its own win or, for a total, its parts'."""
        parts = self._parts(self._win_behind(source))
        return [self.analysis.catalogue[self._win_behind(name)] for name in parts]

    def _of_source(self, source: str, deducts: Iterable[str], calendar: Calendar) -> Iterator[Payer]:
        parts = self._parts(self._win_behind(source))
        if len(parts) == 1:
            yield self._payer(parts[0], source, (), deducts, calendar)
            return
        wins = np.nan_to_num([_repeated(self.analysis.member(name), calendar) for name in parts])
        shares = np.where(wins.sum(axis=0) == 0, 1 / len(parts), ratio(wins, wins.sum(axis=0)))
        for name, share in zip(parts, shares, strict=True):
            yield self._payer(name, source, amounts(share), deducts, calendar)

    def others(self, taxed: Iterable[Series | Payer], frequency: str) -> list[Series]:
        """The same properties' other games."""
        games: dict[str, list[Keys]] = {}
        for each in taxed:
            games.setdefault(owner_of(each.name, each.keys), []).append(each.keys)
        return [
            each
            for owner, own in games.items()
            for each in self._games.get((owner, frequency), ())
            if not any(_covers(keys, each.keys) for keys in own)
        ]

    def payers(self, sources: Mapping[str, Keys], deducts: Iterable[str], calendar: Calendar) -> tuple[Payer, ...]:
        return _payers(self, tuple(sources.items()), tuple(sorted(set(deducts))), calendar)


@lru_cache(maxsize=128)
def _payers(
    books: Books, sources: tuple[tuple[str, Keys], ...], deducts: tuple[str, ...], calendar: Calendar
) -> tuple[Payer, ...]:
    """A source that is not in the data, such as a scenario's new property, goes by the keys that come with it."""
    found: list[Payer] = []
    for name, keys in sources:
        is_read = name in books.analysis.dataset
        found += books._of_source(name, deducts, calendar) if is_read else [Payer(name=name, keys=keys, source=name)]
    others = books.others(found, calendar.first.freqstr)
    return *found, *(
        books._payer(each.name, "", amounts(_repeated(each, calendar)), deducts, calendar) for each in others
    )


def _with_rates(tax: Series, wins: list[Series]) -> Iterator[Paid]:
    """Nothing if the figures give no rate from 0 to 100%."""
    paid, *columns = (beside(each, tax.start, len(tax)) for each in (tax, *wins))
    for each, own in zip(wins, columns, strict=True):
        if tax.end.ordinal - each.end.ordinal >= tax.frequency.per_year:  # long gone from the file
            own[max(tax.position(each.end) + 1, 0) :] = 0
    won = np.column_stack(columns)
    last = np.flatnonzero(~np.isnan(won.sum(axis=1) + paid))[-tax.frequency.per_year :]
    won, paid = won[last], paid[last]
    if not won.sum() or not 0 <= paid.sum() / won.sum() <= 1:
        return
    rates, _, rank, _ = np.linalg.lstsq(won, paid)
    is_told = 1 < len(wins) == rank == len({each.keys[:2] for each in wins}) and len(last) >= 2 * len(wins)
    is_exact = np.linalg.norm(won @ rates - paid) < _EXACT * np.linalg.norm(paid)
    if is_told and is_exact and np.abs(rates - 0.5).max() < 0.5 + _EXACT:
        yield Paid(tax, wins, rates.clip(0, 1), True)
    else:
        yield Paid(tax, wins, np.full(len(wins), paid.sum() / won.sum()), False)


_books = lru_cache(maxsize=8)(lambda dataset, edits: Books(Analysis(dataset=dataset, edits=edits)))


def books_of(analysis: Analysis) -> Books:
    return _books(analysis.dataset, analysis.edits)
