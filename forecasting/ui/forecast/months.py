"""A forecast of days or weeks, by month."""

import streamlit as st

from forecasting.outlook import tables as results
from forecasting.outlook.calendar import calendar
from forecasting.outlook.sentences import months_finding
from forecasting.outlook.view import Outlook
from forecasting.presenting.colours import colour_of
from forecasting.projection.months import months
from forecasting.ui.widgets import downloads, tables
from forecasting.ui.widgets.display import caption, literal


def by_month(outlook: Outlook) -> None:
    analysis, series = outlook.analysis, outlook.history
    shown = list(months(outlook.ledger, analysis.horizon))
    st.markdown(literal(months_finding(shown, series.unit)))
    tables.show_readable(results.by_month(outlook).drop(columns="series"), "Totals by month")
    if series.frequency.name == "daily":
        st.html(calendar(outlook.ledger, shown, series.country, colour_of(analysis.method)))
        caption(
            "Actuals are grey, a deeper colour is a larger amount, and ● is a holiday. Point at a day for its range."
        )
    else:
        caption("A week is taken to end on its date, and is shared evenly among its days.")
    downloads.csv_button("Months", downloads.with_assumptions(results.by_month), analysis, width="content")
