import streamlit as st

from forecasting.ui import controls, downloads, editing, outlook, shell, state
from forecasting.ui.display import explained, heading

shell.enter()
analysis = state.current()
heading(analysis.name)
side, results = st.columns((1, 3.3), gap="medium")
with side:
    controls.method()
    controls.horizon()
    editing.reopening()
    downloads.everything(analysis)
with results, explained():
    views = {
        "By period": outlook.by_period,
        "Fiscal outlook": outlook.fiscal,
        "Against the earlier forecast": outlook.against_earlier,
    }
    views[state.choice_of_view("View", list(views), "forecast_view")]()
