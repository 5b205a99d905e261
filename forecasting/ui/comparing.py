"""The Compare page's two views."""

import streamlit as st

from forecasting.charts import forecasts
from forecasting.charts.backtest import backtest_errors
from forecasting.evaluation.backtest import backtest
from forecasting.evaluation.metrics import METRICS
from forecasting.evaluation.verdict import recommendation, verdict
from forecasting.exports import tables as exports
from forecasting.models import COMPARED, DEFAULT_METHOD, METHODS
from forecasting.ui import downloads, state, tables
from forecasting.ui.display import caption, failures, finding, show

_DRAWN_FIRST = ("sarima", "ann", "sma", "naive", DEFAULT_METHOD)


def more_methods() -> None:
    state.setting(
        st.multiselect,
        "More methods",
        "added",
        list(state.current().added),
        width=320,
        label_visibility="collapsed",
        placeholder="Add methods",
        options=[name for name, model in METHODS.items() if model not in COMPARED],
        format_func=lambda name: METHODS[name].title,
    )


def holdout() -> None:
    analysis = state.current()
    with st.spinner("Fitting the methods…"):
        comparison = analysis.comparison()
    finding(verdict(comparison))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        state.setting(
            st.segmented_control,
            "Forecast from",
            "one_step",
            options=(False, True),
            required=True,
            format_func=lambda one_step: "One step ahead" if one_step else "Fixed origin",
            help=(
                "Fixed origin forecasts the whole holdout at once. One step ahead shows each method every actual "
                "before the one that it forecasts, without refitting."
            ),
        )
        ranges = st.selectbox(
            "Ranges of",
            comparison.methods,
            comparison.methods.index(DEFAULT_METHOD),
            lambda name: METHODS[name].title,
            width=170,
            key="ranges",
            persist_state="session",
            help="Whose 80% and 95% ranges are drawn. Click a name in the legend to show or hide its line.",
        )
        metric = (
            st.segmented_control(
                "Error measure",
                list(METRICS),
                default="mape",
                required=True,
                format_func=METRICS.__getitem__,
                key="metric",
                persist_state="session",
                help=(
                    "MAPE is the average miss in percent. MSE punishes large misses. "
                    "MASE below 1 beats seasonal naive's error in training."
                ),
            )
            or "mape"
        )
        downloads.csv_button("Metrics", exports.metrics, analysis)
    show(forecasts.holdout_forecasts(comparison, ranges, _DRAWN_FIRST), "forecasts")
    tables.errors_by_horizon(comparison, metric)
    unscored = f" Not observed, so not scored: {comparison.series.frequency.count(comparison.unscored)}." * bool(
        comparison.unscored
    )
    caption(
        f"{METRICS[metric]} over the periods up to each horizon; ★ marks the best. "
        f"One holdout can flatter a method: choose by the rolling backtest.{unscored}"
    )
    failures(comparison.failures)
    show(forecasts.errors_by_horizon(comparison, metric), "errors")
    with st.expander("What was fitted"):
        tables.show_whole(exports.methods(analysis), "Each method as fitted")


def rolling() -> None:
    analysis = state.current()
    lead = st.empty()
    result = backtest(
        analysis.series,
        analysis.compared,
        progress=lambda done: lead.progress(done, "Refitting each method at each cutoff…"),
    )
    with lead:
        finding(recommendation(result))
    tables.backtest_summary(result)
    counted = result.series.frequency.count
    caption(
        f"Each method is refitted at every cutoff and forecasts {counted(int(result.table.step.max()))}. "
        "Positive bias is forecasting too high. "
        "Ranges are calibrated only on errors known at their cutoff. The p-value is Diebold and Mariano's, "
        "against the best. "
        f"Closed, partial or missing, so not scored: {counted(result.unscored)}."
    )
    failures(result.failures)
    show(backtest_errors(result), "backtest")
    downloads.csv_button("Backtest", exports.backtest_forecasts, analysis)
