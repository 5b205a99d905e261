"""The visitor's analyses: the Data page's choice among them and the samples, and the list that manages them."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.samples import open_sample, sample_of
from forecasting.reading.samples import SAMPLES
from forecasting.saving import file, links
from forecasting.saving.history import Summary
from forecasting.saving.workspace import Workspace
from forecasting.ui import state
from forecasting.ui.shell.versions import when
from forecasting.ui.widgets.display import literal


def picker() -> None:
    workspace = state.workspace()
    choices: dict[str, Callable[[], None]] = {}
    shown = None
    for id, summary in workspace.listing().items():
        if summary:
            title = f"Yours: {summary.name}"
            choices[title] = partial(state.act, Workspace.open, id)
            shown = title if id == workspace.id else shown
    for name, load in SAMPLES.items():
        choices[load().title] = partial(_look_at, name)
    if shown is None and sample_of(workspace.analysis.dataset):
        shown = workspace.analysis.dataset.title
    state.bound(
        st.selectbox,
        "Data",
        shown,
        lambda title: choices[title]() if title in choices else None,
        options=list(choices),
        help="One of your analyses, or a sample. Choosing another loses nothing.",
    )


def _look_at(sample: str) -> None:
    state.act(Workspace.look_at, open_sample(sample))


def _show_list(shown: bool) -> None:
    st.session_state.listing = shown


def menu() -> None:
    st.button(
        "Your work",
        icon=":material/folder_open:",
        width="stretch",
        on_click=_show_list,
        args=(True,),
        help="Open, rename, duplicate, download, delete or share your analyses.",
    )
    if st.session_state.get("listing"):
        _dialog(state.workspace().id)


@st.dialog("Your analyses", width="large", on_dismiss=partial(_show_list, False))
def _dialog(behind: str) -> None:
    workspace = state.workspace()
    if workspace.id != behind or not st.session_state.listing:
        st.rerun()  # the page too
    with st.container():
        state.show_refusal()
    listing = workspace.listing()
    st.caption(
        "Every change is saved, and other visitors cannot open these. Download one to pass it on or to back it up."
        if listing
        else "Nothing yet. An analysis is listed here once you load data or change a sample."
    )
    with st.container(gap="xsmall"):
        for id, summary in listing.items():
            with st.container(key=f"analysis-{id}", horizontal=True, vertical_alignment="center", gap="xsmall"):
                _row(workspace, id, summary)
    with st.container(horizontal=True):
        if not workspace.is_listed:
            _download(
                "Download this sample", workspace.id, workspace.analysis.dataset.title, lambda: workspace.analysis
            )
        if len(listing) > 1:
            _delete("Delete all", f"all {len(listing)} analyses", *listing)
    _link()


def _open(id: str) -> None:
    state.act(Workspace.open, id)
    _show_list("refusal" in st.session_state)


def _row(workspace: Workspace, id: str, summary: Summary | None) -> None:
    if summary is None:
        st.markdown("A damaged analysis, which cannot be opened.", width="stretch")
        _delete("Delete", "it", id)
        return
    state.bound(
        st.text_input,
        "Name",
        summary.name,
        partial(state.act, Workspace.rename, id),
        f"name {id}",
        label_visibility="collapsed",
        width=300,
        help="Type to rename it.",
    )
    contents = literal(f"{summary.data}, to {summary.last_period}") if summary.data else ""
    st.caption(f"{contents}  \nChanged {when(summary.changed)}", width="stretch")
    is_open = id == workspace.id
    st.button(
        "Current" if is_open else "Open",
        key=f"open {id}",
        disabled=is_open,
        on_click=_open,
        args=(id,),
        width=100,
        help="Work on this one.",
    )
    st.button(
        "Duplicate",
        key=f"duplicate {id}",
        on_click=state.act,
        args=(Workspace.duplicate, id),
        help="A copy with all its versions, to change on its own.",
    )
    _download("Download", id, summary.name, partial(workspace.latest_of, id))
    _delete("Delete", f"“{summary.name}”", id)


def _download(label: str, id: str, name: str, analysis: Callable[[], Analysis]) -> None:
    stem = re.sub(r'[\\/:*?"<>|]+', " ", name).strip(" .") or "Analysis"  # what Windows allows
    st.download_button(
        label,
        lambda: file.dumps(analysis(), name),
        f"{stem}.json",
        "application/json",
        key=f"download {id}",
        on_click="ignore",
        help="The data and every setting, to load on the Data page or give to the command line.",
    )


def _delete(label: str, subject: str, *ids: str) -> None:
    """Offer to delete, and ask first, as this alone cannot be undone."""
    with st.popover(label, key=f"delete {ids}", help="Erase from the server."):
        st.markdown(literal(f"This erases {subject}, with every version and upload. It cannot be undone."))
        st.button(
            "Delete for good",
            key=f"erase {ids}",
            type="primary",
            on_click=state.act,
            args=(Workspace.delete, *ids),
            help="Files that you downloaded are not touched.",
        )


def _link() -> None:
    session, analysis = st.session_state, state.current()
    query = links.to_query(analysis, session.get(state.view_key()), session.get("scenario_at", 0))
    if query and st.context.url:
        missing = links.missing_from(links.left_out(analysis))
        warning = f" It leaves out your {missing}, and tells whoever opens it so." if missing else ""
        st.caption(f"A link for anyone to this sample, page, tuning and scenario.{warning}")
        home = st.context.url.rstrip("/").removesuffix(f"/{session.page}")
        st.code(f"{home}/{'' if session.page == 'data' else session.page}?{query}", language=None)
