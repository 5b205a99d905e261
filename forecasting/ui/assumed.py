"""Shows what a forecast assumes, each with a way to the control that changes it."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from forecasting.models.assumption import Assumption
from forecasting.ui import shell, state
from forecasting.ui.display import literal

_MOST_UNFOLDED = 2
_MOST_LINKED = 30  # the rest go in a table, which draws quickly however long it is
_TOPICS_NAMED = 4


def _line(assumption: Assumption, key: str) -> None:
    page, view = assumption.control
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(literal(str(assumption)), width="stretch")
        is_here = page == st.session_state.page and not assumption.series and not view
        where = f"On {shell.PAGES[page].title}" + f", under “{view}”" * bool(view)
        verb = "Show" if page == "portfolio" else "Change"
        if not is_here and st.button(verb, key=key, type="tertiary", help=f"{where}.", icon=":material/arrow_forward:"):
            if assumption.series:
                state.update(selection=(assumption.series,))
            st.switch_page(shell.page(page), query_params={f"{page}_view": view} if view else None)


def show(assumed: Sequence[Assumption]) -> None:
    """One folded line if there are many."""
    topics = list(dict.fromkeys(each.topic for each in assumed))
    named = ", ".join(topics[:_TOPICS_NAMED]) + ", …" * (len(topics) > _TOPICS_NAMED)
    with st.container():
        box = st.container(gap=None)
        if len(assumed) > _MOST_UNFOLDED:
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
