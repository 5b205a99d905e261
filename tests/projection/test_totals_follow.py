"""A total follows new data and corrected keys, and is the same figure on every page."""

import re
from io import BytesIO
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from forecasting import Unit, read
from forecasting.analysis import Analysis
from forecasting.analysis.keying import with_keys
from forecasting.analysis.samples import open_sample
from forecasting.analysis.scenario import Effect
from forecasting.budget.drafting import Draft
from forecasting.budget.tables import against_budget, variance
from forecasting.core.home import APP_FOLDER
from forecasting.exports import series as files
from forecasting.exports.portfolio import workbook
from forecasting.market.edits import Edits
from forecasting.market.totals import WHOLE_MARKET
from forecasting.outlook.sentences import year_finding
from forecasting.outlook.view import Outlook
from forecasting.portfolio import tables as portfolio_tables
from forecasting.portfolio.portfolio import Portfolio
from forecasting.projection import project
from forecasting.reading.options import ReadOptions
from forecasting.series.keys import Keys
from forecasting.ui.data.editing import figures
from forecasting.updates import earlier_forecasts, issuing
from forecasting.updates.updating import opened, proposed
from tests.support.files import load
from tests.support.made_up import seasonal_values, series
from tests.support.plans import (
    JANUARY,
    estimated,
    flat,
    market_of,
    noisy,
    official,
    year_total,
)
from tests.support.scenarios import planning
from tests.support.scenarios import totals as table

DATA = Path(__file__).parents[1] / "data" / "totals"


def updated(analysis, file):
    update = proposed(analysis, [file])
    return issuing.with_records(update.after, map(issuing.issue, issuing.due(update)))


def with_event_on_all(analysis, month):
    analysis = analysis.replace(method="naive", selection=WHOLE_MARKET)
    return analysis.with_edits(Edits(name=WHOLE_MARKET).with_event("Storm", "spike", month, month))


def year_file(first, months=12, **wins):
    index = pd.period_range(first, periods=months, freq="M", name="Month")
    return f"{first}.csv", pd.DataFrame({f"{name} win": win for name, win in wins.items()}, index).to_csv().encode()


def test_all_properties_takes_in_a_new_casino_and_keeps_its_event_and_its_earlier_forecast():
    before = with_event_on_all(opened([year_file("2020-01", Alder=100, Birch=50)], ReadOptions()), "2020-06")
    after = updated(before, year_file("2021-01", 3, Alder=100, Birch=50, Cedar=7))
    assert (after.subject, after.series.values[-1]) == (WHOLE_MARKET, 157)
    assert Outlook.of(after).ledger.point[0] == pytest.approx(157)
    assert [event.name for event in after.series.events] == ["Storm"]
    (issued,) = earlier_forecasts.on_record(after)
    assert (issued.cutoff, issued.forecast[0]) == ("2020-12", pytest.approx(150))


def test_pennsylvanias_new_casino_joins_all_properties(regulator_files):
    old, new = (
        (name, (regulator_files / name).read_bytes())
        for name in ("pennsylvania-slots-fy22.csv", "pennsylvania-slots-fy23.csv")
    )
    before = with_event_on_all(opened([old], ReadOptions()), "2022-01")
    after = updated(before, new)
    assert set(after.market.names_in(after.subject)) > set(before.market.names_in(before.subject))
    assert after.series.values[-1] == pytest.approx(201.5e6, abs=5e4)
    assert (len(after.series.events), len(earlier_forecasts.on_record(after))) == (1, 1)


@pytest.mark.parametrize(
    ("name", "keys", "left_out"),
    [
        (
            "one-key-misguessed.csv",
            {("Cedar slots", "kind"): "win", ("Cedar slots", "property"): "Cedar"},
            ["Alder coin-in"],
        ),
        ("one-volume-among-wins.csv", {("Online", "kind"): "volume"}, ["Online", "Visitors"]),
        ("one-volume-among-wins.csv", {("Cedar", "role"): "derived"}, ["Cedar", "Visitors"]),
    ],
)
def test_totals_follow_corrected_keys(name, keys, left_out):
    analysis = Analysis(dataset=read(DATA / name), method="naive", selection=WHOLE_MARKET).with_plan(fiscal_start=1)
    analysis = with_keys(analysis, keys)
    wins = pd.read_csv(DATA / name, index_col=0).drop(columns=left_out).sum(axis=1)
    assert Outlook.of(analysis).ledger.history.values == pytest.approx(wins.to_numpy())
    year = year_total(analysis, 2026)
    assert year == pytest.approx(wins["2026-01":].sum() + Outlook.of(analysis).ledger.point[:6].sum())
    assert estimated(analysis, 2026)["Total"] == pytest.approx(year)
    assert Portfolio.of(analysis).sums[0].values == pytest.approx(
        project(analysis, years=3).ledger(WHOLE_MARKET).values
    )


def test_a_casino_keyed_as_derived_leaves_the_samples_total_on_every_page():
    usual = open_sample("atlantic-city").replace(method="naive")
    keyed = with_keys(usual, {("Resorts", "role"): "derived"})
    others = set(usual.market.names_in(usual.subject)) - {"Resorts"}
    expected = sum(year_total(keyed, 2028, name) for name in others)
    assert [year_total(keyed, 2028), estimated(keyed, 2028)["Total"]] == pytest.approx([expected] * 2)


