import streamlit as st

from forecasting.study import identifying, methods
from forecasting.study.charts import identification
from forecasting.study.sentences.identification import disagreement, hardly_matters, reading
from forecasting.ui import state
from forecasting.ui.shell import frame
from forecasting.ui.study import gamma, tuning
from forecasting.ui.widgets import members
from forecasting.ui.widgets.display import beside, caption, explained, finding

frame.enter()
analysis = state.current()
charts = {
    "This choice": identification.this_choice,
    "Four gammas": identification.four_gammas,
    "Four differencings": identification.four_differencings,
}
chart = charts[state.choice_of_view(charts)]
side, plots = beside()
controls, verdict, more = side.container(), side.container(border=True), side.container()
with controls:
    tuning.values_and_shift(more)
    tuning.controls()
    with_theory = chart is identification.this_choice and st.toggle(
        "The model's ACF and PACF",
        key="theory",
        persist_state="session",
        help="Lays what the fitted SARIMA model implies over the sample's. Where the orders fit, the two agree.",
    )
view, outcome = identifying.view(analysis), None
with plots:
    gamma.control(identification.frames(chart, view, methods.suggestion(analysis).gamma))
    tuning.notes(view)

# The fits come last, so that the plots never wait. Reading the state lets Streamlit drop a run that is out of date.
with verdict, explained():
    outcome = identifying.outcome(analysis, between_fits=state.current)
    tuning.backtest_error(outcome)
finding(reading(view, outcome))
with plots:
    gamma.overlay(identification.overlays(view, outcome, with_theory))
    if why := disagreement(outcome, methods.suggestion(analysis).gamma):
        caption(why)
    tuning.correlations_table()
if hardly_matters(view, outcome):
    with more:
        tuning.sample_button()
members.say_if_one_series()
