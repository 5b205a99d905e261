import streamlit as st

from forecasting.review.rows import scope_of
from forecasting.ui import review, state
from forecasting.ui.shell import frame

frame.enter()
analysis = state.current()
scope = scope_of(analysis)
bar = st.container(horizontal=True, horizontal_alignment="distribute")
with bar:
    view = state.choice_of_view(["What changed", "Finish"] if analysis.market.unit_of(scope).adds_up else ["Finish"])
if view == "Finish":
    review.finish(analysis, scope)
else:
    review.what_changed(analysis, scope, bar)
