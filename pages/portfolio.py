import streamlit as st

from forecasting.portfolio.tables import finding as portfolio_finding
from forecasting.ui import controls, downloads, portfolio, shell, state
from forecasting.ui.display import explained, finding, heading

shell.enter()
heading(state.current().dataset.title)
roll_up = portfolio.background().roll_up(state.current())
finished = len(roll_up.outcomes) == len(roll_up.portfolio.names)
with st.container(), explained():
    if finished:
        finding(portfolio_finding(roll_up))
with st.container(horizontal=True, vertical_alignment="bottom"):
    controls.method(width=210)
    controls.measure()
    portfolio.choice(roll_up)
    if finished:
        downloads.portfolio(roll_up)
if finished:
    views = {
        "Each series": portfolio.table,
        "Totals": portfolio.totals,
        "Small multiples": portfolio.small_multiples,
        "Shares": portfolio.shares,
    }
    views[state.choice_of_view("View", list(views), "portfolio_view")](roll_up)
elif portfolio.background().paused:
    portfolio.while_stopped(roll_up)
else:
    portfolio.while_running()
