"""The yardstick for the dashboard: a Streamlit page with one control and some charts, that computes nothing."""

import plotly.graph_objects as go
import streamlit as st


@st.cache_resource
def figure(step, points):
    return go.Figure(go.Scatter(y=[(point * step) % 17 for point in range(points)]))


st.subheader("Idle")
step = st.segmented_control("Step", (3, 5), default=3, required=True, key="step")
for number in range(int(st.query_params.get("charts", 1))):
    st.plotly_chart(figure(step, int(st.query_params.get("points", 180))), key=str(number))
