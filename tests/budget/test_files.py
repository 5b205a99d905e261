"""Budgets by year and by month, typed or from a file."""

import pandas as pd
import pytest

from forecasting.analysis.plan import Plan
from forecasting.analysis.samples import open_sample
from forecasting.budget.drafting import with_typed_hold
from forecasting.budget.files import budgets_in, read_budget, taken
from forecasting.reading import read_files
from forecasting.reading.options import ReadOptions
from forecasting.saving import links
from forecasting.series.fiscal import months_of
from forecasting.series.periods import labels
from tests.support.files import load
from tests.support.made_up import seasonal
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
