import streamlit as st

from forecasting.charts import identification
from forecasting.identification.view import view_of
from forecasting.ui import shell, state, tuning
from forecasting.ui.display import explained, finding, heading, show
from forecasting.ui.gamma import gamma_control

shell.enter()
analysis = state.current()
heading(analysis.name)
lead = st.container(height=56, border=False)  # of fixed height, so that the handle stays put
controls, plots = st.columns((1, 3.1), gap="medium")
with controls:
    tuning.controls()
view = view_of(analysis.identified, analysis.choice, analysis.shift)
with plots:
    charts = {
        "This choice": None,
        "Four gammas": identification.four_gammas,
        "Four differencings": identification.four_differencings,
    }
    chart = charts[state.choice_of_view("View", list(charts), "identify_view")]
    gamma_control(view, analysis.suggestion.gamma, chart is None, lambda gamma: tuning.move(gamma=gamma))
    with explained():
        if chart:
            show(chart(view), "identify")
        with lead:
            finding(view.reading())
        tuning.notes(view)
with controls, st.container(border=True), explained():  # last, so that the plots never wait for it
    tuning.best_sarima()
