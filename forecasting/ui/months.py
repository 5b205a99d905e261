"""The Forecast page's view of days or weeks by month."""

import streamlit as st

from forecasting.analysis.whatif import baseline
from forecasting.planning.months import months
from forecasting.presenting.colours import colour_of
from forecasting.reporting.sentences.months import months_finding
from forecasting.reporting.tables import analysis as exports
from forecasting.reporting.tables import months as rows
from forecasting.ui import downloads, state, tables
from forecasting.ui.display import caption, finding


def view() -> None:
    analysis = state.current()
    series, ledger = analysis.series, baseline(analysis)
    shown = list(months(ledger, analysis.horizon))
    finding(months_finding(shown, series.unit))
    tables.show_readable(rows.totals(analysis), "Totals by month")
    if series.frequency.name == "daily":
        st.html(rows.calendar(ledger, shown, series.country, colour_of(analysis.method)))
        how = "Actuals are grey, a deeper colour is a larger amount, and ● is a holiday. Point at a day for its range."
    else:
        how = "A week is taken to end on its date, and is shared evenly among its days."
    caption(how, f"A total is n/a where one of its past {series.frequency.noun}s is missing.")
    downloads.csv_button("Months", exports.assuming(rows.named), analysis, width="content")
