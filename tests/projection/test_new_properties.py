"""A scenario's new property: its ramp, what it takes, its tax and its real figures."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from forecasting import InputError, Unit
from forecasting.analysis.law import Bracket, Schedule
from forecasting.analysis.scenario import Opening
from forecasting.estimate.estimating import estimate
from forecasting.estimate.revision import Revision
from forecasting.estimate.tables import by_year
from forecasting.exports.portfolio import workbook
from forecasting.market.totals import WHOLE_MARKET
from forecasting.portfolio.portfolio import Portfolio
from forecasting.projection.new_properties import assumed_amounts
from forecasting.saving import file
from forecasting.scenarios import tracking
from forecasting.scenarios.tables import new_properties
from forecasting.scenarios.templates import NEW_PROPERTY, started
from tests.support.made_up import series
from tests.support.plans import JANUARY, flat, market_of, waterfall
from tests.support.scenarios import extended, first_scenario, planning
from tests.support.scenarios import totals as table

NEW = Opening(name="New", start=JANUARY, size=600, follows="A", takes=[("A", 20), ("B", 10)])


def test_a_new_propertys_ramp_and_seasons_by_hand():
    summers = series(np.tile([1] * 6 + [3] * 6, 4))
    opening = NEW.replace(size=1200, start=date(2014, 4, 16), ramp=4, opens_at=60)
    spring = [0, 0, 0, 50 * 0.6 / 2, 50 * (0.6 + 0.1 * 16 / 31), 50 * 0.75]
    summer = [150 * (0.8 + 0.1 * 16 / 31), 150 * (0.9 + 0.1 * 16 / 31), 150, 150]
    assert assumed_amounts(opening, summers, summers.end + 1, 10) == pytest.approx(spring + summer)


def test_gross_taken_and_net_by_hand():
    analysis = planning(market_of(flat("A", 100), flat("B", 50)), NEW.with_range(400, 800))
    outlook = first_scenario(analysis)
    rows = new_properties(tracking.opened(outlook), 1, Unit())
    assert rows.iloc[0, 2:7].tolist() == pytest.approx([600, 180, 420, 280, 560], rel=1e-3)
    assert waterfall(outlook, 2014) == pytest.approx({"Baseline": 1800, "New": 2400, "Taken by New": 2220})
    assert table(analysis.replace(selection=["A"])).total[2014, "S"] == pytest.approx(1080)
    assert table(planning(analysis, NEW.replace(counted=False))).total[2014, "S"] == pytest.approx(1620)
    assert file.loads("saved.json", file.dumps(analysis)).plan == analysis.plan


def test_a_new_property_is_taxed_on_its_own():
    law = [
        Schedule(brackets=[Bracket(rate=10), Bracket(above=500, rate=20)]),
        Schedule(applies_to="B", brackets=[Bracket(rate=0)]),
    ]
    analysis = planning(market_of(flat("A", 100), flat("B", 50), measure="tax", law=law), NEW)
    assert table(analysis).total[2014].tolist() == pytest.approx([50 + 140, (50 + 116) + (50 + 20)])


@pytest.mark.parametrize("selection", [WHOLE_MARKET, ["A", "B", "NEW"]])
def test_its_real_figures_take_over(selection):
    analysis = extended(planning(market_of(flat("A", 100), flat("B", 50)), NEW), {"A": [90] * 3, "B": [45] * 3})
    assert table(analysis).total[2014].tolist() == pytest.approx([1800, 2220])
    old = analysis.dataset
    analysis = analysis.replace(dataset=replace(old, series=(*old.series, flat("NEW", 70, 3, "2014-01"))))
    analysis = analysis.replace(selection=selection)
    assert table(analysis).total[2014].tolist() == pytest.approx([1800, 3 * 205 + 9 * (150 + 0.7 * 70)])
    assert table(analysis.replace(selection=["NEW"])).total[2015].tolist() == pytest.approx([0, 840])
    assert workbook(Portfolio.of(analysis))


def test_the_only_series_includes_a_new_property_if_it_is_counted():
    analysis = market_of(flat("A", 100))
    rival = started(NEW_PROPERTY, analysis).replace(size=600, ramp=0)
    found = [table(planning(analysis, opening)).total[2014, "S"] for opening in (rival, rival.replace(counted=True))]
    assert found == pytest.approx([1140, 1740])


def test_a_new_property_that_makes_no_sense_is_refused():
    with pytest.raises(InputError, match="110%"):
        NEW.replace(takes=[("A", 60), ("B", 50)])
    with pytest.raises(InputError, match="open already"):
        table(planning(market_of(flat("A", 100), flat("B", 50)), NEW.replace(name="B")))


def test_the_estimate_lists_a_new_property_once_before_and_after_its_figures_arrive():
    law = [Schedule(brackets=[Bracket(rate=10)])]
    assumed = planning(market_of(flat("A", 100), flat("B", 50), law=law), NEW, official=True)
    old = extended(assumed, {"A": [90] * 3, "B": [45] * 3}).dataset
    arrived = assumed.replace(dataset=replace(old, series=(*old.series, flat("New", 50, 3, "2014-01"))))
    for analysis in (assumed, arrived):
        year = by_year(estimate(analysis)).set_index(["fiscal_year", "series"]).loc[2014]
        assert sorted(year.tax.items()) == [
            (name, pytest.approx(tax)) for name, tax in (("A", 108), ("B", 54), ("New", 60), ("Total", 222))
        ]


def arrived_as(name, analysis):
    old = extended(analysis, {"A": [90] * 3, "B": [45] * 3}).dataset
    return analysis.replace(dataset=replace(old, series=(*old.series, flat(name, 50, 3, "2014-01"))))


@pytest.mark.parametrize(("name", "figures"), [("New Casino", ""), ("Lakeside", "Lakeside")])
@pytest.mark.parametrize("is_proposed", [False, True])
def test_its_schedule_and_its_adopted_row_pass_to_real_figures_of_another_name(name, figures, is_proposed):
    usual, own = (Schedule(applies_to=owner, brackets=[Bracket(rate=rate)]) for owner, rate in (("", 10), ("New", 30)))
    market = market_of(flat("A", 100), flat("B", 50), law=[usual] if is_proposed else [usual, own])
    law = [own.replace(start="2014-01")] if is_proposed else []
    adopted = estimate(planning(market, NEW, official=True, law=law))
    now = estimate(arrived_as(name, planning(market, NEW.replace(figures=figures), official=True, law=law)))
    assert by_year(now).set_index(["fiscal_year", "series"]).tax[2014, name] == pytest.approx(180)
    rows = {row.name: list(row.amounts) for row in Revision.of(adopted, now, 2014).rows("tax")}
    assert rows.keys() == {"A", "B", name, "Total"}
    assert rows[name] == pytest.approx([180, 0, 0, 0, 0, 180], abs=1e-6)


def test_the_estimate_warns_of_a_new_series_that_may_be_the_new_property():
    analysis = arrived_as("Lakeside", planning(market_of(flat("A", 100), flat("B", 50)), NEW, official=True))
    (warning,) = (said.words for said in estimate(analysis).assumptions if said.topic == "counted twice")
    assert warning.startswith("If Lakeside is “New”")


def test_choosing_series_that_leave_it_out_is_a_change_of_assumption():
    analysis = planning(market_of(flat("A", 100), flat("B", 50)), NEW, official=True)
    revision = Revision.of(estimate(analysis), estimate(analysis.with_setting("portfolio.series", ["A"])), 2014)
    (new,) = (row.amounts for row in revision.rows("win") if row.name == "New")
    assert new == pytest.approx([600, 0, 0, -600, 0, 0])
