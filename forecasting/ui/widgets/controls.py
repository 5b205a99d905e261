"""Controls that several pages share."""

from typing import Any

import streamlit as st

from forecasting.analysis.samples import automatic_tuning
from forecasting.analysis.settings import STUDY
from forecasting.models import DEFAULT_METHOD, METHODS
from forecasting.models.base import MAX_HORIZON
from forecasting.outlook.view import Outlook
from forecasting.ui import state
from forecasting.ui.widgets.display import caption
from forecasting.ui.widgets.picker import own_total, picker


def method(on_each_source: bool = False, **options: Any) -> None:
    """Offer the methods. One chosen with a total in view forecasts that total whole, unless `on_each_source`."""
    where = {"chosen_on": None} if on_each_source else {}
    state.bound(
        st.selectbox,
        "Method",
        state.current().method,
        lambda name: state.update(method=name, **where),
        "method",
        options=list(METHODS),
        format_func=lambda name: METHODS[name].title,
        help=f"Refitted on all the data, with your settings. The default is {METHODS[DEFAULT_METHOD].title}.",
        **options,
    )


def shared_down() -> None:
    """Say so if the method forecasts a total whole, and offer the way back."""
    analysis = state.current()
    if total := analysis.forecast_whole:
        caption(f"It forecasts {analysis.market.title_of(total)} as one series, which is shared among its sources.")
        st.button(
            "Use it on each source",
            type="tertiary",
            icon=":material/call_split:",
            on_click=state.put,
            args=("chosen_on", None),
            help="Each source is then forecast by this method, and totals are their sums.",
        )


def horizon() -> None:
    analysis = state.current()
    noun = analysis.market.lead(analysis.subject).frequency.noun
    state.setting(
        st.number_input,
        f"{noun.capitalize()}s ahead",
        "horizon",
        min_value=1,
        max_value=MAX_HORIZON,
        help="How far to forecast.",
    )


def measure(outlook: Outlook) -> None:
    native, *others = outlook.measures
    titles = {"series": native.capitalize()} | {other: other.capitalize() for other in others}
    shown = outlook.analysis.plan.measure if outlook.analysis.plan.measure in titles else "series"
    state.setting(
        st.segmented_control,
        "Measure",
        "plan.measure",
        shown,
        options=list(titles),
        format_func=titles.get,
        required=True,
        help="Volume × hold is win, and win is taxed by the schedules on Estimate.",
    )


def shared() -> None:
    """Draw the sidebar's controls, which every page shares."""
    picker()
    _study_toggle()
    with st.expander("Settings"):
        own_total()
        _advanced_controls()


def _advanced_controls() -> None:
    state.setting(
        st.number_input,
        "Holdout",
        "tuning.holdout",
        value=None,
        min_value=1,
        max_value=MAX_HORIZON,
        placeholder="Automatic",
        help=(
            "The latest periods, hidden from the models so that they can be scored. Automatic is two seasons, "
            "or a quarter of the series if that is less."
        ),
    )
    state.setting(
        st.toggle,
        "Adjust for events and calendar",
        "tuning.adjust",
        help=(
            "Leave events out of the fit, and allow for the calendar and for shifts of the level. "
            "The naive methods never do."
        ),
    )


def _study_toggle() -> None:
    analysis = state.current()
    state.bound(
        st.toggle,
        "Study settings",
        analysis.study is not None,
        lambda on: state.update(study=STUDY if on else None),
        help=(
            "Only the Iowa study's four methods, as it set them: γ = 0.33, SARIMA(2,1,0)(0,1,2), a 12-6-1 "
            "network on the raw values, n = 6, 24 periods held out and no adjustment. "
            "Off brings your own settings back."
        ),
    )


def tuning_in_force() -> None:
    """List the tuning where it is always seen, as it outlives a change of series or page."""
    analysis = state.current()
    usual = STUDY if analysis.study else automatic_tuning(analysis.dataset)
    if changed := analysis.tuning.differences_from(usual):
        st.caption(f"{'Changed from the study' if analysis.study else 'Set by hand'}: {', '.join(changed)}.")
        st.button(
            "Back to the study's" if analysis.study else "Back to automatic",
            icon=":material/undo:",
            type="tertiary",
            on_click=state.update,
            kwargs={"tuning": usual},
            help="These settings apply to whichever series is chosen.",
        )
