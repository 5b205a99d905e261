"""What the grids and buttons do with their input, without a browser."""

import pytest

from forecasting.analysis import events
from forecasting.core.errors import InputError
from forecasting.series.dataset import Dataset
from tests.support.app import DATASETS, drawn, enter, start, view, visit, with_scenario
from tests.support.made_up import changed, seasonal, series


def rows(app):
    return dict(drawn(app)["rows"])


def edits(app):
    return app.session_state.analysis.edits[-1]


def test_a_paste_is_one_change_and_is_never_taken_twice():
    app = view(start(Dataset((seasonal(),))), "data", "Edit values")
    cells = [
        ("2018-01", "value", "5"),
        ("2018-02", "value", "x"),
        ("2018-03", "value", "7"),
        ("2019-01", "status", "c"),
    ]
    enter(app, *cells)
    assert (edits(app).values, edits(app).statuses) == ((("2018-01", 5), ("2018-03", 7)), ())
    assert [refusal[0] for refusal in drawn(app)["refused"]] == ["2018-02", "2019-01"]
    enter(app, ("2018-01", "value", "6"), number=1)
    assert len(app.session_state.workspace.versions()) == 2


def test_periods_typed_in_a_row_put_one_forecast_on_record():
    app = view(start(Dataset((seasonal(),))), "data", "Edit values")
    for month in (1, 2, 3):
        enter(app, (f"2018-0{month}", "value", "1,000"))
    assert [issued.cutoff for batch in app.session_state.analysis.issued for issued in batch.forecasts] == ["2017-12"]


def test_clearing_keeps_the_row_and_forgets_a_typed_period():
    app = view(start(Dataset((seasonal(),))), "data", "Edit values")
    before = list(rows(app))
    enter(enter(app, ("2018-01", "value", "5")), ("2018-01", "value", ""), ("2010-01", "value", ""))
    assert (list(rows(app)), edits(app).values) == (before, (("2010-01", None),))


def test_an_event_keeps_its_row_and_waits_for_its_other_end():
    app = view(start(Dataset((changed(changed(seasonal(), 20, 9000), 50, 9000),))), "data", "Events")
    assert [row[2] for row in rows(app).values()] == ["2011-09", "2014-03"]
    enter(app, ("0", "first", "2016-01"))
    assert "ends before it begins" in drawn(app)["refused"][0][3]
    enter(app, ("0", "last", "Feb 2016"))
    assert (rows(app)["0"][2:5], drawn(app)["refused"]) == (["2016-01", "2016-02", "yours"], [])
    enter(app, ("0", "delete", "Delete"), ("1", "delete", "Delete"))
    assert [event[1:3] for event in edits(app).events] == [("ordinary", "2011-09"), ("ordinary", "2014-03")]
    assert [row[2] for row in rows(app).values()] == ["2014-03"]


@pytest.mark.parametrize(
    ("first", "last", "cause"),
    [("2017-01", "2052-01", "over a year after"), ("2019-01", "", "outside"), ("2001-01", "2001-02", "outside")],
)
def test_an_event_far_from_the_data_is_refused(first, last, cause):
    with pytest.raises(InputError, match=cause):
        events.checked(seasonal(), "Flood", "disruption", first, last)


def test_no_scenario_is_invented_and_effects_stack():
    app = visit(start(DATASETS["airline"]), "whatif")
    assert "no scenario yet" in app.main.markdown[0].value
    with_scenario(app).selectbox(key="whatif Add an effect").set_value("A smoking ban").run()
    (scenario,) = app.session_state.analysis.plan.scenarios
    assert [effect.name for effect in scenario.effects] == ["A recession", "A smoking ban"]

    visit(app, "whatif")
    enter(app, ("1961-01", "", "500"), ("1961-02", "", "-5"), ("1961-03", "", "1M"))
    assert [override.value for override in app.session_state.analysis.plan.scenarios[0].overrides] == [500, 1000]


def test_a_drivers_future_is_typed():
    app = start(Dataset((seasonal(), series(seasonal(seed=1).values, name="Slots"))))
    app.multiselect(key="data Drivers").set_value(["Slots"]).run()
    enter(visit(app, "forecast"), ("2018-01", "Slots", "900"), ("2018-02", "Slots", "950"))
    assert list(rows(app).values())[:2] == [["2018-01", "900"], ["2018-02", "950"]]


def test_quarterly_data_is_offered_valid_fiscal_months_and_can_leave_a_saved_one():
    app = start(DATASETS["quarterly"])
    app.session_state.workspace.record(app.session_state.analysis.with_plan(fiscal_start=9))
    assert "must start in January" in view(app, "forecast", "Fiscal outlook").warning[0].value
    app.selectbox(key="forecast plan.fiscal_start").set_value(10).run()
    assert app.selectbox(key="forecast plan.fiscal_start").options == ["January", "April", "July", "October"]
    assert not app.warning
