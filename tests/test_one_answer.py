"""A series or a total has one forecast wherever it is shown, and its assumptions go with it."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from forecasting.analysis.summing import reconciled, sum_of
from forecasting.analysis.whatif import baseline, what_if
from forecasting.reporting.tables import planning

from forecasting import Combination, InputError
from forecasting.analysis import Analysis, results
from forecasting.analysis.scenario import Effect, Scenario
from forecasting.budget.files import budget_series, budgets_in, other_owner
from forecasting.models import METHODS, Naive
from forecasting.portfolio import tables
from forecasting.portfolio.portfolio import TOTAL, Portfolio
from forecasting.presenting.sentences import history_finding
from forecasting.projection.assumptions import assumptions
from forecasting.reading import read_files
from forecasting.reading.options import ReadOptions
from forecasting.reading.rollup import to_months
from forecasting.reading.samples import SAMPLES
from forecasting.saving import file
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from tests.command import floorcast
from tests.made_up import LAW, changed, seasonal, seasonal_values, series

FIGURES = ["forecast", "lower_80", "upper_80", "lower_95", "upper_95"]
A, B, C = (
    series(seasonal_values(60, seed=seed), name=name, keys=Keys(property=name)) for seed, name in enumerate("ABC")
)


def total_of(*members, **settings):
    names = tuple(each.name for each in members)
    return Analysis(dataset=Dataset(members, title="All", default=names), **{"method": "theta"} | settings)


def closed_for(original, months):
    return replace(original, values=np.r_[original.values[:-months], np.zeros(months)])


def by_topic(assumed):
    return {each.topic: each for each in assumed}


def same(left, right):
    np.testing.assert_allclose(np.asarray(left, float), np.asarray(right, float), rtol=1e-9)


def test_nine_casinos_and_borgata_have_one_answer():
    analysis = Analysis(dataset=SAMPLES["atlantic-city"]())
    roll_up, borgata = Portfolio(analysis).run(), analysis.replace(selection=["Borgata"])
    rows = tables.forecasts(roll_up).set_index("series")
    for name, each, in_portfolio in (
        (TOTAL, analysis, roll_up.total()),
        ("Borgata", borgata, roll_up.ledger("Borgata")),
    ):
        shown = results.forecast(each).to_frame()
        same(rows.loc[name, FIGURES], shown)
        same(what_if(each).ledger().forecast.to_frame()[:12], shown)
        same(*(planning.outlook(ledger, 7)[["total", "lower_80"]] for ledger in (in_portfolio, baseline(each))))
    same(Combination().fit(analysis.dataset["Borgata"]).forecast(12).to_frame(), shown)
    same(rows.drop(TOTAL).groupby("period").forecast.sum(), rows.forecast[TOTAL])


def test_the_commands_give_the_pages_total_with_its_assumptions(tmp_path):
    analysis = total_of(A, B, closed_for(C, 8))
    (path := tmp_path / "saved.json").write_bytes(file.dumps(analysis))
    runs = {command: floorcast(command, path) for command in ("forecast", "portfolio", "outlook")}
    for command in ("forecast", "portfolio"):
        same(runs[command].table[FIGURES][:12], results.forecast(analysis).to_frame())
    same(runs["outlook"].table.total, planning.outlook(baseline(analysis), 7).total)
    assert all("C: The series ends closed, and is assumed to reopen in 2015-01" in run.errors for run in runs.values())
    first = assumptions(analysis)[0]
    assert (first.topic, first.series) == ("reopening", "C")
    same(first.size, results.forecast(analysis.alone("C")).point.sum())


@pytest.mark.parametrize("measure", ["series", "tax"])
def test_a_group_and_a_scenario_are_the_same_as_their_selection(measure):
    shuts = Scenario(name="Shuts", effects=[Effect(name="x", start="2015-03-01", size=-100, series="A")])
    edits = [{"name": name, "keys": {"group": "North"}} for name in "AB"]
    analysis = total_of(A, B, C, edits=edits).with_plan(law=LAW, measure=measure, scenarios=[shuts])
    selected = what_if(analysis.replace(selection=["A", "B"])).ledger(shuts)
    same(Portfolio(analysis).run().total("North", shuts).paths, selected.paths)
    assert selected.point[2:] == pytest.approx(what_if(analysis.alone("B")).ledger().point[2:], rel=0.02)


def test_reconciling_leans_to_the_surer_forecast_and_is_stated():
    assert reconciled(*np.array([[100.0], [1], [110], [4]])) == pytest.approx([102])
    analysis = total_of(A, B, C)
    members = sum(results.forecast(analysis.alone(name)).point.sum() for name in "ABC")
    stated = by_topic(assumptions(analysis))["reconciliation"].size
    same(members + stated, results.forecast(analysis).point.sum())


def test_reconciling_never_waters_down_a_closure():
    analysis = total_of(A, B, closed_for(C, 2), edits=[{"name": "C", "reopens": "never"}])
    same(results.forecast(analysis).point, sum(results.forecast(analysis.alone(name)).point for name in "AB"))


def test_what_is_entered_on_a_total_counts_everywhere():
    plain = total_of(series([100] * 40, name="A"), series([50] * 40, name="B"), method="naive")
    typed = plain.replace(edits=[{"name": "All", "values": [("2013-05", 180)]}])
    forecast = results.forecast(typed)
    assert (str(forecast.periods[0]), forecast.point[0]) == ("2013-06", pytest.approx(180))
    same(Portfolio(typed).run().total().point[:12], forecast.point)
    same(what_if(typed.with_plan(measure="tax", law=LAW)).ledger().values[39:42], [7.5, 9, 9])
    found = by_topic(forecast.assumptions)
    assert (found["entries on the total"].size, found["typed values"].size) == pytest.approx((360, 180))


def test_a_member_that_fails_is_left_out_and_named_with_its_size():
    analysis = total_of(A, B, series([5, 6], start="2014-11", name="New"), method="ets")
    failed = by_topic(assumptions(analysis))["failed member"]
    assert (failed.series, failed.size) == ("New", 11)
    same(results.forecast(analysis).point, Portfolio(analysis).run().total().point[:12])
    same(results.history(analysis).values, A.values + B.values)


@pytest.mark.filterwarnings("ignore:.* tasks ")
def test_progress_is_reported_and_interrupted_work_is_kept():
    analysis, seen = total_of(*(series([7 + at] * 30, name=str(at)) for at in range(4)), method="naive"), []

    def leave(done, count):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sum_of(analysis, leave)
    sum_of(analysis, lambda *step: seen.append(step))
    assert seen == [(2, 4), (3, 4), (4, 4)]


@pytest.mark.parametrize("method", METHODS)
def test_a_fit_survives_the_journey_from_a_worker(method):
    fit = METHODS[method].replace(calibrate=False).fit(A)
    same(pickle.loads(pickle.dumps(fit)).forecast(3).point, fit.forecast(3).point)


def test_a_month_in_progress_is_forecast_whole_and_shown():
    months = to_months(series([10] * len(pd.date_range("2022-01-01", "2024-09-14")), "D", "2022-01-01"))
    analysis = Analysis(dataset=Dataset((months,)), method="naive").with_plan(fiscal_start=1)
    forecast = results.forecast(analysis)
    assert str(forecast.periods[0]) == "2024-09"
    same(forecast.to_frame(), Naive().fit(months).forecast(12).to_frame())
    year = planning.outlook(baseline(analysis), 1).iloc[0]
    same(year.total, year.actual_to_date + forecast.point[:4].sum())
    assert "140 so far" in str(by_topic(forecast.assumptions)["part period"])
    assert "3.66K in the 12 months to 2024-08" in history_finding(months)


def test_a_python_forecast_says_what_it_assumes():
    def assumed(data):
        return by_topic(Combination(calibrate=False).fit(data).forecast(3).assumptions)

    usual = seasonal(60)
    assert not assumed(usual)
    assert assumed(changed(usual, -1, 10 * usual.values[-1]))["doubtful last value"].size > 8 * usual.values[-1]
    assert "2012-07" in str(assumed(changed(usual, 30, 3000))["events left out"])
    depressed = replace(usual, values=usual.values * np.r_[[1] * 54, 0, 0, 0.3, 0.4, 0.5, 0.6])
    assert assumed(depressed)["recovery"].size > 0
    assert "machines" in str(assumed(replace(usual, drivers=(replace(B, name="machines"),)))["future drivers"])


def test_a_totals_budget_shows_on_the_portfolio_in_any_measure():
    analysis = total_of(A, B, C)
    analysis = analysis.replace(plan=analysis.plan.with_budgets("All", {2015: 40_000}))
    expected = planning.budgets(baseline(analysis), analysis.plan)
    taxed = analysis.with_plan(measure="tax", law=LAW).replace(selection=["A"])
    roll_up = Portfolio(taxed).run()
    shown = planning.budgets(roll_up.total(), roll_up.plan)
    same(shown.drop(columns="unit"), expected.drop(columns="unit"))
    assert shown.unit[0].kind == "win"
    assert tables.scenarios(roll_up).budget_chance_percent[0] == expected.chance_percent[0]


def budget(text):
    return budget_series(read_files([("budget.csv", text.encode())], ReadOptions(), "Y"), A)


@pytest.mark.parametrize("text", ["Year,Budget\n2015,9000", "Fiscal year,A,B\nFY2015,9000,1\n"])
def test_a_budget_of_one_year_is_read(text):
    assert budgets_in(budget(text), A, 7) == {2015: 9000}
    assert not other_owner(budget(text), A, "ABC")


def test_another_casinos_budget_is_pointed_out():
    assert other_owner(budget("Year,Caesars budget\n2015,9000\n2016,9500"), A, "ABC") == "Caesars"


@pytest.mark.parametrize(("amount", "message"), [("-5000000", "more than 0"), ("80%", "percentages")])
def test_an_impossible_budget_is_refused(amount, message):
    with pytest.raises(InputError, match=message):
        budgets_in(budget(f"Year,Amount\n2015,{amount}\n2016,{amount}"), A, 7)


@pytest.mark.parametrize("name", ["", "  "])
def test_a_scenario_needs_a_name(name):
    with pytest.raises(InputError, match=r"^A scenario needs a name"):
        Scenario(name=name)
