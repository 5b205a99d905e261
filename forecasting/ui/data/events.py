"""The Data page's views of events: on the history, and as a table to edit."""

from dataclasses import dataclass, field
from typing import get_args

import streamlit as st

from forecasting.analysis import Analysis, events
from forecasting.market.edits import EventRow
from forecasting.overview import charts as history
from forecasting.presenting.sentences import unobserved_summary
from forecasting.series.events import EventKind
from forecasting.series.periods import labels
from forecasting.structural.disruptions import find_disruptions
from forecasting.study import methods
from forecasting.ui import state
from forecasting.ui.data.editing import edit, edited
from forecasting.ui.serving import startup
from forecasting.ui.widgets.display import caption, show
from forecasting.ui.widgets.grid import Cells, Column, choice, grid

_KINDS = (
    "Models leave out a disruption, a spike or a ramp. At a shift the level moves for good. "
    "The kind “ordinary” overrules what was detected."
)
_PARTS = ("name", "kind", "first", "last")
_COLUMNS = {
    "name": Column("Name", str),
    "kind": choice("Kind", get_args(EventKind)),
    "first": Column("First", str),
    "last": Column("Last", str),
    "source": Column("Source"),
    "delete": Column("", str, "button"),
}


@dataclass
class _Rows:
    """Keeps each event in its row of the table while it is edited, and when the edit is undone."""

    held: dict[str, list[EventRow]] = field(default_factory=dict)  # all that each row has held, the latest last

    def of(self, shown: list[EventRow]) -> dict[str, EventRow]:
        rows = {row: held[-1] for row, held in self.held.items() if held[-1] in shown}
        for event in shown:
            if event not in rows.values():
                earlier = (row for row, held in self.held.items() if event in held and row not in rows)
                rows[row := next(earlier, str(len(self.held)))] = event
                self.held.setdefault(row, []).append(event)
        return {row: rows[row] for row in self.held if row in rows}


def _table(analysis: Analysis, found: list[EventRow]) -> None:
    series, entered = analysis.series, events.listed(analysis.edits_of(analysis.subject))
    known: _Rows = st.session_state.setdefault("event_rows", {}).setdefault(series.name, _Rows())
    rows = known.of(sorted([*entered, *found], key=lambda event: event[2]))

    def write(old: Analysis, cells: Cells) -> Analysis:
        edits, changed = old.edits_of(analysis.subject), {}
        for row in dict.fromkeys(row for row, _ in cells):
            event = known.held[row][-1]
            if (row, "delete") not in cells:
                parts = (cells.get((row, part), held) for part, held in zip(_PARTS, event, strict=True))
                changed[row] = events.checked(series, *parts)
            elif event in found:
                changed[row] = events.overruled(event)
            else:
                edits = edits.without_event(event)
        for row, event in changed.items():
            edits = events.replaced(series, edits, known.held[row][-1], event)
        new = edited(old, edits)
        for row, event in changed.items():
            known.held[row].append(event)
        return new

    if rows:
        shown = {row: (*event, "yours" if event in entered else "detected", "Delete") for row, event in rows.items()}
        typed = [(row, part) for row, event in rows.items() if event in entered for part in _PARTS]
        grid("Events", _COLUMNS, shown, write, series.name, typed, height=6)


def _add() -> None:
    given = [st.session_state[f"event_{part}"] for part in _PARTS]
    edit(lambda old: events.added(old, events.checked(state.current().series, *given)))


def over_history() -> None:
    """Draw the history with its events. On a new server it is drawn at once, and shaded a moment later."""
    analysis, place = state.current(), st.empty()
    series, holdout = analysis.series, methods.holdout(analysis)
    if unobserved := unobserved_summary(series):
        caption(f"Left out of every model and score: {unobserved}. Change this under “Edit values”.")
    if startup.is_cold():
        with place:
            show(history.history(series, holdout), "history without events")
        startup.let_the_first_chart_load()
    found = find_disruptions(series)
    with place:
        show(history.history(series, holdout, found.events), "history")
    if analysis.tuning.adjust and found.left_out.any():
        caption("Models leave out the events marked in violet. Change those under “Events”.")


def view() -> None:
    analysis = state.current()
    series, found = analysis.series, events.detected(analysis.series)
    show(history.history(series, methods.holdout(analysis), find_disruptions(series).events, height=300), "events")
    with st.container():
        _table(analysis, found)
    ordinary = ", ".join(events.left_behind(analysis.edits_of(analysis.subject)))
    caption(
        f"{_KINDS} Naming a detected event changes no number. Deleting it marks its periods as ordinary.",
        f"Ordinary too, outside your events, since you changed what was detected there: {ordinary}."
        if ordinary
        else "",
    )
    with st.container(horizontal=True):
        with st.popover("Add an event", icon=":material/add:"), st.form("event", border=False):
            periods = labels(series.periods)[::-1]
            st.text_input("Name", "Event", key="event_name", help="Shown on the chart.")
            st.selectbox("Kind", get_args(EventKind), key="event_kind", help=_KINDS)
            st.selectbox("First period", periods, key="event_first", help="When it began.")
            st.selectbox("Last period", periods, None, key="event_last", placeholder="The same", help="When it ended.")
            st.form_submit_button("Add", help="Apply it to every fit.", on_click=_add)
        if events.can_accept_all(analysis):
            st.button(
                "Accept all",
                on_click=state.change,
                args=(events.all_accepted, "Accepted the detected events"),
                help="Keep the detected events, whatever later figures show. The forecast stays as it is.",
            )
        if series.events:
            st.button(
                "Back to detected",
                on_click=edit,
                args=(lambda old: old.replace(events=()),),
                help="Remove your events.",
            )
