import streamlit as st

from forecasting.outlook.view import Outlook
from forecasting.projection import project
from forecasting.ui import state
from forecasting.ui.shell import frame
from forecasting.ui.whatif import measuring, scenarios
from forecasting.ui.whatif import views as whatif
from forecasting.ui.widgets import assumed, controls, downloads, members, money
from forecasting.ui.widgets.display import beside, explained, literal

frame.enter()
analysis = state.current()
views = whatif.views(analysis)
view = state.choice_of_view([*views, measuring.VIEW])
if view == measuring.VIEW:
    measuring.view()
else:  # not st.stop(), after which Streamlit keeps the values of controls that the browser has dropped
    side, results = beside()
    with side:
        with st.container():
            outlook = Outlook(analysis, project(analysis, scenarios.editor(analysis)), analysis.subject)
        controls.measure(outlook)
        money.hold(analysis)
        if analysis.plan.measure == "tax":
            money.law()
        downloads.report(analysis)
    with results, explained():
        members.wait_for(outlook, "volume" if analysis.plan.scenarios else None)
        measure, note = outlook.planned_measure()
        with st.container():
            if note:
                st.info(literal(note))
        assumed.show(outlook.assumptions(measure))
        views[view](outlook, measure)
