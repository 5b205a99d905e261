from forecasting.analysis import results, review
from forecasting.analysis.days import has_days
from forecasting.planning.months import is_finer_than_months
from forecasting.ui import assumed, controls, downloads, editing, members, months, outlook, pacing, sheet, shell, state
from forecasting.ui.display import beside, explained

shell.enter()
analysis = state.current()
views = {
    "By period": outlook.by_period,
    "Why": outlook.why,
    **({"This month": pacing.this_month} if has_days(analysis) else {}),
    **({"By month": months.view} if is_finer_than_months(analysis.series) else {}),
    "Fiscal outlook": outlook.fiscal,
    **({"Budget": sheet.view} if analysis.series.frequency.per_year >= 12 else {}),
    **({"Against the earlier forecast": outlook.against_earlier} if review.earlier_forecasts(analysis) else {}),
}
view = state.choice_of_view(views)
if view == "Budget":  # twelve months need the whole width
    views[view]()
else:
    side, main = beside()
    with side:
        controls.method()
        controls.horizon()
        editing.reopening()
        downloads.everything(analysis)
    with main, explained():
        if view != "This month":  # which rests on the days, and shows what those assume
            members.wait_for(analysis)
            assumed.show(results.forecast(analysis).assumptions)
        views[view]()
