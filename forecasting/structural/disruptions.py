"""A series' events, the user's and those that its structure shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from forecasting.core.arrays import Floats, Mask, runs
from forecasting.core.caching import remembered
from forecasting.series import Series
from forecasting.series.events import Event, EventKind
from forecasting.structural.model.fit import Structure, structure_of

ONE_OFF = "One-off"


@dataclass(frozen=True, eq=False)
class Disruptions:
    events: tuple[Event, ...]  # in order of time
    left_out: Mask
    steps: Floats  # what to add to each period, on the structure's scale, to bring it to the latest level

    @classmethod
    def of(cls, structure: Structure) -> Self:
        series = structure.series
        entered = [event for event in series.events if series.position(event.last) >= 0 and event.first <= series.end]
        events = sorted([*entered, *_unnamed(structure)], key=lambda event: event.first)
        return cls(tuple(events), structure.left_out, structure.steps)


def _unnamed(structure: Structure) -> Iterator[Event]:
    """Yield the events that the structure shows and the user's do not cover."""
    series, marks = structure.series, structure.marks
    seen = series.status == 0
    found: tuple[tuple[str, EventKind, Mask], ...] = (
        ("Slump", "disruption", structure.depressed),
        ("Opening ramp", "ramp", structure.ramp),
        (ONE_OFF, "spike", structure.one_offs & ~structure.ramp),
    )
    for name, kind, periods in found:
        for start, stop in runs(periods):
            if (seen & ~marks.left_out)[start:stop].any():
                yield Event(name, kind, series.start + start, series.start + (stop - 1))
    for position in np.flatnonzero(structure.shifts & ~marks.shifts).tolist():
        yield Event("Level shift", "shift", series.start + position, series.start + position)


@remembered(256)
def find_disruptions(series: Series) -> Disruptions:
    if not series.completed.observed_count:
        return Disruptions((), np.zeros(len(series), bool), np.zeros(len(series)))
    found = Disruptions.of(structure_of(series.completed))
    in_progress = 0, len(series) - len(series.completed)
    return Disruptions(found.events, np.pad(found.left_out, in_progress), np.pad(found.steps, in_progress))


def fit_alike(series: Series, other: Series) -> bool:
    """Whether the same is learnt from two versions of a series, which differ only in their events."""
    if series.events == other.events:
        return True
    first, second = structure_of(series.completed), structure_of(other.completed)
    differently_left_out = (first.left_out != second.left_out) & (first.series.status == 0)
    return not differently_left_out.any() and np.array_equal(first.learnt.state, second.learnt.state)
