from forecasting.ui import comparing, members, shell, state

shell.enter()
views = {
    "Recommendation": comparing.recommendation,
    "Holdout": comparing.holdout,
    "Rolling backtest": comparing.rolling,
}
views[state.choice_of_view(views)]()
members.say_if_one_series()
