"""How a dataset's series stand to one another, going by their keys alone."""

from dataclasses import dataclass

from forecasting.core.caching import cached_property
from forecasting.series.context import index_by
from forecasting.series.dataset import Dataset
from forecasting.series.keys import is_within
from forecasting.series.series import Series
from forecasting.series.units import Kind


def _measure(series: Series) -> tuple[str, str]:
    return series.unit.kind, series.start.freqstr


@dataclass(frozen=True, eq=False)
class Catalogue:
    dataset: Dataset  # with the user's keys and units

    def __getitem__(self, name: str) -> Series:
        return self.dataset.bare(name)

    @cached_property
    def by_property(self) -> dict[str, list[Series]]:
        return index_by(self.dataset.series, lambda series: series.keys.property)

    @cached_property
    def _by_measure(self) -> dict[tuple[str, str], list[Series]]:
        return index_by((series for series in self.dataset.series if series.keys.role != "derived"), _measure)

    @cached_property
    def _declared_parts(self) -> dict[str, tuple[str, ...]]:
        return dict(self.dataset.parts)

    def alike(self, series: Series) -> list[Series]:
        """List the series with the same measure, kind of period and currency, leaving out the derived ones."""
        found = self._by_measure.get(_measure(series), [])
        return [other for other in found if len({other.unit.currency, series.unit.currency} - {""}) < 2]

    def partner(self, name: str, kind: Kind) -> str:
        """Name the volume, win or hold of the same property and game, if both are the only one of their kind."""
        found = self.dataset.neighbours.partner(self[name], kind)
        return "" if found is None else found.name

    def possible_parts(self, name: str) -> list[list[str]]:
        """List what a series might be the total of: the parts as read, its games, or the other properties."""
        whole = self[name]
        if whole.keys.role == "derived":
            return []

        def could_be_part(series: Series) -> bool:
            return series.keys.role != "derived" and _measure(series) == _measure(whole)

        games = [
            series.name
            for series in self.by_property[whole.keys.property]
            if could_be_part(series) and is_within(series.keys.game, whole.keys.game)
        ]
        if whole.keys.role == "plain":
            return [games] if games else []
        declared = self._declared_parts.get(name, ())
        found = [part for part in declared if part in self.dataset and could_be_part(self[part])]
        by_keys = games or [
            series.name
            for series in self.alike(whole)
            if series.keys.role == "plain"
            and (series.keys.game == whole.keys.game or is_within(series.keys.game, whole.keys.game))
        ]
        return [parts for parts in (found, by_keys) if parts]
