"""The What-if page's views, each of one question about the scenario in view."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import streamlit as st

from forecasting.analysis import Analysis, tracking
from forecasting.analysis.whatif import WhatIf
from forecasting.planning.ledger import Begun, Ledger
from forecasting.planning.scenario import Scenario
from forecasting.reporting.charts import planning as charts
from forecasting.reporting.sentences.planning import scenario_finding
from forecasting.reporting.sentences.scenarios import opening_finding, so_far_finding
from forecasting.reporting.tables import planning
from forecasting.reporting.tables import scenarios as parts
from forecasting.ui import scenarios, tables
from forecasting.ui.display import caption, finding, show


class Shown(NamedTuple):
    planned: WhatIf
    scenario: Scenario
    ledgers: Mapping[str, Ledger]


def views(analysis: Analysis) -> dict[str, Callable[[Shown], None]]:
    """Only those that have something to show."""
    every = analysis.plan.scenarios
    offered = [
        ("Over time", _over_time, True),
        ("Waterfall", _waterfall, every),
        ("So far", _so_far, any(tracking.begun(analysis, each) for each in every)),
        ("New properties", _new_properties, any(each.openings for each in every)),
        ("Typed values", _typed_values, every),
    ]
    return {name: view for name, view, is_offered in offered if is_offered}


def _say_its_effect(shown: Shown) -> None:
    planned, scenario, ledgers = shown
    if not planned.analysis.plan.scenarios:
        finding("There is no scenario yet. Choose what might happen, to see what it would cost or add.")
        return
    finding(scenario_finding(ledgers, scenario.name, planned.analysis.plan))
    world = planned.without(scenario)
    if elsewhere := [each.name for each in scenario.changes if not world.is_touched_by(each)]:
        caption(f"Not applied to {planned.analysis.name}: {', '.join(elsewhere)}.")
    if isinstance(ledgers[scenario.name], Begun):
        seen = tracking.seen(planned, scenario)
        caption(
            "It has begun, so its baseline is what would have happened without it.",
            *[so_far_finding(seen)] if seen else (),
        )


def _totals(shown: Shown) -> None:
    plan = shown.planned.analysis.plan
    title = "Each scenario's fiscal totals and their differences from the baseline"
    tables.show_readable(planning.scenarios(shown.ledgers, plan), title)
    if not isinstance(next(iter(shown.ledgers.values())), Begun):
        tables.show_readable(planning.budgets(shown.planned.base, plan), "The baseline against the budget")


def _over_time(shown: Shown) -> None:
    _say_its_effect(shown)
    show(charts.scenarios(shown.ledgers, shown.scenario.name), "scenarios")
    _totals(shown)


def _waterfall(shown: Shown) -> None:
    planned, scenario, ledgers = shown
    _say_its_effect(shown)
    plan = planned.analysis.plan
    if years := planning.scenarios(ledgers, plan).dropna(subset="total").fiscal_year.unique().tolist():
        year = st.selectbox("Fiscal year", years, width=140, help="The year whose total is broken down.")
        steps = planning.waterfall(planned.steps(scenario), plan.fiscal_start, year)
        show(charts.waterfall(steps, ledgers[scenario.name].history, f"FY{year}"), "waterfall")
    _totals(shown)


def _so_far(shown: Shown) -> None:
    planned, scenario, ledgers = shown
    if not (seen := tracking.seen(planned, scenario)):
        finding(
            f"“{scenario.name}” has no recent start to check, so what it did to the actuals is taken as assumed."
            if isinstance(ledgers[scenario.name], Begun)
            else f"“{scenario.name}” has touched none of these actuals yet."
        )
        return
    finding(so_far_finding(seen))
    show(charts.so_far(tracking.together(seen).amounts, planned.base.history), "so far")
    tables.show_readable(parts.so_far(seen, planned.base.history.unit), parts.SO_FAR)
    caption("“Without it” was forecast from before it began, so what is seen includes whatever else has changed since.")
    if (revised := tracking.as_seen(planned, scenario)) and revised != scenario:
        st.button(
            "Assume what has been seen",
            icon=":material/sync:",
            on_click=scenarios.edit,
            args=(lambda old: old.replace(effects=revised.effects),),
            help="Sets the effect's size and range to what the actuals show, and keeps its timing.",
        )


def new_properties_table(planned: WhatIf, scenario: Scenario) -> None:
    rows = parts.new_properties(
        tracking.opened(planned, scenario), planned.analysis.plan.fiscal_start, planned.base.history.unit
    )
    tables.show_readable(rows, f"{parts.NEW_PROPERTIES}, in “{scenario.name}”")


def _new_properties(shown: Shown) -> None:
    planned, scenario, _ = shown
    if not (opened := list(tracking.opened(planned, scenario))):
        finding(f"“{scenario.name}” has no new property that {planned.analysis.name} includes or loses to.")
        return
    start, unit = planned.analysis.plan.fiscal_start, planned.base.history.unit
    finding(" ".join(opening_finding(each, start, unit) for each in opened))
    show(charts.new_properties(opened), "new properties")
    new_properties_table(planned, scenario)


def _typed_values(shown: Shown) -> None:
    _say_its_effect(shown)
    show(charts.scenarios(shown.ledgers, shown.scenario.name), "scenarios")
    scenarios.overrides(shown.planned, shown.scenario)
