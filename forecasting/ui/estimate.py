"""The Portfolio page's views of the estimate: its table, the tax law, and its revisions."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.taxing import LAW
from forecasting.planning.estimate import NOW, Estimate, Measure
from forecasting.planning.plan import Layout
from forecasting.planning.revision import Revision, shared_years
from forecasting.planning.scenario import BASELINE, Scenario
from forecasting.portfolio import estimating
from forecasting.portfolio.portfolio import RollUp
from forecasting.reporting.charts import estimate as charts
from forecasting.reporting.exports import estimate as files
from forecasting.reporting.sentences import estimate as sentences
from forecasting.reporting.tables import estimate as results
from forecasting.series.units import SCALES
from forecasting.ui import assumed, controls, downloads, law, money, outlook, portfolio, shell, state, tables
from forecasting.ui.display import caption, finding, literal, show

View = Callable[[RollUp], None]
_MOST_TO_LEAD = 200  # series
Option = TypeVar("Option")
_CURRENT_LAW = "Current law"


def _row() -> st.delta_generator.DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def _show(table: results.Statement) -> None:
    with st.container(key="statement"):
        cells = table.cells()
        tables.show_text(cells, table.title, cells.columns[1:], table.caption, table.strong)


def _measure(estimate: Estimate) -> Measure:
    if estimate.unit.kind == "tax":
        return "tax"
    analysis = state.current()
    is_win = analysis.catalogue[analysis.names[0]].unit.kind == "win"
    shown: Measure = "tax" if analysis.plan.measure == "tax" else "win"
    state.bound(
        st.segmented_control,
        "Estimate of",
        shown,
        lambda chosen: state.put("plan.measure", "series" if chosen == "win" and is_win else chosen),
        options=["win", "tax"],
        format_func=str.capitalize,
        required=True,
        help="Tax is by the schedules under “Tax law”.",
    )
    return shown


def _layout() -> None:
    menu = st.popover("Layout", icon=":material/tune:", key="layout menu", on_change="rerun", help="Years and units.")
    if not menu.open:
        return
    with menu:
        outlook.fiscal_start(state.current())
        for name, label, words in (
            ("years", "Fiscal years", "From the one in progress."),
            ("decimals", "Decimals", "Of each amount."),
        ):
            low, high = Layout.model_fields[name].metadata
            state.setting(
                st.number_input, label, f"plan.layout.{name}", min_value=low.ge, max_value=high.le, help=words
            )
        state.setting(
            st.selectbox,
            "Amounts in",
            "plan.layout.scale",
            options=list(SCALES),
            format_func=SCALES.get,
            index=None,
            placeholder="Automatic",
            help="Automatic is millions, unless the total is under a million.",
        )


def _adoption(estimate: Estimate) -> None:
    def adopt() -> None:
        state.change(lambda old: estimating.adopting(old, estimate, st.session_state["estimate name"]))
        if len(state.current().adopted) > count:
            st.session_state["adoption menu"] = False

    count = len(state.current().adopted)
    menu = st.popover(
        "Adopt",
        icon=":material/bookmark_add:",
        type="primary",
        key="adoption menu",
        on_change="rerun",
        help="Keep this estimate as it stands, to compare later ones with.",
    )
    if menu.open:
        with menu, st.form("adoption", border=False, width=300):
            st.text_input(
                "Its name",
                key="estimate name",
                max_chars=60,
                placeholder="October conference",
                help="New data, methods and laws never change an adopted estimate.",
            )
            st.form_submit_button("Adopt it", on_click=adopt, help="“Revisions” then shows how the estimate moves.")


def _ask_for_law(reason: str) -> None:
    st.info(literal(reason), icon=":material/info:")
    st.page_link(
        shell.page("portfolio"),
        label="Tax law",
        icon=":material/arrow_forward:",
        query_params={state.view_key(): "Tax law"},
    )


def table(roll_up: RollUp) -> None:
    analysis, row = roll_up.portfolio.analysis, _row()
    with row:  # before anything that can be refused
        controls.method(width=170)
        measure_place = st.container(width="content")
        money.official()
        portfolio.choice(roll_up)
        _layout()
    estimate = estimating.estimate(roll_up)
    with measure_place:
        measure = _measure(estimate)
    with row:
        if everything := roll_up.portfolio.every_source:
            st.button(
                f"Use all {len(everything):,} sources",
                on_click=state.put,
                args=("portfolio.series", everything),
                help="Every property and game whose win is in the data, each counted once.",
            )
        _adoption(estimate)
    if measure not in estimate.measures:
        _ask_for_law(estimate.untaxed)
        measure = "win"
    drawn = results.statement(estimate, measure, analysis.plan.layout)
    finding(sentences.estimate_finding(estimate, drawn))
    assumed.show(sentences.assumed(estimate, measure))
    _show(drawn)
    last = [f"Last adopted: “{each.name}”, on {each.adopted_on}." for each in analysis.adopted[-1:]]
    caption(sentences.basis(estimate), *last)


def _whose_law(analysis: Analysis) -> Scenario:
    scenarios = {BASELINE.name: BASELINE} | {each.name: each for each in analysis.plan.scenarios}

    def add() -> None:
        names = (f"A change of law {number}".removesuffix(" 1") for number in range(1, len(scenarios) + 2))
        new = Scenario(name=next(name for name in names if name not in scenarios))
        state.change(lambda old: old.with_plan(scenarios=(*old.plan.scenarios, new)))
        st.session_state["law shown"] = new.name

    shown = scenarios.get(st.session_state.get("law shown", ""), BASELINE)
    if analysis.plan.scenarios:
        state.bound(
            st.selectbox,
            "Schedules of",
            shown.name,
            lambda name: st.session_state.update({"law shown": name}),
            options=list(scenarios),
            format_func=lambda name: _CURRENT_LAW if name == BASELINE.name else name,
            width=220,
            help="A scenario's schedules overrule the current law, from their months on and wherever they apply.",
        )
    st.button(
        "Try a change of law",
        icon=":material/add:",
        on_click=add,
        help="Starts a scenario, to see what other rates would raise. It can be renamed on What-if.",
    )
    return shown


def tax_law(roll_up: RollUp) -> None:
    analysis = roll_up.portfolio.analysis
    with _row():
        scenario = _whose_law(analysis)
        law.from_file(scenario)
        law.offer_of_effective_rates(scenario)
    law.table(scenario)
    estimate = estimating.estimate(roll_up, scenario)
    if "tax" not in estimate.measures:
        finding("Type the tax rates, or load a table of them.")
        st.info(literal(estimate.untaxed.partition(" Type ")[0]), icon=":material/info:")
        return
    usual = estimating.estimate(roll_up, scenario.replace(law=())) if scenario.law else None
    if usual and "tax" in usual.measures:
        drawn = results.raised(estimate, usual, analysis.plan.layout)
        finding(sentences.raised_finding(estimate, drawn))
    else:
        drawn = results.statement(estimate, "tax", analysis.plan.layout)
        waits = scenario != BASELINE and not scenario.law
        finding(
            "Type the new rates, and the month from which they hold."
            if waits
            else sentences.estimate_finding(estimate, drawn)
        )
    for each in estimate.assumptions:
        if each.control == LAW:
            caption(str(each))
    _show(drawn)


def _pick(label: str, options: Sequence[Option], usual: Option, words: str, width: int = 200) -> Option:
    """The choice stands until the options change."""
    return st.selectbox(label, options, options.index(usual), key=f"{label} {options}", help=words, width=width)


def revisions(roll_up: RollUp) -> None:
    analysis, now = roll_up.portfolio.analysis, estimating.estimate(roll_up)
    if not analysis.adopted:
        finding("No estimate has been adopted yet.")
        with _row():
            _adoption(now)
        st.info("Adopt this one to keep it. Later ones are then compared with it, by source and by cause.")
        return
    estimates = {each.name: each for each in (*analysis.adopted, now)}
    names, row = list(estimates), _row()
    with row:
        old = estimates[_pick("From", names[:-1], names[-2], "An adopted estimate.")]
        others = [name for name in names if name != old.name]
        new = estimates[_pick("To", others, NOW, "Another, or the estimate as it stands.")]
        year_place = st.container(width="content")
        measure = _measure(now)
        last_place = st.container(horizontal=True, width="content")
        st.button(
            "Delete",
            icon=":material/delete:",
            type="tertiary",
            on_click=state.change,
            args=(lambda own: own.replace(adopted=[each for each in own.adopted if each.name != old.name]),),
            help="Deletes the estimate under “From”. Undo brings it back.",
        )
    years = shared_years(old, new)
    with year_place:
        year = _pick("Fiscal year", years, years[0], "The year whose change is split.", 110)
    with last_place:
        downloads.comparison(roll_up, old, new)
    if measure not in results.shared_measures(old, new):
        lacking = next(each for each in (old, new) if measure not in each.measures)
        st.info(literal(f"“{lacking.name}” has no tax, so its win is compared."), icon=":material/info:")
        measure = "win"
    drawn = results.change(Revision(old, new, year), measure, analysis.plan.layout)
    finding(sentences.change_finding(drawn, year))
    if not np.isnan(drawn.rows[-1].amounts).any():
        show(charts.revision(drawn, new.calendar.first), "revision")
    _show(drawn)
    caption(
        sentences.CAUSES_EXPLAINED,
        *["The law has changed too, which shows in tax."] * (measure == "win" and old.law[:2] != new.law[:2]),
    )
    record = files.track_record(now, analysis)
    tables.show_readable(record.rows, record.title)
    if st.toggle("Show it as adopted", key="as adopted", help="The table of the estimate under “From”."):
        _show(results.statement(old, measure, analysis.plan.layout))
        caption(sentences.basis(old), *map(str, sentences.assumed(old, measure)))


VIEWS: dict[str, View] = {"Estimate": table, "Tax law": tax_law, "Revisions": revisions}


def among(others: dict[str, View], roll_up: RollUp) -> dict[str, View]:
    """First, unless there are so many series that their estimate would hold up the page."""
    if not estimating.has_estimate(roll_up.portfolio):
        return others
    return VIEWS | others if len(roll_up.portfolio.names) <= _MOST_TO_LEAD else others | VIEWS
