"""Adding, changing and deleting a series' events."""

from forecasting.adjustment.disruptions import find_disruptions
from forecasting.analysis.edits import Edits, EventRow
from forecasting.core.errors import InputError
from forecasting.series import Series
from forecasting.series.events import EventKind
from forecasting.series.periods import label, parse_period


def detected(series: Series) -> list[EventRow]:
    found = (event for event in find_disruptions(series).events if event not in series.events)
    return [(event.name, event.kind, label(event.first), label(event.last)) for event in found]


def checked(series: Series, name: str, kind: EventKind | None, first: str, last: str | None) -> EventRow:
    """An event that has no last period lasts for one, as a shift always does."""
    if not (name.strip() and kind):
        raise InputError("An event needs a name and a kind.")
    begins = parse_period(first, series.start)
    ends = parse_period(last, series.start) if last and kind != "shift" else begins
    if ends < begins:
        raise InputError(f"{name} ends before it begins. Change one of its periods.")
    if begins > series.end or ends < series.start:
        raise InputError(f"{name} is outside the data, which runs from {label(series.start)} to {label(series.end)}.")
    if ends > series.end + series.frequency.per_year:  # it would silently leave out each new figure as it came
        raise InputError(f"{name} ends over a year after the data does, in {label(series.end)}. End it sooner.")
    return name, kind, label(begins), label(ends)


def added(edits: Edits, event: EventRow) -> Edits:
    """Adding it twice adds it once."""
    return edits if event in edits.events else edits.with_event(*event)


def overruled(event: EventRow) -> EventRow:
    """What stands in for a detected event that is deleted, which would otherwise be found again."""
    name, _, first, last = event
    return name, "ordinary", first, last
