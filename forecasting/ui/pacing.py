"""The Forecast page's view of the month in progress."""

import streamlit as st

from forecasting.budget import charts
from forecasting.budget.pace import pace, pace_assumptions
from forecasting.budget.sentences import pace_finding
from forecasting.budget.standing import monthly_budgets
from forecasting.budget.tables import days_left
from forecasting.outlook.sentences import under_its_scenario
from forecasting.outlook.view import Outlook
from forecasting.series.periods import label
from forecasting.ui import assumed, budgets, tables
from forecasting.ui.display import finding, show


def this_month(outlook: Outlook) -> None:
    analysis, subject = outlook.analysis, outlook.subject
    found = pace(analysis, subject)
    budget = monthly_budgets(analysis, subject).get(label(found.month))
    finding(under_its_scenario(outlook, pace_finding(found, budget)))
    assumed.show(pace_assumptions(analysis, subject, found))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        budgets.typed_month(found.month)
        budgets.from_file()
    show(charts.month(found, budget), "pace")
    tables.show_readable(days_left(found, budget), "The days left")
