import streamlit as st

from forecasting.portfolio.tables import finding as portfolio_finding
from forecasting.ui import assumed, controls, downloads, estimate, shell, state
from forecasting.ui import portfolio as listing
from forecasting.ui.display import explained, finding, literal

shell.enter()
portfolio = listing.background().portfolio(state.current())
others: dict[str, estimate.View] = {"Each series": listing.each_series, "Totals": listing.totals}
views = estimate.among(others, portfolio)

with st.container(horizontal=True, vertical_alignment="center"):
    view = state.choice_of_view(views)
    st.space("stretch")
    if portfolio.is_finished:
        downloads.portfolio(portfolio)
if not (portfolio.is_finished and view in estimate.VIEWS):  # those have controls of their own
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.method(width=170, on_each_source=True)
        controls.measure(portfolio.outlook)
        listing.choice(portfolio)

if not portfolio.is_finished:
    stopped = listing.background().paused
    finding("Stopped. Resume to get the totals." if stopped else f"Forecasting {len(portfolio.names):,} series.")
    listing.unfinished()
elif view in estimate.VIEWS:
    views[view](portfolio)
else:
    if note := portfolio.outlook.planned_measure()[1]:
        st.info(literal(note), icon=":material/info:")
    with explained():
        finding(portfolio_finding(portfolio))
    assumed.show(portfolio.outlook.assumptions(portfolio.measure))
    views[view](portfolio)
