"""The controls for budgets: typed, or from a file."""

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.planning.budget import budget_series, budgets_in, checked, other_owner
from forecasting.planning.fiscal import Total
from forecasting.reading import read_files
from forecasting.reading.options import ReadOptions
from forecasting.reading.typed import spelt, typed_amount
from forecasting.ui import state
from forecasting.ui.display import explained, literal


def _with_budgets(analysis: Analysis, amounts: dict[int, float | None]) -> Analysis:
    return analysis.replace(plan=analysis.plan.with_budgets(analysis.name, amounts))


def typed(total: Total) -> None:
    analysis = state.current()
    series, held = analysis.series, analysis.plan.budgets_of(analysis.name).get(total.fiscal_year)

    def amount(text: str) -> float | None:
        if "%" in text and series.unit.kind not in ("hold", "rate"):
            raise InputError("A budget is the year's whole amount, not a percentage. Write it like 2.95B or 40M.")
        value = typed_amount(text.replace("%", "") if series.unit.suffix else text, series.unit.scale)
        return None if value is None else checked(value, series)

    state.bound(
        st.text_input,
        f"{total.label} budget",
        spelt(held and held * series.unit.scale),
        lambda text: state.change(lambda old: _with_budgets(old, {total.fiscal_year: amount(text)})),
        placeholder="None",
        help="The year's whole amount, written in full or like 2.95B or 40M.",
    )


def from_file(years: list[int]) -> None:
    """`years` are those that have an outlook. A file that names another property waits for a click."""
    analysis = state.current()
    given = st.file_uploader(
        "A budget by year or by period", key="budget_file", help="Any table that the Data page reads."
    )
    if given is None:
        return
    with explained():
        budget = budget_series(read_files([(given.name, given.getvalue())], ReadOptions(), "Y"), analysis.series)
        amounts = budgets_in(budget, analysis.series, analysis.plan.fiscal_start)
        if past := [f"FY{year}" for year in amounts if year < min(years, default=year)]:
            st.info(f"Already over, so with no outlook to compare: {', '.join(past)}.")
        if not (wanted := {year: each for year, each in amounts.items() if f"FY{year}" not in past}):
            return
        owner = other_owner(budget, analysis.series, analysis.catalogue.by_property)
        is_new, st.session_state.budget_seen = st.session_state.get("budget_seen") != given.file_id, given.file_id
        if wanted.items() <= analysis.plan.budgets_of(analysis.name).items():
            st.success(f"Read: {', '.join(f'FY{year}' for year in wanted)}.")
            return
        if owner:
            st.warning(literal(f"This budget seems to be for {owner}, not for {analysis.name}."))
        if (is_new and not owner) or st.button("Use it here", help="Take it as this series' budget."):
            state.change(lambda old: _with_budgets(old, {**wanted}))
            st.rerun()
