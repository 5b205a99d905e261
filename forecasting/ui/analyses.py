"""The choice among the samples and the visitor's own analyses."""

import streamlit as st

from forecasting.analysis.samples import open_sample
from forecasting.reading.samples import SAMPLES
from forecasting.ui import keeping, state


def _choose(name: str) -> None:
    if name in keeping.by_source():
        keeping.resume(keeping.by_source()[name])
    else:
        state.switch_to(open_sample(name))


def picker() -> None:
    titles = {name: load().title for name, load in SAMPLES.items()}
    if keeping.OWN in keeping.by_source():
        titles[keeping.OWN] = "Your data"
    state.bound(
        st.selectbox,
        "Data",
        keeping.source_of(state.current()),
        _choose,
        options=list(titles),
        format_func=titles.get,
        help="A sample of published figures, or what you loaded.",
    )
