"""A scenario costs the same on What-if, in the estimate and on the budget sheet, whatever is in view."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from forecasting import read
from forecasting.analysis import Analysis
from forecasting.analysis.plan import Question
from forecasting.analysis.samples import open_sample
from forecasting.analysis.scenario import Effect, HoldChange, Opening, Override
from forecasting.budget.drafting import Draft
from forecasting.effects import questions
from forecasting.effects.reusing import as_effect
from forecasting.exports import series as files
from forecasting.market.totals import WHOLE_MARKET, Total
from forecasting.outlook.view import Outlook
from forecasting.projection import project
from forecasting.reading.options import ReadOptions
from forecasting.review.pace import pace
from forecasting.scenarios import comparing, tracking
from forecasting.scenarios.sentences import cost_finding, so_far_finding
from forecasting.scenarios.templates import NEW_PROPERTY, placed, started
from forecasting.series.keys import Keys
from forecasting.updates.updating import opened
from tests.support.files import load
from tests.support.made_up import schedule
from tests.support.plans import (
    JANUARY,
    analysis_of,
    casino,
    estimated,
    flat,
    market_of,
    official,
    row,
    year_total,
)
from tests.support.scenarios import totals as table

JULY = date(2012, 7, 1)  # the first forecast month of `casino` and `resort`


def resort():
    """The file has the tax paid: 45% of slots and 10% of tables. It ends on 100 of slots and 40 of tables."""
    slots, tables = (
        np.append(level * np.random.default_rng(level).uniform(0.9, 1.1, 23), level) for level in (100, 40)
    )
    return analysis_of(
        row("Total", slots + tables, role="total"),
        row("Coin-in", 10 * slots, "volume", "slots"),
        row("Slots", slots, game="slots"),
        row("Tables", tables, game="tables"),
        row("Tax", 0.45 * slots + 0.1 * tables, "tax"),
    ).with_setting("tuning.adjust", False)


def cost(analysis, subject, measure, year):
    return comparing.costs(Outlook.of(analysis.replace(selection=subject)))[measure][year]


def change_in_estimate(analysis, year, measure):
    usual = analysis.with_plan(scenarios=())
    return estimated(analysis, year, measure)["Total"] - estimated(usual, year, measure)["Total"]


def test_a_ban_on_tables_is_taxed_as_tables_are():
    analysis = official(resort(), Effect(name="Ban", start=JULY, size=-15, series="Tables"))
    found = [cost(analysis, subject, "tax", 2013) for subject in ("Tables", "Total", WHOLE_MARKET, "Tax")]
    assert [*found, change_in_estimate(analysis, 2013, "tax")] == pytest.approx([-12 * 40 * 0.15 * 0.1] * 5)


def test_a_point_of_hold_costs_a_hundredth_of_the_volume_everywhere():
    analysis = official(resort(), HoldChange(name="Looser", start=JULY, size=-1, series="Coin-in"))
    found = [cost(analysis, subject, "win", 2013) for subject in ("Coin-in", "Slots", "Total")]
    assert [*found, change_in_estimate(analysis, 2013, "win")] == pytest.approx([-120] * 4)
    assert (cost(analysis, "Coin-in", "volume", 2013), cost(analysis, "Total", "tax", 2013)) == pytest.approx((0, -54))
    assert Draft(analysis).sheet.win.sum() == pytest.approx(12 * 140 - 120)


def test_rivers_ban_and_change_of_hold(regulator_files):
    usual = Analysis(dataset=read(regulator_files / "new-york-rivers.xlsx"), method="seasonal_naive")
    start, tables, coin_in = date(2026, 7, 1), "Table Game GGR", "Slot/ETG's Credits Played"
    ban = official(usual, Effect(name="Ban", start=start, size=-15, series=tables))
    found = [cost(ban, tables, "tax", 2027), cost(ban, "Total GGR", "tax", 2027), change_in_estimate(ban, 2027, "tax")]
    assert found == pytest.approx([-0.15 * 0.1 * year_total(usual, 2027, tables)] * 3)
    looser = official(usual, HoldChange(name="Looser", start=start, size=-1, series=coin_in))
    found = [cost(looser, "Slot & ETG GGR", "win", 2027), cost(looser, "Total GGR", "win", 2027)]
    assert [*found, change_in_estimate(looser, 2027, "win")] == pytest.approx(
        [-year_total(usual, 2027, coin_in) / 100] * 3
    )


def test_the_budget_sheet_follows_typed_coin_in_and_a_rivals_share_of_it():
    typed = official(casino(), overrides=[Override(series="Coin-in", period="2012-08", value=0.5)])  # in thousands
    assert Draft(typed).sheet.win[:3] == pytest.approx([120, 70, 120])
    rival = Opening(
        name="Rival", start=JULY, size=6000, opens_at=100, follows="Coin-in", takes=[("Coin-in", 40)], counted=False
    )
    for analysis, year in ((typed, 1390), (official(casino(), rival), 1440 - 6000 * 0.4 * 0.1)):
        assert [Draft(analysis).sheet.win.sum(), year_total(analysis, 2013, "Total")] == pytest.approx([year] * 2)


def test_the_budget_sheet_follows_a_change_of_hold_that_has_begun():
    """It assumes 12% from July, and the first two months held 11%."""
    tighter = HoldChange(name="Tighter", start=JULY, size=2, series="Slots")
    analysis = official(casino([(1000, 110, 20)] * 2), tighter).with_plan(budget_year=2013)
    assert Draft(analysis).sheet.win == pytest.approx([130] * 2 + [140] * 10)
    assert table(analysis).total[2013, "Plan"] == pytest.approx(1660)


def test_a_new_property_in_nevada_adds_what_it_does_not_take():
    usual = open_sample("nevada").replace(method="naive")
    strip = "Las Vegas Strip"
    new = Opening(name="New", start=date(2027, 7, 1), size=1e9, opens_at=100, follows=strip, takes=[(strip, 50)])
    analysis = official(usual, new)
    assert [cost(analysis, "Statewide", "win", 2028), change_in_estimate(analysis, 2028, "win")] == pytest.approx(
        [5e8] * 2
    )
    assert (estimated(analysis, 2028)["New"], cost(analysis, strip, "win", 2028)) == pytest.approx((1e9, -5e8))
    # The series that gives it its seasons does not put it in a county. Its group does.
    assert cost(analysis, "Clark County", "win", 2028) == pytest.approx(-5e8)
    in_county = official(usual, new.replace(group="Clark County"))
    assert [cost(in_county, name, "win", 2028) for name in ("Clark County", "Statewide")] == pytest.approx([5e8] * 2)


def two_casinos():
    def games(owner):
        yield flat(f"{owner} coin-in", 1000, kind="volume", keys=Keys(owner, "slots"))
        yield flat(f"{owner} slots", 100, keys=Keys(owner, "slots"))
        yield flat(f"{owner} hold", 10, kind="hold", keys=Keys(owner, "slots"))
        yield flat(f"{owner} tables", 40, keys=Keys(owner, "tables"))

    return market_of(
        *games("A"), *games("B"), law=[schedule(45, applies_to="slots"), schedule(10, applies_to="tables")]
    )


def test_a_new_property_asks_for_its_size_and_is_taxed_as_its_game_is():
    usual = two_casinos().replace(selection=Total(game="slots"))
    new = started(NEW_PROPERTY, usual)
    outlook = Outlook.of(official(usual, new))
    assert cost_finding(outlook, comparing.costs(outlook), "win").startswith("How large is “A new property”?")
    assert year_total(outlook.analysis, 2014) == pytest.approx(2400)
    sized = official(usual, new.replace(size=600, ramp=0))
    assert estimated(sized, 2014, "tax")[NEW_PROPERTY] == pytest.approx(270)
    assert [
        cost(sized, total, "win", 2014) for total in (Total(game="slots"), Total(game="tables"), Total(property="A"))
    ] == pytest.approx([600, 0, 0])


def test_an_effect_made_on_all_slots_reaches_only_their_volume_and_win():
    usual = two_casinos().replace(selection=Total(game="slots"))
    projection = project(official(usual, started("A smoking ban", usual)))
    found = [projection.ledger(f"B {name}").point[0] for name in ("coin-in", "slots", "hold", "tables")]
    assert found == pytest.approx([850, 85, 10, 40])


@pytest.mark.parametrize("is_rolled_up", [False, True])
def test_a_closure_from_the_1st_costs_only_the_days_to_come(is_rolled_up):
    """100 a day, with 14 days of January in, and then shut until the 20th."""
    days = pd.period_range("2011-01-01", "2013-01-14", name="Day")
    file = "days.csv", pd.DataFrame({"Win": 100}, days).to_csv().encode()
    usual = opened([file], ReadOptions(monthly=is_rolled_up)).replace(method="naive")
    shut = Effect(name="Shut", start=date(2013, 1, 1), size=-100, duration=20, unit="days")
    month = pace(official(usual, shut), "Win")
    assert (month.to_date, month.total) == pytest.approx((1400, 1400 + 1100))


def finding(analysis, measure="win"):
    outlook = Outlook.of(analysis)
    return cost_finding(outlook, comparing.costs(outlook), measure)


def test_a_cost_is_given_in_the_year_and_the_measure_that_it_touches():
    usual = market_of(flat("A", 100), law=[schedule(10)])
    late = official(usual, Effect(name="Late", start=date(2017, 10, 1), size=-10))
    assert finding(late) == "“Plan” costs 30 in FY2017 and 120 in FY2018, in win."
    assert (
        finding(official(usual, law=[schedule(15)]))
        == "“Plan” adds 60 in FY2014 and 60 in FY2015, in tax. It leaves win as it is."
    )


def test_a_new_property_is_set_against_its_own_assumption():
    new = Opening(name="New", start=JANUARY, size=1200, opens_at=100, follows="A").with_range(960, 1440)
    analysis = official(market_of(flat("A", 5000, 54), flat("New", 62, 6, "2014-01")), new)
    assert so_far_finding(tracking.seen(Outlook.of(analysis))) == (
        "In 5 months from 2014-02, New has brought 38.0% less than was assumed. That is below the assumption."
    )


def test_the_report_has_what_was_measured_after_it_is_used_on_another_casino():
    hit = replace(flat("A", 100), values=np.repeat([100.0, 80], [36, 12]))
    question = Question(subject="A", name="Rival", first="2013-01")
    analysis = market_of(hit, flat("B", 50), question=question).replace(selection="B")
    analysis = official(analysis, placed(as_effect(questions.answer(analysis, question)), analysis))
    assert year_total(analysis, 2014) == pytest.approx(480)
    assert "A. Rival: win was 20.0% less than without it" in files.report(analysis).decode()


def test_an_effect_on_fiscal_quarters_starts_on_a_real_date():
    quarters = "".join(f"FY{year} Q{quarter},300\n" for year in range(2020, 2025) for quarter in range(1, 5))
    usual = Analysis(dataset=load("Quarter,Win\n" + quarters), method="naive")
    effect = started("A smoking ban", usual)
    assert effect.start == date(2024, 7, 1)
    assert year_total(official(usual, effect), 2025) == pytest.approx(1200 * 0.85)
    assert year_total(official(usual, effect.replace(start=date(2025, 1, 1))), 2025) == pytest.approx(600 + 510)


def test_a_total_whose_first_casino_has_closed_still_has_a_cost_in_tax():
    usual = market_of(flat("Gone", 70, 20), flat("A", 100), law=[schedule(10)])
    assert cost(
        official(usual, Effect(name="Ban", start=JANUARY, size=-10)), WHOLE_MARKET, "tax", 2014
    ) == pytest.approx(-12)
