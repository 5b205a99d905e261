"""A series or a total has one forecast wherever it is shown, and its assumptions go with it."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forecasting import Combination, InputError
from forecasting.analysis import Analysis
from forecasting.analysis.keying import with_keys
from forecasting.analysis.scenario import Effect, Scenario
from forecasting.budget.files import budget_series, budgets_in, other_owner
from forecasting.market.totals import WHOLE_MARKET, Total
from forecasting.models import METHODS, Naive
from forecasting.outlook.tables import fiscal
from forecasting.outlook.view import Outlook
from forecasting.portfolio import tables
from forecasting.portfolio.portfolio import PORTFOLIO_TOTAL, Portfolio
from forecasting.presenting.sentences import history_finding
from forecasting.projection import project
from forecasting.reading import read_files
from forecasting.reading.options import ReadOptions
from forecasting.reading.rollup import to_months
from forecasting.reading.samples import SAMPLES
from forecasting.saving import file
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from tests.support.command import floorcast
from tests.support.made_up import LAW, changed, seasonal, seasonal_values, series

FIGURES = ["forecast", "lower_80", "upper_80", "lower_95", "upper_95"]
A, B, C = (
    series(seasonal_values(60, seed=seed), name=name, keys=Keys(property=name)) for seed, name in enumerate("ABC")
)


def total_of(*members, **settings):
    names = tuple(member.name for member in members)
    return Analysis(dataset=Dataset(members, title="All", default=names), **{"method": "theta"} | settings)


def closed_for(original, months):
    return replace(original, values=np.r_[original.values[:-months], np.zeros(months)])


def by_topic(assumed):
    return {assumption.topic: assumption for assumption in assumed}


def same(left, right):
    np.testing.assert_allclose(np.asarray(left, float), np.asarray(right, float), rtol=1e-9)


def forecast_of(analysis, subject):
    return Outlook.of(analysis.replace(selection=subject)).forecast


def test_nine_casinos_and_borgata_have_one_answer():
    analysis = Analysis(dataset=SAMPLES["atlantic-city"]())
    rows = tables.forecasts(Portfolio.of(analysis).run(scored=False)).set_index("series")
    same(rows.loc[PORTFOLIO_TOTAL, FIGURES], Outlook.of(analysis).forecast.to_frame())
    same(rows.loc["Borgata", FIGURES], forecast_of(analysis, "Borgata").to_frame())
    same(rows.loc["Borgata", FIGURES], Combination().fit(analysis.dataset["Borgata"]).forecast(12).to_frame())
    same(rows.drop(PORTFOLIO_TOTAL).groupby("period").forecast.sum(), rows.forecast[PORTFOLIO_TOTAL])


def test_the_commands_give_the_pages_total_with_its_assumptions(tmp_path):
    outlook = Outlook.of(total_of(A, B, closed_for(C, 3)))
    (path := tmp_path / "saved.json").write_bytes(file.dumps(outlook.analysis))
    runs = {command: floorcast(command, path) for command in ("forecast", "portfolio", "outlook")}
    for command in ("forecast", "portfolio"):
        same(runs[command].table[FIGURES][:12], outlook.forecast.to_frame())
    same(runs["outlook"].table.total, fiscal(outlook.ledger, 7).total)
    assert all("C: The series ends closed, and is assumed to reopen in 2015-01" in run.errors for run in runs.values())
    first = outlook.assumptions()[0]
    assert (first.topic, first.series) == ("reopening", "C")
    same(first.size, forecast_of(outlook.analysis, "C").point.sum())


def test_a_closure_for_good_leaves_the_others_sum():
    analysis = total_of(A, B, closed_for(C, 2), edits=[{"name": "C", "reopens": "never"}])
    same(Outlook.of(analysis).forecast.point, sum(forecast_of(analysis, name).point for name in "AB"))


def test_a_total_takes_in_a_new_property_and_a_corrected_key():
    north = Total(group="North")
    analysis = with_keys(total_of(A, B), {("A", "group"): "North"})
    analysis = analysis.replace(plan=analysis.plan.with_budgets(WHOLE_MARKET, {2015: 40_000}))
    later = with_keys(analysis.replace(dataset=total_of(A, B, C).dataset), {("C", "group"): "north "})
    assert (later.market.names_in(WHOLE_MARKET), later.market.names_in(north)) == (("A", "B", "C"), ("A", "C"))
    assert Outlook.of(later).budgets == {2015: 40_000}


def test_a_method_that_is_chosen_on_a_total_forecasts_it_and_is_shared_down():
    analysis = total_of(A, B, C, method="combination").replace(method="holt")
    whole = Outlook.of(analysis).forecast
    same(whole.point, METHODS["holt"].fit(analysis.series).forecast(12).point)
    parts = [forecast_of(analysis, name).point for name in "ABC"]
    usual = [forecast_of(analysis.replace(method="combination"), name).point for name in "ABC"]
    same(np.divide(parts, whole.point), usual / np.sum(usual, axis=0))


def test_what_is_entered_on_a_total_reaches_its_sources():
    plain = total_of(series([100] * 40, name="A"), series([50] * 40, name="B"), method="naive")
    typed = plain.replace(edits=[{"name": WHOLE_MARKET, "values": [("2013-05", 180)]}])
    forecast = Outlook.of(typed).forecast
    assert (str(forecast.periods[0]), forecast.point[0]) == ("2013-06", pytest.approx(180))
    same([forecast_of(typed, name).point[0] for name in "AB"], [120, 60])
    same(project(typed.with_plan(law=LAW)).ledger(WHOLE_MARKET, "tax").values[39:42], [7.5, 9, 9])
    assert by_topic(Outlook.of(typed).assumptions())["typed values"].size == pytest.approx(180)


def test_a_source_that_fails_is_left_out_and_named_with_its_size():
    outlook = Outlook.of(total_of(A, B, series([5, 6], start="2014-11", name="New"), method="ets"))
    failed = by_topic(outlook.assumptions())["failed source"]
    assert (failed.series, failed.size) == ("New", 11)
    same(outlook.forecast.point, Portfolio.of(outlook.analysis).run().sums[0].point[:12])
    same(outlook.history.values, A.values + B.values)


@pytest.mark.filterwarnings("ignore:.* tasks ")
def test_progress_is_reported_and_interrupted_work_is_kept():
    analysis, seen = total_of(*(series([7 + at] * 30, name=str(at)) for at in range(4)), method="naive"), []

    def leave(done, count):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        project(analysis).prepare(WHOLE_MARKET, progress=leave)
    project(analysis).prepare(WHOLE_MARKET, progress=lambda *step: seen.append(step))
    assert seen == [(2, 4), (3, 4), (4, 4)]


@pytest.mark.parametrize("method", METHODS)
def test_a_fit_survives_the_journey_from_a_worker(method):
    fit = METHODS[method].replace(calibrate=False).fit(A)
    same(pickle.loads(pickle.dumps(fit)).forecast(3).point, fit.forecast(3).point)


def test_a_month_in_progress_is_forecast_whole_and_shown():
    months = to_months(series([10] * len(pd.date_range("2022-01-01", "2024-09-14")), "D", "2022-01-01"))
    analysis = Analysis(dataset=Dataset((months,)), method="naive").with_plan(fiscal_start=1)
    forecast = Outlook.of(analysis).forecast
    assert str(forecast.periods[0]) == "2024-09"
    same(forecast.to_frame(), Naive().fit(months).forecast(12).to_frame())
    year = fiscal(Outlook.of(analysis).ledger, 1).iloc[0]
    same(year.total, year.actual_to_date + forecast.point[:4].sum())
    assert "140 so far" in str(by_topic(Outlook.of(analysis).assumptions())["part period"])
    assert "3.66K in the 12 months to 2024-08" in history_finding(months)


def test_a_shutdown_spares_the_days_already_in_whatever_else_is_typed():
    days = series([10] * len(pd.date_range("2022-01-01", "2024-09-14")), "D", "2022-01-01")
    analysis = Analysis(dataset=Dataset((to_months(days),), unrolled=(days,)), method="naive")
    shut = Scenario(name="Shut", effects=[Effect(name="Shut", start="2024-09-15", size=-100)])
    for scenario in (shut, shut.with_override(days.name, "2024-12", 500)):
        ledger = project(analysis, scenario).ledger(days.name)
        assert (ledger.point[0], ledger.so_far.to_date) == pytest.approx((140, 140))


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


def test_a_closure_that_nine_casinos_share_is_not_listed_nine_times():
    assumed = Outlook.of(Analysis(dataset=SAMPLES["atlantic-city"]())).assumptions()
    for topic in ("events left out", "periods left out"):
        (line,) = (assumption for assumption in assumed if assumption.topic == topic)
        assert line.words.startswith("Bally's: The fit leaves out") and line.words.endswith(" more too.")
