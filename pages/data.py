import streamlit as st

from forecasting.charts import history
from forecasting.findings import history_finding, unobserved_summary
from forecasting.ui import adjusting, editing, shell, source, state
from forecasting.ui.display import beside, caption, explained, finding, show

shell.enter()
analysis = state.current()
views = ["History", "Year over year", "Decomposition", "Events", "Calendar", "Edit values", "What was read"]
view = state.choice_of_view(views)
side, main = beside()
with side:
    source.picker()

with main:
    with st.container():
        source.alerts()
    with explained():
        series = analysis.series
        finding(history_finding(series))
        with side:
            editing.reopening()
            with st.expander("Unit and drivers"):
                editing.unit()
                adjusting.driver_choice()
        match view:
            case "History":
                show(history.history(series, analysis.holdout_length), "history")
                if unobserved := unobserved_summary(series):
                    caption(f"Left out of every model and score: {unobserved}. Change this under “Edit values”.")
            case "Year over year":
                show(history.year_over_year(series), "seasons")
            case "Decomposition":
                show(history.decomposition(series), "decomposition")
            case "Events":
                adjusting.events()
            case "Calendar":
                adjusting.calendar()
            case "Edit values":
                editing.values_and_statuses()
            case "What was read":
                source.what_was_read()
    caption(f"Source: {analysis.dataset.credit or analysis.dataset.title}")
