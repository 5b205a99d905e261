"""The What-if page, without a browser."""

from datetime import date

import pytest

from forecasting.analysis.scenario import Scenario
from forecasting.market.totals import WHOLE_MARKET
from forecasting.scenarios.templates import NEW_PROPERTY
from forecasting.series.dataset import Dataset
from tests.support.app import checked, start, validated_charts, visit  # noqa: F401
from tests.support.app import tables as drawn_tables
from tests.support.plans import flat
from tests.support.scenarios import first_scenario


def view(app, name):
    return checked(visit(app, "whatif").segmented_control(key="whatif_view").set_value(name).run())


def test_a_value_typed_for_one_casino_moves_the_market_as_its_caption_says():
    app = start(Dataset((flat("A", 100), flat("B", 50))))
    typed = app.session_state.analysis.with_plan(scenarios=[Scenario(name="S").with_override("A", "2014-01", 70)])
    app.session_state.workspace.record(typed.replace(method="naive"))
    app.session_state["typed values"] = True
    assert "moves every total" in "".join(caption.value for caption in visit(app, "whatif").caption)
    assert first_scenario(app.session_state.analysis).projection.ledger(WHOLE_MARKET).point[0] == pytest.approx(120)


def test_the_page_opens_a_property_and_takes_a_range():
    app = visit(start(Dataset((flat("A", 100), flat("B", 100)), default=("A", "B"))), "whatif")
    app.session_state.workspace.record(app.session_state.analysis.replace(method="naive"))
    next(button for button in app.button if button.label == NEW_PROPERTY).click().run()
    app.multiselect(key="whatif opening takes").set_value(["A"]).run()
    app.text_input(key="whatif opening size").set_value("-5").run()
    assert "above 0" in app.error[0].value.replace("\\", "")
    app.text_input(key="whatif opening size").set_value("2k").run()
    assert "Gross" in drawn_tables(view(app, "Waterfall"))[0]

    app.selectbox(key="whatif Add an effect").set_value("A competitor opens").run()
    app.toggle(key="whatif effect is a range").set_value(True).run()
    checked(app.date_input(key="whatif effect start").set_value(date(2013, 10, 1)).run())
    (scenario,) = app.session_state.analysis.plan.scenarios
    assert (scenario.effects[0].range_80, scenario.openings[0].range_80) == ((-15, -5), (1600, 2400))
    assert "Seen" in drawn_tables(view(app, "So far"))[0]