def test_nevadas_estimate_has_a_row_for_the_rest_of_the_state():
    analysis = open_sample("nevada").replace(method="naive")
    rows, areas = estimated(analysis, 2028), pd.read_csv(APP_FOLDER / "data" / "nevada_win.csv", index_col=0)
    assert rows["Total"] == pytest.approx(year_total(analysis, 2028, "Statewide"))
    assert rows["Total"] == pytest.approx(sum(rows[name] for name in analysis.market.names_in("Statewide")))
    rest = areas["Statewide"] - areas["Clark County"] - areas["Reno"]
    assert analysis.catalogue["Rest of Statewide"].values[-12:] == pytest.approx(rest.to_numpy()[-12:], abs=10)


def test_a_total_has_one_chance_of_its_budget():
    analysis = noisy()
    budget = year_total(analysis, 2015) * 0.99
    analysis = analysis.replace(plan=analysis.plan.with_budgets("Total", {2015: budget}))
    paths = sum(project(analysis).ledger(game).paths[:, :12].sum(axis=1, dtype=float) for game in ("Slots", "Poker"))
    chance = 100 * np.mean(paths >= budget)
    assert 50 < chance < 95
    views = [Outlook.of(analysis.replace(selection=name)) for name in ("Total", WHOLE_MARKET, ["Slots", "Poker"])]
    for outlook in [*views, Portfolio.of(analysis).outlook]:
        assert against_budget(outlook.ledger, outlook.budgets, 7).chance_percent[0] == pytest.approx(chance)
        assert f"is {chance:.0f}%" in year_finding(outlook)
    assert table(planning(analysis)).budget_chance_percent[2015, "S"] == pytest.approx(chance)


def test_a_totals_variance_is_the_sum_of_its_games():
    plan = Draft(noisy()).adopted().plan
    later = noisy(51, plan=plan)
    by_hand = [
        later.dataset[game].values[-3:].sum() - sum(list(plan.monthly_budgets_of(game).values())[:3])
        for game in ("Slots", "Poker")
    ]
    rows = variance(Draft(later).sheet, ["game"]).set_index("game").variance
    assert rows.to_dict() == pytest.approx({"Slots": by_hand[0], "Poker": by_hand[1], "Total": sum(by_hand)})


def test_a_driver_with_no_effect_on_one_source_barely_moves_the_total():
    casinos = [
        series(seasonal_values(60, seed=seed), name=name, keys=Keys(name), unit=Unit(kind="win"))
        for seed, name in enumerate("ABC")
    ]
    noise = series(np.random.default_rng(9).uniform(90, 110, 60), name="Noise")
    usual = market_of(*casinos, noise, method="combination")
    driven = usual.with_edits(Edits(name="A", drivers=["Noise"]))
    moved = year_total(driven, 2015) - year_total(usual, 2015)
    assert moved == pytest.approx(year_total(driven, 2015, "A") - year_total(usual, 2015, "A"), abs=1e-6)
    assert abs(moved) < 0.002 * year_total(usual, 2015)


def test_the_workbooks_have_one_official_figure():
    """1,800 a year, less a tenth."""
    analysis = official(market_of(flat("A", 100), flat("B", 50)), Effect(name="Ban", start=JANUARY, size=-10))
    for content in (files.workbook(analysis), workbook(Portfolio.of(analysis))):
        book = openpyxl.load_workbook(BytesIO(content), data_only=True)
        for name in {"Summary", "Outlook", "Estimate"} & set(book.sheetnames):
            cells = str(
                [round(cell, 3) if isinstance(cell, float) else cell for line in book[name].values for cell in line]
            )
            assert re.search(r"1620|1\.62\b|1\.62K", cells), name
            assert "total 1.8K" not in cells
        assert ("Baseline", 1800) in [line[1:3] for line in book["Scenarios"].values]
    assert portfolio_tables.summary(Portfolio.of(analysis)).next_year.tolist() == pytest.approx([1080, 540])
    assert year_finding(Outlook.of(analysis)).startswith("Under “Plan”: FY2014 win should total 1.62K")


def test_a_hold_column_in_percent_may_be_under_1():
    months = pd.period_range("2020-01", periods=24, freq="M")
    dataset = load("Month,Handle,Hold %\n" + "".join(f"{month},1000,0.91\n" for month in months))
    assert project(Analysis(dataset=dataset, method="naive")).ledger("Handle", "win").values == pytest.approx(9.1)
    assert figures("Hold", dataset["Hold %"]).read("7.5%") == 7.5


def test_a_budget_that_is_met_needs_nothing_more_and_an_equal_one_has_no_variance():
    analysis = market_of(flat("A", 0.1 + 0.2, 54))
    met, equal = (
        Outlook.of(analysis.replace(plan=analysis.plan.with_budgets(analysis.subject, {2014: amount})))
        for amount in (1.5, 3.6)
    )
    assert year_finding(met).endswith("The actuals to date already meet the budget of 1.5.")
    assert against_budget(met.ledger, met.budgets, 1).already_met[0] == "met"
    assert against_budget(equal.ledger, equal.budgets, 1).variance[0] == 0
