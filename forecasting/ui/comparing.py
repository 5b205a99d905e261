"""The Compare page's two views."""

from time import monotonic

import streamlit as st

from forecasting.analysis import methods, results
from forecasting.evaluation.metrics import METRICS
from forecasting.models import COMPARED, DEFAULT_METHOD, METHODS
from forecasting.reporting.charts import forecasts
from forecasting.reporting.charts.backtest import backtest_errors
from forecasting.reporting.sentences.accuracy import caveats, recommendation, verdict
from forecasting.reporting.tables import analysis as exports
from forecasting.ui import downloads, state, tables
from forecasting.ui.display import beside, caption, finding, show

_ALWAYS_DRAWN = ("sarima", "ann", "sma", "naive", DEFAULT_METHOD)


def _more_methods() -> None:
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


def _holdout_controls() -> tuple[str, str]:
    """Gives the method whose ranges are drawn, and the error measure."""
    keys = list(methods.compared(state.current()))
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
    ranges = st.selectbox(
        "Ranges of",
        keys,
        keys.index(DEFAULT_METHOD),
        lambda name: METHODS[name].title,
        key="ranges",
        persist_state="session",
        help="Draws this method with its 80% and 95% ranges, beside the study's four, the default and the winner.",
    )
    metric = st.selectbox(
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
    return ranges, metric


def holdout() -> None:
    analysis = state.current()
    controls, main = beside()
    with controls:
        ranges, metric = _holdout_controls()
        _more_methods()
        downloads.csv_button("Metrics", exports.metrics, analysis)
    comparison = results.comparison(analysis)
    finding(verdict(comparison))
    drawn = {*_ALWAYS_DRAWN, *analysis.rivals.added, comparison.best(comparison.headline_metric) or DEFAULT_METHOD}
    with main:
        show(forecasts.holdout_forecasts(comparison, ranges, drawn), "forecasts")
    tables.errors_by_horizon(comparison, metric)
    guide = (
        f"{METRICS[metric]} over the periods up to each horizon; ★ marks the best. "
        "One holdout can flatter a method: choose by the rolling backtest."
    )
    caption(guide, *caveats(comparison))
    with (more := st.expander("Errors as a chart, and what was fitted", key="more results", on_change="rerun")):
        if more.open:
            show(forecasts.errors_by_horizon(comparison, metric), "errors")
            tables.show_text(exports.as_fitted(analysis).rename(columns=str.capitalize), "Each method as fitted")


def rolling() -> None:
    analysis = state.current()
    controls, main = beside()
    with controls:
        _more_methods()
        downloads.csv_button("Backtest", exports.backtest_forecasts, analysis)
        progress = st.empty()
    began = monotonic()

    def show_progress(done: float) -> None:
        if monotonic() - began > 0.1:  # not for a result that is remembered
            progress.progress(done, "Refitting at each cutoff…")

    result = results.backtest(analysis, show_progress)
    progress.empty()
    finding(recommendation(result))
    with main:
        show(backtest_errors(result), "backtest")
    tables.backtest_summary(result)
    guide = (
        "Each method is refitted at every cutoff and forecasts "
        f"{result.series.frequency.count(result.split.horizon)}. Positive bias is forecasting too "
        "high. Ranges are calibrated only on errors known at their cutoff. "
        "The p-value is Diebold and Mariano's, against the best."
    )
    caption(guide, *caveats(result))
