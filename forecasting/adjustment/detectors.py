"""One rule for each kind of event. docs/default-forecast.md gives them in words.

`level` is the seasonally adjusted logarithm, so sizes read as proportions; `month` is the periods in a month.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forecasting.adjustment.robust import running_median
from forecasting.core.arrays import Floats, Mask, median_along, present, robust_deviation, runs
from forecasting.series import Series
from forecasting.series.status import Status

Span = tuple[int, int]  # start and stop


class _Threshold(NamedTuple):
    """A size or a multiple of the noise, whichever is larger."""

    size: float
    deviations: float

    def at(self, noise: float) -> float:
        return max(self.size, self.deviations * noise)


# These are rules of thumb, checked by eye on the gaming suite.
_LEAST_NOISE = 0.01
_HALVING = np.log(2)
_COLLAPSE = _Threshold(_HALVING, 8)
_COLLAPSE_REACH = 3  # a fall is measured from the median of the 2 × 3 + 1 periods before it
_CLOSURE_MONTHS, _GAP_MONTHS = 1, 2  # the shortest that start a depressed stretch
_RECOVERED = _Threshold(0.08, 2.5)
_SETTLING_MONTHS = (12, 18)  # to have passed before a lower level counts as settled, and to search for that level
_DEEP_SETTLING_MONTHS = (36, 48)  # the same, for a level under half of the old one
_RAMP = _Threshold(0.15, 4)
_FEWEST_FOR_LINE = 6
_SPIKE = _Threshold(0.15, 5)
_SPIKE_REACH = 2  # neighbours on each side
_MOST_SPIKES = 0.05  # as a share of the periods; with more, they are the series' nature
_SHIFT = _Threshold(0.1, 4)
_JUMP_DEVIATIONS = 5
_JUMP_SHARE = 0.5  # of a shift, that must come in one period
_BEFORE_SHIFT, _FROM_SHIFT = 3, 3  # the fewest values on each side


def _noise(level: Floats) -> float:
    return max(robust_deviation(np.diff(level)) / np.sqrt(2), _LEAST_NOISE)


def usual(level: Floats, count: int) -> float:
    latest = present(level)[-count:]
    return float(np.median(latest)) if len(latest) else np.nan


def _onsets(series: Series, level: Floats, month: float, noise: float) -> list[Span]:
    """Closures, long gaps and collapses."""
    shut = [
        (start, stop)
        for start, stop in runs(series.status != 0)
        if start
        and stop - start >= month * (_CLOSURE_MONTHS if Status.CLOSED in series.status[start:stop] else _GAP_MONTHS)
    ]
    medians = running_median(level, _COLLAPSE_REACH)[_COLLAPSE_REACH:]
    before = np.r_[np.full(2 * _COLLAPSE_REACH + 1, np.nan), medians][: len(level)]
    falls = level - before < -_COLLAPSE.at(noise)
    collapses = [(start, start) for start, stop in runs(falls) if stop - start >= 2 or stop == len(level)]
    return sorted(shut + collapses)


def _recovered_level(after: Floats, normal: float, month: float) -> float:
    """The old level, or a lower one at which the series has settled: for a year, or for three if it is under half."""
    quarter = max(2, round(3 * month))
    for deep, (needed, looked_at) in ((False, _SETTLING_MONTHS), (True, _DEEP_SETTLING_MONTHS)):
        if len(after) >= needed * month + quarter / 2:
            plateau = running_median(after[: round(looked_at * month) + quarter], quarter)[quarter - 1 : 1 - quarter]
            best = present(plateau).max(initial=-np.inf)
            if normal - best < _HALVING or (deep and best > -np.inf):
                return min(normal, best)
    return normal


def depressed_stretches(series: Series, level: Floats, month: float) -> Iterator[Span]:
    noise = _noise(level)
    tolerance, quarter = _RECOVERED.at(noise), max(2, round(3 * month))
    smooth, done = running_median(level, round(month) // 2), 0
    for start, reopening in _onsets(series, level, month, noise):
        if start < done:
            continue
        normal = usual(level[:start], 2 * quarter)
        target = _recovered_level(level[reopening:], normal, month)
        stop = reopening
        while len(low := np.flatnonzero(smooth[stop : stop + quarter + 1] < target - tolerance)):
            stop += int(low[0]) + 1
        while start > done + 1 and smooth[start - 1] < normal - 2 * tolerance:
            start -= 1
        if len(present(level[start:stop])):
            yield start, stop
        done = stop


def ramp(level: Floats, month: float) -> list[Span]:
    """The opening periods that lie well under the line that the next two years trace back."""
    year = round(12 * month)
    later = level[year // 2 : 5 * year // 2]
    time = np.flatnonzero(~np.isnan(later))
    if len(time) < max(year, _FEWEST_FOR_LINE):
        return []
    slope, intercept = np.polyfit(time + year // 2, later[time], 1)
    settled = level[:year] > intercept + slope * np.arange(year) - _RAMP.at(_noise(level))
    stop = int(settled.argmax())
    return [(0, stop)] if len(present(level[:stop])) > 1 else []


def spikes(level: Floats, holidays: Mask) -> list[Span]:
    """A holiday is never one, and nor is the last value, which may be the start of a shift."""
    misses = level - running_median(level, _SPIKE_REACH)
    odd = (np.abs(misses) > _SPIKE.at(_noise(level))) & ~holidays
    odd[np.flatnonzero(~np.isnan(level))[-1] :] = False
    return runs(odd) if odd.sum() <= _MOST_SPIKES * len(level) + 1 else []


def _shift_sizes(values: Floats, window: int) -> Floats:
    """At each position of a series without gaps: the median from there on, less the median before."""
    medians = median_along(sliding_window_view(np.pad(values, window, constant_values=np.nan), window))
    return medians[window : window + len(values)] - medians[: len(values)]


def shifts(level: Floats, window: int) -> list[Span]:
    at = np.flatnonzero(~np.isnan(level))
    values = level[at]
    sizes, jumps = _shift_sizes(values, window), np.diff(values, prepend=np.nan)
    sizes -= np.nanmedian(sizes)  # the trend
    sudden = (jumps * np.sign(sizes) > _JUMP_SHARE * np.abs(sizes)) & (np.abs(jumps) > _JUMP_DEVIATIONS * _noise(level))
    found = sudden & (np.abs(sizes) > _SHIFT.at(robust_deviation(sizes)))
    found[:_BEFORE_SHIFT] = found[1 - _FROM_SHIFT :] = False
    return [
        (at[first], at[first] + 1)
        for first in (start + np.abs(jumps[start:stop]).argmax() for start, stop in runs(found))
    ]
