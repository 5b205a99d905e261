import streamlit as st

from forecasting.analysis.assumptions import assumptions
from forecasting.analysis.whatif import measurable, what_if
from forecasting.ui import assumed, controls, downloads, measuring, members, money, scenarios, shell, state, whatif
from forecasting.ui.display import beside, explained, literal

shell.enter()
asked = state.current()
analysis, note = measurable(asked)
views = whatif.views(analysis)
view = state.choice_of_view([*views, measuring.VIEW])
if view == measuring.VIEW:
    measuring.view()
else:  # not st.stop(), after which Streamlit keeps the values of controls that the browser has dropped
    side, results = beside()
    with side:
        with st.container():
            scenario = scenarios.editor(analysis)
        controls.measure()

    with results:
        members.wait_for(analysis)
    planned = what_if(analysis)
    with side, explained():
        money.hold(asked, scenario)
        if asked.plan.measure == "tax":
            money.law()
        downloads.report(asked)

    with results, explained():
        with st.container():
            if note:
                st.info(literal(note))
        members.wait_for_scenarios(planned)
        assumed.show(assumptions(analysis))
        views[view](whatif.Shown(planned, scenario, planned.scenarios()))
