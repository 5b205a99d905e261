"""Budgets by month, and the budget sheet with its variance and its formulas."""

import re
from dataclasses import replace
from datetime import date
from io import BytesIO

import numpy as np
import openpyxl
import pandas as pd
import pytest
from forecasting.analysis.budget_files import taken
from forecasting.analysis.games import floor_of
from forecasting.analysis.whatif import baseline, what_if
from forecasting.planning.hold import typed_hold

from forecasting import read
from forecasting.analysis import Analysis
from forecasting.analysis.plan import Plan
from forecasting.analysis.samples import open_sample
from forecasting.analysis.scenario import Effect, Opening, Override, Scenario
from forecasting.budget import exports
from forecasting.budget.drafting import Budgeting, with_typed_hold
from forecasting.budget.files import read_budget
from forecasting.budget.sentences import sheet_finding
from forecasting.budget.sheet import Figures, Line
from forecasting.budget.tables import as_text, variance
from forecasting.core.errors import InputError
from forecasting.exports import series as files
from forecasting.presenting.workbook import to_workbook
from forecasting.projection.fiscal import months_of, totals
from forecasting.saving import links
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from forecasting.series.periods import labels
from forecasting.series.units import Unit
from tests.made_up import seasonal_values, series

FY2013 = labels(months_of(2013, 7))


def row(name, values, kind="win", game="", role="plain", scale=1.0, start="2010-07", freq="M"):
    return series(values, freq, start, name, unit=Unit(kind=kind, scale=scale), keys=Keys(game=game, role=role))


def analysis_of(*members, method="naive", **settings):
    return Analysis(dataset=Dataset(members), method=method, **settings)


def casino(later=(), **settings):
    """Two years of 1,000 at 10% and 20 of poker, and then any later months' coin-in, slot win and poker win."""
    coin_in, slots, poker = np.array([*[(1000, 100, 20)] * 24, *later], float).T
    return analysis_of(
        row("Total", slots + poker, role="total"),
        row("Coin-in", coin_in / 1000, "volume", "slots", scale=1000),
        row("Slots", slots, game="slots"),
        row("Poker", poker, game="poker"),
        **settings,
    )


def noisy(length=48, **settings):
    coin_in, slots, poker = (seasonal_values(60, seed=seed, noise=0.05)[:length] for seed in range(3))
    return analysis_of(
        row("Total", slots + poker, role="total"),
        row("Coin-in", 10 * coin_in, "volume", "slots"),
        row("Slots", slots, game="slots"),
        row("Poker", poker, game="poker"),
        **{"method": "theta"} | settings,
    )


def year_total(analysis, year, *names):
    return next(
        each.total for each in totals(baseline(analysis.replace(selection=names)), 7) if each.fiscal_year == year
    )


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


@pytest.mark.parametrize("text", ["120", "-1", "lots"])
def test_an_impossible_hold_is_refused(text):
    with pytest.raises(InputError, match="0 to 100"):
        typed_hold(text)


def test_the_sheet_by_hand():
    sheet = Budgeting(with_typed_hold(casino(), "Slots", "2012-08", 12)).sheet
    cells = as_text(sheet).set_index("")
    assert list(cells.index) == ["Slots volume", "Slots hold", "Slots win", "Poker win", "Total win", "Last year"]
    assert cells.Aug.tolist() == ["1,000", "12.00", "120.0", "20.0", "140.0", "120.0"]
    assert cells.FY2013.tolist() == ["12,000", "10.17", "1,220.0", "240.0", "1,460.0", "1,440.0"]
    assert cells.Growth["Total win"] == "+1.4%"


