"""Runs the dashboard without a browser, and reads what it draws."""

import json
from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from forecasting.analysis import Analysis
from forecasting.core.home import APP_FOLDER
from forecasting.presenting.chart import Chart
from forecasting.reading.samples import MADE_UP, SAMPLES
from forecasting.series.dataset import Dataset
from tests.support.made_up import changed, seasonal, series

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
}
DATASETS = {name: load() for name, load in SAMPLES.items()} | {name: Dataset((data,)) for name, data in AWKWARD.items()}
DATASETS[MADE_UP] = Dataset(tuple(days.head(200) for days in DATASETS[MADE_UP].series))  # three years take long


@pytest.fixture(autouse=True)
def validated_charts(monkeypatch):
    figure = Chart.figure
    monkeypatch.setattr(Chart, "figure", lambda chart, **_: figure(chart, validate=True))


def start(dataset=None):
    app = AppTest.from_file(Path(__file__).with_name("app_entry.py"), default_timeout=120)
    if dataset:
        app.session_state.analysis = Analysis(dataset=dataset)
    return checked(app.run())


def checked(app):
    assert not app.exception, "\n".join([app.exception[0].message, *app.exception[0].stack_trace])
    return app


def tables(app):
    return [element.proto.body for element in app.main.get("html") if "<table" in element.proto.body]


def component(app, name):
    """The data that a component was given."""
    found = (element.proto for element in app.main.get("bidi_component"))
    return next((json.loads(proto.json) for proto in found if proto.component_name == name), None)


def sketches(app):
    """What a component is given to draw: a grid's rows, or the current gamma's plots or reason for having none."""
    if data := component(app, "grid"):
        return data["rows"]
    if data := component(app, "gamma"):
        frames = json.loads(data["frames"])
        frame = frames[data["gammas"].index(data["gamma"]) if len(frames) > 1 else 0]
        return frame["plots"] or frame["problem"]
    return None


def visit(app, page):
    for folded in (
        "scenario menu",
        "portfolio menu",
        "more results",
        "typed values",
    ):  # these are drawn only while open
        app.session_state[folded] = True
    return checked(app.switch_page(str(APP_FOLDER / "pages" / f"{page}.py")).run())


def with_scenario(app):
    next(button for button in visit(app, "whatif").button if button.label == "A recession").click().run()
    return visit(app, "whatif")


def view(app, page, name):
    return checked(visit(app, page).segmented_control(key=f"{page}_view").set_value(name).run())


def drawn(app):
    return next(
        json.loads(element.proto.json)
        for element in app.main.get("bidi_component")
        if element.proto.component_name == "grid"
    )


def enter(app, *cells, number=None):
    """Sends one entry as the browser does."""
    grid = drawn(app)
    session = app.session_state.inbox.session
    entry = grid | {"number": number or grid["taken"] + 1, "session": session, "cells": cells, "step": None}
    app.session_state["browser"] = {"typing": {"session": session, "entries": [entry]}}
    return checked(app.run())
