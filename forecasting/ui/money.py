"""The What-if page's controls for hold and tax."""

from contextlib import suppress

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.measures import fit_of_win, hold_of, without_hold
from forecasting.core.errors import InputError
from forecasting.planning.scenario import BASELINE, Scenario
from forecasting.ui import scenarios, shell, state
from forecasting.ui.display import caption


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
            caption(
                f"Hold has been {found.mean:.2%} ± {100 * found.deviation:.2f} points, from the file.",
                "Ahead, it is what the win's own forecast implies." * bool(fit_of_win(asked, asked.name)),
            )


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


def law() -> None:
    st.page_link(
        shell.page("portfolio"),
        label="Tax law, on Portfolio",
        icon=":material/arrow_forward:",
        query_params={"portfolio_view": "Tax law"},
        help="The current law's schedules, and those that a scenario changes.",
    )


def official() -> None:
    def choose(name: str) -> None:
        state.change(lambda old: old.replace(plan=old.plan.with_official(name)), f"Made “{name}” official")

    plan = state.current().plan
    if plan.scenarios:
        state.bound(
            st.selectbox,
            "Official forecast",
            plan.official.name,
            choose,
            options=[each.name for each in (BASELINE, *plan.scenarios)],
            width=200,
            help="What the estimate and the budget sheet follow: the baseline, or a scenario.",
        )
