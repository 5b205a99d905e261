from forecasting.ui import comparing, shell, state
from forecasting.ui.display import heading

shell.enter()
heading(state.current().name)
views = {"Holdout": comparing.holdout, "Rolling backtest": comparing.rolling}
views[state.choice_of_view("View", list(views), "compare_view")]()
