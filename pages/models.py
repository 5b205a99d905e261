from forecasting.ui import methods, shell, state

shell.enter()
sections = {
    "SARIMA": methods.sarima,
    "Neural network": methods.network,
    "Moving average": methods.moving_average,
    "Naive": methods.naive,
    "Combination": methods.combination,
}
sections[state.choice_of_view(sections)]()
