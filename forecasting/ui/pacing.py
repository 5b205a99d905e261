"""The Forecast page's view of the month in progress."""

import streamlit as st

from forecasting.analysis import days, pacing
from forecasting.reporting.charts import pace as charts
from forecasting.reporting.sentences.budget import pace_finding
from forecasting.reporting.tables import budget as rows
from forecasting.ui import assumed, budgets, members, state, tables
from forecasting.ui.display import caption, finding, show


def this_month() -> None:
    analysis = state.current()
    members.wait_for(days.in_days(analysis))
    pace = pacing.pace(analysis)
    budget = pacing.month_budget(analysis, pace)
    finding(pace_finding(pace, budget))
    assumed.show(pacing.pace_assumptions(analysis, pace))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        budgets.typed_month(pace.month)
        budgets.from_file()
    show(charts.month(pace, budget), "pace")
    tables.show_readable(rows.days_left(pace, budget), "The days left")
    if analysis.series.frequency.name != "daily" and not len(pace.actual):
        caption("Until this month has a day's figure, the other views forecast it whole, and so can differ.")
