"""Adding, changing and deleting a series' events."""

from collections.abc import Iterable
from dataclasses import replace

from forecasting.analysis.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.market.edits import Edits, EventRow
from forecasting.models.assuming import doubted_since
from forecasting.series import Series
from forecasting.series.events import EventKind
from forecasting.series.periods import label, parse_period
from forecasting.structural.disruptions import find_disruptions, fit_alike

_UNLISTED = ""  # the name of the ordinary span that an edit leaves behind; the user's own events all have one


def detected(series: Series) -> list[EventRow]:
    found = (event for event in find_disruptions(series).events if event not in series.events)
    return [(event.name, event.kind, label(event.first), label(event.last)) for event in found]


def checked(series: Series, name: str, kind: EventKind | None, first: str, last: str | None) -> EventRow:
    """Check an event as typed. One that has no last period lasts for one, as a shift always does."""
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
    """Add an event, unless it is there already."""
    return edits if event in edits.events else edits.with_event(*event)


def overruled(event: EventRow) -> EventRow:
    """Give what stands in for a detected event that is deleted, which would otherwise be found again."""
    name, _, first, last = event
    return name, "ordinary", first, last


def listed(edits: Edits) -> list[EventRow]:
    return [event for event in edits.events if event[0] != _UNLISTED]


def left_behind(edits: Edits) -> list[str]:
    spans = ((first, last) for name, _, first, last in edits.events if name == _UNLISTED)
    return [" to ".join(dict.fromkeys(span)) for span in spans]


def _covers(event: EventRow, other: EventRow) -> bool:
    """Whether it leaves nothing of the other to be detected. Labels sort as their periods do."""
    (_, kind, first, last), (_, other_kind, other_first, other_last) = event, other
    is_of_a_kind = kind == "ordinary" or (kind == "shift") == (other_kind == "shift")
    return is_of_a_kind and first <= other_first and other_last <= last


def replaced(series: Series, edits: Edits, old: EventRow, new: EventRow) -> Edits:
    """Replace an event. What was detected under the old one is marked ordinary, or it would be found again."""
    edits = added(edits.without_event(old), new)
    if old[1] == "ordinary":
        return edits
    for found in dict.fromkeys([*detected(series), *detected(replace(series, events=()))]):
        if _covers(old, found) and not _covers(new, found):
            edits = added(edits, (_UNLISTED, "ordinary", *found[2:]))
    return edits


def all_accepted(analysis: Analysis) -> Analysis:
    edits = analysis.edits_of(analysis.subject)
    return analysis.with_edits(edits.replace(events=[*edits.events, *detected(analysis.series)]))


def can_accept_all(analysis: Analysis) -> bool:
    """Whether accepting the detected events changes no number. Beside one that detection missed, it would."""
    return bool(detected(analysis.series)) and fit_alike(analysis.series, all_accepted(analysis).series)


def _with_shift(analysis: Analysis, name: str, period: str) -> Analysis:
    return analysis.with_edits(added(analysis.edits_of(name), ("Confirmed", "shift", period, period)))


def confirmed(analysis: Analysis, name: str, period: str) -> Analysis:
    """Take a doubted value as real: the level moved to it. A doubt in the same source's volume or win goes with it."""
    market = analysis.market
    source = market.register.source_of.get(name)
    for partner in sorted({source.name, source.volume} - {name, ""}) if source else ():
        if since := doubted_since(market.series(partner).completed):
            analysis = _with_shift(analysis, partner, since)
    return _with_shift(analysis, name, period)


def last_values_confirmed(analysis: Analysis, subjects: Iterable[str]) -> Analysis:
    """Confirm the doubted last value, or the recent move, of each series in those subjects that has one."""
    market = analysis.market
    for name in dict.fromkeys(name for subject in subjects for name in market.names_in(subject)):
        if since := doubted_since(market.series(name).completed):
            analysis = confirmed(analysis, name, since)
    return analysis
