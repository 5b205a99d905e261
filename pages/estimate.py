import streamlit as st

from forecasting.estimate.estimating import has_estimate
from forecasting.ui import state
from forecasting.ui.estimate import views as estimate
from forecasting.ui.forecast import portfolio as listing
from forecasting.ui.shell import frame
from forecasting.ui.widgets import downloads
from forecasting.ui.widgets.display import finding

frame.enter()
analysis = state.current()
portfolio = listing.of_the_estimate()
with st.container(horizontal=True, vertical_alignment="center"):
    view = state.choice_of_view(estimate.VIEWS)
    st.space("stretch")
    if portfolio.is_finished:
        downloads.portfolio(portfolio)

if not has_estimate(analysis):
    finding("An estimate is of win or tax, and these series are neither.")
    st.info("If they are, say so under “Sources” on Data. A volume becomes win once it has a hold, on What-if.")
    listing.choice(portfolio)
elif not portfolio.is_finished:
    listing.unfinished(portfolio.analysis)
else:
    estimate.VIEWS[view](portfolio)
