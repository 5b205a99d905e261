"""What the rest of a file tells of one series: how its like have moved, and the volume behind a win."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from heapq import nsmallest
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
    """The earliest first, and then the largest at its start: nothing that a later figure or a name could change."""
    return series.start.ordinal, -float(np.fmax(series.values[0], 0)) * series.unit.scale


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A file's series by their keys. Nothing is worked out until it is asked for, and nothing twice."""

    series: Sequence[Series]
    _markets: dict[tuple[object, ...], Series | None] = field(default_factory=dict, init=False)

    @cached_property
    def _by_subject(self) -> dict[tuple[str, str, str, str], list[Series]]:
        return index_by((each for each in self.series if each.keys.role != "derived"), _subject)

    @cached_property
    def _seniors(self) -> dict[tuple[str, str, str], list[Series]]:
        """Of each sort, with one to spare. Several counts of one property are not each other's like."""
        plain = (each for each in self.series if each.keys.role == "plain" and len(each))
        return {
            sort: nsmallest(MARKET_SIZE + 1, alike, key=_seniority)
            for sort, alike in index_by(plain, _sort).items()
            if sort[0] in ("volume", "win", "tax") or len({each.keys.property for each in alike}) == len(alike)
        }

    def partner(self, own: Series, kind: Kind) -> Series | None:
        """The volume, win or hold of the same property and game, if both are the only one of their kind."""
        owner, own_kind, game, frequency = _subject(own)
        selves, found = (self._by_subject.get((owner, each, game, frequency), []) for each in (own_kind, kind))
        return found[0] if len(found) == len(selves) == 1 and selves[0].name == own.name else None

    def market(self, own: Series) -> Series | None:
        members = [each for each in self._seniors.get(_sort(own), ()) if each.name != own.name][:MARKET_SIZE]
        key = (own.country, *(each.name for each in members))
        if key not in self._markets:
            self._markets[key] = market_index(members, own.country)
        return self._markets[key]

    def context(self, own: Series, volume: Series | None) -> Context:
        """The volume loses its keys, so that a change of group refits nothing."""
        if volume is None or own.unit.kind != "win" or volume.start.freqstr != own.start.freqstr:
            return Context(self.market(own))
        return Context(self.market(own), replace(volume, market=self.market(volume), keys=Keys()))


def market_index(members: Sequence[Series], country: str) -> Series | None:
    """Starts at 1, and moves by the mean of the middle half of the members' changes. It never looks ahead.

    A member that comes back from a gap says where the index should be, by its change since its last value.
    """
    if not members:
        return None
    start = min(each.start for each in members)
    logs = np.full((max(each.position(each.end) - each.position(start) for each in members) + 1, len(members)), np.nan)
    for column, each in enumerate(members):
        opens = -each.position(start)
        skipped = opens > 0  # an opening period is seldom a whole one
        logs[opens + skipped : opens + len(each), column] = _reported_logs(each)[skipped:]

    levels, level = np.full(len(logs), np.nan), 0.0
    offsets: dict[int, float] = {}  # of each member from the index, when it was last seen
    for at, row in enumerate(logs.tolist()):
        seen = [(column, value) for column, value in enumerate(row) if value == value]
        if votes := sorted([value - offsets[column] for column, value in seen if column in offsets]):
            trimmed = (len(votes) + 1) // 4
            middle = votes[trimmed : len(votes) - trimmed]
            levels[at] = level = sum(middle) / len(middle)
        elif seen and not offsets:
            levels[at] = level
        offsets.update([(column, value - level) for column, value in seen])
    if not len(known := np.flatnonzero(~np.isnan(levels))):
        return None
    values = np.exp(levels[known[0] : known[-1] + 1].clip(-_FURTHEST, _FURTHEST))
    return Series("Market", start + int(known[0]), values, Unit(kind="other"), country=country)


def _reported_logs(series: Series) -> Floats:
    """Not `observed`, as a status is detected with the help of later values."""
    usable = series.values > 0
    marked = dict.fromkeys(series.incomplete, Status.PARTIAL) | dict(series.overrides)
    for period, status in marked.items():
        if status != Status.OBSERVED and 0 <= (at := series.position(period)) < len(series):
            usable[at] = False
    return np.log(np.where(usable, series.values, np.nan))
