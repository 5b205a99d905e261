from forecasting.outlook.view import Outlook
from forecasting.ui import state
from forecasting.ui.budget import budgets, sheet
from forecasting.ui.shell import frame

frame.enter()
analysis = state.current()
views = {"Against the outlook": budgets.against_the_outlook}
if analysis.market.lead(analysis.subject).frequency.per_year >= 12:
    views = {"Sheet": sheet.view, **views}
views[state.choice_of_view(views)](Outlook.of(analysis))