def test_the_variance_by_hand():
    adopted = Budgeting(with_typed_hold(casino(), "Slots", "2012-08", 12)).adopted()
    assert (adopted.plan.budgets_of("Total"), adopted.plan.budgets_of("Coin-in")) == ({2013: 1460}, {2013: 12})
    later = Budgeting(casino([(1100, 99, 23), (900, 117, 20)], plan=adopted.plan))
    by_month = variance(later.sheet, ["month"]).drop(columns=["month", "unit"]).to_numpy()
    # July: 100 more coin-in at 10%, and a point less on 1,100. August: 100 less at 12%, and a point more on 900.
    assert by_month == pytest.approx(
        np.array([[120, 122, 2, 10, -11, 3], [140, 137, -3, -12, 9, 0], [260, 259, -1, -2, -2, 3]])
    )
    assert sheet_finding(later.sheet).startswith("After 2 months, win is 1 behind budget: -2 from volume, -2 from hold")
    again = later.adopted().plan.monthly_budgets_of("Total")
    assert [again[month] for month in FY2013[:3]] == pytest.approx([120, 140, 137])


@pytest.mark.parametrize("seed", range(5))
def test_the_parts_add_up_whatever_is_shut_or_unknown(seed):
    random = np.random.default_rng(seed)
    volume, win, budget_volume, budget_win = random.uniform(1, 9, (4, 12)) * random.choice(
        [1, 1, 1, 0, np.nan], (4, 12)
    )
    now = Figures(volume, win)
    split = Line("", "", True, now, now, Figures(budget_volume, budget_win), np.ones(12, bool), win * np.nan).split
    np.testing.assert_allclose(split.from_volume + split.from_hold + split.other, win - budget_win, atol=1e-12)


@pytest.mark.parametrize("whole", [("Total",), ("Slots", "Poker")])
def test_every_row_is_the_forecast_of_the_other_pages(whole):
    analysis = noisy(selection=whole)
    sheet = Budgeting(analysis).sheet
    slots, poker, rest = sheet.lines
    found = [each.sum() for each in (slots.now.volume, slots.now.win, poker.now.win)]
    assert found == pytest.approx([year_total(analysis, 2015, name) for name in ("Coin-in", "Slots", "Poker")])
    assert (rest.title, sheet.win.sum()) == ("Reconciliation", pytest.approx(year_total(analysis, 2015, *whole)))
    assert Budgeting(analysis.with_plan(reconcile_sheet=False)).sheet.win.sum() == pytest.approx(sum(found[1:]))


def test_a_reconciled_budget_has_the_totals_own_variance():
    plan = Budgeting(noisy()).adopted().plan
    later = noisy(51, plan=plan)
    total = variance(Budgeting(later).sheet, ["game"]).iloc[-1]
    budget = sum(list(plan.monthly_budgets_of("Total").values())[:3])
    assert total.variance == pytest.approx(later.series.values[-3:].sum() - budget)
    assert total.variance == pytest.approx(total.variance_from_volume + total.variance_from_hold + total.variance_other)


def test_no_hold_is_made_up():
    analysis = analysis_of(row("Coin-in", [1000] * 24, "volume", "slots"))
    assert "no hold" in sheet_finding(Budgeting(analysis).sheet)
    assert exports.leading(analysis) is None
    with pytest.raises(InputError, match="no hold"):
        Budgeting(analysis).adopted()
    for month in FY2013:
        analysis = with_typed_hold(analysis, "Coin-in", month, 8)
    assert Budgeting(analysis).sheet.win.sum() == pytest.approx(960)


@pytest.mark.parametrize("given", [row("Win", [80] * 24, game="slots"), row("In", [1000] * 24, "volume", "slots")])
def test_a_column_of_hold_gives_the_third_figure(given):
    (line,) = Budgeting(analysis_of(given, row("Hold", [8] * 24, "hold", "slots"))).sheet.lines
    assert (line.now.volume.sum(), line.now.win.sum()) == pytest.approx((12_000, 960))


def test_a_game_that_is_gone_or_unlisted_leaves_the_total_whole():
    keno = [7] * 6
    sheet = Budgeting(
        analysis_of(
            row("Total", np.r_[keno, [0] * 18] + 105, role="total"),
            row("Slots", [100] * 24, game="slots"),
            row("Keno", keno, game="keno"),
        )
    ).sheet
    assert {line.title: line.now.win.sum() for line in sheet.lines} == {"Slots": 1200, "Keno": 0, "Other": 60}


