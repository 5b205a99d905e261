"""Every view of every page, without a browser."""

import json
import os
import time
from datetime import date
from random import Random

import pytest
import streamlit

from forecasting.analysis import Analysis
from forecasting.exports.series import report as analysis_report
from forecasting.reading.samples import SAMPLES
from forecasting.study import methods
from forecasting.ui.places import PAGES
from tests.support.app import (
    DATASETS,
    checked,
    sketches,
    start,
    tables,
    visit,
    with_scenario,
)

CONTROL_KINDS = ["button", "toggle", "checkbox", "text_input", "date_input", "slider", "number_input"]
CONTROL_KINDS += ["selectbox", "multiselect", "radio", "segmented_control"]


def controls_without_help(app):
    """The choice of view is navigation, and has no label to hang help on. The CSV menu has help for its entries."""
    kinds = [*CONTROL_KINDS, "download_button", "file_uploader", "text_area"]
    found = [widget.proto for kind in kinds for widget in app.get(kind.replace("segmented_control", "button_group"))]
    return [
        control.label
        for control in found
        if not control.help and control.label != "View" and not control.label.endswith("(CSV)")
    ]


def charts_without_units(app):
    def says_what(axis):
        return axis.get("title", {}).get("text") or axis.get("ticksuffix") or axis.get("type") in ("date", "category")

    return [
        (chart.proto.alt, name)
        for chart in app.get("plotly_chart")
        for name, axis in json.loads(chart.proto.spec)["layout"].items()
        if "axis" in name
        and not (chart.proto.alt and (says_what(axis) or "ticktext" in axis or axis.get("visible") is False))
    ]


@pytest.mark.parametrize("name", DATASETS)
def test_every_view_draws_or_explains(name):
    app = start(DATASETS[name])
    for page in PAGES:
        with_scenario(app) if page == "whatif" else visit(app, page)
        while app.get("progress"):  # the portfolio is forecast in the background
            time.sleep(0.3)
            checked(app.run())
        for key in [control.key for control in app.segmented_control if control.key.endswith("_view")]:
            for view in app.segmented_control(key=key).options:
                checked(app.segmented_control(key=key).set_value(view).run())
                assert (
                    app.get("plotly_chart") or app.dataframe or tables(app) or app.warning or app.info or sketches(app)
                )
                assert name not in SAMPLES or not app.warning
                assert not controls_without_help(app)
                assert not charts_without_units(app)


def test_settings_survive_a_change_of_page():
    app = visit(start(), "identify")
    app.segmented_control(key="identify d").set_value(2).run()
    visit(visit(app, "compare"), "identify")
    assert app.segmented_control(key="identify d").value == app.session_state.analysis.tuning.sarima.d == 2


def test_the_suggestion_applies_in_one_click():
    app = visit(start(DATASETS["airline"]), "identify")
    app.segmented_control(key="identify D").set_value(0).run()
    assert app.metric[0].delta
    next(button for button in app.button if button.label.startswith("Suggested")).click().run()
    assert methods.choice(app.session_state.analysis) == methods.suggestion(app.session_state.analysis)


def test_pinned_models_join_the_table():
    app = visit(start(), "models")
    next(button for button in app.button if "study" in button.label).click().run()
    assert tables(app)[0].count("<th ") == 6


@pytest.mark.parametrize("typed", ["250B", "MOP 250,000,000,000", "250000m", "250,0 bn"])
def test_a_budget_is_typed_as_a_whole_amount_whatever_the_files_scale(typed):
    app = visit(start(DATASETS["macau"]), "budget")
    app.segmented_control(key="budget_view").set_value("Against the outlook").run()
    app.main.text_input[0].set_value(typed).run()
    assert [budget.amount for budget in app.session_state.analysis.plan.budgets] == [250_000]  # the file is in millions
    app.main.text_input[0].set_value("plenty").run()
    assert "is not an amount" in app.error[0].value
    app.main.text_input[0].set_value("3.2").run()
    assert "A budget is a whole amount" in app.error[0].value
    assert app.main.text_input[0].value == "250,000,000,000"


def test_the_budgets_heading_names_what_its_figures_are_of():
    app = start(DATASETS["strip-and-reno"])
    assert visit(app, "budget").subheader[0].value == "Las Vegas Strip"
    app.segmented_control(key="budget_view").set_value("Against the outlook").run()
    assert "coin" in app.subheader[0].value


