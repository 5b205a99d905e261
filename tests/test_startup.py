import json
import subprocess
import sys

from streamlit.testing.v1 import AppTest


def test_the_compiler_process_leaves_a_fit_nothing_to_compile(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    subprocess.run([sys.executable, "-m", "forecasting.ui.startup"], check=True)
    compiled = set(tmp_path.rglob("*.nbc"))
    fit = "from forecasting import *; Sarima().fit(read('data/airline_passengers.csv').series[0]).forecast(3)"
    subprocess.run([sys.executable, "-c", fit], check=True)
    assert compiled
    assert set(tmp_path.rglob("*.nbc")) == compiled


def test_an_unvalidated_chart_reaches_the_page_whole():
    def page():
        import streamlit as st

        from forecasting.reporting.charts.chart import Chart

        chart = Chart("A line", height=250)
        chart.panel().line([1, 2], [3.0, 4.0], "#123456")
        st.plotly_chart(chart.figure())

    spec = json.loads(AppTest.from_function(page, default_timeout=60).run().get("plotly_chart")[0].proto.spec)
    assert (spec["data"][0]["y"], spec["layout"]["height"]) == ([3, 4], 250)
