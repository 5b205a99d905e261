"""The controls for hold, tax and the official forecast."""

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.scenario import BASELINE
from forecasting.projection.tax_assumptions import LAW
from forecasting.ui import places, state


def _with_typed_hold(analysis: Analysis, volumes: list[str], percent: float | None) -> Analysis:
    """Set the typed hold, with which the volumes in view join the market's total."""
    pairings = dict(analysis.pairings) | dict.fromkeys(volumes, "")
    return analysis.with_plan(hold=percent).replace(pairings=list(pairings.items()))


def hold(analysis: Analysis) -> None:
    """Ask for the hold where the file has none."""
    market = analysis.market
    sources = market.sources_of(analysis.subject)
    typed = [source.name for source in sources if source.measure == "volume" and not source.hold]
    is_volume = market.measure_of(analysis.subject) == "volume"
    if is_volume and analysis.plan.measure not in ("win", "tax"):
        return
    if typed:
        state.bound(
            st.number_input,
            "Hold, %",
            analysis.plan.hold,
            lambda percent: state.change(lambda old: _with_typed_hold(old, typed, percent)),
            value=None,
            min_value=0.01,
            max_value=100.0,
            step=0.1,
            placeholder="Type the hold",
            help="Win as a share of volume, wherever the file has none. Past win is estimated with it too.",
        )
        if analysis.plan.hold and analysis.plan.hold < 1:
            st.warning(
                f"Did you mean {100 * analysis.plan.hold:g}%? A hold is typed in percent.", icon=":material/help:"
            )
    if typed or (is_volume and len(sources) == 1):
        with st.expander("Hold"):
            if len(sources) == 1:
                _pairing(analysis, sources[0].series_of("volume"))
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


def _pairing(analysis: Analysis, volume: str) -> None:
    def choose(name: str | None) -> None:
        state.change(lambda old: old.replace(pairings=list((dict(old.pairings) | {volume: name or ""}).items())))

    market = analysis.market
    paired, frequency = market.register.paired(volume), market.catalogue[volume].start.freq
    names = [
        series.name
        for series in market.catalogue.dataset.series
        if series.unit.kind in ("win", "hold") and series.start.freq == frequency and not market.is_total(series.name)
    ]
    state.bound(
        st.selectbox,
        "From the file",
        paired if paired in names else None,
        choose,
        options=names,
        index=None,
        placeholder="None: typed",
        help="A series of this volume's win or hold. One of the same property and game is found unasked.",
    )


def law() -> None:
    places.button("Tax law, on Estimate", LAW, help="The current law's schedules, and those that a scenario changes.")


def official(width: int | str = 200) -> None:
    def choose(name: str) -> None:
        state.change(lambda old: old.replace(plan=old.plan.with_official(name)), f"Made “{name}” official")

    plan = state.current().plan
    if plan.scenarios:
        state.bound(
            st.selectbox,
            "Official forecast",
            plan.official.name,
            choose,
            options=[scenario.name for scenario in (BASELINE, *plan.scenarios)],
            width=width,
            help="What the forecast, the estimate and the budget follow: the baseline, or a scenario.",
        )
