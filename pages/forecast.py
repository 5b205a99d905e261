from forecasting.analysis import results
from forecasting.ui import assumed, controls, downloads, editing, members, outlook, shell, state
from forecasting.ui.display import beside, explained

shell.enter()
views = {
    "By period": outlook.by_period,
    "Fiscal outlook": outlook.fiscal,
    "Against the earlier forecast": outlook.against_earlier,
}
view = state.choice_of_view(views)
side, main = beside()
with side:
    controls.method()
    controls.horizon()
    editing.reopening()
    downloads.everything(state.current())
with main, explained():
    members.wait_for(state.current())
    assumed.show(results.forecast(state.current()).assumptions)
    views[view]()
