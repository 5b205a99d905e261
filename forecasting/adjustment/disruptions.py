"""Finds depressed stretches, opening ramps, spikes and level shifts in a positive series, from its values alone.

All work is on seasonally adjusted logarithms, so sizes read as proportions. docs/default-forecast.md has the rules.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forecasting.adjustment.calendar import holiday_periods
from forecasting.adjustment.robust import robust_seasons, running_median
from forecasting.arrays import Floats, Mask, median_along, present, robust_deviation, runs
from forecasting.events import Event, EventKind
from forecasting.series import Series
from forecasting.status import Status

_FEWEST_VALUES = 10
_COLLAPSE = np.log(0.5)
_LEAST_NOISE = 0.01
_SHIFT_WINDOW = 6
Span = tuple[int, int]  # start and stop


@dataclass(frozen=True, eq=False)
class Disruptions:
    events: tuple[Event, ...]  # the user's and the detected, in order of time
    left_out: Mask
    steps: Floats  # what to add to each period's logarithm to bring it to the latest level
    depth: float = 0.0  # if the series ends in a depressed stretch: how far under its normal level, as a logarithm
    duration: int = 0  # and for how long so far


def _seasonally_adjusted(logs: Floats, known: Floats, season: int) -> Floats:
    """`logs` less the seasons that `known` shows."""
    return logs - robust_seasons(known, season)[np.arange(len(logs)) % season]


def _noise(level: Floats) -> float:
    return max(robust_deviation(np.diff(level)) / np.sqrt(2), _LEAST_NOISE)


def _usual(level: Floats, count: int) -> float:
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


def _depressed_stretches(series: Series, level: Floats, month: float) -> Iterator[Span]:
    noise = _noise(level)
    tolerance, quarter = max(0.08, 2.5 * noise), max(2, round(3 * month))
    smooth, done = running_median(level, round(month) // 2), 0
    for start, reopening in _onsets(series, level, month, noise):
        if start < done:
            continue
        normal = _usual(level[:start], 2 * quarter)
        target = _recovered_level(level[reopening:], normal, month)
        stop = reopening
        while len(low := np.flatnonzero(smooth[stop : stop + quarter + 1] < target - tolerance)):
            stop += int(low[0]) + 1
        while start > done + 1 and smooth[start - 1] < normal - 2 * tolerance:
            start -= 1
        if len(present(level[start:stop])):
            yield start, stop
        done = stop


def _ramp(level: Floats, month: float) -> list[Span]:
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


def _spikes(level: Floats, holidays: Mask) -> list[Span]:
    """A holiday is never one, and nor is the last value, which may be the start of a shift."""
    misses = level - running_median(level, 2)
    odd = (np.abs(misses) > max(0.15, 5 * _noise(level))) & ~holidays
    odd[np.flatnonzero(~np.isnan(level))[-1] :] = False
    return runs(odd) if odd.sum() <= 0.05 * len(level) + 1 else []


def _shift_sizes(values: Floats, window: int) -> Floats:
    """At each position of a series without gaps: the median from there on, less the median before."""
    medians = median_along(sliding_window_view(np.pad(values, window, constant_values=np.nan), window))
    return medians[window : window + len(values)] - medians[: len(values)]


def _shifts(level: Floats, window: int) -> list[Span]:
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


@lru_cache(maxsize=256)
def find_disruptions(series: Series) -> Disruptions:
    length, season, month = len(series), series.season, series.frequency.per_year / 12
    events = [event for event in series.events if series.position(event.last) >= 0 and event.first <= series.end]
    taken, left_out = np.zeros((2, length), bool)

    def span(event: Event) -> slice:
        return slice(max(series.position(event.first), 0), series.position(event.last) + 1)

    for event in events:
        taken[span(event)] = True
        left_out[span(event)] |= event.kind not in ("shift", "ordinary")
    if left_out[series.status == 0].all():
        left_out[:] = False
    if not series.is_positive or series.observed_count - left_out.sum() < _FEWEST_VALUES:
        return Disruptions(tuple(events), left_out, np.zeros(length))

    def add(name: str, kind: EventKind, spans: list[Span]) -> None:
        for start, stop in spans:
            if (
                not taken[start:stop].any()
                and len(present(logs[~left_out])) - len(present(logs[start:stop])) >= _FEWEST_VALUES // 2
            ):
                events.append(Event(name, kind, series.start + int(start), series.start + int(stop - 1)))
                left_out[start:stop] |= kind != "shift"

    logs = np.log(series.observed)
    level = _seasonally_adjusted(logs, np.where(left_out, np.nan, logs), season)
    add("Depressed stretch", "disruption", list(_depressed_stretches(series, level, month)))
    if left_out.any():
        level = _seasonally_adjusted(logs, np.where(left_out, np.nan, logs), season)
    window = max(_SHIFT_WINDOW, round(month))
    add("Opening ramp", "ramp", _ramp(np.where(left_out, np.nan, level), month))
    if not series.drivers:  # or else these are for the drivers to explain
        add("One-off", "spike", _spikes(np.where(left_out, np.nan, level), holiday_periods(series)))
        add("Level shift", "shift", _shifts(np.where(left_out, np.nan, level), window))
    kept = np.where(left_out, np.nan, level)

    steps = np.zeros(length)
    for first in sorted(span(event).start for event in events if event.kind == "shift"):
        before, after = present((kept + steps)[:first])[-window // 2 :], present(kept[first:])[: window // 2]
        if len(before) and len(after):
            steps[:first] += np.median(after) - np.median(before)
    events.sort(key=lambda event: event.first)
    ongoing = [event for event in events if event.kind == "disruption" and np.isnan(kept[span(event).start :]).all()]
    if not ongoing or np.isnan(level[span(ongoing[0])]).all():
        return Disruptions(tuple(events), left_out, steps)
    depth = _usual(level[span(ongoing[0])], max(2, round(2 * month))) - _usual(kept, window)
    return Disruptions(tuple(events), left_out, steps, min(depth, 0.0), length - span(ongoing[0]).start)
