"""Shows what new files would do to the data at hand, and applies them only when told to."""

from dataclasses import dataclass, field, replace
from functools import partial

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.records import Issued, Role
from forecasting.core.errors import InputError
from forecasting.outlook.view import Outlook
from forecasting.reading import File
from forecasting.reading.options import ReadOptions
from forecasting.ui import places, state
from forecasting.ui.widgets import tables
from forecasting.ui.widgets.display import caption, finding, literal
from forecasting.updates import issuing
from forecasting.updates import tables as changes
from forecasting.updates.doubts import odd_figures
from forecasting.updates.sentences import update_finding
from forecasting.updates.updating import Update

_TALLEST, _ROWS_THAT_FIT = 300, 7  # pixels, and what they hold


@dataclass
class Arrival:
    """Files that are not part of the analysis yet. They wait in the session, so a reload only discards them."""

    onto: Analysis
    files: tuple[File, ...]
    options: ReadOptions | None
    update: Update | None = None
    error: str = ""
    accepted: bool = False
    forecasts: list[Issued | InputError] = field(default_factory=list)  # those made since it was accepted


def waiting() -> Arrival | None:
    """Return the files that await a decision. They lapse when other data is opened, and follow any other change."""
    arrival, analysis = st.session_state.get("arrival"), state.current()
    if arrival and arrival.onto.dataset != analysis.dataset:
        hold(None)
    elif arrival and arrival.onto != analysis:
        update = arrival.update and arrival.update.onto(analysis)
        hold(replace(arrival, onto=analysis, update=update, forecasts=[]))
    return st.session_state.get("arrival")


def hold(arrival: Arrival | None) -> None:
    st.session_state.arrival = arrival


def _accept(role: Role) -> None:
    if (arrival := waiting()) and arrival.update and not arrival.accepted:
        arrival.update, arrival.accepted = arrival.update.as_role(role), True


def open_alone() -> None:
    if (arrival := waiting()) and arrival.update:
        try:
            state.switch_to(arrival.update.alone())
            hold(None)
        except InputError as error:
            arrival.error = str(error)


def _apply() -> None:
    if (arrival := waiting()) and (update := arrival.update):
        made = [record for record in arrival.forecasts if isinstance(record, Issued)]
        state.change(lambda old: issuing.with_records(update.onto(old).after, made), f"Added {update.upload.title}")
        hold(None)


def finish_accepted() -> None:
    """Put the forecasts on record, then apply the update. A rerun, on any page, takes it up where it stopped."""
    if not ((arrival := waiting()) and arrival.update and arrival.accepted):
        return
    finding("Putting the forecasts on record, so that the new figures can check them.")
    bar = st.progress(0.0, "Starting…")
    due = issuing.due(arrival.update)

    def record(outlooks: list[Outlook]) -> None:
        stage = due[0].projection.unshared
        sources = [source for outlook in outlooks for source in stage.market.sources_of(outlook.subject)]
        stage.forecasts.prepare(
            stage.series_behind(sources, "volume" if len(outlooks) > 1 else stage.market.measure_of(due[0].subject)),
            lambda done, count: bar.progress(done / count, f"{done:,} of {count:,} series"),
        )
        for outlook in outlooks[len(arrival.forecasts) :]:
            try:
                arrival.forecasts.append(issuing.issue(outlook))
            except InputError as error:
                arrival.forecasts.append(error)

    if due:
        record(due[:1])  # the one in view is never skipped
    if len(due) > 1:
        st.button(
            "Skip the rest",
            on_click=_apply,
            help="Add the file now. The other series will have no earlier forecast for this update.",
        )
        record(due)
    _apply()
    if state.current().market.last_day > arrival.onto.market.last_day:
        st.switch_page(places.page("review"))
    st.rerun()


def _actions(update: Update) -> None:
    """Draw the buttons for an update, with the one that does no harm first."""
    join, role = update.join, update.upload.role
    add = ("Add to this data", partial(_accept, role), "Every setting stays, and it can be undone.")
    overrule = ("Use its figures anyway", partial(_accept, "overrules"), "They replace yours where the two differ.")
    beside = ("Add as separate series", partial(_accept, "beside"), "Keep both, side by side in this analysis.")
    alone = ("Open as a new analysis", partial(open_alone), "This analysis stays as it is.")
    discard = ("Discard the file", partial(hold, None), "Change nothing.")
    if update.doubts:
        actions = [alone, overrule, beside, discard] if join.matches and not join.clash else [alone, beside, discard]
    else:
        actions = [add, discard, alone] if update.changes_data else [discard, alone]
        if update.verdict == "older" and any(not difference.taken for difference in join.differences):
            actions.append(overrule)
    with st.container(horizontal=True):
        for rank, (label, act, help) in enumerate(actions):
            st.button(label, type="secondary" if rank else "primary", on_click=act, help=help)


def _changes(update: Update) -> None:
    sections = {"Series": changes.matching(update)}
    if not update.join.clash:
        sections = {
            "Typed values that give way": changes.replaced(update),
            "Values that differ": changes.differences(update),
            "New values": changes.new_values(update),
        } | sections
    for title, table in sections.items():
        if len(table):
            st.markdown(f"**{title}**" + (f" (the first {len(table)})" if len(table) == changes.MOST_ROWS else ""))
            with st.container(height=_TALLEST if len(table) > _ROWS_THAT_FIT else "content", border=False):
                tables.show_text(table, title, changes.FIGURES, changes.units(update) if "Period" in table else "")


def show(update: Update) -> None:
    finding(update_finding(update))
    _actions(update)
    caption("Nothing has changed yet.", *map(str, [] if update.join.clash else update.join.conversions))
    problems = [str(note) for note in update.incoming.notes if note.kind == "problem"]
    for doubt in update.doubts[1:]:
        st.warning(literal(doubt), icon=":material/warning:")
    if not update.doubts and (odd := list(odd_figures(update.join))):
        more = f" {len(odd) - 1:,} more series are as far out." if len(odd) > 1 else ""
        st.warning(literal(f"{odd[0]} Check it for a digit added or lost.{more}"), icon=":material/warning:")
    if problems:
        more = f" The file has {len(problems) - 1} more such problems." if len(problems) > 1 else ""
        st.warning(literal(problems[0] + more), icon=":material/warning:")
    _changes(update)
