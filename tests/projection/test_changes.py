"""What effects, drivers, typed values and hold do to the forecast."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from forecasting.analysis import Analysis
from forecasting.analysis.scenario import Effect, HoldChange, Scenario
from forecasting.market.edits import Edits
from forecasting.market.totals import WHOLE_MARKET, Total
from forecasting.projection import project
from forecasting.projection.timing import multipliers, sizes
from forecasting.reading.meaning.keys import with_keys
from forecasting.reading.samples import SAMPLES
from forecasting.scenarios.templates import TEMPLATES, started
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from tests.support.made_up import LAW, seasonal, series
from tests.support.plans import JANUARY, driven_by_machines, flat, market_of, official, waterfall
from tests.support.scenarios import first_scenario, planning
from tests.support.scenarios import totals as table

PERCENT_BY_MONTH = {
    "A competitor opens": {0: -10 / 6, 2: -5, 5: -10, 40: -10},
    "An expansion": {0: 1, 5: 6, 11: 12, 40: 12},
    "A smoking ban": {0: -15, 11: -15, 12: -14.4, 35: -0.6, 36: 0},
    "Closed for some days": {0: -100 * 7 / 31, 1: 0},
    "A one-off event": {0: 8, 1: 0},
    "A recession": {2: -4, 11: -8, 12: -8 * 18 / 19, 29: -8 / 19, 30: 0},
}


def template(name, start):
    return started(name, market_of(seasonal())).replace(start=start)


@pytest.mark.parametrize("name", TEMPLATES)
def test_templates_by_hand(name):
    percent = 100 * (multipliers(template(name, date(2025, 1, 1)), pd.Period("2025-01"), 48) - 1)
    assert {at: percent[at] for at in PERCENT_BY_MONTH[name]} == pytest.approx(PERCENT_BY_MONTH[name])


def test_a_closure_across_a_months_end():
    closure = template("Closed for some days", date(2025, 1, 29))
    assert multipliers(closure, pd.Period("2025-01"), 3) == pytest.approx([28 / 31, 24 / 28, 1])


def test_brackets_apply_to_a_total_of_one_propertys_games():
    games = [series(seasonal(seed=seed).values, name=name) for seed, name in enumerate(("Slot GGR", "Table GGR"))]
    dataset = with_keys(Dataset((series(games[0].values + games[1].values, name="Total GGR"), *games)))
    projection = project(Analysis(dataset=dataset, method="naive").with_plan(law=LAW))
    assert projection.ledger("Total GGR", "tax").point == pytest.approx(0.05 * projection.ledger("Total GGR").point)


def test_effects_stack_on_shared_draws_and_the_waterfall_adds_up():
    effects = [Effect(name=name, start=date(2018, 1, 1), size=size) for name, size in (("Down", -10), ("Up", 20))]
    scenario = Scenario(name="Both", effects=effects).with_override("made up", "2018-02", 7)
    outlook = first_scenario(market_of(seasonal(), method="combination", scenarios=[scenario]))
    changed, usual = outlook.ledger, outlook.projection.baseline.ledger("made up")
    np.testing.assert_allclose(np.delete(changed.paths / usual.paths, 1, axis=1), 1.08)
    assert set(changed.paths[:, 1]) == {7}
    steps = pd.Series(waterfall(outlook, 2018))
    assert list(steps.index) == ["Baseline", "Down", "Up", "Typed values"]
    assert steps.tolist()[1:] == pytest.approx([steps.iloc[0] * 0.9, steps.iloc[0] * 1.08, changed.point[:12].sum()])


def test_a_scenario_with_other_values_of_a_driver():
    analysis = Analysis(dataset=driven_by_machines(), edits=[Edits(name="win", drivers=["machines"])])
    more = Scenario(name="More").with_override(
        "win", "2018-02", driven_by_machines()["machines"].values[-1] + 100, "machines"
    )
    added = project(analysis, more).ledger("win").point - project(analysis).ledger("win").point
    assert added[:3] == pytest.approx([0, 200, 0], abs=25)


def test_an_effect_on_one_property_moves_a_total_by_its_share():
    members = Dataset((series([30] * 24, name="A"), series([70] * 24, name="B")))
    halved = Scenario(name="x", effects=[Effect(name="x", start=date(2012, 1, 1), size=-50, series="A")])
    assert project(Analysis(dataset=members), halved).ledger(Total(picked=["A", "B"])).point == pytest.approx(85)


def test_the_files_hold_is_found_by_itself():
    analysis = Analysis(dataset=SAMPLES["strip-and-reno"](), method="naive")
    np.testing.assert_allclose(
        project(analysis).ledger(analysis.subject, "win").history.values,
        analysis.dataset["Las Vegas Strip / slot_win"].values,
    )


def test_a_range_widens_the_paths_with_one_draw_for_a_whole_total():
    effect = Effect(name="x", start=JANUARY, size=0).with_range(-5, -15)
    found = table(planning(market_of(flat("A", 100), flat("B", 100)), effect)).loc[2014, "S"]
    assert found[["total", "lower_80", "upper_80"]].tolist() == pytest.approx([2160, 2040, 2280], rel=1e-3)
    assert sizes(effect, 2000).max() <= 0
    assert sizes(effect.with_range(-100, -60), 2000).min() == -100


def test_an_effect_starts_on_the_series_in_view():
    analysis = market_of(flat("A", 100), flat("B", 50))
    only_a = started("Closed for some days", analysis.replace(selection=["A"]))
    assert first_scenario(planning(analysis, only_a)).ledger.point[0] == pytest.approx(150 - 100 * 7 / 31)
    assert started("A recession", analysis).series == (WHOLE_MARKET,)


@pytest.mark.parametrize(("given", "kind"), [(80, "win"), (8, "hold"), (0.08, "hold")])
def test_hold_from_a_column_of_win_or_of_hold(given, kind):
    analysis = market_of(flat("Coin-in", 1000, kind="volume", keys=Keys("A")), flat("A", given, kind=kind))
    assert project(analysis).ledger("Coin-in", "win").values == pytest.approx(80)
    raised = official(analysis, HoldChange(name="Tighter", start=JANUARY, size=0.5))
    assert project(raised).ledger("Coin-in", "win").values[46:50] == pytest.approx([80, 80, 85, 85])
    assert project(raised).ledger("Coin-in").values == pytest.approx(1000)


def test_a_typed_hold_and_its_deviation():
    win = project(market_of(flat("Coin-in", 200, kind="volume"), hold=10, hold_deviation=1)).ledger("Coin-in", "win")
    assert win.values == pytest.approx(20)
    assert win.paths.std() == pytest.approx(2, rel=0.1)
