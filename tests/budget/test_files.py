"""Budgets by year and by month, typed or from a file."""

import pandas as pd
import pytest

from forecasting.analysis import Analysis
from forecasting.analysis.plan import Plan
from forecasting.analysis.samples import open_sample
from forecasting.budget.drafting import with_typed_hold
from forecasting.budget.files import all_taken, budgets_in, doubt_about, read_budget, read_budgets, taken
from forecasting.market.totals import WHOLE_MARKET, Total
from forecasting.reading import read_files
from forecasting.reading.options import ReadOptions
from forecasting.saving import links
from forecasting.series.fiscal import months_of
from forecasting.series.periods import labels
from tests.support.columns import table
from tests.support.files import load
from tests.support.made_up import seasonal, seasonal_values
from tests.support.plans import casino

FY2013 = labels(months_of(2013, 7))


def test_twelve_months_are_their_years_budget_and_a_year_never_has_two():
    plan = Plan().with_budgets("x", {2013: 5}).with_monthly_budgets("x", dict.fromkeys(FY2013[:11], 2))
    assert plan.budgets_of("x") == {2013: 5}
    plan = plan.with_monthly_budgets("x", {FY2013[11]: 2})
    assert (plan.budgets_of("x"), plan.budgets_of("x", adds_up=False), plan.budgets) == ({2013: 24}, {2013: 2}, ())
    assert plan.replace(fiscal_start=1).budgets_of("x") == {}
    plan = plan.with_budgets("x", {2013: 30})
    assert (plan.budgets_of("x"), plan.monthly_budgets) == ({2013: 30}, ())


def from_file(text, analysis):
    return taken(analysis, read_budget(("budget.csv", text.encode()), analysis.series))


@pytest.mark.parametrize(
    ("text", "months", "years"),
    [
        ("Month,Budget\n2012-08,130", {"2012-08": 130}, {}),
        ("Fiscal year,Budget\nFY2013,1500", {}, {2013: 1500}),
        (
            "Month,Budget\n2012-06,110\n2012-07,120\n2012-08,0\n2012-09,5",
            {"2012-07": 120, "2012-08": 0, "2012-09": 5},
            {},
        ),
        (
            "Day,Budget\n" + "".join(f"{day},2\n" for day in pd.period_range("2012-07-20", "2012-09-03")),
            {"2012-08": 62},
            {},
        ),
        ("Month,Budget\n" + "".join(f"{month},10\n" for month in FY2013), dict.fromkeys(FY2013, 10), {2013: 120}),
    ],
    ids=["one month", "one year", "with a past month", "days", "twelve months"],
)
def test_a_budget_file_gives_months_or_years(text, months, years):
    plan = from_file(text, casino()).plan
    assert (plan.monthly_budgets_of("Total"), plan.budgets_of("Total")) == (months, years)


def test_a_file_of_several_budgets_gives_the_one_of_the_series_game_and_measure():
    text = "Month,Slot win budget,Coin-in budget,Poker win budget\n2012-07,5,50,1\n2012-08,6,60,2"
    assert from_file(text, casino(selection=["Poker"])).plan.monthly_budgets_of("Poker") == {"2012-07": 1, "2012-08": 2}


def test_a_link_holds_no_budget_or_typed_hold():
    analysis = with_typed_hold(open_sample("macau"), "x", "2030-01", 7.77)
    query = links.to_query(analysis.replace(plan=analysis.plan.with_monthly_budgets("x", {"2030-01": 4242})))
    assert ("2030" in query, "without=budgets" in query) == (False, True)


def test_budgets_from_files():
    monthly = "month,Budget\n" + "".join(f"{month},5\n" for month in pd.period_range("2024-07", periods=15, freq="M"))
    assert budgets_in(load(monthly).series[0], seasonal(), 7) == {2025: 60}
    assert budgets_in(load("Year,Plan\nFY2025,70\nFY2026,80").series[0], seasonal(), 7) == {2025: 70, 2026: 80}


def test_a_budget_belongs_to_one_fiscal_calendar():
    plan = Plan().with_budgets("x", {2027: 5})
    assert (plan.budgets_of("x"), plan.replace(fiscal_start=1).budgets_of("x")) == ({2027: 5}, {})


def test_a_budget_file_of_one_year():
    budgets = read_files([("budget", b"Fiscal year,Budget\nFY2027,3000")], ReadOptions(), "Y")
    assert budgets_in(budgets.series[0], seasonal(), 7) == {2027: 3000}


def two_casinos(**settings):
    names = [f"{owner} {what}" for owner in ("Alder", "Birch") for what in ("coin-in", "slot win", "table win")]
    columns = {name: seasonal_values(30, seed=seed) * (10 if "coin" in name else 1) for seed, name in enumerate(names)}
    return Analysis(dataset=load(table(columns, "2010-01")), **settings)


@pytest.mark.parametrize(
    ("text", "in_view", "expected"),
    [
        (
            "Month,Casino,Coin In,Slot Win\n2012-07,Alder,1,2\n2012-07,birch,3,4\n2012-08,Alder,5,6\n2012-08,birch,7,8",
            WHOLE_MARKET,
            {"Alder coin-in": 1, "Alder slot win": 2, "Birch coin-in": 3, "Birch slot win": 4},
        ),
        (
            "Month,Alder,Birch,Total\n2012-07,1,2,3\n2012-08,4,5,9",
            WHOLE_MARKET,
            {Total(property="Alder"): 1, Total(property="Birch"): 2, WHOLE_MARKET: 3},
        ),
        (
            "Month,Slot Win,Table Win\n2012-07,1,2\n2012-08,4,5",
            Total(property="Birch"),
            {"Birch slot win": 1, "Birch table win": 2},
        ),
    ],
    ids=["by property and game", "by property", "one property's games"],
)
def test_each_column_is_the_budget_of_what_it_names(text, in_view, expected):
    analysis = two_casinos(selection=in_view)
    plan = all_taken(analysis, read_budgets(("budget.csv", text.encode()), analysis)).plan
    assert {subject: plan.monthly_budgets_of(subject)["2012-07"] for subject in plan.budgeted} == expected


@pytest.mark.parametrize(("monthly", "is_doubted"), [(0.125, True), (125, False), (1250, True)])
def test_a_budget_of_another_size_is_doubted(monthly, is_doubted):
    total = casino().series
    budget = read_budget(("budget.csv", f"Month,Budget\n2012-07,{monthly}\n2012-08,{monthly}".encode()), total)
    assert ("a year, but Total had 1.44K" in doubt_about(budget, total, ())) == is_doubted
