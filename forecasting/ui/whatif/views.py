"""The What-if page's views, each of one question about the scenario in view."""

from collections.abc import Callable

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.scenario import BASELINE
from forecasting.outlook.view import Outlook
from forecasting.presenting.waterfall import waterfall
from forecasting.projection import project
from forecasting.scenarios import charts, comparing, tracking
from forecasting.scenarios import tables as results
from forecasting.scenarios.sentences import cost_finding, opening_finding, so_far_finding
from forecasting.series.units import Kind
from forecasting.ui.whatif import scenarios
from forecasting.ui.widgets import tables
from forecasting.ui.widgets.display import caption, finding, show

View = Callable[[Outlook, Kind], None]


def views(analysis: Analysis) -> dict[str, View]:
    """List the views that have something to show."""
    found: dict[str, View] = {"Over time": _over_time}
    if every := analysis.plan.scenarios:
        found["Waterfall"] = _waterfall
        if any(project(analysis, scenario).begun.sources for scenario in every):
            found["So far"] = _so_far
    return found


def _say_its_cost(outlook: Outlook, measure: Kind) -> dict[Kind, dict[int, float]]:
    projection, subject = outlook.projection, outlook.subject
    if projection.scenario == BASELINE:
        finding("There is no scenario yet. Choose what might happen, to see what it would cost or add.")
        return {}
    costs = comparing.costs(outlook)
    finding(cost_finding(outlook, costs, measure))
    sized = (change for change in projection.scenario.changes if change.size)
    if elsewhere := [change.name for change in sized if not comparing.reaches(projection, change, subject)]:
        caption(f"Not applied to {outlook.analysis.name}: {', '.join(elsewhere)}.")
    if projection.has_begun(subject):
        seen = tracking.seen(outlook)
        caption("It has begun, so its baseline is what would have happened without it.", so_far_finding(seen))
    return costs


def _over_time(outlook: Outlook, measure: Kind) -> None:
    costs, courses = _say_its_cost(outlook, measure), comparing.courses(outlook, measure)
    show(charts.scenarios(courses, outlook.projection.scenario.name), "scenarios")
    totals = results.by_year(courses, outlook.budgets, outlook.analysis.plan.fiscal_start)
    tables.show_readable(totals, "Each scenario's fiscal totals and their differences from the baseline")
    if len(costs.keys() - {"hold"}) > 1:
        tables.show_readable(results.costs(costs, outlook), f"What “{outlook.projection.scenario.name}” adds or costs")
    if outlook.projection.scenario != BASELINE:
        fold = st.expander("Typed values", key="typed values", on_change="rerun")
        if fold.open:
            with fold:
                scenarios.overrides(outlook)


def _waterfall(outlook: Outlook, measure: Kind) -> None:
    _say_its_cost(outlook, measure)
    start, steps = (
        outlook.analysis.plan.fiscal_start,
        list(comparing.steps(outlook.projection, outlook.subject, measure)),
    )
    levels = results.waterfall(steps, start)
    if years := levels.columns.tolist():
        moved = next((year for year in years if levels[year].nunique() > 1), years[0])
        year = st.selectbox("Fiscal year", years, years.index(moved), width=140, help="The year that is broken down.")
        show(waterfall(levels[year], steps[0][1].history, f"FY{year}"), "waterfall")
    if opened := list(tracking.opened(outlook)):
        caption(*(opening_finding(new, start) for new in opened))
        tables.show_readable(results.new_properties(opened, start, outlook.ledger.history.unit), results.NEW_PROPERTIES)
        show(charts.new_properties(opened), "new properties")


def _so_far(outlook: Outlook, measure: Kind) -> None:
    scenario = outlook.projection.scenario
    if not (seen := tracking.seen(outlook)):
        finding(
            f"“{scenario.name}” has no recent start to check, so what it did to the actuals is taken as assumed."
            if outlook.projection.has_begun(outlook.subject)
            else f"“{scenario.name}” has touched none of these actuals yet."
        )
        return
    finding(so_far_finding(seen))
    show(charts.so_far(tracking.together(seen)), "so far")
    tables.show_readable(results.so_far(seen), results.SO_FAR)
    caption("“Without it” goes by the time before it began, so what is seen includes whatever else has changed since.")
    if (revised := tracking.as_seen(outlook)) and revised != scenario:
        st.button(
            "Assume what has been seen",
            icon=":material/sync:",
            on_click=scenarios.edit,
            args=(lambda old: old.replace(effects=revised.effects),),
            help="Sets the effect's size and range to what the actuals show, and keeps its timing.",
        )
