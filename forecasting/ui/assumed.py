"""Shows what a forecast assumes, each with a way to the control that changes it."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from forecasting.analysis import events
from forecasting.models.assuming import BORROWED, DOUBTFUL, HOLD
from forecasting.models.assumption import Assumption
from forecasting.series.periods import is_label
from forecasting.ui import shell, state
from forecasting.ui.display import literal

_MOST_UNFOLDED = 2
_MOST_LINKED = 30  # the rest go in a table, which draws quickly however long it is
_TOPICS_NAMED = 4


def _confirm(assumption: Assumption, key: str) -> None:
    analysis, period = state.current(), assumption.confirms
    name = assumption.series or analysis.name
    if period and name in analysis.dataset and is_label(period, analysis.catalogue[name].start):
        st.button(
            "It is real",
            key=f"{key} confirm",
            icon=":material/check:",
            on_click=state.change,
            args=(lambda old: events.confirmed(old, name, period), f"Confirmed {period} of {name}"),
            help="The level has moved to this value: forecast on from there. It adds a shift, which you can undo.",
        )


def _line(assumption: Assumption, key: str, stands_out: bool = False) -> None:
    page, view = assumption.control
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, border=stands_out):
        if stands_out:
            st.markdown(f":orange[:material/warning:] {literal(str(assumption))}", width="stretch")
        else:
            st.caption(literal(str(assumption)), width="stretch")
        _confirm(assumption, key)
        is_here = (
            page == st.session_state.page
            and not assumption.series
            and view in ("", state.last_views().get(state.view_key()))
        )
        where = f"On {shell.PAGES[page].title}" + f", under “{view}”" * bool(view)
        verb = "Show" if page == "portfolio" or assumption.topic in (HOLD, BORROWED) else "Change"
        if not is_here and st.button(verb, key=key, type="tertiary", help=f"{where}.", icon=":material/arrow_forward:"):
            if assumption.series:
                state.update(selection=(assumption.series,))
            st.switch_page(shell.page(page), query_params={f"{page}_view": view} if view else None)


def show(assumed: Sequence[Assumption]) -> None:
    """One folded line if there are many. The largest doubts, and the hold of a single win, are never folded away."""
    doubts = [each for each in assumed if each.topic == DOUBTFUL][:_MOST_UNFOLDED]
    holds = [each for each in assumed if each.topic == HOLD]
    holds = holds if len(holds) == 1 else []
    with st.container(gap="xsmall"):
        for at, each in enumerate([*doubts, *holds]):
            _line(each, f"leading assumption {at}", stands_out=each in doubts)
        _rest([each for each in assumed if each not in (*doubts, *holds)], 1 if doubts or holds else _MOST_UNFOLDED)


def _rest(assumed: Sequence[Assumption], most_unfolded: int) -> None:
    topics = list(dict.fromkeys(each.topic for each in assumed))
    named = ", ".join(topics[:_TOPICS_NAMED]) + ", …" * (len(topics) > _TOPICS_NAMED)
    with st.container():
        box = st.container(gap=None)
        if len(assumed) > most_unfolded:
            fold = st.expander(
                f"{len(assumed):,} assumptions: {named}", key=f"{st.session_state.page} assumptions", on_change="rerun"
            )
            if not fold.open:
                return
            box = fold.container(gap=None)
        with box:
            for at, each in enumerate(assumed[:_MOST_LINKED]):
                _line(each, f"assumption {at}")
            if rest := [str(each) for each in assumed[_MOST_LINKED:]]:
                st.dataframe(pd.DataFrame({"The smaller ones": rest}), hide_index=True, alt="The other assumptions")
