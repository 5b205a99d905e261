import streamlit as st

from forecasting.outlook.view import Outlook
from forecasting.overview import charts as history
from forecasting.presenting.sentences import history_finding
from forecasting.ui import state
from forecasting.ui.data import adjusting, editing, events, preview, source, sources
from forecasting.ui.shell import frame
from forecasting.ui.whatif import measuring
from forecasting.ui.widgets import members
from forecasting.ui.widgets.display import beside, caption, explained, finding, show

frame.enter()
analysis = state.current()
views = ["History", "Events", "Calendar", "Edit values", "Sources", "What was read"]
arrival = preview.waiting()
update = arrival and arrival.update
view = None if update else state.choice_of_view(views)
if view == "Sources":  # it needs the whole width, and must be there when wrong keys make all else fail
    sources.table()
else:
    side, main = beside()
    with side:
        source.picker()

if update:
    with main:
        source.alerts()
        preview.show(update)
        source.waiting_cells(folded=True)
elif view != "Sources":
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
                    if series.season > 1:
                        show(history.year_over_year(series), "seasons")
                case "Events":
                    events.view()
                case "Calendar":
                    adjusting.calendar()
                case "Edit values":
                    editing.values_and_statuses()
                    members.wait_for(Outlook.of(analysis))  # typing a new period puts their forecast on record
                case "What was read":
                    source.what_was_read()
        caption(f"Source: {analysis.dataset.credit or analysis.dataset.title}")
