"""The Forecast page's views: by period, why, by fiscal year, and against an earlier forecast."""

from calendar import month_name

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.outlook import charts, why_charts
from forecasting.outlook import tables as results
from forecasting.outlook.sentences import period_finding, under_its_scenario, year_finding
from forecasting.outlook.view import Outlook
from forecasting.outlook.why import parts_finding
from forecasting.presenting import forecast_chart
from forecasting.projection.months import is_finer_than_months
from forecasting.series.fiscal import fiscal_starts
from forecasting.study import alternatives
from forecasting.ui import state
from forecasting.ui.data import adjusting
from forecasting.ui.forecast import months
from forecasting.ui.study import choosing
from forecasting.ui.widgets import tables
from forecasting.ui.widgets.display import caption, explained, finding, show
from forecasting.updates import earlier_forecasts
from forecasting.updates.sentences import provenance


def by_period(outlook: Outlook) -> None:
    analysis = outlook.analysis
    finding(period_finding(outlook))
    tuned = alternatives.forecasts(analysis)
    show(forecast_chart.outlook(outlook.history, analysis.method, outlook.forecast, beside=tuned), "outlook")
    caption(f"{outlook.description}. Fitted on all the data.")
    if tuned:
        with explained():
            choosing.among(tuned)
    if outlook.history.drivers and ((model := analysis.model_for(outlook.subject)).uses_drivers or model.adjust):
        adjusting.future_drivers()
    if is_finer_than_months(outlook.history):
        months.by_month(outlook)
    tables.show_readable(results.by_period(outlook).drop(columns="series"), "The forecast and its ranges by period")


def why(outlook: Outlook) -> None:
    series, table, method = outlook.history, outlook.parts(), outlook.analysis.method
    finding(under_its_scenario(outlook, parts_finding(series, table)))
    show(why_charts.level(series, table, method), "level")
    if shares := why_charts.shares(series, table, method):
        show(shares, "parts")
    caption(
        "Each part is in percent of the level, past in grey, and together they make up the actuals and the forecast."
        if shares
        else "The level is not always above 0, so its parts cannot be put in percent.",
        "The calendar is a period's days, weekdays and holidays. The rest is whatever the patterns do not explain.",
    )


def fiscal_start(analysis: Analysis) -> None:
    """Ask for the fiscal year's first month. One chosen for other data shows until a valid one replaces it."""
    lead = analysis.market.lead(analysis.subject)
    if lead.unit.fiscal_quarters:
        st.caption("The file's quarters are fiscal already, so its own years are kept.")
        return
    state.setting(
        st.selectbox,
        "Fiscal year starts in",
        "plan.fiscal_start",
        options=sorted({*fiscal_starts(lead.start), analysis.plan.fiscal_start}),
        format_func=month_name.__getitem__,
        help="A year is named by the year that it ends in.",
    )


def fiscal(outlook: Outlook) -> None:
    with st.container(width=220):
        fiscal_start(outlook.analysis)  # before anything that can refuse the month
    ledger, start = outlook.ledger, outlook.analysis.plan.fiscal_start
    finding(year_finding(outlook))
    show(charts.quarters(ledger, start), "quarters")
    tables.show_readable(results.fiscal(ledger, start), "Totals by fiscal year")
    if ledger.history.season > 1:
        tables.show_readable(results.fiscal(ledger, start, by_quarter=True), "Totals by fiscal quarter")
    caption("Ranges come from summed sample paths. A total is n/a where over three months of it are missing.")


def against_earlier(outlook: Outlook) -> None:
    analysis = outlook.analysis
    earlier = {issued.cutoff: issued for issued in earlier_forecasts.on_record(analysis)}
    help = "One is kept whenever new data arrives."
    issued = earlier[st.selectbox("Forecast made with data to", list(earlier), width=220, help=help)]
    checked = earlier_forecasts.against_actuals(issued, analysis.series)
    moved = earlier_forecasts.outlook_move(issued, analysis)
    finding(earlier_forecasts.finding(checked, moved, analysis.series))
    typed = sorted(analysis.typed_periods.intersection(checked.period))
    caption(provenance(issued), f"Typed, not read from a file: {', '.join(typed)}." if typed else "")
    tables.show_readable(checked, earlier_forecasts.CHECKED)
    tables.show_readable(moved, earlier_forecasts.MOVED)
