"""Slumps: from a closure or a collapse until the series is back. See docs/internals/default-forecast.md.

`level` is the series without its seasons, on the structural model's scale; `month` is the periods in a month.
"""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forecasting.core.arrays import Floats, Ints, median, median_along, present, runs
from forecasting.series.status import Status

# These are rules of thumb, checked by eye on New York's casinos.
_HALVING = np.log(2)
_COLLAPSE_DEVIATIONS = 8  # a collapse is a halving, or this many times the noise if that is more
_BEFORE_COLLAPSE = 7  # periods, from whose median a fall is measured
_CLOSURE_MONTHS, _GAP_MONTHS = 1, 2  # the shortest that start a stretch
_RECOVERED, _RECOVERED_DEVIATIONS = 0.08, 2.5  # how near to its old level a series must come: the larger of the two
_SETTLING_MONTHS = (12, 18)  # to have passed before a lower level counts as settled, and to search for that level
_DEEP_SETTLING_MONTHS = (36, 48)  # the same, for a level under half of the old one


def running_median(values: Floats, reach: int) -> Floats:
    """Take medians over `reach` periods on each side, or as many as there are."""
    padded = np.concatenate([np.full(reach, np.nan), values, np.full(reach, np.nan)])
    return median_along(sliding_window_view(padded, 2 * reach + 1))


def usual_before(level: Floats, position: int, month: float) -> float:
    return median(present(level[:position])[-2 * _quarter(month) :])


def _quarter(month: float) -> int:
    return max(2, round(3 * month))


def _onsets(status: Ints, level: Floats, month: float, noise: float) -> list[tuple[int, int]]:
    """Find closures, long gaps and collapses: where each starts, and where values resume."""
    shut = [
        (start, stop)
        for start, stop in runs(status != 0)
        if start and stop - start >= month * (_CLOSURE_MONTHS if Status.CLOSED in status[start:stop] else _GAP_MONTHS)
    ]
    reach = _BEFORE_COLLAPSE // 2
    before = np.append(np.full(_BEFORE_COLLAPSE, np.nan), running_median(level, reach)[reach:])[: len(level)]
    falls = level - before < -max(_HALVING, _COLLAPSE_DEVIATIONS * noise)
    return sorted(shut + [(start, start) for start, stop in runs(falls) if stop - start >= 2])


def _recovered_level(after: Floats, normal: float, month: float) -> float:
    """Give the old level, or a lower one at which the series has settled: for a year, or three if under half."""
    quarter = _quarter(month)
    for deep, (needed, looked_at) in ((False, _SETTLING_MONTHS), (True, _DEEP_SETTLING_MONTHS)):
        if len(after) >= needed * month + quarter / 2:
            plateau = running_median(after[: round(looked_at * month) + quarter], quarter)[quarter - 1 : 1 - quarter]
            best = present(plateau).max(initial=-np.inf)
            if normal - best < _HALVING or (deep and best > -np.inf):
                return min(normal, best)
    return normal


def depressed_stretches(status: Ints, level: Floats, month: float, noise: float) -> Iterator[slice]:
    if not (onsets := _onsets(status, level, month, noise)):
        return
    tolerance = max(_RECOVERED, _RECOVERED_DEVIATIONS * noise)
    smooth, done = running_median(level, round(month) // 2), 0
    for start, reopening in onsets:
        if start < done:
            continue
        normal = usual_before(level, start, month)
        target = _recovered_level(level[reopening:], normal, month)
        stop = reopening
        while len(low := np.flatnonzero(smooth[stop : stop + _quarter(month) + 1] < target - tolerance)):
            stop += int(low[0]) + 1
        while start > done + 1 and smooth[start - 1] < normal - 2 * tolerance:
            start -= 1
        if len(present(level[start:stop])):
            yield slice(start, stop)
        done = stop
