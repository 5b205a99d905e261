import streamlit as st

from forecasting.presenting.sentences import history_finding
from forecasting.reporting.charts import history
from forecasting.ui import adjusting, editing, events, keys, measuring, members, preview, shell, source, state
from forecasting.ui.display import beside, caption, explained, finding, show

shell.enter()
analysis = state.current()
cycles = "Week over week" if analysis.dataset.bare(analysis.names[0]).season == 7 else "Year over year"
views = ["History", cycles, "Events", "Calendar", "Edit values", "Keys", "What was read"]
arrival = preview.waiting()
update = arrival and arrival.update
view = None if update else state.choice_of_view(views)
if view == "Keys":  # it needs the whole width, and must be there when wrong keys make all else fail
    with explained():
        finding(history_finding(analysis.series))
    keys.table()
else:
    side, main = beside()
    with side:
        source.picker()

if update:
    with main:
        source.alerts()
        preview.show(update)
        source.waiting_cells(folded=True)
elif view != "Keys":
    with main:
        with st.container():
            source.alerts()
        with explained():
            series = analysis.series
            finding(history_finding(series))
            with side:
                editing.reopening()
                with st.expander("Drivers"):
                    adjusting.driver_choice()
                    measuring.drivers()
                    source.series_to_add()
            match view:
                case "History":
                    events.over_history()
                case "Year over year" | "Week over week":
                    show(history.year_over_year(series), "seasons")
                case "Events":
                    events.view()
                case "Calendar":
                    adjusting.calendar()
                case "Edit values":
                    editing.values_and_statuses()
                    members.wait_for(analysis)  # typing a new period puts their forecast on record
                case "What was read":
                    source.what_was_read()
        caption(f"Source: {analysis.dataset.credit or analysis.dataset.title}")
