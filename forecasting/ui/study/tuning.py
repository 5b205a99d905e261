"""The Identify page's controls, and the verdict on each move."""

from contextlib import suppress

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecasting.analysis import Analysis
from forecasting.analysis.methods import sarima_of
from forecasting.analysis.samples import open_sample
from forecasting.core.errors import InputError
from forecasting.evaluation.tuning import errors_by_gamma
from forecasting.identification.suggest import Choice
from forecasting.identification.view import View
from forecasting.presenting.parts import Wide
from forecasting.reading.samples import CHILE
from forecasting.study import methods
from forecasting.study import tables as study_tables
from forecasting.study.identifying import Outcome
from forecasting.study.sentences.accuracy import miss
from forecasting.study.sentences.identification import values_drawn
from forecasting.ui import state
from forecasting.ui.widgets import downloads, tables
from forecasting.ui.widgets.display import caption, explained, literal


def values_and_shift(shift_place: DeltaGenerator) -> None:
    """Ask which values to use, and any shift. These come first, so that they can undo whatever is refused."""
    state.bound(
        st.segmented_control,
        "Values",
        sarima_of(state.current().tuning).adjust,
        lambda adjust: state.change(lambda old: methods.with_sarima_values(old, adjust)),
        options=(False, True),
        format_func=lambda adjust: "Adjusted" if adjust else "The file's",
        required=True,
        help="Adjusted values have events and the calendar taken out. SARIMA is fitted to the values drawn.",
    )
    with suppress(InputError):  # the page says why
        caption(values_drawn(state.current()))
    if state.current().tuning.sarima.shift is not None:
        st.session_state.shift_was_set = True  # so that clearing it does not fold it away
    with shift_place.expander("Zeros and negatives", expanded="shift_was_set" in st.session_state):
        _shift()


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
        help=("Apply Guerrero's γ, d by KPSS tests, and D by the seasons' strength, all from the training data."),
    )


def _shift() -> None:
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
    state.change(lambda old: old.with_setting("tuning.sarima", old.tuning.sarima.replace(**settings)))


def move(**moved: float | None) -> None:
    """Fix all of γ, d and D when one is moved, so that one control never moves another."""

    def fixed(old: Analysis) -> Analysis:
        return old.with_setting("tuning.sarima", old.tuning.sarima.replace(**methods.choice(old)._asdict() | moved))

    if None not in moved.values():
        state.change(fixed)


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
    try:
        view.correlogram  # noqa: B018 - with nothing to plot, the tests would be of filled gaps alone
    except InputError:
        return
    shifted = f" Values are shifted by {view.transform.shift:,.6g}." if view.transform.shift else ""
    caption(
        f"Training data only. After differencing: {view.stationarity}. Grey bands are 95% limits; "
        f"orange bars are seasonal lags.{shifted}"
    )


def _last_choice(outcome: Outcome) -> Outcome | None:
    """Return the choice before this one, on the same training data."""
    before, latest = st.session_state.get("choices", (None, None))
    if latest is not None and latest.model != outcome.model:
        before = latest
    st.session_state.choices = before, outcome
    return before if before and before.record.split == outcome.record.split else None


def backtest_error(outcome: Outcome) -> None:
    model, split, now = outcome.model, outcome.record.split, outcome.record.miss
    change, explanation = None, ""
    if before := _last_choice(outcome):
        if (size := miss(abs(now - before.record.miss), split)) != miss(0, split):
            change = f"{'-' if now < before.record.miss else '+'}{literal(size)}"
        old = before.model.replace(gamma=model.gamma)
        if old != model and before.model.gamma != model.gamma:
            for _, error in errors_by_gamma(old, split.series, [model.gamma]):
                explanation = f"The model changed too: the last one would miss by {miss(error, split)} at this gamma."
    st.metric(
        "Backtest error",
        literal(miss(now, split)),
        change,
        delta_color="inverse",
        delta_description="on the last choice" if change else None,
        help=(
            f"The average miss up to {split.series.frequency.count(split.horizon)} ahead, from {len(split.cutoffs)} "
            "cutoffs inside the training data. Compare's rolling backtest has up to twelve, over all the data."
        ),
    )
    how = "Best model" if state.current().tuning.sarima.orders is None else "Set by hand on Models"
    caption(f"{how}: {model.description.partition(', γ')[0]}.", explanation)


def sample_button() -> None:
    st.button(
        "Open a sample where gamma matters",
        icon=":material/school:",
        type="tertiary",
        on_click=lambda: state.switch_to(open_sample(CHILE)),
        help="Chile's slot coin-in, where a needless logarithm about doubles the error. Your work stays as it is.",
    )


def correlations_table() -> None:
    with (folded := st.expander("The ACF and PACF as a table", key="correlations", on_change="rerun")), explained():
        if folded.open:
            titles = {"acf": "ACF", "acf_limit": "ACF's 95% limit", "pacf": "PACF", "pacf_limit": "PACF's 95% limit"}
            rows = study_tables.correlations(state.current()).set_index("lag")[list(titles)].rename(columns=titles)
            cells = rows.map("{:z.3f}".format, na_action="ignore").fillna("").rename_axis("Lag").reset_index()
            tables.show_wide(Wide("Autocorrelations of the differenced training data", cells))
            downloads.csv_button("Correlations", study_tables.correlations, state.current(), **tables.QUIET)
