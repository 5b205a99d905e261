"""The What-if page's controls for hold and tax."""

import pandas as pd
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.whatif import WhatIf
from forecasting.planning.plan import EXAMPLE_BRACKETS, Scenario
from forecasting.reading.typed import spelt, typed_amount
from forecasting.ui import scenarios, state
from forecasting.ui.display import caption
from forecasting.ui.editing import figure_column, table_editor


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


def brackets() -> None:
    held = state.current().plan.brackets
    rows = [(spelt(bracket.above), spelt(bracket.rate)) for bracket in held] + [("", "")]

    def keep(at: int, cells: dict[str, str | None]) -> None:
        def changed(old: Analysis) -> Analysis:
            typed = {name: typed_amount(text and text.rstrip("% ")) for name, text in cells.items()}
            return old.replace(plan=old.plan.with_bracket(at, **typed))

        state.change(changed)

    with st.expander("Tax brackets"):
        columns = {"above": figure_column("Win above"), "rate": figure_column("Rate, %")}
        table_editor(pd.DataFrame(rows, columns=list(columns)), keep, "Tax brackets", column_config=columns)
        st.caption(
            "On the fiscal year's win so far. Type in the last row to add a bracket; clear a cell to remove one."
        )
    if held == EXAMPLE_BRACKETS:
        st.caption("These brackets are an example, not a real schedule.")
