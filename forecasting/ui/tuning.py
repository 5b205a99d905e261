"""The Identify page's controls, and the verdict on each move."""

import streamlit as st

from forecasting.analysis import methods
from forecasting.evaluation.tuning import tuning_record
from forecasting.identification.suggest import Choice
from forecasting.identification.view import View
from forecasting.models.base import fitted
from forecasting.ui import state
from forecasting.ui.display import caption, literal


def controls() -> None:
    analysis = state.current()
    _differences()
    gamma, d, seasonal_d = methods.suggestion(analysis)
    st.button(
        f"Suggested: γ {gamma:g}, d {d}, D {seasonal_d}",
        width="stretch",
        wrap=True,
        on_click=_set,
        kwargs=dict.fromkeys(Choice._fields),
        disabled=methods.choice(analysis) == methods.suggestion(analysis),
        help=(
            "Apply Guerrero's γ, d by KPSS tests, and D by the OCSB test and the seasons' strength, "
            "all from the training data."
        ),
    )


def shift() -> None:
    state.setting(
        st.number_input,
        "Shift",
        "tuning.sarima.shift",
        value=None,
        placeholder="Automatic",
        help=(
            "Added before the transform, so that zero or negative values can be used. "
            "Automatic is 0 for a positive series."
        ),
    )


def _set(**settings: float | None) -> None:
    state.put("tuning.sarima", state.current().tuning.sarima.replace(**settings))


def move(**moved: float | None) -> None:
    """Fixes all of γ, d and D, so that one control never moves another."""
    if None not in moved.values():
        _set(**methods.choice(state.current())._asdict() | moved)


def _differences() -> None:
    analysis = state.current()
    choice = methods.choice(analysis)
    with st.container(horizontal=True):
        state.bound(
            st.segmented_control,
            "Trend, d",
            choice.d,
            lambda d: move(d=d),
            "d",
            options=(0, 1, 2),
            required=True,
            help="Differences from one period to the next. They remove a trend.",
        )
        state.bound(
            st.segmented_control,
            "Seasons, D",
            choice.seasonal_d,
            lambda d: move(seasonal_d=d),
            "D",
            options=(0, 1),
            required=True,
            disabled=analysis.series.season == 1,
            help="Differences from one season to the next. They remove the seasons.",
        )


def notes(view: View) -> None:
    shifted = f" Values are shifted by {view.transform.shift:,.6g}." if view.transform.shift else ""
    caption(
        f"After differencing: {view.stationarity}. Training data only. Grey bands are 95% limits; "
        f"orange bars are seasonal lags.{shifted}"
    )


def best_sarima() -> None:
    analysis = state.current()
    training, model = methods.training(analysis), methods.sarima_as_fitted(analysis)
    description, error = fitted(model, training).description, tuning_record(model, training)
    now, form = error.miss, "{:.2f}%".format if error.split.in_percent else training.unit.format
    tried = st.session_state.setdefault("tried", {}).setdefault(hash(training), {})
    tried.pop(model, None)
    before = next(reversed(tried.values()), None)
    tried[model] = now
    change = None if before is None else f"{'-' if now < before else '+'}{literal(form(abs(now - before)))}"
    st.metric(
        "Backtest error",
        literal(form(now)),
        change,
        delta_color="inverse",
        delta_description="on the last choice" if change else None,
        help=(
            f"{'MAPE' if error.split.in_percent else 'MAE'} of {training.frequency.count(error.split.horizon)} ahead, "
            f"refitted at {len(error.split.cutoffs)} cutoffs inside the training data. Lower is better."
        ),
    )
    caption(f"Best model: {description.partition(', γ')[0]}")
