"""What the rest of a file tells of one series: how its like have moved, and the volume behind a win."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from heapq import nsmallest
from math import isnan
from typing import NamedTuple, TypeVar

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.series.keys import Keys
from forecasting.series.series import Series
from forecasting.series.status import Status
from forecasting.series.units import Kind, Unit

Key = TypeVar("Key", bound=Hashable)
Member = TypeVar("Member")
MARKET_SIZE = 12  # series. More would add little, and each member needs an index of its own that leaves it out.
_FURTHEST = 60  # of an index's logarithm from its start, so that absurd figures cannot overflow it


def index_by(members: Iterable[Member], by: Callable[[Member], Key]) -> dict[Key, list[Member]]:
    index = defaultdict(list)
    for member in members:
        index[by(member)].append(member)
    return dict(index)


class Context(NamedTuple):
    market: Series | None = None
    volume: Series | None = None

    def around(self, series: Series) -> Series:
        if series.market is self.market and series.volume is self.volume:
            return series
        return replace(series, market=self.market, volume=self.volume)


def _sort(series: Series) -> tuple[str, str, str]:
    game = series.keys.game
    return series.unit.kind, "slots" if game == "VLTs" else game, series.start.freqstr  # they differ only in law


def _subject(series: Series) -> tuple[str, str, str, str]:
    return series.keys.property, series.unit.kind, series.keys.game, series.start.freqstr


def _seniority(series: Series) -> tuple[int, float]:
    """Rank the earliest first, and then the largest at its start, so that no later figure changes the order."""
    return series.start.ordinal, -float(np.fmax(series.values[0], 0)) * series.unit.scale


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A file's series by their keys. Nothing is worked out until it is asked for, and nothing twice."""

    series: Sequence[Series]
    _markets: dict[tuple[object, ...], Series | None] = field(default_factory=dict, init=False)

    @cached_property
    def _by_subject(self) -> dict[tuple[str, str, str, str], list[Series]]:
        return index_by((series for series in self.series if series.keys.role != "derived"), _subject)

    @cached_property
    def _seniors(self) -> dict[tuple[str, str, str], list[Series]]:
        """The senior series of each sort, with one to spare. Several counts of one property are not alike."""
        plain = (series for series in self.series if series.keys.role == "plain" and len(series))
        return {
            sort: nsmallest(MARKET_SIZE + 1, alike, key=_seniority)
            for sort, alike in index_by(plain, _sort).items()
            if sort[0] in ("volume", "win", "tax") or len({series.keys.property for series in alike}) == len(alike)
        }

    def partner(self, series: Series, kind: Kind) -> Series | None:
        """Find the volume, win or hold of the same property and game, if both are the only one of their kind."""
        owner, _, game, frequency = _subject(series)
        selves = self._by_subject.get(_subject(series), [])
        found = self._by_subject.get((owner, kind, game, frequency), [])
        return found[0] if len(found) == len(selves) == 1 and selves[0].name == series.name else None

    def market(self, series: Series) -> Series | None:
        members = [member for member in self._seniors.get(_sort(series), ()) if member.name != series.name][
            :MARKET_SIZE
        ]
        key = (series.country, *(member.name for member in members))
        if key not in self._markets:
            self._markets[key] = market_index(members, series.country)
        return self._markets[key]

    def context(self, series: Series, volume: Series | None) -> Context:
        """Give a series' market and volume. The volume loses its keys, so that a change of group refits nothing."""
        if volume is None or series.unit.kind != "win" or volume.start.freqstr != series.start.freqstr:
            return Context(self.market(series))
        return Context(self.market(series), replace(volume, market=self.market(volume), keys=Keys()))


def market_index(members: Sequence[Series], country: str) -> Series | None:
    """Build an index from 1 that moves by the mean of the middle half of the members' changes, never looking ahead.

    A member that comes back from a gap says where the index should be, by its change since its last value.
    """
    if not members:
        return None
    start = min(member.start for member in members)
    length = max(member.end.ordinal for member in members) - start.ordinal + 1
    logs = np.full((length, len(members)), np.nan)
    for column, member in enumerate(members):
        opens = -member.position(start)
        skipped = 1 if opens else 0  # an opening period is seldom a whole one
        logs[opens + skipped : opens + len(member), column] = _reported_logs(member)[skipped:]

    levels, level = np.full(len(logs), np.nan), 0.0
    offsets: dict[int, float] = {}  # of each member from the index, when it was last seen
    for position, row in enumerate(logs.tolist()):
        seen = [(column, value) for column, value in enumerate(row) if not isnan(value)]
        if votes := sorted([value - offsets[column] for column, value in seen if column in offsets]):
            trimmed = (len(votes) + 1) // 4
            middle = votes[trimmed : len(votes) - trimmed]
            levels[position] = level = sum(middle) / len(middle)
        elif seen and not offsets:
            levels[position] = level
        offsets.update([(column, value - level) for column, value in seen])
    if not len(known := np.flatnonzero(~np.isnan(levels))):
        return None
    values = np.exp(levels[known[0] : known[-1] + 1].clip(-_FURTHEST, _FURTHEST))
    return Series("Market", start + int(known[0]), values, Unit(kind="other"), country=country)


def _reported_logs(series: Series) -> Floats:
    """Take logarithms of the usable values. `observed` will not do, as it is detected with later values' help."""
    usable = series.values > 0
    marked = dict.fromkeys(series.incomplete, Status.PARTIAL) | dict(series.overrides)
    for period, status in marked.items():
        if status != Status.OBSERVED and 0 <= (position := series.position(period)) < len(series):
            usable[position] = False
    return np.log(np.where(usable, series.values, np.nan))
