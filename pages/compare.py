import streamlit as st

from forecasting.charts import forecasts
from forecasting.evaluation.metrics import METRICS
from forecasting.evaluation.verdict import verdict
from forecasting.exports import tables as exports
from forecasting.models import METHODS
from forecasting.ui import downloads, shell, state, tables
from forecasting.ui.display import caption, finding, heading, show

shell.enter()
analysis = state.current()
heading(analysis.name)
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
            "Fixed origin forecasts the whole holdout at once. "
            "One step ahead shows each method every actual before the one that it forecasts, without refitting."
        ),
    )
    ranges = st.selectbox(
        "Ranges of",
        list(METHODS),
        format_func=lambda name: METHODS[name].title,
        width=180,
        key="ranges",
        persist_state="session",
        help="Whose 80% and 95% ranges are drawn.",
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
show(forecasts.holdout_forecasts(comparison, ranges), "forecasts")
tables.errors_by_horizon(comparison, metric)
unscored = f" Not observed, so not scored: {comparison.series.frequency.count(comparison.unscored)}." * bool(
    comparison.unscored
)
caption(f"{METRICS[metric]} over the periods up to each horizon; ★ marks the best.{unscored}")
for method, reason in comparison.failures.items():
    caption(f"{METHODS[method].title} could not run. {reason}")
show(forecasts.errors_by_horizon(comparison, metric), "errors")
with st.expander("What was fitted"):
    tables.show_whole(exports.methods(analysis), "Each method as fitted")
