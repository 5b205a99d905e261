"""The Forecast page's views: by period, why, by fiscal year, and against an earlier forecast."""

from calendar import month_name

import streamlit as st

from forecasting.analysis import Analysis, results, review
from forecasting.analysis.methods import model_of
from forecasting.analysis.whatif import baseline
from forecasting.models import DEFAULT_METHOD
from forecasting.planning.fiscal import fiscal_starts, totals
from forecasting.planning.scenario import BASELINE
from forecasting.presenting import forecast_chart
from forecasting.presenting.columns import in_unit
from forecasting.presenting.sentences import forecast_finding
from forecasting.reporting.charts import parts
from forecasting.reporting.charts import planning as charts
from forecasting.reporting.sentences.parts import parts_finding
from forecasting.reporting.sentences.planning import outlook_finding, review_finding
from forecasting.reporting.sentences.updating import provenance
from forecasting.reporting.tables import analysis as exports
from forecasting.reporting.tables import planning
from forecasting.ui import adjusting, budgets, state, tables
from forecasting.ui.display import caption, finding, show


def by_period() -> None:
    analysis = state.current()
    series, forecast = results.history(analysis), results.forecast(analysis)
    finding(forecast_finding(series, forecast))
    show(forecast_chart.outlook(series, analysis.method, forecast), "outlook")
    why = "It stays the default whichever method won the holdout, as one holdout can flatter a method."
    caption(f"{results.description(analysis)}. Fitted on all the data.", why * (analysis.method == DEFAULT_METHOD))
    if (model := model_of(analysis.tuning, analysis.method)).uses_drivers or model.adjust:
        adjusting.future_drivers()
    tables.show_readable(exports.forecast(analysis).drop(columns="series"), "The forecast and its ranges by period")


def why() -> None:
    analysis = state.current()
    series, table = results.history(analysis), results.parts(analysis)
    finding(parts_finding(series, table))
    show(parts.level(series, table, analysis.method), "level")
    if shares := parts.shares(series, table, analysis.method):
        show(shares, "parts")
    caption(
        "Each part is in percent of the level, past in grey, and together they make up the actuals and the forecast."
        if shares
        else "The level is not always above 0, so its parts cannot be put in percent.",
        "The calendar is a period's days, weekdays and holidays. The rest is whatever the patterns do not explain.",
    )


def fiscal_start(analysis: Analysis) -> None:
    """A month that was chosen for other data is still shown, until a valid one replaces it."""
    if analysis.series.unit.fiscal_quarters:
        st.caption("The file's quarters are fiscal already, so its own years are kept.")
        return
    state.setting(
        st.selectbox,
        "Fiscal year starts in",
        "plan.fiscal_start",
        options=sorted({*fiscal_starts(analysis.series.start), analysis.plan.fiscal_start}),
        format_func=month_name.__getitem__,
        help="A year is named by the year that it ends in.",
    )


def fiscal() -> None:
    analysis = state.current()
    plan = analysis.plan
    controls = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
    with controls:
        fiscal_start(analysis)  # before anything that can refuse the month
    ledger = baseline(analysis)
    finding(outlook_finding(ledger, plan))
    with controls:
        years = list(totals(ledger, plan.fiscal_start))
        for total in years[:2]:
            budgets.typed(total)
        if analysis.series.frequency.per_year >= 12:
            budgets.by_month([total.fiscal_year for total in years[:2]])
        budgets.from_file()
    if plan.official != BASELINE:
        caption(f"This is the baseline. What-if has the outlook under “{plan.official.name}”, the official forecast.")
    show(charts.quarters(ledger, plan.fiscal_start), "quarters")
    tables.show_readable(planning.outlook(ledger, plan.fiscal_start), "Totals by fiscal year")
    tables.show_readable(planning.budgets(ledger, plan), "The outlook against the budget")
    if analysis.series.season > 1:
        tables.show_readable(planning.outlook(ledger, plan.fiscal_start, by_quarter=True), "Totals by fiscal quarter")
    caption("Ranges come from summed sample paths. A total is n/a where one of its past periods is missing.")


def against_earlier() -> None:
    analysis = state.current()
    earlier = {each.cutoff: each for each in review.earlier_forecasts(analysis)}
    cutoff = st.selectbox(
        "Forecast made with data to", list(earlier), width=220, help="One is kept whenever new data arrives."
    )
    issued = earlier[cutoff]
    checked, moved = review.against_actuals(issued, analysis.series), review.outlook_move(issued, analysis)
    finding(review_finding(checked, moved, analysis.series))
    typed = sorted(analysis.typed_periods.intersection(checked.period))
    caption(provenance(issued), f"Typed, not read from a file: {', '.join(typed)}." * bool(typed))
    tables.show_readable(in_unit(checked, analysis.series.unit), "The earlier forecast against the new actuals")
    tables.show_readable(in_unit(moved, analysis.series.unit), "How each fiscal year's outlook has moved")
