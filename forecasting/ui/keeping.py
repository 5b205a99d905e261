"""Keeps the visitor's work: restored from the link, saved after every change, and theirs to download or delete."""

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.errors import InputError
from forecasting.links import from_query, to_query
from forecasting.samples import SAMPLES
from forecasting.saving import file, store
from forecasting.ui import state


def _start(analysis: Analysis, slot: store.Slot | None = None) -> None:
    st.session_state.update(analysis=analysis, saved=analysis, slot=slot)


def restore() -> None:
    if "saved" in st.session_state:
        return
    _start(st.session_state.get("analysis") or Analysis(dataset=SAMPLES["atlantic-city"]()))
    try:
        if "id" in st.query_params:
            _start(*store.load(st.query_params["id"]))
        elif "sample" in st.query_params:
            _start(from_query(st.query_params))
            st.session_state[state.view_key()] = st.query_params.get("view")
    except InputError as error:
        st.session_state.refusal = str(error)


def save() -> None:
    session, analysis = st.session_state, state.current()
    if analysis is not session.saved:
        try:
            slot = store.save(analysis, session.slot)
        except OSError:
            session.unsaved = True
        else:
            forked = session.slot and slot.id != session.slot.id
            session.update(saved=analysis, slot=slot, unsaved=False)
            if forked:
                st.toast("Another tab changed this work, so this tab now saves its own copy.", duration="long")
    if session.get("unsaved"):
        st.sidebar.warning(
            "Automatic saving is off, as the data folder cannot be written. Download your work to keep it."
        )
    elif session.slot and st.query_params.to_dict() != {"id": session.slot.id}:
        st.query_params.from_dict({"id": session.slot.id})  # again after each change of page, which clears it


def _delete() -> None:
    if st.session_state.slot:
        store.delete(st.session_state.slot)
    st.session_state.clear()
    st.query_params.clear()


def menu() -> None:
    analysis, page = state.current(), st.session_state.page
    with st.popover("Your work", icon=":material/save:", width="stretch", help="Download, delete or share it."):
        st.caption("It is saved as you go, and this tab's address brings it back. Keep that address to yourself.")
        st.download_button(
            "Download the analysis",
            lambda: file.dumps(analysis),
            "floorcast-analysis.json",
            "application/json",
            on_click="ignore",
            width="stretch",
            help="The data and every setting, to load on the Data page or give to the command line.",
        )
        st.button(
            "Delete saved work",
            on_click=_delete,
            width="stretch",
            help="Erase this analysis from the server and start afresh.",
        )
        if (query := to_query(analysis, st.session_state.get(state.view_key()))) and st.context.url:
            st.caption("A link to share, with this sample, page and tuning:")
            home = st.context.url.rstrip("/").removesuffix(f"/{page}")
            st.code(f"{home}/{'' if page == 'data' else page}?{query}", language=None, wrap_lines=True)
