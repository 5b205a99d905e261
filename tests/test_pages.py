"""Every view of every page, without a browser."""

import time
from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from forecasting.analysis import Analysis
from forecasting.charts.chart import Chart
from forecasting.dataset import Dataset
from forecasting.home import APP_FOLDER
from forecasting.samples import SAMPLES
from forecasting.ui.shell import PAGES
from tests.made_up import changed, seasonal, series

AWKWARD = {
    "one value": series([5]),
    "short": seasonal(7),
    "constant": series([3] * 40),
    "signed": series(seasonal(50).values - 1000),
    "ends closed": changed(seasonal(60), slice(44, None), 0),
    "gappy": changed(seasonal(41), slice(1, None, 2), np.nan),
    "yearly": seasonal(20, "Y"),
    "quarterly": seasonal(30, "Q"),
    "weekly": seasonal(130, "W-SAT"),
    "daily": seasonal(200, "D"),
}
DATASETS = {name: load() for name, load in SAMPLES.items()} | {name: Dataset((data,)) for name, data in AWKWARD.items()}


@pytest.fixture(autouse=True)
def validated_charts(monkeypatch):
    figure = Chart.figure
    monkeypatch.setattr(Chart, "figure", lambda chart: figure(chart, validate=True))


def start(dataset=None):
    app = AppTest.from_file(Path(__file__).with_name("app_entry.py"), default_timeout=120)
    if dataset:
        app.session_state.analysis = Analysis(dataset=dataset)
    return checked(app.run())


def checked(app):
    assert not app.exception, "\n".join([app.exception[0].message, *app.exception[0].stack_trace])
    return app


def visit(app, page):
    return checked(app.switch_page(str(APP_FOLDER / "pages" / f"{page}.py")).run())


@pytest.mark.parametrize("name", DATASETS)
def test_every_view_draws_or_explains(name):
    app = start(DATASETS[name])
    for page in PAGES:
        visit(app, page)
        while app.get("progress"):  # the portfolio is forecast in the background
            time.sleep(0.3)
            checked(app.run())
        for key in [control.key for control in app.segmented_control if control.key.endswith("_view")]:
            for view in app.segmented_control(key=key).options:
                checked(app.segmented_control(key=key).set_value(view).run())
                assert app.get("plotly_chart") or app.dataframe or app.warning or app.info or page == "identify"
                assert name not in ("atlantic-city", "airline") or not app.warning


def test_settings_survive_a_change_of_page():
    app = visit(start(), "identify")
    app.segmented_control(key="d").set_value(2).run()
    visit(visit(app, "compare"), "identify")
    assert app.segmented_control(key="d").value == app.session_state.analysis.d == 2


def test_the_suggestion_applies_in_one_click():
    app = visit(start(DATASETS["airline"]), "identify")
    app.segmented_control(key="D").set_value(0).run()
    assert app.metric[0].delta
    next(button for button in app.button if button.label.startswith("Suggested")).click().run()
    assert app.session_state.analysis.choice == app.session_state.analysis.suggestion


def test_pinned_models_join_the_table():
    app = visit(start(), "models")
    next(button for button in app.button if "study" in button.label).click().run()
    assert app.dataframe[0].value.shape[1] == 6
