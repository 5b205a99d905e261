"""Which sources have ended, and which of those seem to go on under a new name."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from forecasting.market.sources import Register
from forecasting.series import Series
from forecasting.series.context import index_by

_SAME_LEVEL = 1.4  # times, either way
_PERIODS_COMPARED = 3


class Renaming(NamedTuple):
    old: str
    new: str


def _alike(register: Register) -> Iterator[list[Series]]:
    """Return the sources' series as read, by measure and kind of period."""
    plain = (name for name, source in register.sources.items() if source.keys.role != "derived")
    series = (register.catalogue[name] for name in plain)
    yield from index_by(series, lambda member: (member.unit.kind, member.start.freqstr)).values()


def _level(values: np.ndarray, series: Series) -> float:
    return float(np.nanmean(values)) * series.unit.scale


def _renamings(alike: Sequence[Series]) -> Iterator[Renaming]:
    """Pair each series that stops with one that starts then, or in its last period, in its game and at its level."""
    latest, by_start = max(series.end for series in alike), index_by(alike, lambda series: series.start)
    for old in (series for series in alike if series.end < latest):
        before = _level(old.values[-_PERIODS_COMPARED - 1 :], old)
        misses = {
            new.name: abs(np.log(after / before))
            for new in (*by_start.get(old.end + 1, ()), *by_start.get(old.end, ()))
            if new.keys.game == old.keys.game
            and new.end > old.end
            and (after := _level(new.values[: _PERIODS_COMPARED + 1], new)) * before > 0
        }
        if misses and min(misses.values()) < np.log(_SAME_LEVEL):
            yield Renaming(old.name, min(misses, key=misses.__getitem__))


def renamings(register: Register) -> list[Renaming]:
    """Find the renamings among the sources that the market counts."""
    found = (renaming for alike in _alike(register) for renaming in _renamings(alike))
    return [renaming for renaming in found if renaming.old in register.counted and renaming.new in register.counted]


def ended_among(register: Register, edited: Callable[[str], Series]) -> set[str]:
    """Name the sources that are more than late within their report, a year behind all their like, or renamed."""

    def report_of(series: Series) -> str:
        origin = register.as_read.origin(series.name)
        return origin.title or origin.file

    ended = {renaming.old for renaming in renamings(register)}
    for alike in _alike(register):
        frequency, latest = alike[0].frequency, max(series.end.ordinal for series in alike)
        ends = {series.name: edited(series.name).end.ordinal for series in alike}
        ended |= {name for name, end in ends.items() if latest - end >= frequency.per_year}
        going_on = (series for series in alike if series.name not in ended and series.name not in register.rests)
        for report in index_by(going_on, report_of).values():
            # Half of a report must have gone on, since one casino's own file may run ahead of the rest.
            reached = sorted(series.end.ordinal for series in report)[len(report) // 2]
            ended |= {series.name for series in report if reached - ends[series.name] > frequency.longest_delay}
    return ended
