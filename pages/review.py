from forecasting.review.rows import scope_of
from forecasting.ui import review, shell, state

shell.enter()
analysis = state.current()
scope = scope_of(analysis)
views = {"Finish": review.finish}
if analysis.market.unit_of(scope).adds_up:
    views = {"What changed": review.what_changed, **views}
views[state.choice_of_view(views)](analysis, scope)
