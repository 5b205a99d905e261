from forecasting.ui import fitting, members, shell, state

shell.enter()
sections = {
    "SARIMA": fitting.sarima,
    "Neural network": fitting.network,
    "Moving average": fitting.moving_average,
    "Naive": fitting.naive,
    "Combination": fitting.combination,
}
sections[state.choice_of_view(sections)]()
members.say_if_one_series()
