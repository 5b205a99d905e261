"""Budgets by year and by month, typed or from a file, and the outlook against them."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.plan import Plan, whole_years
from forecasting.budget.files import all_taken, checked, doubt_about, read_budgets
from forecasting.budget.standing import account_of, monthly_budgets, yearly_budgets
from forecasting.budget.tables import against_budget
from forecasting.core.errors import InputError
from forecasting.market.totals import Subject
from forecasting.outlook.sentences import year_finding
from forecasting.outlook.view import Outlook
from forecasting.projection.fiscal import FiscalTotal, totals
from forecasting.reading.typed import spelt, typed_amount
from forecasting.series import Series
from forecasting.series.fiscal import months_of
from forecasting.series.periods import label, labels
from forecasting.ui import state
from forecasting.ui.widgets import assumed, members, tables
from forecasting.ui.widgets.display import explained, finding, literal
from forecasting.ui.widgets.grid import Cells, Column, grid

_LEAST_SHARE = 0.005  # of last year's amount; a budget below it has lost its thousands or millions
_HOW = "written in full or like 2.95B or 40M"


def _amount(text: str, series: Series, is_month: bool) -> float | None:
    if "%" in text and series.unit.kind not in ("hold", "rate"):
        raise InputError("A budget is a whole amount, not a percentage. Write it like 2.95B or 40M.")
    value = typed_amount(text.replace("%", "") if series.unit.suffix else text, series.unit.scale)
    usual = series.last_year / (12 if is_month else 1)
    if value and series.unit.adds_up and 0 < value * series.unit.scale < _LEAST_SHARE * usual:
        like = series.unit.format(usual / series.unit.scale)
        raise InputError(f"Did you mean {text}? A budget is a whole amount, and the last actuals suggest about {like}.")
    return None if value is None else checked(value, series, may_be_shut=is_month)


def _spelt(amount: float | None, series: Series) -> str:
    """Spell a budget for its cell, rounded, as an adopted amount has more decimals than anyone would type."""
    whole = amount and amount * series.unit.scale
    return spelt(whole and round(whole, 0 if abs(whole) >= 1e5 else 6))


def _input(title: str, held: str, write: Callable[[Plan, str], Plan], **options: Any) -> None:
    state.bound(
        st.text_input,
        f"{title} budget",
        held,
        lambda text: state.change(lambda old: old.replace(plan=write(old.plan, text))),
        placeholder="None",
        **options,
    )


def _typed_year(total: FiscalTotal) -> None:
    analysis, year = state.current(), total.fiscal_year
    series, account, plan = analysis.series, account_of(analysis, analysis.subject), analysis.plan
    by_month = year in whole_years(plan.monthly_budgets_of(account), plan.fiscal_start)
    _input(
        total.label,
        _spelt(yearly_budgets(analysis, analysis.subject).get(year), series),
        lambda old, text: old.with_budgets(account, {year: _amount(text, series, is_month=False)}),
        disabled=by_month,
        help="From its twelve months. Change it under “Monthly”." if by_month else f"The year's whole amount, {_HOW}.",
    )


def typed_month(month: pd.Period, subject: Subject) -> None:
    analysis = state.current()
    series = analysis.market.series(subject)
    _input(
        month.strftime("%B"),
        _spelt(monthly_budgets(analysis, subject).get(label(month)), series),
        lambda old, text: old.with_monthly_budgets(
            account_of(analysis, subject), {label(month): _amount(text, series, True)}
        ),
        key=f"month's budget of {subject}",
        width=200,
        help=f"The month's whole amount, {_HOW}.",
    )


def _by_month(years: list[int]) -> None:
    analysis = state.current()
    series, held = analysis.series, monthly_budgets(analysis, analysis.subject)
    fold = st.popover(
        "Monthly",
        icon=":material/calendar_month:",
        key="monthly budgets",
        on_change="rerun",
        help="Type or paste them.",
    )
    if not fold.open:
        return

    def write(old: Analysis, cells: Cells) -> Analysis:
        amounts = {month: amount for (month, _), amount in cells.items()}
        return old.replace(plan=old.plan.with_monthly_budgets(account_of(old, analysis.subject), amounts))

    months = [month for year in years for month in labels(months_of(year, analysis.plan.fiscal_start))]
    columns = {"month": Column("Month"), "budget": Column("Budget", lambda text: _amount(text, series, True), "figure")}
    with fold, st.container(width=320):
        rows = {month: [month, _spelt(held.get(month), series)] for month in months}
        grid("Budget by month", columns, rows, write, analysis.name, [(month, "budget") for month in held], height=12)
        st.caption("Twelve months make their year's budget.")


def from_file() -> None:
    with st.popover("From a file", icon=":material/upload:", help="Load the budgets instead of typing them."):
        given = st.file_uploader(
            "A budget by year or by period", key="budget_file", help="Any table that the Data page reads."
        )
        if given is not None:
            with explained():
                _take(read_budgets((given.name, given.getvalue()), state.current()), given.file_id)


def _take(budgets: dict[Subject, Series], file_id: str) -> None:
    """Take a file's budgets. If one seems to be for something else, they wait for a click."""
    analysis = state.current()
    plan, read, past = all_taken(analysis, budgets)
    if past:
        st.info(f"Already over, so with no outlook to compare: {past}.")
    if not read:
        return
    owners = analysis.catalogue.by_property if len(budgets) == 1 else ()  # several were placed by their properties
    doubts = (doubt_about(budget, analysis.market.series(subject), owners) for subject, budget in budgets.items())
    doubt = next(filter(None, doubts), "")
    is_new, st.session_state.budget_seen = st.session_state.get("budget_seen") != file_id, file_id
    if plan == analysis.plan:
        st.success(f"Read: {read}{f', for {len(budgets)} series' if len(budgets) > 1 else ''}.")
        return
    if doubt:
        st.warning(literal(doubt))
    if (is_new and not doubt) or st.button("Use it here", help="Take it as this series' budget."):
        state.change(lambda old: old.replace(plan=all_taken(old, budgets).plan))
        st.rerun()


def against_the_outlook(outlook: Outlook) -> None:
    members.wait_for(outlook)
    ledger, start = outlook.ledger, outlook.analysis.plan.fiscal_start
    finding(year_finding(outlook))
    assumed.show(outlook.assumptions())
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        years = list(totals(ledger, start))[:2]
        for total in years:
            _typed_year(total)
        if ledger.history.frequency.per_year >= 12:
            _by_month([total.fiscal_year for total in years])
        from_file()
    if outlook.budgets:
        tables.show_readable(against_budget(ledger, outlook.budgets, start), "The outlook against the budget")
    else:
        st.info("Type a budget or load one, to see the gap and the chance of making it.")
