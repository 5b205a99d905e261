"""Keeps the visitor's work: restored from the link, saved after every change, and theirs to download or delete."""

from contextlib import suppress
from typing import NamedTuple

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.samples import open_sample, sample_of
from forecasting.core.errors import InputError
from forecasting.reading.samples import FIRST, SAMPLES
from forecasting.saving import file, store
from forecasting.saving.links import from_query, to_query
from forecasting.ui import state

OWN = "yours"


class Work(NamedTuple):
    analysis: Analysis
    slot: store.Slot | None


def source_of(analysis: Analysis) -> str:
    return sample_of(analysis.dataset) or OWN


def by_source() -> dict[str, Work]:
    """The latest work on each sample and on the visitor's own data, so that a look at another loses nothing."""
    return st.session_state.setdefault("work", {})


def resume(work: Work) -> None:
    st.session_state.update(analysis=work.analysis, saved=work.analysis, slot=work.slot)


def restore() -> None:
    if "saved" in st.session_state:
        return
    resume(Work(st.session_state.get("analysis") or open_sample(FIRST), None))
    for id in st.query_params.get_all("also")[: len(SAMPLES)]:
        with suppress(InputError):
            work = Work(*store.load(id))
            by_source()[source_of(work.analysis)] = work
    try:
        if "id" in st.query_params:
            resume(Work(*store.load(st.query_params["id"])))
        elif "sample" in st.query_params:
            resume(Work(from_query(st.query_params), None))
            st.session_state[state.view_key()] = st.query_params.get("view")
    except InputError as error:
        st.session_state.refusal = str(error)
        resume(by_source().get(source_of(state.current()), Work(state.current(), None)))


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
    by_source()[source_of(analysis)] = Work(analysis, session.slot)
    if session.get("unsaved"):
        st.sidebar.warning(
            "Automatic saving is off, as the data folder cannot be written. Download your work to keep it."
        )
    else:
        _show_in_address()


def _show_in_address() -> None:
    """Again after each change of page, which clears it."""
    slot = st.session_state.slot
    others = [work.slot.id for work in by_source().values() if work.slot and work.slot != slot]
    here = {"id": [slot.id]} if slot else {"sample": [source_of(state.current())]}
    wanted = here | ({"also": others} if others else {})
    if (slot or others) and {name: st.query_params.get_all(name) for name in st.query_params} != wanted:
        st.query_params.from_dict(wanted)


def _delete() -> None:
    for work in by_source().values():
        if work.slot:
            store.delete(work.slot)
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
        if (query := to_query(analysis, st.session_state.get(state.view_key()))) and st.context.url:
            st.caption("A link to this sample, page, tuning and scenarios, without budgets, typed values or events:")
            home = st.context.url.rstrip("/").removesuffix(f"/{page}")
            st.code(f"{home}/{'' if page == 'data' else page}?{query}", language=None)
        with st.expander("Delete saved work"):
            st.button(
                "Delete for good",
                on_click=_delete,
                width="stretch",
                help="Erase this tab's work, on all its data, from the server.",
            )
