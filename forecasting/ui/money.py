"""The What-if page's controls for hold and tax."""

from math import inf

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.whatif import WhatIf
from forecasting.core.errors import InputError
from forecasting.planning.plan import BASELINE, EXAMPLE_BRACKETS, Bracket, Scenario
from forecasting.reading.typed import spelt, typed_amount
from forecasting.ui import scenarios, state
from forecasting.ui.display import caption
from forecasting.ui.grid import Cells, Column, grid


def hold(what_if: WhatIf, scenario: Scenario) -> None:
    analysis = what_if.analysis
    sources = dict(analysis.plan.hold_sources)

    def choose(source: str | None) -> None:
        state.change(lambda old: old.with_plan(hold_sources=list((sources | {old.name: source or ""}).items())))

    state.bound(
        st.slider,
        "Change in hold, points",
        scenario.hold_change,
        lambda points: scenarios.edit(lambda old: old.replace(hold_change=points)),
        min_value=-3.0,
        max_value=3.0,
        step=0.05,
        disabled=scenario == BASELINE,
        help="For this scenario's future periods.",
    )
    with st.expander("Hold"):
        names = [
            name
            for name, series in analysis.dataset.items()
            if series.unit.kind in ("win", "rate") and series.start.freq == analysis.series.start.freq
        ]
        shown = source if (source := analysis.hold_source(analysis.name)) in names else None
        state.bound(
            st.selectbox,
            "From the file",
            shown,
            choose,
            options=names,
            index=None,
            placeholder="Typed below",
            help="A column of this volume's win or hold.",
        )
        if shown is None:
            state.setting(
                st.number_input,
                "Hold, %",
                "plan.hold",
                min_value=0.01,
                max_value=100.0,
                step=0.1,
                help="Past win is estimated with it too.",
            )
            state.setting(
                st.number_input,
                "Variability, points",
                "plan.hold_deviation",
                min_value=0.0,
                max_value=100.0,
                step=0.1,
                help="The standard deviation from period to period.",
            )
    caption(
        f"Hold is {what_if.hold.mean:.2%} ± {100 * what_if.hold.deviation:.2f} points, "
        f"{'from the file' if shown else 'as typed under “Hold”'}."
    )


def _complete(cells: Cells) -> list[Bracket]:
    """Of the rows that have both an amount and a rate."""
    pairs = [(above, cells.get((row, "rate"))) for (row, column), above in cells.items() if column == "above"]
    return [Bracket(above=above, rate=rate) for above, rate in sorted(pair for pair in pairs if None not in pair)]


def _within(text: str, most: float, rule: str) -> float | None:
    if (value := typed_amount(text)) is not None and not 0 <= value <= most:
        raise InputError(rule)
    return value


_BRACKET_COLUMNS = {
    "above": Column("Win above", lambda text: _within(text, inf, "A bracket cannot start below 0."), "figure"),
    "rate": Column("Rate, %", lambda text: _within(text.rstrip("% "), 100, "A rate is from 0 to 100."), "figure"),
}
_SPARE_ROWS = 12


def brackets() -> None:
    held = state.current().plan.brackets
    # The plan keeps whole brackets in order. The table keeps rows where they were typed, half-typed ones too.
    table: Cells = st.session_state.setdefault("bracket_cells", {})
    if tuple(_complete(table)) != held:
        table.clear()
        table |= {(str(row), column): value for row, each in enumerate(held) for column, value in each}

    def write(old: Analysis, cells: Cells) -> Analysis:
        new = old.with_plan(brackets=_complete(table | cells))
        table.update(cells)
        return new

    count = max((int(row) + 1 for row, _ in table), default=0) + _SPARE_ROWS
    rows = {row: [spelt(table.get((row, column))) for column in _BRACKET_COLUMNS] for row in map(str, range(count))}
    with st.expander("Tax brackets"):
        typed = [place for place, value in table.items() if value is not None and held != EXAMPLE_BRACKETS]
        grid("Tax brackets", _BRACKET_COLUMNS, rows, write, typed=typed, height=6)
        st.caption("On the fiscal year's win so far, in any order. Clear a row to remove its bracket.")
        if any(any(row) and not all(row) for row in rows.values()):
            st.warning("A row counts only once it has both an amount and a rate.")
    if held == EXAMPLE_BRACKETS:
        st.caption("These brackets are an example, not a real schedule.")
