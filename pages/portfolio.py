import streamlit as st

from forecasting.reporting.tables.portfolio import finding as portfolio_finding
from forecasting.ui import assumed, controls, downloads, estimate, portfolio, shell, state
from forecasting.ui.display import explained, finding, literal

shell.enter()
analysis = state.current()
roll_up = portfolio.background().roll_up(analysis)
others: dict[str, estimate.View] = {"Each series": portfolio.each_series, "Totals": portfolio.totals}
views = estimate.among(others, roll_up)
with st.container(horizontal=True, vertical_alignment="center"):
    view = state.choice_of_view(views)
    st.space("stretch")
    if roll_up.finished:
        downloads.portfolio(roll_up)
if not (roll_up.finished and view in estimate.VIEWS):  # those have controls of their own
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.method(width=170)
        controls.measure()
        portfolio.choice(roll_up)

if roll_up.finished and view in estimate.VIEWS:
    views[view](roll_up)
elif view not in estimate.VIEWS and roll_up.portfolio.obstacle:
    st.info(literal(roll_up.portfolio.obstacle), icon=":material/info:")
elif roll_up.finished:
    with explained():
        finding(portfolio_finding(roll_up))
    assumed.show(roll_up.assumptions)
    views[view](roll_up)
else:
    stopped = portfolio.background().paused
    finding(
        "Stopped. Resume to get the totals."
        if stopped
        else f"Forecasting {len(roll_up.portfolio.names):,} series, each on its own."
    )
    portfolio.unfinished()
