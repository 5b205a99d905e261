"""Opens what the address and the browser's key lead to, keeps the address in step, and says if saving fails."""

from contextlib import suppress

import streamlit as st

from forecasting.analysis.samples import open_sample, sample_of
from forecasting.core.errors import InputError
from forecasting.reading.samples import FIRST, SAMPLES
from forecasting.saving import links
from forecasting.saving.shelf import Shelf
from forecasting.saving.workspace import Workspace
from forecasting.ui import browser_key, state
from forecasting.ui.display import literal

Query = dict[str, list[str]]


def _query() -> Query:
    """Without the choice of view, which its control keeps there."""
    return {name: st.query_params.get_all(name) for name in st.query_params if not name.endswith("_view")}


def _shelf() -> Shelf | None:
    return Shelf(key) if (key := browser_key.current()) else None


def _follow_link(workspace: Workspace, query: Query) -> None:
    link = {name: values[-1] for name, values in query.items()}
    workspace.look_at(links.from_query(link))
    st.session_state.link = (workspace.id, query)
    st.session_state.scenario_at = links.scenario_in(link)
    state.last_views()[state.view_key()] = link.get("view")


def _arrive() -> None:
    session = st.session_state
    query, given = session.setdefault("arrived_with", (_query(), session.get("analysis")))
    session.workspace = workspace = Workspace(_shelf())
    with state.acting():
        for id in query.get("also", [])[: len(SAMPLES)]:
            with suppress(InputError):
                workspace.adopt(id)
        try:
            if "analysis" in query:
                workspace.open(query["analysis"][-1])
            elif "id" in query:
                workspace.adopt(query["id"][-1])
                workspace.open(query["id"][-1])
            elif "sample" in query:
                _follow_link(workspace, query)
            elif given:  # by a script that runs the dashboard
                workspace.look_at(given)
            else:
                workspace.open_latest()
        except InputError:
            if "sample" not in query:
                workspace.open_latest()
            raise


def _key_changed() -> None:
    """The address is followed again with the key that the browser really has, unless work has begun."""
    with state.acting() as workspace:
        workspace.move_to_shelf(_shelf())
    if not workspace.is_listed:
        st.session_state.arrived = False


def restore() -> None:
    if not st.session_state.get("arrived"):
        _arrive()
        st.session_state.arrived = True  # only now, as a run can be cut short at any point
    with state.acting() as workspace:
        workspace.catch_up()
    browser_key.keep(_key_changed)


def _open_link() -> Query | None:
    id, query = st.session_state.get("link", (None, None))
    return query if id == state.workspace().id else None


def _show_in_address() -> None:
    """Again after each change of page, which clears it. The id opens nothing without the browser's key."""
    workspace, query = state.workspace(), _query()
    if workspace.is_listed:
        wanted = {"analysis": [workspace.id]}
    elif link := _open_link():
        wanted = {name: values for name, values in link.items() if name != "view"}
    elif sample := sample_of(workspace.analysis.dataset):
        is_plain = sample == FIRST and workspace.analysis == open_sample(FIRST) and not workspace.listing()
        wanted = {} if is_plain else {"sample": [sample]}
    else:
        return
    if query != wanted:
        st.query_params.from_dict(wanted)


def report() -> None:
    """Once this run's changes are made."""
    _show_in_address()
    workspace = state.workspace()
    while workspace.notices:
        st.toast(workspace.notices.pop(0), duration="long")
    if failure := workspace.failure if workspace.shelf else "this browser refuses cookies":
        st.sidebar.warning(f"Automatic saving is off, as {literal(failure)}. Download your work to keep it.")


def what_the_link_lacks() -> None:
    if missing := links.missing_from((_open_link() or {}).get("without", [])):
        st.info(f"This link leaves out the sender's {missing}, so their figures may differ. Ask for their file.")
