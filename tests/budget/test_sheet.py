"""The budget sheet and its variance."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from forecasting import InputError, read
from forecasting.analysis import Analysis
from forecasting.analysis.scenario import Effect, Opening, Override
from forecasting.budget import exports
from forecasting.budget.drafting import Draft, with_typed_hold
from forecasting.budget.sentences import sheet_finding
from forecasting.budget.sheet import Takings, Variance
from forecasting.budget.tables import as_text, variance
from forecasting.market.totals import WHOLE_MARKET, Total
from forecasting.outlook.view import Outlook
from forecasting.reading.typed import typed_hold
from forecasting.series.fiscal import months_of
from forecasting.series.keys import Keys
from forecasting.series.periods import labels
from tests.support.plans import JANUARY, analysis_of, casino, flat, market_of, noisy, official, row, year_total

FY2013 = labels(months_of(2013, 7))


@pytest.mark.parametrize("text", ["120", "-1", "lots"])
def test_an_impossible_hold_is_refused(text):
    with pytest.raises(InputError, match="0 to 100"):
        typed_hold(text)


def test_the_sheet_by_hand():
    sheet = Draft(with_typed_hold(casino(), "Slots", "2012-08", 12)).sheet
    cells = as_text(sheet).set_index("")
    assert list(cells.index) == ["Slots volume", "Slots hold", "Slots win", "Poker win", "Total win", "Last year"]
    assert cells.Aug.tolist() == ["1,000", "12.00", "120.0", "20.0", "140.0", "120.0"]
    assert cells.FY2013.tolist() == ["12,000", "10.17", "1,220.0", "240.0", "1,460.0", "1,440.0"]
    assert cells.Growth["Total win"] == "+1.4%"


def test_the_variance_by_hand():
    adopted = Draft(with_typed_hold(casino(), "Slots", "2012-08", 12)).adopted()
    assert (adopted.plan.budgets_of("Total"), adopted.plan.budgets_of("Coin-in")) == ({2013: 1460}, {2013: 12})
    later = Draft(casino([(1100, 99, 23), (900, 117, 20)], plan=adopted.plan))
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
    split = Variance.of(Takings(volume, win), Takings(budget_volume, budget_win), np.ones(12, bool))
    np.testing.assert_allclose(split.from_volume + split.from_hold + split.other, win - budget_win, atol=1e-12)


@pytest.mark.parametrize("whole", [("Total",), ("Slots", "Poker")])
def test_every_row_is_the_forecast_of_the_other_pages(whole):
    analysis = noisy(selection=whole)
    sheet = Draft(analysis).sheet
    slots, poker = sheet.lines
    found = [months.sum() for months in (slots.now.volume, slots.now.win, poker.now.win)]
    assert found == pytest.approx([year_total(analysis, 2015, name) for name in ("Coin-in", "Slots", "Poker")])
    assert sheet.win.sum() == pytest.approx(year_total(analysis, 2015))
    assert sheet.win.sum() == pytest.approx(sum(found[1:]))


def test_an_adopted_budget_has_the_totals_own_variance():
    plan = Draft(noisy()).adopted().plan
    later = noisy(51, plan=plan)
    total = variance(Draft(later).sheet, ["game"]).iloc[-1]
    budget = sum(list(plan.monthly_budgets_of("Total").values())[:3])
    assert total.variance == pytest.approx(later.series.values[-3:].sum() - budget)
    assert total.variance == pytest.approx(total.variance_from_volume + total.variance_from_hold + total.variance_other)


def test_no_hold_is_made_up():
    analysis = analysis_of(row("Coin-in", [1000] * 24, "volume", "slots"))
    assert "no hold" in sheet_finding(Draft(analysis).sheet)
    assert exports.leading(analysis) is None
    with pytest.raises(InputError, match="no hold"):
        Draft(analysis).adopted()
    for month in FY2013:
        analysis = with_typed_hold(analysis, "Coin-in", month, 8)
    assert Draft(analysis).sheet.win.sum() == pytest.approx(960)


@pytest.mark.parametrize("given", [row("Win", [80] * 24, game="slots"), row("In", [1000] * 24, "volume", "slots")])
def test_a_column_of_hold_gives_the_third_figure(given):
    (line,) = Draft(analysis_of(given, row("Hold", [8] * 24, "hold", "slots"))).sheet.lines
    assert (line.now.volume.sum(), line.now.win.sum()) == pytest.approx((12_000, 960))


def test_a_game_that_is_gone_or_unlisted_leaves_the_total_whole():
    keno = [7] * 6
    sheet = Draft(
        analysis_of(
            row("Total", np.r_[keno, [0] * 18] + 105, role="total"),
            row("Slots", [100] * 24, game="slots"),
            row("Keno", keno, game="keno"),
        )
    ).sheet
    assert {line.title: line.now.win.sum() for line in sheet.lines} == {"Slots": 1200, "Keno": 0, "Other games": 60}


def test_a_year_that_began_before_the_data_gives_no_growth():
    cells = as_text(Draft(analysis_of(row("Win", [5] * 8, start="2010-11"))).sheet).set_index("")
    assert (cells.FY2012.Win, cells.FY2011.Win, cells.Growth.Win) == ("60.00", "n/a", "n/a")


def test_two_wins_of_one_game_are_not_added():
    draft = Draft(analysis_of(row("Gross", [100] * 24), row("Taxable", [90] * 24), selection=["Taxable"]))
    assert draft.sheet.win.sum() == 1080
    assert draft.sheet.title == "Taxable"


def test_days_are_added_up_by_month():
    sheet = Draft(analysis_of(row("Win", [2] * 375, start="2011-07-01", freq="D")).with_plan(budget_year=2013)).sheet
    assert (sheet.win.tolist(), sheet.is_actual.any()) == ((2 * sheet.months.days_in_month).tolist(), False)


def test_rivers_needs_no_column_linked_by_hand(regulator_files):
    analysis = Analysis(dataset=read(regulator_files / "new-york-rivers.xlsx"), method="seasonal_naive")
    assert [(source.volume, source.name) for source in Draft(analysis).sources] == [
        ("Slot/ETG's Credits Played", "Slot & ETG GGR"),
        ("Table Game Drop", "Table Game GGR"),
        ("", "Poker Table GGR"),
        ("Sports Wagering Handle", "Sports Wagering GGR"),
    ]
    sheet = Draft(analysis).sheet
    assert sheet.win.sum() == pytest.approx(year_total(analysis, sheet.fiscal_year, "Total GGR"))


@pytest.mark.parametrize("whole", [("Total",), ("Slots", "Poker")])
def test_the_sheet_follows_the_official_scenario_and_a_files_total_feels_its_games_effect(whole):
    ban = Effect(name="Ban", start=date(2013, 1, 1), size=-30, series=["Slots"])
    analysis = official(casino(selection=whole), ban)
    sheet = Draft(analysis).sheet
    cells = as_text(sheet).set_index("")
    assert cells.Dec.tolist() == ["1,000.0", "10.00", "100.0", "20.0", "120.0", "120.0"]
    assert cells.Jan.tolist() == ["700.0", "10.00", "70.0", "20.0", "90.0", "120.0"]
    assert "1.26K under “Plan”" in sheet_finding(sheet)
    assert Outlook.of(analysis).ledger.point[:12] == pytest.approx(sheet.win)


def test_a_value_typed_for_a_game_moves_the_files_total():
    analysis = official(casino(), overrides=[Override(series="Poker", period="2012-08", value=50)])
    sheet = Draft(analysis).sheet
    assert ([line.title for line in sheet.lines], sheet.win[:3].tolist()) == (["Slots", "Poker"], [120, 150, 120])
    assert Outlook.of(analysis).ledger.point[1] == 150


def test_a_new_property_has_its_own_row():
    members = (replace(row(name, [100] * 24), keys=Keys(property=name)) for name in "AB")
    new = Opening(name="C", start=date(2012, 7, 1), size=600, opens_at=100, follows="A", takes=[("A", 20)])
    analysis = official(analysis_of(*members, selection=WHOLE_MARKET), new)
    wins = {line.title: line.now.win.sum() for line in Draft(analysis).sheet.lines}
    assert wins == pytest.approx({"A": 1080, "B": 1200, "C": 600})


def test_a_propertys_games_add_up_to_the_forecast_of_its_own_total():
    assert year_total(noisy(), 2015, Total(picked=["Slots", "Poker"])) == pytest.approx(
        year_total(noisy(), 2015, "Total")
    )
    for start in (date(2013, 1, 1), date(2014, 3, 1), date(2014, 9, 1)):
        analysis = official(noisy(), Effect(name="Ban", start=start, size=-15, series=["Total"]))
        own, summed = (
            Outlook.of(analysis.replace(selection=names)).ledger.point for names in (["Total"], ["Slots", "Poker"])
        )
        assert summed == pytest.approx(own, rel=1e-5)


def test_weeks_are_shared_among_months_but_not_among_fiscal_years():
    analysis = analysis_of(row("Win", [7] * 60, start="2011-05-01", freq="W-SUN")).with_plan(budget_year=2013)
    sheet = Draft(analysis).sheet
    # The year runs from the week that ends on 1 July 2012 to the one that ends on 30 June 2013.
    assert sheet.win.tolist() == [37, *sheet.months.days_in_month[1:]]
    assert sheet.win.sum() == year_total(analysis, 2013, "Win")


def test_a_new_property_that_follows_a_failed_source_gives_the_cause():
    new = Opening(name="C", start=JANUARY, size=600, follows="Young")
    analysis = market_of(flat("A", 100), flat("Young", 50, 6, "2013-07"), method="seasonal_naive")
    with pytest.raises(InputError, match="at least 12 months"):
        _ = Draft(official(analysis.with_setting("tuning.adjust", False), new)).sheet
