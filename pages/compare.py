from forecasting.ui import state
from forecasting.ui.shell import frame
from forecasting.ui.study import comparing
from forecasting.ui.widgets import members

frame.enter()
views = {
    "Recommendation": comparing.recommendation,
    "Holdout": comparing.holdout,
    "Rolling backtest": comparing.rolling,
}
views[state.choice_of_view(views)]()
members.say_if_one_series()
