import streamlit as st

from forecasting.charts import identification
from forecasting.identification.view import View
from forecasting.ui import shell, state, tuning
from forecasting.ui.display import explained, finding, heading, show

shell.enter()
analysis = state.current()
heading(analysis.name)
controls, plots = st.columns((1, 3.2), gap="medium")
with controls:
    tuning.controls()
view = View(analysis.identified, analysis.choice, analysis.shift)
with plots, explained():
    finding(view.reading())
    charts = {
        "This choice": identification.workbench,
        "Four gammas": identification.four_gammas,
        "Four differencings": identification.four_differencings,
    }
    show(charts[state.choice_of_view("View", list(charts), "identify_view")](view), "identify")
    tuning.notes(view)
with controls, st.container(border=True), explained():  # last, so that the plots never wait for it
    tuning.best_sarima()
