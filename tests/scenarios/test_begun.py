"""Scenarios as their months become actuals."""

import gc
import weakref
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from forecasting.analysis import Analysis
from forecasting.analysis.law import Bracket, Schedule
from forecasting.analysis.scenario import Effect, HoldChange, Scenario
from forecasting.analysis.settings import SarimaSettings, Tuning
from forecasting.market.edits import Edits
from forecasting.outlook.view import Outlook
from forecasting.projection import Projection, counterfactual, project
from forecasting.projection.begun import SO_FAR
from forecasting.reading.samples import SAMPLES
from forecasting.scenarios import comparing, tracking
from forecasting.scenarios.sentences import cost_finding
from forecasting.scenarios.templates import TEMPLATES, started
from forecasting.series.keys import Keys
from tests.support.made_up import LAW, seasonal, seasonal_values, series
from tests.support.plans import JANUARY, driven_by_machines, flat, market_of, waterfall
from tests.support.scenarios import as_predicted, drift, extended, first_scenario, planning
from tests.support.scenarios import totals as table


def assert_steady(analysis, steps, periods=1):
    furthest, signs_changed = drift(analysis, steps, periods)
    assert (furthest < 0.02, signs_changed) == (True, 0), furthest


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_template_stays_right_as_its_months_arrive(template):
    analysis = market_of(seasonal(48), method="theta")
    assert_steady(planning(analysis, started(template, analysis)), 14)


def test_the_smoking_ban_at_borgata_by_the_default_forecast():
    analysis = Analysis(dataset=SAMPLES["atlantic-city"](), selection=["Borgata"])
    assert_steady(planning(analysis, started("A smoking ban", analysis)), 2)


@pytest.mark.parametrize("method", ["seasonal_naive", "sma", "theta"])
def test_stacked_effects_on_one_member_of_a_taxed_total(method):
    members = [series(seasonal_values(48, seed=seed), name=name, keys=Keys(name)) for seed, name in enumerate("AB")]
    law = [Schedule(brackets=[Bracket(rate=5), Bracket(above=6000, rate=30)])]
    effects = [
        Effect(name="Ban", start=JANUARY, size=-30, series="A"),
        Effect(name="Shut", start=date(2014, 2, 10), size=-100, duration=40, unit="days", series="A"),
    ]
    assert_steady(planning(market_of(*members, method=method, measure="tax", law=law), *effects), 4)


def test_days_arrive_through_a_closure():
    analysis = market_of(seasonal(365, "D", growth=0), method="seasonal_naive")
    shut = Effect(name="Shut", start=date(2011, 1, 5), size=-100, duration=20, unit="days")
    assert_steady(planning(analysis, shut), 3, periods=10)


def test_a_scenario_with_a_driver_keeps_the_drivers_part():
    analysis = Analysis(dataset=driven_by_machines(), edits=[Edits(name="win", drivers=["machines"])])
    analysis = analysis.replace(
        method="sarima", tuning=Tuning(sarima=SarimaSettings(d=0, seasonal_d=1, orders=(0, 0, 0, 1)))
    )
    analysis = planning(analysis, Effect(name="Ban", start=date(2018, 1, 1), size=-50))
    later = as_predicted(analysis)
    (scenario,) = later.plan.scenarios
    more = scenario.with_override("win", "2018-03", driven_by_machines()["machines"].values[-1] + 100, "machines")
    point = first_scenario(later).ledger.point
    assert point[:6] == pytest.approx(first_scenario(analysis).ledger.point[1:7])
    assert (project(later, more).ledger("win").point - point)[:3] == pytest.approx([0, 100, 0], abs=35)


def test_assumed_against_seen_by_hand():
    # It assumed -20%, and the first two months came in at 95 and 105: the loss is still a loss.
    ban = Effect(name="Ban", start=JANUARY, size=-20)
    analysis = extended(planning(market_of(flat("A", 100)), ban), {"A": [95, 111]})
    outlook = first_scenario(analysis)
    year = table(analysis).loc[2014]
    assert year[["total", "difference", "surprise"]].to_numpy().tolist() == [
        pytest.approx(row) for row in ([1200, 0, 0], [1006, -240, 46])
    ]
    assert cost_finding(outlook, comparing.costs(outlook), "win").startswith("As assumed, “S” costs 240 in FY2014")
    assert waterfall(outlook, 2014) == pytest.approx({"Baseline": 1200, "Ban": 960, SO_FAR: 1006})
    (seen,) = tracking.seen(outlook)
    assert (seen.assumed_percent, seen.percent) == pytest.approx((-20, 3))
    assert tracking.as_seen(outlook).effects[0].size == 3
    assert Outlook.of(analysis).ledger.point[0] == pytest.approx(
        Outlook.of(analysis.with_plan(scenarios=())).ledger.point[0]
    )


def test_one_scenario_never_moves_another():
    ban, rival = (Effect(name="x", start=day, size=-20) for day in (JANUARY, date(2014, 7, 1)))
    every = [Scenario(name="Ban", effects=[ban]), Scenario(name="Rival", effects=[rival])]
    analysis = extended(market_of(flat("A", 100), scenarios=every), {"A": [80] * 3})
    assert table(analysis).loc[2014].total.to_dict() == pytest.approx(
        {"Baseline": 960, "Rival": 864, "Baseline without “Ban”": 1200, "Ban": 960}
    )
    assert table(analysis.with_plan(scenarios=every[1:])).total[2014, "Rival"] == pytest.approx(864)


