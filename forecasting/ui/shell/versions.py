"""Undo, redo and the list of versions, at the top of every page."""

from datetime import UTC, datetime, timedelta
from math import ceil

import streamlit as st

from forecasting.saving.workspace import Workspace
from forecasting.ui import state
from forecasting.ui.widgets.display import explained, literal

_A_PAGE = 10


def when(seconds: float) -> str:
    """Write a time by the browser's clock."""
    moment = datetime.fromtimestamp(seconds, UTC) - timedelta(minutes=st.context.timezone_offset or 0)
    return f"{moment:%Y-%m-%d %H:%M}"


def controls() -> None:
    workspace = state.workspace()
    done, undone = workspace.version if workspace.version.parent else None, workspace.undone
    with st.container(key="undoing", horizontal=True, gap=None, width="content", wrap=False):
        for verb, action, version in (("Undo", Workspace.undo, done), ("Redo", Workspace.redo, undone)):
            promise = literal(f"{verb}: {version.what}") if version else verb
            st.button(
                promise if verb == "Undo" else verb,
                key=verb.lower(),
                icon=f":material/{verb.lower()}:",
                icon_position="right" if verb == "Undo" else "left",  # so both stay put as the words change
                type="tertiary",
                disabled=not version,
                on_click=state.act,
                args=(action,),
                help=promise if version else f"Nothing to {verb.lower()}.",
            )
        menu = st.popover(
            "Versions",
            key="versions",
            icon=":material/history:",
            type="tertiary",
            on_change="rerun",
            help="Go back to any earlier state of this analysis.",
        )
    if menu.open:
        with menu, explained():
            _versions(workspace)


def _restore(number: int) -> None:
    state.act(Workspace.restore, number)
    st.session_state.versions = False  # which also keeps a double click from restoring two


def _versions(workspace: Workspace) -> None:
    versions = workspace.versions()
    if len(versions) > _A_PAGE:
        wanted = st.text_input("Find a version", type="search", help="By its words or its date.") or ""
        versions = [
            version for version in versions if wanted.casefold() in f"{version.what} {when(version.made)}".casefold()
        ]
    rows = st.container(gap="xsmall", width=460)
    page = st.pagination(ceil(len(versions) / _A_PAGE)) if len(versions) > _A_PAGE else 1
    if not versions:
        rows.caption("No version has those words.")
    for version in versions[(page - 1) * _A_PAGE : page * _A_PAGE]:
        is_open = version.number == workspace.version.number
        with rows.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(
                f"{literal(version.what)}  \n:small[:gray[Version {version.number}, {when(version.made)}]]",
                width="stretch",
            )
            st.button(
                "Current" if is_open else "Restore",
                key=f"version {version.number}",
                disabled=is_open,
                on_click=_restore,
                args=(version.number,),
                help="Every other version is kept, and this can be undone.",
            )
