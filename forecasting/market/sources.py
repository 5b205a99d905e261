"""A source is one property's one game, with its volume, hold and win. Every series belongs to a source or a total."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from forecasting.core.caching import cached_property, remembered
from forecasting.market.edits import Edits
from forecasting.market.total_columns import TotalColumns
from forecasting.series import Series
from forecasting.series.catalogue import Catalogue
from forecasting.series.context import index_by
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys, folded, is_within
from forecasting.series.units import Kind

Pairings = tuple[tuple[str, str], ...]  # a volume or a win, and the series that has its win or hold; "" if typed
_COMPARED = 3  # periods, in which two sums do not agree by chance


class Source(NamedTuple):
    """A win with its volume and hold, named after the win or else the volume. Any other series is a source alone."""

    name: str
    keys: Keys
    measure: Kind  # of the series that it is named after
    volume: str = ""
    hold: str = ""

    def series_of(self, measure: Kind) -> str:
        """Return the name of its series in that measure. Empty if the data has none."""
        if measure == self.measure:
            return self.name
        return {"volume": self.volume, "hold": self.hold}.get(measure, "")

    @property
    def has_volume(self) -> bool:
        """Whether the data has its volume, or a hold to work that out from."""
        return bool(self.series_of("volume") or self.hold)

    @property
    def owner(self) -> str:
        return owner_of(self.name, self.keys)


def owner_of(name: str, keys: Keys) -> str:
    """Name the property whose tax brackets a source climbs. Games with no property are one property's."""
    return folded(keys.property or ("" if keys.game else name))


def covers(wide: Keys, narrow: Keys) -> bool:
    """Whether figures with the `wide` keys take in those with the `narrow` ones."""
    return wide.property in ("", narrow.property) and (wide.game == narrow.game or is_within(narrow.game, wide.game))


def _recent_sum(members: Sequence[Series]) -> tuple[str, ...] | None:
    """Give the last figures of the members' sum, rounded, to recognise it by. None if they never move."""
    first = max(series.end for series in members) - (_COMPARED - 1)
    sums = np.nansum([series.in_currency(first, _COMPARED) for series in members], axis=0)
    return (first.freqstr, *(f"{amount:.4e}" for amount in sums)) if len(set(sums)) == _COMPARED else None


