from forecasting.ui import state
from forecasting.ui.shell import frame
from forecasting.ui.study import fitting
from forecasting.ui.widgets import members

frame.enter()
sections = {
    "SARIMA": fitting.sarima,
    "Neural network": fitting.network,
    "Moving average": fitting.moving_average,
    "Combination": fitting.combination,
}
sections[state.choice_of_view(sections)]()
members.say_if_one_series()