def test_a_year_that_began_before_the_data_gives_no_growth():
    cells = as_text(Budgeting(analysis_of(row("Win", [5] * 8, start="2010-11"))).sheet).set_index("")
    assert (cells.FY2012.Win, cells.FY2011.Win, cells.Growth.Win) == ("60.00", "n/a", "n/a")


def test_two_wins_of_one_game_are_not_added():
    budgeting = Budgeting(analysis_of(row("Gross", [100] * 24), row("Taxable", [90] * 24), selection=["Taxable"]))
    assert budgeting.sheet.win.sum() == 1080
    assert "Gross" in budgeting.assumptions[0].words


def test_days_are_added_up_by_month():
    sheet = Budgeting(
        analysis_of(row("Win", [2] * 375, start="2011-07-01", freq="D")).with_plan(budget_year=2013)
    ).sheet
    assert (sheet.win.tolist(), sheet.is_actual.any()) == ((2 * sheet.months.days_in_month).tolist(), False)


def test_a_link_holds_no_budget_or_typed_hold():
    analysis = with_typed_hold(open_sample("macau"), "x", "2030-01", 7.77)
    query = links.to_query(analysis.replace(plan=analysis.plan.with_monthly_budgets("x", {"2030-01": 4242})))
    assert ("2030" in query, "without=budgets" in query) == (False, True)


def calculated(page, address):
    """As a spreadsheet would, from the formulas alone."""
    if not isinstance(cell := page[address].value, str) or not cell.startswith("="):
        return cell
    code = re.sub(
        r"([A-Z]\d+):([A-Z]\d+)", lambda span: ",".join(each.coordinate for each in page[span[0]][0]), cell[1:]
    )
    code = re.sub(r"[A-Z]\d+", lambda name: f"at('{name[0]}')", code.replace("=", "=="))
    # An argument of IF is worked out only if it is chosen.
    code = re.sub(r'IF\((COUNT\(.*?\)\)==\d+),(.*),"n/a"\)$', r'(\2) if \1 else "n/a"', code)
    names = {
        "at": lambda other: calculated(page, other),
        "SUM": lambda *values: sum(values),
        "COUNT": lambda *values: sum(isinstance(each, int | float) for each in values),
        "IF": lambda test, then, otherwise: then if test else otherwise,
    }
    return eval(code, names)


def sheets_of(analysis):
    content = to_workbook("", exports.first_sheets(Budgeting(analysis)))
    return [openpyxl.load_workbook(BytesIO(content), data_only=stored).worksheets[0] for stored in (False, True)]


def test_the_workbooks_formulas_give_its_stored_values_and_follow_a_new_hold():
    analysis = noisy(51, plan=Budgeting(noisy()).adopted().plan)
    live, stored = sheets_of(analysis)
    formulas = [cell.coordinate for line in live.iter_rows() for cell in line if cell.data_type == "f"]
    assert (live["A8"].value, live["E8"].value, live["N11"].value) == ("Slots win", "=E6*E7", "=SUM(B11:M11)")
    assert [calculated(live, each) for each in formulas] == pytest.approx([stored[each].value for each in formulas])
    live["E7"] = 0.2
    _, typed = sheets_of(with_typed_hold(analysis, "Slots", "2014-10", 20))
    assert [calculated(live, each) for each in formulas] == pytest.approx([typed[each].value for each in formulas])
    assert typed["N11"].value > stored["N11"].value


def test_a_blank_hold_in_the_workbook_is_no_win_of_0():
    live, stored = sheets_of(analysis_of(row("Coin-in", [1000] * 24, "volume", "slots")))
    assert calculated(live, "B8") == calculated(live, "N8") == stored["N8"].value == "n/a"
    live["B7"] = 0.08
    assert (calculated(live, "B8"), calculated(live, "N8")) == (80, "n/a")


def test_the_sheet_leads_a_propertys_files(monkeypatch):
    monkeypatch.setattr(files, "to_workbook", lambda subject, sheets: list(sheets))
    monkeypatch.setattr(files, "to_report", lambda *parts: list(parts[-1]))
    assert (files.workbook(casino())[0], files.report(casino())[0]) == ("Budget sheet", "Budget")
    assert "Budget sheet" not in files.workbook(analysis_of(row("Win", [5] * 24)))


