"""The Compare page's two views."""

from time import monotonic

import streamlit as st

from forecasting.evaluation.backtest import usual_horizons
from forecasting.evaluation.holdout import Comparison
from forecasting.evaluation.metrics import METRICS
from forecasting.models import COMPARED, DEFAULT_METHOD, METHODS, STUDY_METHODS
from forecasting.models.lineup import title_of
from forecasting.study import methods, results
from forecasting.study import tables as exports
from forecasting.study.charts import forecasts
from forecasting.study.charts.backtest import backtest_errors
from forecasting.study.sentences.accuracy import caveats, recommendation, verdict
from forecasting.ui import candidates, downloads, state, tables
from forecasting.ui.display import beside, caption, finding, show

_QUIET_SECONDS = 0.1  # no progress is shown for a result that is remembered


def _rivals() -> None:
    if state.current().study:
        return
    candidates.picker()
    state.setting(
        st.multiselect,
        "More methods",
        "rivals.added",
        list(state.current().rivals.added),
        placeholder="None",
        options=[name for name, model in METHODS.items() if model not in COMPARED],
        format_func=lambda name: METHODS[name].title,
        help="Simple methods to score beside the usual ten.",
    )


def _holdout_controls() -> str:
    """Gives the error measure."""
    state.setting(
        st.radio,
        "Forecast from",
        "tuning.one_step",
        options=(False, True),
        format_func=lambda one_step: "One step ahead" if one_step else "Fixed origin",
        help=(
            "Fixed origin forecasts the whole holdout at once. One step ahead shows each method every actual "
            "before the one that it forecasts, without refitting."
        ),
    )
    return st.selectbox(
        "Error measure",
        list(METRICS),
        list(METRICS).index("mape"),
        METRICS.__getitem__,
        key="metric",
        persist_state="session",
        help=(
            "MAPE is the average miss in percent. MSE punishes large misses. "
            "MASE below 1 beats seasonal naive's error in training."
        ),
    )


def _ranges_of(comparison: Comparison) -> str | None:
    chosen = st.session_state.get("ranges_of")
    return state.bound(
        st.selectbox,
        "Ranges of",
        chosen if chosen in comparison.records else None,
        lambda method: st.session_state.update(ranges_of=method),
        options=list(comparison.records),
        format_func=title_of,
        index=None,
        placeholder="None",
        help="Draws this method with its 80% and 95% ranges.",
    )


def holdout() -> None:
    analysis = state.current()
    controls, main = beside()
    with controls:
        metric = _holdout_controls()
        ranges_place = st.container()
        _rivals()
        downloads.csv_button("Metrics", exports.metrics, analysis)
    comparison = results.comparison(analysis)
    finding(verdict(comparison, metric))
    with ranges_place:
        ranges = _ranges_of(comparison)
    best = comparison.best(metric) or DEFAULT_METHOD
    drawn = {*STUDY_METHODS, *methods.pinned(analysis), *analysis.rivals.added, DEFAULT_METHOD, best}
    with main:
        show(forecasts.holdout_forecasts(comparison, ranges, drawn), "forecasts")
    tables.errors_by_horizon(comparison, metric)
    guide = (
        f"{METRICS[metric]} over the periods up to each horizon{', one step ahead' * comparison.one_step}; "
        "★ marks the best. One holdout can flatter a method: choose by the rolling backtest."
    )
    caption(guide, *caveats(comparison))
    with (more := st.expander("Errors as a chart, and what was fitted", key="more results", on_change="rerun")):
        if more.open:
            show(forecasts.errors_by_horizon(comparison, metric), "errors")
            tables.show_text(exports.as_fitted(analysis).rename(columns=str.capitalize), "Each method as fitted")


def _backtest_horizon() -> None:
    analysis = state.current()
    usual = usual_horizons(analysis.series)
    shown = analysis.backtest_horizon or usual[0]
    if len(options := sorted({*usual, shown})) > 1:
        state.bound(
            st.radio,
            "Each forecast covers",
            shown,
            lambda horizon: state.update(backtest_horizon=None if horizon == usual[0] else horizon),
            options=options,
            format_func=analysis.series.frequency.count,
            help="Test as far ahead as you plan: weeks for rosters and promotions, a year for a budget.",
        )


def rolling() -> None:
    analysis = state.current()
    controls, main = beside()
    with controls:
        _backtest_horizon()
        _rivals()
        downloads.csv_button("Backtest", exports.backtest_summary, analysis)
        downloads.csv_button("Every forecast", exports.backtest_forecasts, analysis, type="tertiary")
        progress = st.empty()
    began = monotonic()

    def show_progress(done: float) -> None:
        if monotonic() - began > _QUIET_SECONDS:
            progress.progress(done, "Refitting at each cutoff…")

    result = results.backtest(analysis, show_progress)
    progress.empty()
    finding(recommendation(result))
    with main:
        show(backtest_errors(result), "backtest")
    tables.backtest_summary(result)
    guide = (
        f"Each method is refitted at {len(result.split.cutoffs)} cutoffs over all the data, and forecasts "
        f"{result.series.frequency.count(result.split.horizon)}. Positive bias is forecasting too "
        "high. Ranges use only what was known at their cutoff. "
        "The p-value is Diebold and Mariano's, against the best."
    )
    caption(guide, *caveats(result))
