import streamlit as st

from forecasting.charts import history
from forecasting.findings import history_finding, unobserved_summary
from forecasting.ui import adjusting, editing, shell, source, state
from forecasting.ui.display import caption, explained, finding, heading, show

shell.enter()
analysis = state.current()
heading(analysis.name)
main, side = st.columns((3.4, 1), gap="medium")
with side:
    source.picker()
with main:
    source.alerts()
    with explained():
        series = analysis.series
        finding(history_finding(series))
        with side:
            editing.reopening()
            adjusting.driver_choice()
            with st.expander("Unit"):
                editing.unit()
        match state.choice_of_view(
            "View",
            ["History", "Year over year", "Decomposition", "Events", "Calendar", "Edit values", "What was read"],
            "data_view",
        ):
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
