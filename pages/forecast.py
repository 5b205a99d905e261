from forecasting.outlook.view import Outlook
from forecasting.ui import assumed, controls, downloads, editing, members, money, portfolio, shell, state
from forecasting.ui import outlook as forecast
from forecasting.ui.display import beside, explained
from forecasting.updates.earlier_forecasts import on_record

shell.enter()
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
