"""Shows what a forecast assumes, each with a way to the control that changes it."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from forecasting.analysis import events
from forecasting.models.assuming import BORROWED, DOUBTFUL, HOLD
from forecasting.models.assumption import Assumption
from forecasting.series.periods import is_label
from forecasting.ui import places, state
from forecasting.ui.widgets.display import literal

_MOST_UNFOLDED = 2
_MOST_LINKED = 30  # the rest go in a table, which draws quickly however long it is
_TOPICS_NAMED = 4
_NEVER_FOLDED = ("left out", "renamed", "counted twice")


def _confirm(assumption: Assumption, key: str) -> None:
    analysis, period = state.current(), assumption.confirms
    name = assumption.series or analysis.name
    if period and analysis.market.has(name) and is_label(period, analysis.catalogue[name].start):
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
        where = f"On {places.PAGES[page].title}" + (f", under “{view}”" if view else "")
        verb = "Show" if assumption.topic in (HOLD, BORROWED) else "Change"
        if not is_here:
            places.button(verb, assumption.control, assumption.series, key=key, help=f"{where}.")


def show(assumed: Sequence[Assumption]) -> None:
    """Show the assumptions, folded if many. The largest doubts, a lone hold and what is left out stay open."""
    doubts = [assumption for assumption in assumed if assumption.topic == DOUBTFUL][:_MOST_UNFOLDED]
    holds = [assumption for assumption in assumed if assumption.topic == HOLD]
    leading = [*doubts, *(holds if len(holds) == 1 else ())]
    leading += [assumption for assumption in assumed if assumption.topic in _NEVER_FOLDED]
    with st.container(gap="xsmall"):
        for position, assumption in enumerate(leading):
            _line(assumption, f"leading assumption {position}", stands_out=assumption in doubts)
        _rest([assumption for assumption in assumed if assumption not in leading], 1 if leading else _MOST_UNFOLDED)


def _rest(assumed: Sequence[Assumption], most_unfolded: int) -> None:
    topics = list(dict.fromkeys(assumption.topic for assumption in assumed))
    named = ", ".join(topics[:_TOPICS_NAMED]) + (", …" if len(topics) > _TOPICS_NAMED else "")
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
            for position, assumption in enumerate(assumed[:_MOST_LINKED]):
                _line(assumption, f"assumption {position}")
            if rest := list(map(str, assumed[_MOST_LINKED:])):
                st.dataframe(pd.DataFrame({"The smaller ones": rest}), hide_index=True, alt="The other assumptions")
