"""The views of the estimate: its table, the tax law, the economy, its track record and its revisions."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.estimate import NOW, TOTAL, Estimate, Revenue
from forecasting.analysis.plan import Layout
from forecasting.analysis.scenario import BASELINE, Scenario
from forecasting.estimate import charts, estimating, exports, sentences, track_record
from forecasting.estimate import tables as results
from forecasting.estimate.economy import ECONOMY, indicators
from forecasting.estimate.revision import Revision, shared_years
from forecasting.exports.portfolio import title_of
from forecasting.portfolio.portfolio import Portfolio
from forecasting.presenting.parts import statement
from forecasting.projection.tax_assumptions import LAW
from forecasting.series.units import SCALES
from forecasting.ui import places, state
from forecasting.ui.estimate import economy, law
from forecasting.ui.forecast import outlook
from forecasting.ui.forecast import portfolio as listing
from forecasting.ui.widgets import assumed, controls, downloads, members, money, tables
from forecasting.ui.widgets.display import caption, finding, literal, show

View = Callable[[Portfolio], None]
Option = TypeVar("Option")
_CURRENT_LAW = "Current law"


def _row() -> st.delta_generator.DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def _show(table: results.Statement, key: str = "statement") -> None:
    with st.container(key=key):
        cells = table.cells()
        tables.show_text(cells, table.title, cells.columns[1:], table.caption, table.strong)


def _measure(estimate: Estimate) -> Revenue:
    if estimate.unit.kind == "tax":
        return "tax"
    analysis = state.current()
    is_win = analysis.market.measure_of(analysis.subject) == "win"
    shown: Revenue = "tax" if analysis.plan.measure == "tax" else "win"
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
    menu = st.popover(
        "Layout", icon=":material/tune:", key="layout menu", on_change="rerun", help="The title, years and units."
    )
    if not menu.open:
        return
    with menu:
        state.setting(
            st.text_input,
            "Title",
            "plan.layout.title",
            max_chars=200,
            placeholder=title_of(state.current(), downloads.name_of_the_work()),
            help="Of the report and the workbook.",
        )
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
    places.button("Tax law", LAW, help="Type the rates, or load a table of them.")


def table(portfolio: Portfolio) -> None:
    analysis, row = portfolio.analysis, _row()
    with row:  # before anything that can be refused
        controls.method(width=170, on_each_source=True)
        measure_place = st.container(width="content")
        money.official()
        listing.choice(portfolio)
        _layout()
    estimate = estimating.estimate(analysis)
    with measure_place:
        measure = _measure(estimate)
    with row:
        if estimating.scope_of(analysis) != analysis.market.whole:
            st.button(
                "Use all sources",
                on_click=state.put,
                args=("portfolio.series", ()),
                help="Every property and game whose win is in the data, each counted once.",
            )
        _adoption(estimate)
    if measure == "tax" and estimate.untaxed:
        _ask_for_law(statement(estimate.untaxed))
    measure = measure if measure in estimate.measures else "win"
    drawn = results.statement(estimate, measure, analysis.plan.layout)
    finding(sentences.estimate_finding(estimate, drawn))
    assumed.show(sentences.assumed(estimate, measure))
    _show(drawn)
    last = [f"Last adopted: “{kept.name}”, on {kept.adopted_on}." for kept in analysis.adopted[-1:]]
    caption(sentences.basis(estimate), *last)


def _whose(analysis: Analysis, label: str, first: str, help: str) -> Scenario:
    """Offer the scenarios, led by the baseline under the title `first`, and return the one chosen."""
    shown = analysis.plan.scenario_named(st.session_state.get("scenario shown", ""))
    if analysis.plan.scenarios:
        state.bound(
            st.selectbox,
            label,
            shown.name,
            lambda name: st.session_state.update({"scenario shown": name}),
            options=[scenario.name for scenario in (BASELINE, *analysis.plan.scenarios)],
            format_func=lambda name: first if name == BASELINE.name else name,
            width=220,
            help=help,
        )
    return shown


def _new_scenario_button(label: str, name: str, help: str) -> None:
    def add() -> None:
        state.change(lambda old: old.replace(plan=old.plan.with_new_scenario(Scenario(name=name))))
        st.session_state["scenario shown"] = state.current().plan.scenarios[-1].name

    st.button(label, icon=":material/add:", on_click=add, help=f"{help} It can be renamed on What-if.")


def tax_law(portfolio: Portfolio) -> None:
    analysis = portfolio.analysis
    with _row():
        help = "A scenario's schedules overrule the current law, from their months on and wherever they apply."
        scenario = _whose(analysis, "Schedules of", _CURRENT_LAW, help)
        help = "Starts a scenario, to see what other rates would raise."
        _new_scenario_button("Try a change of law", "A change of law", help)
        law.from_file(scenario)
        law.offer_of_effective_rates(scenario)
    law.table(scenario)
    is_official_law = scenario == BASELINE and not analysis.plan.official.law
    estimate = estimating.estimate(analysis, None if is_official_law else scenario)
    if "tax" not in estimate.measures:
        finding("Type the tax rates, or load a table of them.")
        st.info(literal(statement(estimate.untaxed)), icon=":material/info:")
        return
    usual = estimating.estimate(analysis, scenario.replace(law=())) if scenario.law else None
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
    if estimate.untaxed:
        st.info(literal(statement(estimate.untaxed)), icon=":material/info:")
    for assumption in estimate.assumptions:
        if assumption.control == LAW:
            caption(str(assumption))
    _show(drawn)


def of_the_economy(portfolio: Portfolio) -> None:
    analysis = portfolio.analysis
    if not indicators(analysis):
        finding("To say what the estimate assumes of prices or income, add a file of them.")
        st.info("On Data, open “Drivers” and use “Add series from a file”. It may be by month, quarter or year.")
        return
    with _row():
        economy.choices(analysis)
        scenario = _whose(analysis, "Growth in", BASELINE.name, "A scenario's growth replaces the baseline's.")
        _new_scenario_button("Try other growth", "Another economy", "Starts a scenario with its own growth.")
    economy.table(analysis, scenario)
    estimate = estimating.estimate(analysis, scenario)
    measure = exports.in_order(estimate.measures, analysis)[0]
    drawn = results.statement(estimate, measure, analysis.plan.layout)
    finding(sentences.estimate_finding(estimate, drawn))
    caption(*(str(assumption) for assumption in estimate.assumptions if assumption.control == ECONOMY))
    _show(drawn)
    if estimate.prices:
        _show(
            results.statement(estimate, measure, analysis.plan.layout, in_constant_prices=True),
            "statement in constant prices",
        )


def record(portfolio: Portfolio) -> None:
    analysis, row = portfolio.analysis, _row()
    with row:
        help = "How long before each fiscal year began its estimate is made."
        state.setting(
            st.number_input, "Months ahead", "plan.layout.lead", min_value=0, max_value=24, width=150, help=help
        )
    with members.progress_bar("years estimated again") as progress:
        rows = track_record.as_table(analysis, track_record.past_years(analysis, progress))
    rows["series"] = rows.series.map(analysis.market.register.title_of)
    names = [TOTAL, *(name for name in rows.series.unique() if name != TOTAL)]
    with row:
        name = (
            st.selectbox("Record of", names, width=260, help="The total, or one source.") if len(names) > 2 else TOTAL
        )
    headline, *details = sentences.track_sentences(rows, name)
    finding(headline)
    caption(*details)
    if not (years := rows[rows.series == name]).empty:
        show(charts.track_record(years), "track record")
        tables.show_readable(years.drop(columns="series"), "Past years, estimated again")
        caption(exports.TRACK_METHOD)
    else:
        st.info("Add earlier years on Data, or make the estimate fewer months ahead.", icon=":material/info:")
    adopted = exports.adopted_record(estimating.estimate(analysis), analysis)
    tables.show_readable(adopted.rows, adopted.title)


def _pick(label: str, options: Sequence[Option], usual: Option, words: str, width: int = 200) -> Option:
    """Offer a choice that stands until the options change."""
    return st.selectbox(label, options, options.index(usual), key=f"{label} {options}", help=words, width=width)


def revisions(portfolio: Portfolio) -> None:
    analysis = portfolio.analysis
    now = estimating.estimate(analysis)
    if not analysis.adopted:
        finding("No estimate has been adopted yet.")
        with _row():
            _adoption(now)
        st.info("Adopt this one to keep it. Later ones are then compared with it, by source and by cause.")
        return
    estimates = {estimate.name: estimate for estimate in (*analysis.adopted, now)}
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
            args=(lambda latest: latest.replace(adopted=[kept for kept in latest.adopted if kept.name != old.name]),),
            help="Deletes the estimate under “From”. Undo brings it back.",
        )
    years = shared_years(old, new)
    with year_place:
        year = _pick("Fiscal year", years, years[0], "The year whose change is split.", 110)
    with last_place:
        downloads.comparison(analysis, old, new)
    if measure not in results.shared_measures(old, new):
        lacking = next(side for side in (old, new) if measure not in side.measures)
        st.info(literal(f"“{lacking.name}” has no tax, so its win is compared."), icon=":material/info:")
        measure = "win"
    drawn = results.change(Revision.of(old, new, year), measure, analysis.plan.layout)
    finding(sentences.change_finding(drawn, year))
    if not np.isnan(drawn.rows[-1].amounts).any():
        show(charts.revision(drawn, new.calendar.first), "revision")
    _show(drawn)
    is_law_hidden = measure == "win" and old.law[:2] != new.law[:2]
    caption(sentences.CAUSES_EXPLAINED, "The law has changed too, which shows in tax." if is_law_hidden else "")
    if st.toggle("Show it as adopted", key="as adopted", help="The table of the estimate under “From”."):
        _show(results.statement(old, measure, analysis.plan.layout), "statement as adopted")
        caption(sentences.basis(old), *map(str, sentences.assumed(old, measure)))


VIEWS: dict[str, View] = {
    "Estimate": table,
    "Tax law": tax_law,
    "Economy": of_the_economy,
    "Track record": record,
    "Revisions": revisions,
}
