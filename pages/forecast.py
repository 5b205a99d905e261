from forecasting.budget.pace import has_days
from forecasting.outlook.view import Outlook
from forecasting.projection.months import is_finer_than_months
from forecasting.ui import assumed, controls, downloads, editing, members, money, months, pacing, sheet, shell, state
from forecasting.ui import outlook as forecast
from forecasting.ui.display import beside, explained
from forecasting.updates.earlier_forecasts import on_record

shell.enter()
analysis = state.current()
outlook, lead = Outlook.of(analysis), analysis.market.lead(analysis.subject)
views = {
    "By period": forecast.by_period,
    "Why": forecast.why,
    **({"This month": pacing.this_month} if has_days(analysis, analysis.subject) else {}),
    **({"By month": months.view} if is_finer_than_months(lead) else {}),
    "Fiscal outlook": forecast.fiscal,
    **({"Budget": sheet.view} if lead.frequency.per_year >= 12 else {}),
    **({"Against the earlier forecast": forecast.against_earlier} if on_record(analysis) else {}),
}
view = state.choice_of_view(views)
if view == "Budget":  # twelve months need the whole width
    views[view](outlook)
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
        members.wait_for(outlook)
        if view != "This month":  # which rests on the days, and shows what those assume
            assumed.show(outlook.assumptions())
        views[view](outlook)