@pytest.mark.parametrize(("months", "expected"), [(12, 80), (18, 65), (24, 50), (40, 50)])
def test_in_its_second_year_the_actuals_take_over_from_a_wrong_assumption(months, expected):
    analysis = planning(market_of(flat("A", 100)), Effect(name="Rival", start=JANUARY, size=-20))
    analysis = extended(analysis.with_setting("tuning.adjust", False), {"A": [50] * months})
    assert first_scenario(analysis).ledger.point == pytest.approx(expected)


def test_after_a_short_effect_the_baseline_learns_again():
    analysis = planning(market_of(flat("A", 100)), Effect(name="Fair", start=JANUARY, size=50, duration=1))
    analysis = extended(analysis.with_setting("tuning.adjust", False), {"A": [150, 104]})
    assert first_scenario(analysis).projection.without.ledger("A").values[48:51] == pytest.approx([100, 104, 104])


def test_a_closure_that_began_in_the_last_actual_month_is_a_loss():
    shut = Effect(name="Shut", start=date(2013, 12, 5), size=-100, duration=120, unit="days")
    assert table(planning(market_of(flat("A", 100)), shut)).total[2014, "S"] == pytest.approx(1200 - 300 - 100 * 3 / 30)


def test_an_effect_older_than_the_data_is_taken_as_assumed():
    found = table(planning(market_of(flat("A", 100)), Effect(name="x", start=date(1990, 1, 1), size=-20)))
    assert found.total[2014].tolist() == pytest.approx([1500, 1200])


def test_a_change_in_hold_is_not_counted_again_once_it_is_in_the_file():
    coin_in, win = (replace(flat("A", level, kind=kind), name=kind) for level, kind in ((1000, "volume"), (80, "win")))
    analysis = planning(
        market_of(coin_in, win, measure="win").replace(selection=["volume"]),
        HoldChange(name="Hold", start=JANUARY, size=1),
    )
    later = extended(analysis, {"volume": [1000] * 6, "win": [90] * 6})
    for stage in (analysis, later):
        assert table(stage).total[2014].tolist() == pytest.approx([960, 1080])


@pytest.mark.parametrize("in_view", ["volume", "win"])
def test_a_change_of_hold_is_seen_in_win_whatever_the_volume_did(in_view):
    coin_in = replace(flat("A", 1000, kind="volume"), name="volume")
    win = replace(flat("A", 80), name="win", values=np.resize([78.0, 82.0], len(coin_in)))
    analysis = planning(
        market_of(coin_in, win).replace(selection=[in_view]), HoldChange(name="Hold", start=JANUARY, size=1)
    )
    later = extended(analysis, {"volume": [2000] * 6, "win": [168] * 6})
    (seen,) = tracking.seen(Outlook(later, project(later, later.plan.scenarios[0]), later.subject))
    assert (seen.unit.kind, *seen.amounts.sum()) == ("win", pytest.approx(960), pytest.approx(1080), 1008)
    assert seen.range_80 == pytest.approx((3.3, 6.7), abs=0.2)  # 5% ± 1.28 × 2.55% × √(1/6 + 1/12)


def test_tax_paid_is_not_taken_for_the_tax_on_what_would_have_happened():
    paid = replace(flat("A", 10, kind="tax"), name="tax")
    analysis = market_of(flat("A", 100), paid, measure="tax").replace(selection=["A"])
    analysis = extended(planning(analysis, Effect(name="x", start=JANUARY, size=-20)), {"A": [80] * 6, "tax": [8] * 6})
    assert table(analysis).total[2014].tolist() == pytest.approx([120, 96])


def test_several_old_effects_are_fitted_as_seen_so_that_a_slider_refits_nothing(monkeypatch):
    """100 a month fell by a fifth, and a year later rose by a quarter."""
    analysis = market_of(
        replace(flat("A", 100), start=pd.Period("2018-01"), values=np.repeat([100.0, 80, 100], [24, 12, 36]))
    )
    fitted_to, fitted = set(), counterfactual.fitted
    monkeypatch.setattr(counterfactual, "fitted", lambda model, series: fitted_to.add(series) or fitted(model, series))

    def without(size):
        changes = (("Rival", 2020, size), ("Hotel", 2021, 25))
        effects = [Effect(name=name, start=date(year, 1, 1), size=own) for name, year, own in changes]
        return project(analysis, Scenario(name="Both", effects=effects)).without.ledger("A").point[0]

    assert without(-20) == pytest.approx(100)
    count = len(fitted_to)
    assert (without(-50), len(fitted_to)) == (pytest.approx(160), count)


def test_a_scenario_that_is_no_longer_held_frees_its_paths_at_once():
    """A slider makes one with every move, and the collector of cycles comes far too seldom."""
    analysis = planning(market_of(flat("A", 100), law=LAW), Effect(name="Ban", start=date(2013, 6, 1), size=-20))
    held = first_scenario(analysis).projection
    projection = Projection(held.unshared, held.baseline, held.scenario)
    for stage in (projection.without, projection.assumed, projection.expected):
        stage.ledger("A", "tax")
    alive = [weakref.ref(part) for part in (projection.begun, *projection.steps, projection.expected)]
    gc.disable()
    try:
        del projection, stage
        assert [reference() for reference in alive] == [None] * 4
    finally:
        gc.enable()
