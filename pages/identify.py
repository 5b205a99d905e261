from forecasting.analysis import methods
from forecasting.identification.view import view_of
from forecasting.reporting.charts import identification
from forecasting.ui import shell, state, tuning
from forecasting.ui.display import beside, explained, finding
from forecasting.ui.gamma import gamma_control

shell.enter()
analysis = state.current()
charts = {
    "This choice": identification.this_choice,
    "Four gammas": identification.four_gammas,
    "Four differencings": identification.four_differencings,
}
chart = charts[state.choice_of_view(charts)]
side, plots = beside()
controls, verdict = side.container(), side.container(border=True)
with side.expander("Zeros and negatives", expanded=analysis.tuning.sarima.shift is not None):
    tuning.shift()  # first, as it is the way out if the shift is refused
with controls:
    tuning.controls()

view = view_of(methods.identified(analysis), methods.choice(analysis), analysis.tuning.sarima.shift)
with plots:
    gamma_control(chart, view, methods.suggestion(analysis).gamma, lambda gamma: tuning.move(gamma=gamma))
    with explained():
        finding(view.reading())
        tuning.notes(view)

with verdict, explained():  # last, so that the plots never wait for it
    tuning.best_sarima()
