from forecasting.ui import controls, downloads, editing, outlook, shell, state
from forecasting.ui.display import beside, explained

shell.enter()
views = {
    "By period": outlook.by_period,
    "Fiscal outlook": outlook.fiscal,
    "Against the earlier forecast": outlook.against_earlier,
}
view = state.choice_of_view(views)
side, results = beside()
with side:
    controls.method()
    controls.horizon()
    editing.reopening()
    downloads.everything(state.current())
with results, explained():
    views[view]()
