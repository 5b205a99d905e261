"""The What-if page's controls for hold and tax."""

from contextlib import suppress
from math import inf

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.measures import hold_of, without_hold
from forecasting.core.errors import InputError
from forecasting.planning.plan import EXAMPLE_BRACKETS, Bracket
from forecasting.planning.scenario import BASELINE, Scenario
from forecasting.reading.typed import spelt, typed_amount
from forecasting.ui import scenarios, state
from forecasting.ui.display import caption
from forecasting.ui.grid import Cells, Column, grid


def hold(asked: Analysis, scenario: Scenario) -> None:
    """Asks for the hold where the file has none."""
    if asked.plan.measure not in ("win", "tax") or asked.series.unit.kind != "volume":
        return
    typed = bool(without_hold(asked))
    if typed:
        state.setting(
            st.number_input,
            "Hold, %",
            "plan.hold",
            value=None,
            min_value=0.01,
            max_value=100.0,
            step=0.1,
            placeholder="Type the hold",
            help="Win as a share of volume, wherever the file has none. Past win is estimated with it too.",
        )
    with st.expander("Hold"):
        _hold_source(asked)
        if typed:
            state.setting(
                st.number_input,
                "Variability, points",
                "plan.hold_deviation",
                min_value=0.0,
                max_value=100.0,
                step=0.1,
                help="The typed hold's standard deviation from period to period. It widens the ranges.",
            )
    if typed and asked.plan.hold is None:
        return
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
    if not typed and not asked.hold_source(asked.name):
        caption("Each series has its own hold, from the file.")
    elif not typed:
        with suppress(InputError):  # the results say why
            found = hold_of(asked)
            caption(f"Hold is {found.mean:.2%} ± {100 * found.deviation:.2f} points, from the file.")


def _hold_source(analysis: Analysis) -> None:
    def choose(source: str | None) -> None:
        def edit(old: Analysis) -> Analysis:
            sources = dict(old.plan.hold_sources) | {old.name: source or ""}
            return old.with_plan(hold_sources=list(sources.items()))

        state.change(edit)

    source = analysis.hold_source(analysis.name)
    names = [
        each.name
        for each in analysis.catalogue.dataset.series
        if each.name == source or (each.unit.kind in ("win", "hold") and each.start.freq == analysis.series.start.freq)
    ]
    state.bound(
        st.selectbox,
        "From the file",
        source or None,
        choose,
        options=names,
        index=None,
        placeholder="Each series' own" if len(analysis.names) > 1 else "None: typed",
        help="A series of this volume's win or hold. One of the same property and game is found unasked.",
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
