from datetime import date

import numpy as np
import pandas as pd
import pytest
from forecasting.analysis.whatif import baseline, what_if
from forecasting.planning.hold import hold_in, to_win
from forecasting.reporting.tables import planning as tables

from benchmarks.common import gaming_tasks, total_is_inside
from forecasting import SeasonalNaive, Unit
from forecasting.analysis import Analysis
from forecasting.analysis.plan import Plan
from forecasting.analysis.scenario import Effect, Scenario
from forecasting.budget.files import budgets_in, standing
from forecasting.core.home import APP_FOLDER
from forecasting.market.edits import Edits
from forecasting.market.ledger import Ledger
from forecasting.presenting.sentences import forecast_finding
from forecasting.projection.fiscal import totals
from forecasting.projection.timing import multipliers
from forecasting.reading import read_files
from forecasting.reading.keys import with_keys
from forecasting.reading.options import ReadOptions
from forecasting.reading.samples import SAMPLES
from forecasting.scenarios.templates import TEMPLATES, from_template
from forecasting.series.dataset import Dataset
from tests.command import floorcast
from tests.made_up import LAW, seasonal, series
from tests.reading.files import load
from tests.test_adjustment import driven

JANUARY = pd.Period("2025-01")
PERCENT_BY_MONTH = {
    "A competitor opens": {0: -10 / 6, 2: -5, 5: -10, 40: -10},
    "An expansion": {0: 1, 5: 6, 11: 12, 40: 12},
    "A smoking ban": {0: -15, 11: -15, 12: -14.4, 35: -0.6, 36: 0},
    "Closed for some days": {0: -100 * 7 / 31, 1: 0},
    "A one-off event": {0: 8, 1: 0},
    "A recession": {2: -4, 11: -8, 12: -8 * 18 / 19, 29: -8 / 19, 30: 0},
}


def ledger(actuals, paths, start="2023-07", **details):
    paths = np.array(paths, float)
    return Ledger.of(series(actuals, start=start, **details), np.median(paths, axis=0), paths)


@pytest.mark.parametrize("name", TEMPLATES)
def test_templates_by_hand(name):
    percent = 100 * (multipliers(from_template(name, seasonal()).replace(start=date(2025, 1, 1)), JANUARY, 48) - 1)
    assert {at: percent[at] for at in PERCENT_BY_MONTH[name]} == pytest.approx(PERCENT_BY_MONTH[name])


def test_a_closure_across_a_months_end():
    closure = from_template("Closed for some days", seasonal()).replace(start=date(2025, 1, 29))
    assert multipliers(closure, JANUARY, 3) == pytest.approx([28 / 31, 24 / 28, 1])


def test_fiscal_totals_by_hand():
    # The two months miss in opposite directions, so summed bounds would give a range where there is none.
    year = ledger([10] * 12 + [11] * 10, [[11, 15, 9], [13, 13, 9], [15, 11, 9]])
    assert tables.outlook(year, 7).drop(columns="unit").to_numpy().tolist() == [
        pytest.approx([2025, 110, 136, 136, 136, 100 * 16 / 120])
    ]
    quarters = tables.outlook(year, 7, by_quarter=True)
    assert (quarters.quarter.iloc[-1], quarters.total.tolist()) == ("FY2025 Q4", [33, 33, 33, 37])
    assert tables.outlook(year, 8).total.tolist() == [9 * 11 + 35]
    assert tables.outlook(year, 1).empty


def test_closed_months_count_and_a_missing_one_marks_the_year_incomplete():
    assert next(totals(ledger([10] * 8 + [4, 0, 0], [[5]]), 7)).total == 89
    assert np.isnan(next(totals(ledger([10] * 9 + [np.nan, 10], [[5]]), 7)).total)


def test_counts_are_averaged():
    assert next(totals(ledger([10] * 11, [[22]], unit=Unit(kind="count")), 7)).total == 11


def test_a_month_in_progress_is_forecast_and_not_counted_as_well():
    data = series([100] * 35 + [30], incomplete=(pd.Period("2012-12"),))
    total = next(totals(baseline(Analysis(dataset=Dataset((data,)))), 1))
    assert (total.fiscal_year, total.actual_to_date, total.total) == pytest.approx((2012, 1100, 1200))


def test_budget_by_hand():
    total = next(totals(ledger([10] * 10, [[9, 9], [10, 10], [11, 11], [12, 12]]), 7))
    assert standing(total, 122) == (122, -1, 0.5, 11)


def test_budgets_from_files():
    monthly = "month,Budget\n" + "".join(f"{month},5\n" for month in pd.period_range("2024-07", periods=15, freq="M"))
    assert budgets_in(load(monthly).series[0], seasonal(), 7) == {2025: 60}
    assert budgets_in(load("Year,Plan\nFY2025,70\nFY2026,80").series[0], seasonal(), 7) == {2025: 70, 2026: 80}


