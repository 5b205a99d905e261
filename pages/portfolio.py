import streamlit as st

from forecasting.portfolio.tables import finding as portfolio_finding
from forecasting.ui import controls, downloads, portfolio, shell, state
from forecasting.ui.display import explained, finding

shell.enter()
roll_up = portfolio.background().roll_up(state.current())
with st.container(), explained():
    if roll_up.finished:
        finding(portfolio_finding(roll_up))
with st.container(horizontal=True, vertical_alignment="bottom"):
    controls.method(width=170)
    controls.measure()
    portfolio.choice(roll_up)
    if roll_up.finished:
        downloads.portfolio(roll_up)
if roll_up.finished:
    views = {
        "Each series": portfolio.table,
        "Totals": portfolio.totals,
        "Small multiples": portfolio.small_multiples,
        "Shares": portfolio.shares,
    }
    views[state.choice_of_view("portfolio", views)](roll_up)
else:
    portfolio.unfinished()
