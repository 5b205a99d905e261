from forecasting.outlook.view import Outlook
from forecasting.ui import state
from forecasting.ui.data import editing
from forecasting.ui.forecast import outlook as forecast
from forecasting.ui.forecast import portfolio
from forecasting.ui.shell import frame
from forecasting.ui.widgets import assumed, controls, downloads, members, money
from forecasting.ui.widgets.display import beside, explained
from forecasting.updates.earlier_forecasts import on_record

frame.enter()
analysis = state.current()
views = {"By period": forecast.by_period, "Why": forecast.why, "Fiscal outlook": forecast.fiscal}
if on_record(analysis):
    views["Against the earlier forecast"] = forecast.against_earlier
view = state.choice_of_view([*views, portfolio.VIEW] if len(analysis.dataset.series) > 1 else views)
if view == portfolio.VIEW:
    portfolio.each_series()
else:
    side, main = beside()
    with side:
        controls.method()
        controls.shared_down()
        controls.horizon()
        money.official(width="stretch")
        with explained():
            editing.reopening()
        downloads.everything(analysis)
    with main, explained():
        outlook = Outlook.of(analysis)
        members.wait_for(outlook)
        assumed.show(outlook.assumptions())
        views[view](outlook)
