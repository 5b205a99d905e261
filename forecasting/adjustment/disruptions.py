"""A series' events, the user's and the detected, and what they mean for a fit."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from forecasting.adjustment import detectors
from forecasting.adjustment.calendar import holiday_periods
from forecasting.adjustment.robust import robust_seasons
from forecasting.core.arrays import Floats, Mask, present
from forecasting.series import Series
from forecasting.series.events import Event, EventKind

# Rules of thumb.
_FEWEST_VALUES = 10  # to look for events at all; half as many must be left after each
_SHIFT_WINDOW = 6  # periods on each side of a shift, or a month's if that is more
_LATELY_MONTHS = 2  # over which a disruption's present depth is measured


@dataclass(frozen=True, eq=False)
class Disruptions:
    events: tuple[Event, ...]  # the user's and the detected, in order of time
    left_out: Mask
    steps: Floats  # what to add to each period's logarithm to bring it to the latest level
    depth: float = 0.0  # if the series ends in a depressed stretch: how far under its normal level, as a logarithm
    duration: int = 0  # and for how long so far


def _span(series: Series, event: Event) -> slice:
    return slice(max(series.position(event.first), 0), series.position(event.last) + 1)


def _covered(series: Series, events: Iterable[Event]) -> Mask:
    covered = np.zeros(len(series), bool)
    for event in events:
        covered[_span(series, event)] = True
    return covered


def _window(series: Series) -> int:
    return max(_SHIFT_WINDOW, round(series.frequency.per_year / 12))


@lru_cache(maxsize=256)
def find_disruptions(series: Series) -> Disruptions:
    own = [event for event in series.events if series.position(event.last) >= 0 and event.first <= series.end]
    left_out = _covered(series, (event for event in own if event.kind not in ("shift", "ordinary")))
    if left_out[series.status == 0].all():
        left_out[:] = False
    if not series.is_positive or series.observed_count - left_out.sum() < _FEWEST_VALUES:
        return Disruptions(tuple(own), left_out, np.zeros(len(series)))

    detected, left_out, level = _detect(series, _covered(series, own), left_out)
    events = tuple(sorted(own + detected, key=lambda event: event.first))
    kept = np.where(left_out, np.nan, level)
    return Disruptions(events, left_out, _steps(series, events, kept), *_ongoing(series, events, level, kept))


def _detect(series: Series, taken: Mask, left_out: Mask) -> tuple[list[Event], Mask, Floats]:
    """Each rule sees what the earlier ones kept. Gives the events, all that is now left out, and the level."""
    logs, month = np.log(series.observed), series.frequency.per_year / 12
    events, left_out = [], left_out.copy()

    def kept(values: Floats) -> Floats:
        return np.where(left_out, np.nan, values)

    def seasonally_adjusted() -> Floats:
        return logs - robust_seasons(kept(logs), series.season)[np.arange(len(logs)) % series.season]

    def add(name: str, kind: EventKind, spans: Iterable[detectors.Span]) -> None:
        for start, stop in spans:
            remaining = len(present(kept(logs))) - len(present(logs[start:stop]))
            if not taken[start:stop].any() and remaining >= _FEWEST_VALUES // 2:
                events.append(Event(name, kind, series.start + int(start), series.start + int(stop - 1)))
                left_out[start:stop] |= kind != "shift"

    level = seasonally_adjusted()
    add("Depressed stretch", "disruption", detectors.depressed_stretches(series, level, month))
    if events:
        level = seasonally_adjusted()
    add("Opening ramp", "ramp", detectors.ramp(kept(level), month))
    if not series.drivers:  # or else these are for the drivers to explain
        add("One-off", "spike", detectors.spikes(kept(level), holiday_periods(series)))
        add("Level shift", "shift", detectors.shifts(kept(level), _window(series)))
    return events, left_out, level


def _steps(series: Series, events: Iterable[Event], kept: Floats) -> Floats:
    steps, window = np.zeros(len(series)), _window(series)
    for first in (_span(series, event).start for event in events if event.kind == "shift"):
        before, after = present((kept + steps)[:first])[-window // 2 :], present(kept[first:])[: window // 2]
        if len(before) and len(after):
            steps[:first] += np.median(after) - np.median(before)
    return steps


def _ongoing(series: Series, events: Iterable[Event], level: Floats, kept: Floats) -> tuple[float, int]:
    """The depth and the duration of a disruption that the series ends in."""
    spans = (_span(series, event) for event in events if event.kind == "disruption")
    span = next((span for span in spans if np.isnan(kept[span.start :]).all()), None)
    if span is None or np.isnan(level[span]).all():
        return 0.0, 0
    lately = detectors.usual(level[span], max(2, round(_LATELY_MONTHS * series.frequency.per_year / 12)))
    return min(lately - detectors.usual(kept, _window(series)), 0.0), len(series) - span.start
