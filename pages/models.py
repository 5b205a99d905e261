from forecasting.ui import methods, shell, state
from forecasting.ui.display import heading

shell.enter()
heading(state.current().name)
sections = {
    "SARIMA": methods.sarima,
    "Neural network": methods.network,
    "Moving average": methods.moving_average,
    "Naive": methods.naive,
    "Combination": methods.combination,
}
sections[state.choice_of_view("Method", list(sections), "method_view")]()