@pytest.mark.parametrize(
    "source", [series([8, 30]), series([8, 10], unit=Unit(kind="rate")), series([0.08, 0.1], unit=Unit(kind="rate"))]
)
def test_hold_from_a_column_of_win_or_of_hold(source):
    volume = series([100, 300])
    hold = hold_in(volume, source)
    assert hold[:2] == pytest.approx((0.095, 0.01))
    win = to_win(Ledger.of(volume, np.array([200.0]), np.full((2000, 1), 200.0)), hold, 0.005)
    assert win.values == pytest.approx([8, 30, 20])
    assert win.paths.std() == pytest.approx(2, rel=0.1)


def test_brackets_apply_to_a_total_of_one_propertys_games():
    games = [series(seasonal(seed=seed).values, name=name) for seed, name in enumerate(("Slot GGR", "Table GGR"))]
    dataset = with_keys(Dataset((series(games[0].values + games[1].values, name="Total GGR"), *games)))
    planned = what_if(Analysis(dataset=dataset, method="naive").with_plan(measure="tax", law=LAW))
    assert planned.ledger().point == pytest.approx(0.05 * planned.base.point)


def test_effects_stack_on_shared_draws_and_the_waterfall_adds_up():
    effects = [Effect(name=name, start=date(2018, 1, 1), size=size) for name, size in (("Down", -10), ("Up", 20))]
    scenario = Scenario(name="Both", effects=effects).with_override("made up", "2018-02", 7)
    planned = what_if(Analysis(dataset=Dataset((seasonal(),))))
    changed = planned.ledger(scenario)
    np.testing.assert_allclose(np.delete(changed.paths / planned.base.paths, 1, axis=1), 1.08)
    assert set(changed.paths[:, 1]) == {7}
    steps = tables.waterfall(planned.steps(scenario), 1, 2018)
    assert list(steps.index) == ["Baseline", "Down", "Up", "Typed values"]
    assert steps.tolist()[1:] == pytest.approx([steps.iloc[0] * 0.9, steps.iloc[0] * 1.08, changed.point[:12].sum()])


def test_a_scenario_with_other_values_of_a_driver():
    planned = what_if(Analysis(dataset=driven(), edits=(Edits(name="win", drivers=("machines",)),)))
    more = Scenario(name="More").with_override("win", "2018-02", driven()["machines"].values[-1] + 100, "machines")
    assert (planned.ledger(more).point - planned.base.point)[:3] == pytest.approx([0, 200, 0], abs=25)


def test_outlook_command_agrees_with_the_months():
    source = APP_FOLDER / "data" / "atlantic_city_win.csv", "--series", "Borgata"
    outlook, months = floorcast("outlook", *source).table, floorcast("forecast", *source, "--horizon", 24).table
    assert ",".join(outlook) == "series,fiscal_year,actual_to_date,total,lower_80,upper_80,measure,unit"
    assert outlook.fiscal_year.tolist() == [2027, 2028]
    assert (outlook.total - outlook.actual_to_date).tolist() == pytest.approx(
        [months.forecast[:9].sum(), months.forecast[9:21].sum()]
    )


def test_ranges_of_yearly_totals_hold_on_the_gaming_suite(gaming_suite):
    assert 0.72 <= np.mean([total_is_inside(*task) for task in gaming_tasks(gaming_suite)]) <= 0.88


def test_an_effect_on_one_property_moves_a_total_by_its_share():
    members = Dataset((series([30] * 24, name="A"), series([70] * 24, name="B")))
    halved = Scenario(name="x", effects=[Effect(name="x", start=date(2012, 1, 1), size=-50, series="A")])
    assert what_if(Analysis(dataset=members, selection=("A", "B"))).ledger(halved).point == pytest.approx(85)


def test_the_files_hold_is_found_by_itself():
    analysis = Analysis(dataset=SAMPLES["strip-and-reno"](), method="naive").with_plan(measure="win")
    np.testing.assert_allclose(
        what_if(analysis).ledger().history.values, analysis.dataset["Las Vegas Strip / slot_win"].values
    )


def test_a_budget_belongs_to_one_fiscal_calendar():
    plan = Plan().with_budgets("x", {2027: 5})
    assert (plan.budgets_of("x"), plan.replace(fiscal_start=1).budgets_of("x")) == ({2027: 5}, {})


def test_a_budget_file_of_one_year():
    file = read_files([("budget", b"Fiscal year,Budget\nFY2027,3000")], ReadOptions(), "Y")
    assert budgets_in(file.series[0], seasonal(), 7) == {2027: 3000}


def test_a_few_days_are_compared_with_the_same_weekdays_a_year_earlier():
    weeks = series(np.tile([100.0, 100, 100, 100, 300, 400, 200], 60), "D")
    assert "level with a year earlier" in forecast_finding(weeks, SeasonalNaive().fit(weeks).forecast(5))
