"""One rule for each kind of event. docs/default-forecast.md gives them in words.

`level` is the seasonally adjusted logarithm, so sizes read as proportions; `month` is the periods in a month.
"""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forecasting.adjustment.robust import running_median
from forecasting.core.arrays import Floats, Mask, median_along, present, robust_deviation, runs
from forecasting.series import Series
from forecasting.series.status import Status

_COLLAPSE = np.log(0.5)
_LEAST_NOISE = 0.01

Span = tuple[int, int]  # start and stop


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
        if start and stop - start >= month * (1 if Status.CLOSED in series.status[start:stop] else 2)
    ]
    before = np.r_[np.full(7, np.nan), running_median(level, 3)[3:]][: len(level)]  # the seven periods before each
    falls = level - before < min(_COLLAPSE, -8 * noise)
    collapses = [(start, start) for start, stop in runs(falls) if stop - start >= 2 or stop == len(level)]
    return sorted(shut + collapses)


def _recovered_level(after: Floats, normal: float, month: float) -> float:
    """The old level, or a lower one at which the series has settled: for a year, or for three if it is under half."""
    quarter = max(2, round(3 * month))
    for needed, looked_at in ((12, 18), (36, 48)):
        if len(after) >= needed * month + quarter / 2:
            plateau = running_median(after[: round(looked_at * month) + quarter], quarter)[quarter - 1 : 1 - quarter]
            best = present(plateau).max(initial=-np.inf)
            if best - normal > _COLLAPSE or (needed == 36 and best > -np.inf):
                return min(normal, best)
    return normal


def depressed_stretches(series: Series, level: Floats, month: float) -> Iterator[Span]:
    noise = _noise(level)
    tolerance, quarter = max(0.08, 2.5 * noise), max(2, round(3 * month))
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
    if len(time) < max(year, 6):
        return []
    slope, intercept = np.polyfit(time + year // 2, later[time], 1)
    settled = level[:year] > intercept + slope * np.arange(year) - max(0.15, 4 * _noise(level))
    stop = int(settled.argmax())
    return [(0, stop)] if len(present(level[:stop])) > 1 else []


def spikes(level: Floats, holidays: Mask) -> list[Span]:
    """A holiday is never one, and nor is the last value, which may be the start of a shift."""
    misses = level - running_median(level, 2)
    odd = (np.abs(misses) > max(0.15, 5 * _noise(level))) & ~holidays
    odd[np.flatnonzero(~np.isnan(level))[-1] :] = False
    return runs(odd) if odd.sum() <= 0.05 * len(level) + 1 else []


def _shift_sizes(values: Floats, window: int) -> Floats:
    """At each position of a series without gaps: the median from there on, less the median before."""
    medians = median_along(sliding_window_view(np.pad(values, window, constant_values=np.nan), window))
    return medians[window : window + len(values)] - medians[: len(values)]


def shifts(level: Floats, window: int) -> list[Span]:
    at = np.flatnonzero(~np.isnan(level))
    values = level[at]
    sizes, jumps = _shift_sizes(values, window), np.diff(values, prepend=np.nan)
    sizes -= np.nanmedian(sizes)  # the trend
    sudden = (jumps * np.sign(sizes) > 0.5 * np.abs(sizes)) & (np.abs(jumps) > 5 * _noise(level))
    found = sudden & (np.abs(sizes) > max(0.1, 4 * robust_deviation(sizes)))
    found[:3] = found[-2:] = False
    return [
        (at[first], at[first] + 1)
        for first in (start + np.abs(jumps[start:stop]).argmax() for start, stop in runs(found))
    ]
