import streamlit as st

from forecasting.ui import comparing, shell, state
from forecasting.ui.display import heading

shell.enter()
heading(state.current().name)
views = {"Holdout": comparing.holdout, "Rolling backtest": comparing.rolling}
with st.container(horizontal=True):
    view = state.choice_of_view("View", list(views), "compare_view")
    comparing.more_methods()
views[view]()