def test_a_scenarios_name_stays_text_in_a_table():
    app = with_scenario(start())
    app.text_input(key="whatif Name").set_value("<img src=x>").run()
    assert "&lt;img src=x&gt;" in tables(app)[0]
    assert "<img" not in tables(app)[0]


def test_tax_with_no_schedule_still_shows_the_scenarios_and_says_what_they_are():
    app = with_scenario(start(DATASETS["nevada"]))
    app.segmented_control(key="whatif plan.measure").set_value("tax").run()
    assert "not tax" in app.info[0].value
    assert "A recession" in tables(app)[0]
    report = analysis_report(app.session_state.analysis).decode()
    assert "These figures are not tax" in report
    assert "in FY2028, in win." in report


def test_tuning_is_listed_and_can_be_reset():
    app = start().number_input(key="data tuning.holdout").set_value(12).run()
    assert app.sidebar.caption[-1].value == "Set by hand: holdout."
    app.sidebar.button[-1].click().run()
    assert app.session_state.analysis == Analysis(dataset=DATASETS["atlantic-city"])


def test_the_folded_results_add_a_chart_and_a_table():
    app = visit(start(), "compare")
    visit(app.segmented_control(key="compare_view").set_value("Holdout").run(), "compare")
    assert (len(app.get("plotly_chart")), len(tables(app))) == (2, 2)
    assert not charts_without_units(app)


def test_a_folder_that_cannot_be_written_only_turns_saving_off(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FLOORCAST_HOME", str(tmp_path / "file"))
    app = checked(start().toggle(key="data Study settings").set_value(True).run())
    assert "saving is off" in app.sidebar.warning[0].value
    assert app.session_state.analysis.study


def _move(control, random):
    """Does something that a user could do with the control."""
    if control.type == "button":
        return control.click()
    if control.type in ("toggle", "checkbox"):
        return control.set_value(not control.value)
    if control.type == "text_input":
        return control.set_value(random.choice(["", "€", "Baseline", "<b>", "2.9B"]))
    if control.type == "date_input":
        return control.set_value(date(random.randint(2010, 2030), 3, 17))
    if control.type in ("slider", "number_input"):
        low, high = (
            default if bound is None else bound for bound, default in ((control.min, -100), (control.max, 100))
        )
        value = min(max(random.choice([-100, 0, 1, 3, 24, 50]), low), high)
        if isinstance(control.value, tuple):  # a slider's range
            return control.set_range(float(value), float(min(value + 5, high)))
        return control.set_value(type(control.value)(value) if control.value is not None else int(value))
    options = WIDGET_OPTIONS.get(control.key) or list(control.options)
    return control.set_value(
        random.sample(options, random.randint(0, min(2, len(options))))
        if control.type == "multiselect"
        else random.choice(options)
    )


WIDGET_OPTIONS = {}  # AppTest knows only the labels of options, so their values are recorded as widgets are drawn


@pytest.fixture
def recorded_options(monkeypatch):
    def recording(widget):
        def draw(label, *arguments, **options):
            WIDGET_OPTIONS[options.get("key")] = list(arguments[0] if arguments else options["options"])
            return widget(label, *arguments, **options)

        return draw

    for name in ("selectbox", "multiselect", "radio", "segmented_control"):
        monkeypatch.setattr(streamlit, name, recording(getattr(streamlit, name)))


@pytest.mark.parametrize("seed", range(int(os.environ.get("FLOORCAST_WALKS", 4))))
def test_a_random_walk_over_the_controls_finds_no_exception(seed, recorded_options):
    random = Random(seed)
    app = start(
        DATASETS[
            ["strip-and-reno", "short", "atlantic-city", "ends closed", "daily", "yearly", "signed", "quarterly"][
                seed % 8
            ]
        ]
    )
    for page in random.sample(list(PAGES), len(PAGES)):
        visit(app, page)
        for _ in range(6):
            area = app.sidebar if random.random() < 0.15 else app.main
            controls = [
                widget
                for kind in CONTROL_KINDS
                for widget in getattr(area, kind)
                if not widget.disabled and (widget.key or kind == "button")
            ]
            if controls:
                checked(_move(random.choice(controls), random).run())
