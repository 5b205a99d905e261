import streamlit as st

from forecasting.charts import forecasts
from forecasting.exports import tables as exports
from forecasting.findings import forecast_finding
from forecasting.models import METHODS
from forecasting.models.base import MAX_HORIZON
from forecasting.ui import adjusting, downloads, editing, shell, state, tables
from forecasting.ui.display import caption, explained, finding, heading, show

shell.enter()
analysis = state.current()
series = analysis.series
heading(analysis.name)
controls, results = st.columns((1, 3.6), gap="medium")
with controls:
    state.setting(
        st.selectbox,
        "Method",
        "method",
        options=list(METHODS),
        format_func=lambda name: METHODS[name].title,
        help="Refitted on all the data, with your settings.",
    )
    state.setting(
        st.number_input,
        f"{series.frequency.noun.capitalize()}s ahead",
        "horizon",
        min_value=1,
        max_value=MAX_HORIZON,
        help="How far to forecast.",
    )
    editing.reopening()
    downloads.everything(analysis)
with results, explained():
    with st.spinner("Forecasting…"):
        forecast = analysis.forecast()
        finding(forecast_finding(series, forecast))
    show(forecasts.outlook(series, analysis.method, forecast), "outlook")
    caption(f"{analysis.final_fit().description}, fitted on all the data.")
    adjusting.future_drivers()
    tables.amounts(
        exports.forecast(analysis).drop(columns="series"), series.unit, "The forecast and its ranges by period"
    )