def test_rivers_needs_no_column_linked_by_hand(regulator_files):
    analysis = Analysis(dataset=read(regulator_files / "new-york-rivers.xlsx"), method="seasonal_naive")
    assert [(game.volume, game.win) for game in floor_of(analysis).games] == [
        ("Slot/ETG's Credits Played", "Slot & ETG GGR"),
        ("Table Game Drop", "Table Game GGR"),
        ("", "Poker Table GGR"),
        ("Sports Wagering Handle", "Sports Wagering GGR"),
    ]
    sheet = Budgeting(analysis).sheet
    assert sheet.win.sum() == pytest.approx(year_total(analysis, sheet.fiscal_year, "Total GGR"))


def official(analysis, **changes):
    return analysis.with_plan(scenarios=[Scenario(name="Plan", official=True, **changes)])


@pytest.mark.parametrize("whole", [("Total",), ("Slots", "Poker")])
def test_the_sheet_follows_the_official_scenario_and_a_files_total_feels_its_games_effect(whole):
    ban = Effect(name="Ban", start=date(2013, 1, 1), size=-30, series=["Slots"])
    analysis = official(casino(selection=whole), effects=[ban])
    sheet = Budgeting(analysis).sheet
    cells = as_text(sheet).set_index("")
    assert cells.Dec.tolist() == ["1,000.0", "10.00", "100.0", "20.0", "120.0", "120.0"]
    assert cells.Jan.tolist() == ["700.0", "10.00", "70.0", "20.0", "90.0", "120.0"]
    assert "1.26K under “Plan”" in sheet_finding(sheet)
    assert what_if(analysis).ledger(analysis.plan.official).point[:12] == pytest.approx(sheet.win)


def test_a_value_typed_for_a_game_moves_the_files_total():
    analysis = official(casino(), overrides=[Override(series="Poker", period="2012-08", value=50)])
    sheet = Budgeting(analysis).sheet
    assert ([line.title for line in sheet.lines], sheet.win[:3].tolist()) == (["Slots", "Poker"], [120, 150, 120])
    assert what_if(analysis).steps(analysis.plan.official)[-1][1].point[1] == 150


def test_a_new_property_is_in_the_sheets_total_and_cannot_be_reconciled_away():
    members = (replace(row(name, [100] * 24), keys=Keys(property=name)) for name in "AB")
    new = Opening(name="C", start=date(2012, 7, 1), size=600, opens_at=100, follows="A", takes=[("A", 20)])
    analysis = official(analysis_of(*members, selection=["A", "B"]), openings=[new]).with_plan(reconcile_sheet=False)
    wins = {line.title: line.now.win.sum() for line in Budgeting(analysis).sheet.lines}
    assert wins == pytest.approx({"A": 1080, "B": 1200, "New and other": 600})


def test_a_propertys_games_add_up_to_the_forecast_of_its_own_total():
    assert year_total(noisy(), 2015, "Slots", "Poker") == pytest.approx(year_total(noisy(), 2015, "Total"))
    for start in (date(2013, 1, 1), date(2014, 3, 1), date(2014, 9, 1)):
        analysis = official(noisy(), effects=[Effect(name="Ban", start=start, size=-15, series=["Total"])])
        own, summed = (
            what_if(analysis.replace(selection=names)).ledger(analysis.plan.official).point
            for names in (["Total"], ["Slots", "Poker"])
        )
        assert summed == pytest.approx(own, rel=1e-5)


def test_weeks_are_shared_among_months_but_not_among_fiscal_years():
    analysis = analysis_of(row("Win", [7] * 60, start="2011-05-01", freq="W-SUN")).with_plan(budget_year=2013)
    sheet = Budgeting(analysis).sheet
    # The year runs from the week that ends on 1 July 2012 to the one that ends on 30 June 2013.
    assert sheet.win.tolist() == [37, *sheet.months.days_in_month[1:]]
    assert sheet.win.sum() == year_total(analysis, 2013, "Win")
