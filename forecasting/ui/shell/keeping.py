"""Opens what the address and the browser's key lead to, keeps the address in step, and says if saving fails."""

from contextlib import suppress

import streamlit as st

from forecasting.analysis.samples import open_sample, sample_of
from forecasting.core.errors import InputError
from forecasting.reading.samples import FIRST, SAMPLES
from forecasting.saving import links
from forecasting.saving.shelf import Shelf
from forecasting.saving.workspace import Workspace
from forecasting.ui import state
from forecasting.ui.serving import server
from forecasting.ui.widgets.display import literal

Query = dict[str, list[str]]


def _query() -> Query:
    """Read the address without the choice of view, which its control keeps there."""
    return {name: st.query_params.get_all(name) for name in st.query_params if not name.endswith("_view")}


def _own_workspace() -> Workspace:
    """Open the browser's shelf, with what it saved under its other keys. A script may give the keys instead."""
    keys = st.session_state.get("shelf_keys") or server.shelf_keys(st.context.cookies)
    workspace = Workspace(Shelf(keys[0]) if keys else None)
    for key in set(keys[1:]) - set(keys[:1]):
        workspace.take_over(Shelf(key))
    return workspace


def _follow_link(workspace: Workspace, query: Query) -> None:
    link = {name: values[-1] for name, values in query.items()}
    workspace.look_at(links.from_query(link))
    st.session_state.link = (workspace.id, query)
    state.last_views()[state.view_key()] = link.get("view")


def _arrive() -> None:
    session = st.session_state
    query, given = session.setdefault("arrived_with", (_query(), session.get("analysis")))
    session.scenario_at = links.scenario_in({name: values[-1] for name, values in query.items()})
    session.workspace = workspace = _own_workspace()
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


def restore() -> None:
    if not st.session_state.get("arrived"):
        _arrive()
        st.session_state.arrived = True  # only now, as a run can be cut short at any point
    with state.acting() as workspace:
        workspace.catch_up()


def _open_link() -> Query | None:
    id, query = st.session_state.get("link", (None, None))
    return query if id == state.workspace().id else None


def _show_in_address() -> None:
    """Name the analysis in the address, which each change of page clears. An id opens nothing without the key."""
    workspace, query = state.workspace(), _query()
    if workspace.is_listed:
        wanted = {"analysis": [workspace.id]}
    elif link := _open_link():
        wanted = {name: values for name, values in link.items() if name not in ("view", "scenario")}
    elif sample := sample_of(workspace.analysis.dataset):
        is_plain = sample == FIRST and workspace.analysis == open_sample(FIRST) and not workspace.listing()
        wanted = {} if is_plain else {"sample": [sample]}
    else:
        return
    if scenario := st.session_state.get("scenario_at"):
        wanted["scenario"] = [str(scenario)]
    for name in query.keys() - wanted.keys():
        del st.query_params[name]
    if changed := {name: values for name, values in wanted.items() if query.get(name) != values}:
        st.query_params.update(changed)


def report() -> None:
    """Bring the address and the notices up to date, once this run's changes are made."""
    _show_in_address()
    workspace = state.workspace()
    while workspace.notices:
        st.toast(workspace.notices.pop(0), duration="long")
    if failure := workspace.failure if workspace.shelf else "this browser or a proxy refuses cookies":
        st.sidebar.warning(f"Automatic saving is off, as {literal(failure)}. Download your work to keep it.")


def what_the_link_lacks() -> None:
    if missing := links.missing_from((_open_link() or {}).get("without", [])):
        st.info(f"This link leaves out the sender's {missing}, so their figures may differ. Ask for their file.")
