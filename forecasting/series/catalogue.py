"""How a dataset's series stand to one another, going by their keys alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from forecasting.core.caching import cached_property
from forecasting.series.context import index_by
from forecasting.series.dataset import Dataset
from forecasting.series.keys import is_within
from forecasting.series.series import Series
from forecasting.series.units import Kind


def _measure(series: Series) -> tuple[str, str]:
    return series.unit.kind, series.start.freqstr


def _names(members: Iterable[Series]) -> tuple[str, ...]:
    return tuple(each.name for each in members)


@dataclass(frozen=True, eq=False)
class Catalogue:
    dataset: Dataset  # with the user's keys and units

    def __getitem__(self, name: str) -> Series:
        return self.dataset.bare(name)

    @cached_property
    def by_property(self) -> dict[str, list[Series]]:
        return index_by(self.dataset.series, lambda each: each.keys.property)

    @cached_property
    def _by_measure(self) -> dict[tuple[str, str], list[Series]]:
        return index_by((each for each in self.dataset.series if each.keys.role != "derived"), _measure)

    @cached_property
    def _declared_parts(self) -> dict[str, tuple[str, ...]]:
        return dict(self.dataset.parts)

    def alike(self, name: str) -> list[Series]:
        """Of its measure, kind of period and currency, without the derived ones."""
        own = self[name]
        found = self._by_measure.get(_measure(own), [])
        return [each for each in found if len({each.unit.currency, own.unit.currency} - {""}) < 2]

    def partner(self, name: str, kind: Kind) -> str:
        """The volume, win or hold of the same property and game. Empty unless both are the only one of their kind."""
        found = self.dataset.neighbours.partner(self[name], kind)
        return "" if found is None else found.name

    def peers(self, name: str) -> tuple[str, ...]:
        """The series that make a portfolio with it, totals of them included."""
        own, alike = self[name], self.alike(name)
        same_game = [each for each in alike if each.keys.game == own.keys.game]
        properties = {each.keys.property for each in same_game}
        if own.unit.kind not in ("win", "tax"):  # coin-in and drop make no sum, nor do a property's assorted counts
            is_table = own.unit.kind == "volume" or len(properties) == len(same_game)
            return (is_table and _names(same_game)) or (name,)
        whole, by_game = (
            {each.keys.property for each in alike if bool(each.keys.game) == has} for has in (False, True)
        )
        games = [each for each in alike if each.keys.property == own.keys.property]
        if len(properties) > 1 and own.keys.game:
            found = same_game
        elif not whole & by_game:  # no figure is there twice
            found = alike
        else:
            overlap = any(not each.keys.game and each.keys.role == "plain" for each in games)
            found = same_game if len(properties) > 1 or overlap else games
        return _names(found) or (name,)

    def parts(self, name: str) -> tuple[str, ...]:
        """Of a total: as the figures showed, or else its property's games, or else the other properties."""
        own = self[name]
        if own.keys.role != "total":
            return ()
        if name in self._declared_parts:
            return tuple(part for part in self._declared_parts[name] if part in self.dataset)
        games = [
            each
            for each in self.by_property[own.keys.property]
            if is_within(each.keys.game, own.keys.game)
            and each.keys.role != "derived"
            and _measure(each) == _measure(own)
        ]
        if games:
            return _names(games)
        plain = [each for each in self.alike(name) if each.keys.role == "plain"]
        return _names(each for each in plain if own.keys.game in ("", each.keys.game))

    def contained_in(self, name: str) -> set[str]:
        """A total's parts, at every depth."""
        found: set[str] = set()
        waiting = [name]
        while waiting:
            new = set(self.parts(waiting.pop())) - found - {name}
            found |= new
            waiting += new
        # A state's total that is the sum of its games also holds each property's total of those games.
        properties = {self[part].keys.property for part in found} - {self[name].keys.property}
        totals = (each.name for owner in properties for each in self.by_property[owner] if each.keys.role == "total")
        return found | {total for total in totals if (parts := self.parts(total)) and found.issuperset(parts)}

    def totals_among(self, names: Sequence[str]) -> tuple[str, ...]:
        """Those that hold others of the names, and so must stay out of their sum."""
        given = set(names)
        return tuple(name for name in names if not given.isdisjoint(self.contained_in(name)))

    def is_one_property(self, names: Sequence[str]) -> bool:
        """Series with no property are one's if each is of another game."""
        inner = {part for name in names for part in self.contained_in(name) or [name]}
        keys = [self[name].keys for name in inner if not self.parts(name)]
        properties, games = {each.property for each in keys}, {each.game for each in keys}
        return len(properties) < 2 and (properties != {""} or len(games) == len(keys))
