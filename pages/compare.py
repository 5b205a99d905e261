from forecasting.ui import comparing, shell, state

shell.enter()
views = {"Holdout": comparing.holdout, "Rolling backtest": comparing.rolling}
views[state.choice_of_view(views)]()