@dataclass(frozen=True, eq=False)
class Register:
    """The sources and total columns of some data. It goes by keys alone, so typing a value never changes it."""

    as_read: Dataset
    as_keyed: Catalogue
    edits: Mapping[str, Edits]
    pairings: Mapping[str, str]

    @cached_property
    def _totals(self) -> TotalColumns:
        return TotalColumns(self.as_keyed)

    @property
    def columns(self) -> Mapping[str, tuple[str, ...]]:
        """Each total column's parts, at the finest level and with its rest."""
        return self._totals.parts

    @cached_property
    def rests(self) -> Mapping[str, Series]:
        rests = self._totals.rests
        return {name: self.edits[name].keyed(rest) if name in self.edits else rest for name, rest in rests.items()}

    @cached_property
    def catalogue(self) -> Catalogue:
        """Every series under the user's keys and units, and then the rests."""
        dataset = self.as_keyed.dataset
        listed = (self._totals.partial.get(series.name, series) for series in dataset.series)
        return Catalogue(replace(dataset, series=(*listed, *self.rests.values())))

    def as_guessed(self, name: str) -> Series:
        """Give a series with the keys and the unit that it had before the user's corrections."""
        return self._totals.rests.get(name) or self.as_read.bare(name)

    def paired(self, name: str) -> str:
        """Name the series that gives a volume's or a win's hold: as chosen, or else its partner, if it has one."""
        catalogue, chosen = self.catalogue, self.pairings.get(name)
        if chosen == "" or chosen in catalogue.dataset:
            return chosen or ""
        kind = catalogue[name].unit.kind
        if kind == "volume":
            return catalogue.partner(name, "win") or catalogue.partner(name, "hold")
        return catalogue.partner(name, "hold") if kind == "win" else ""

    @cached_property
    def volumes(self) -> dict[str, str]:
        """Each win's volume: the one that the user paired with it, or else its partner."""
        catalogue, found = self.catalogue, {}
        volumes = [series.name for series in catalogue.dataset.series if series.unit.kind == "volume"]
        for volume in sorted(volumes, key=self.pairings.__contains__):
            if (win := self.paired(volume)) and catalogue[win].unit.kind == "win":
                found[win] = volume
        return found

    def _hold_column(self, name: str) -> str:
        paired = self.paired(name)
        return paired if paired and self.catalogue[paired].unit.kind == "hold" else ""

    @cached_property
    def sources(self) -> dict[str, Source]:
        """The sources by name, in the data's order."""
        found = {}
        for series in self.catalogue.dataset.series:
            if series.name not in self.columns:
                volume = self.volumes.get(series.name, "")
                found[series.name] = Source(
                    series.name, series.keys, series.unit.kind, volume, self._hold_column(series.name)
                )
        holders = Counter(source.hold for source in found.values())
        paired = {source.volume for source in found.values()} | {hold for hold, count in holders.items() if count == 1}
        return {name: source for name, source in found.items() if name not in paired}

    @cached_property
    def source_of(self) -> dict[str, Source]:
        """Each source by the name of any of its series."""
        partners = {name: source for source in self.sources.values() for name in (source.volume, source.hold) if name}
        return partners | self.sources

    @cached_property
    def revenue_measure(self) -> Kind:
        """What the market adds up: win, unless the data is of tax alone."""
        measures = {source.measure for source in self.sources.values() if source.keys.role != "derived"}
        return "tax" if "tax" in measures and measures.isdisjoint({"win", "volume"}) else "win"

    @cached_property
    def _wins(self) -> list[Series]:
        plain = (source for source in self.sources.values() if source.keys.role == "plain")
        return [self.catalogue[source.name] for source in plain if source.measure == self.revenue_measure]

    @cached_property
    def _repeats(self) -> dict[str, str]:
        """The wins that are others' over again, as where a report has each casino's games and, apart, its whole."""
        by_game = [win for win in self._wins if win.keys.game]
        wholes = [win for win in self._wins if not win.keys.game]
        if not (by_game and wholes):
            return {}
        found = {}
        by_frequency = index_by(wholes, lambda win: win.start.freqstr)
        sums_of_wholes = set(map(_recent_sum, by_frequency.values()))
        whole_with = {_recent_sum([whole]): whole.name for whole in wholes}
        for games in index_by(by_game, lambda win: (win.keys.property, win.start.freqstr)).values():
            if (recent := _recent_sum(games)) and recent in whole_with:
                found[whole_with[recent]] = f"it is the sum of {' and '.join(win.name for win in games[:3])}"
            elif recent and recent in sums_of_wholes:
                found |= dict.fromkeys((win.name for win in games), "it splits the properties' sum by game")
        return found

    @cached_property
    def _currency(self) -> str:
        currencies = Counter(win.unit.currency for win in self._wins if win.unit.currency)
        return currencies.most_common(1)[0][0] if currencies else ""

    @cached_property
    def _parts(self) -> set[str]:
        return {part for parts in self.columns.values() for part in parts}

    @cached_property
    def _renamed(self) -> dict[str, str]:
        return {edits.formerly: name for name, edits in self.edits.items() if edits.formerly}

    def reason_left_out(self, source: Source) -> str:
        """Say why the market's total does not count a source. Empty if it does."""
        series, edits = self.catalogue[source.name], self.edits.get(source.name)
        if source.measure != self.revenue_measure and source.measure != "volume":
            return f"it is {'a ' + source.measure if source.measure != 'other' else 'no known measure'}, not win"
        if source.name in self._renamed:
            return f"it goes on as {self._renamed[source.name]}"
        if series.unit.currency not in ("", self._currency) and self._currency:
            return f"it is in {series.unit.currency}, and the others are in {self._currency}"
        if edits and edits.counted is not None:
            return "" if edits.counted else "it is set not to be counted"
        if source.keys.role == "derived":
            return "it is derived from other figures, like an average or a net win"
        if source.keys.role == "total" and source.name not in self._parts and self._wins:
            return "it is keyed as a total, but no other series add up to it"
        if source.measure == "volume":
            return self._reason_volume_is_left_out(source)
        return self._repeats.get(source.name, "")

    def _reason_volume_is_left_out(self, source: Source) -> str:
        for win in self._wins:
            if win.keys.property == source.keys.property and covers(win.keys, source.keys):
                return f"its win is in {win.name}"
        is_typed = self.pairings.get(source.name) == "" or not self._wins
        return "" if source.hold or is_typed else "it is a volume with no win or hold"

    @cached_property
    def counted(self) -> dict[str, Source]:
        """The market: every win, once."""
        return {name: source for name, source in self.sources.items() if not self.reason_left_out(source)}

    @cached_property
    def titles(self) -> dict[str, str]:
        """The titles of series whose names do not say whose they are, if there are several properties."""
        if len({source.owner for source in self.counted.values()}) < 2:
            return {}
        return {
            series.name: f"{series.keys.property} / {series.name}"
            for series in self.as_keyed.dataset.series
            if not _words(series.keys.property) <= _words(series.name)
        }

    def title_of(self, name: str) -> str:
        return self.titles.get(name, name)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _continued(old: Series, new: Series) -> Series:
    """Return the new name's series, with the old name's figures before it. A period under both names has their sum."""
    earlier = old.to_pandas() * old.unit.scale / new.unit.scale
    joined = new.to_pandas().add(earlier, fill_value=0)
    return new.with_values(joined.index, joined.to_numpy(), new.incomplete)


@remembered(8)
def register_of(dataset: Dataset, edits: tuple[Edits, ...], pairings: Pairings) -> Register:
    by_name = {entry.name: entry for entry in edits if isinstance(entry.name, str)}
    keyed = {series.name: series for series in dataset.series}
    keyed |= {name: entry.keyed(keyed[name]) for name, entry in by_name.items() if name in keyed}
    for name in sorted(by_name.keys() & keyed.keys(), key=lambda name: keyed[name].start.start_time):
        old = keyed.get(by_name[name].formerly or "")
        if old is not None and old.start.freq == keyed[name].start.freq:
            keyed[name] = _continued(old, keyed[name])
            keyed[old.name] = replace(old, keys=old.keys._replace(role="derived"))
    as_keyed = replace(dataset, series=tuple(keyed.values())) if by_name else dataset
    return Register(dataset, Catalogue(as_keyed), by_name, dict(pairings))
