import streamlit as st

from forecasting.advisor.reading import advice_finding, record_sentence
from forecasting.charts import forecasts
from forecasting.charts.advice import path_and_features
from forecasting.models import DEFAULT_METHOD, Advisor
from forecasting.models.advisor import NINE
from forecasting.models.base import fitted
from forecasting.ui import shell, state, tables
from forecasting.ui.display import caption, failures, finding, heading, show

shell.enter()
analysis = state.current()
heading(analysis.name)
with st.spinner("Consulting the networks…"):
    advice = fitted(analysis.as_set(Advisor()), analysis.series)
finding(f"{advice_finding(advice)} Trust the default forecast first: it is more accurate on casino data.")
caption(
    "The advisor chooses among nine simple methods, for a second opinion or for one that is easy to explain. "
    f"It plays no part in the default forecast. {record_sentence()}"
)
if state.choice_of_view("View", ["The advice", "The nine on the holdout"], "advisor_view") == "The advice":
    show(path_and_features(advice), "advice")
else:
    with st.spinner("Fitting the methods…"):
        comparison = analysis.comparison([*(model.name for model in NINE), Advisor.name, DEFAULT_METHOD])
    show(forecasts.holdout_forecasts(comparison, with_ranges=None), "nine")
    tables.errors_by_horizon(comparison, "mape" if analysis.series.is_positive else "mae")
    caption(
        "Error up to each horizon; ★ marks the best. Here the advisor blends from the training data alone, "
        "so its weights may differ from the advice above."
    )
    failures(comparison.failures)
