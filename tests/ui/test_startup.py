import json
import subprocess
import sys
from graphlib import TopologicalSorter

import grimp
from streamlit.testing.v1 import AppTest


def test_the_compiler_process_leaves_a_fit_nothing_to_compile(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    subprocess.run([sys.executable, "-m", "forecasting.ui.serving.startup"], check=True)
    compiled = set(tmp_path.rglob("*.nbc"))
    fit = (
        "from forecasting import *; series = read('data/airline_passengers.csv').series[0]; "
        "Sarima().fit(series).forecast(3); Combination().fit(series).forecast(3).to_frame()"
    )
    subprocess.run([sys.executable, "-c", fit], check=True)
    assert compiled
    assert set(tmp_path.rglob("*.nbc")) == compiled


def test_the_first_chart_is_drawn_before_numba_is_imported(tmp_path, monkeypatch):
    monkeypatch.setenv("FLOORCAST_HOME", str(tmp_path))
    script = (
        "import os, sys, streamlit; from streamlit.testing.v1 import AppTest; "
        "streamlit.plotly_chart = lambda *_, **__: os._exit('numba' in sys.modules); "
        "AppTest.from_file(os.path.abspath('tests/support/app_entry.py'), default_timeout=60).run(); os._exit(2)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_an_unvalidated_chart_reaches_the_page_whole():
    def page():
        import streamlit as st

        from forecasting.presenting.chart import Chart

        chart = Chart("A line", height=250)
        chart.panel().line([1, 2], [3.0, 4.0], "#123456")
        st.plotly_chart(chart.figure())

    spec = json.loads(AppTest.from_function(page, default_timeout=60).run().get("plotly_chart")[0].proto.spec)
    assert (spec["data"][0]["y"], spec["layout"]["height"]) == ([3, 4], 250)


def test_the_dashboards_modules_import_in_any_order():
    """A deep link imports a page while another thread imports the shell, so a cycle can leave the page blank."""
    graph = grimp.build_graph("forecasting", cache_dir=None)
    modules = graph.find_descendants("forecasting.ui")
    order = TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in modules})
    assert modules <= set(order.static_order())


def test_the_first_stationarity_test_prints_no_warning():
    script = "import numpy; from forecasting.identification.suggest import *; stationarity(numpy.sin(range(60)))"
    assert not subprocess.run([sys.executable, "-c", script], check=True, capture_output=True).stderr
