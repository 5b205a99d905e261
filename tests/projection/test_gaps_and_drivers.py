"""Totals whose parts are late, blank or closed, and drivers that reach a source from one side."""

import numpy as np
import pytest

from forecasting.analysis.scenario import Scenario
from forecasting.market.edits import Edits
from forecasting.market.totals import WHOLE_MARKET
from forecasting.projection import project
from forecasting.projection.assumptions import assumptions
from tests.support.made_up import schedule, seasonal_values
from tests.support.plans import analysis_of, casino, flat, market_of, row, with_typed, year_total


def test_a_late_game_takes_what_the_files_total_leaves():
    analysis = analysis_of(
        row("Total", [120] * 24 + [150], role="total"),
        row("Slots", [100] * 25, game="slots"),
        row("Poker", [20] * 24, game="poker"),
    )
    total, poker = (project(analysis).ledger(name) for name in ("Total", "Poker"))
    assert (total.history.values[-1], poker.point[0]) == pytest.approx((150, 50))
    assert total.point[0] == pytest.approx(120)


def test_a_value_typed_over_a_closed_total_is_shared_as_its_parts_were_a_year_before():
    analysis = with_typed(casino([(0, 0, 0)]), "Total", "2012-07", 60)
    assert [analysis.market.edited(name).values[-1] for name in ("Slots", "Poker")] == pytest.approx([50, 10])


def test_blanking_a_total_blanks_its_parts():
    analysis = with_typed(casino(), "Total", "2011-03", None)
    assert all(np.isnan(analysis.market.edited(name).to_pandas()["2011-03"]) for name in ("Slots", "Poker"))


def test_a_casino_that_is_long_gone_takes_no_share_of_a_typed_total():
    analysis = with_typed(market_of(flat("Open", 100), flat("Gone", 50, 24)), WHOLE_MARKET, "2014-01", 130)
    assert (analysis.market.edited("Open").values[-1], len(analysis.market.edited("Gone"))) == (130, 24)


def test_a_driver_of_coin_in_reaches_its_win_at_the_same_hold():
    machines = 500 + 40 * np.random.default_rng(3).integers(0, 5, 16).repeat(6)
    coin_in = seasonal_values(growth=0, noise=0.01) + 2 * machines
    analysis = analysis_of(
        row("Coin-in", coin_in, "volume", "slots"),
        row("Slots", 0.1 * coin_in, game="slots"),
        row("Machines", machines, "count"),
        method="auto",
        edits=[Edits(name="Coin-in", drivers=["Machines"])],
    )
    more = project(analysis, Scenario(name="More").with_override("Coin-in", "2018-08", machines[-1] + 100, "Machines"))
    volume, win = (more.ledger(name).point - project(analysis).ledger(name).point for name in ("Coin-in", "Slots"))
    assert volume[:3] == pytest.approx([0, 200, 0], abs=25)
    assert win[1] == pytest.approx(0.1 * volume[1], rel=0.03)


@pytest.mark.parametrize(
    ("law", "tax", "words"),
    [
        (schedule(10, deducts=["Credits"]), 108, "What is deducted for Credits keeps its last year's share of win."),
        (schedule(10, deducts=["Free play"]), 120, "The data has no Free play, so it is not deducted."),
        (schedule(0.1), 1.2, "Rates are percentages, so the highest is 0.1%, not 10%."),
        (schedule(10, start="2013-07"), 120, "No schedule applies to Alder before 2013-07"),
    ],
)
def test_tax_says_what_it_made_of_a_schedule(law, tax, words):
    members = flat("Alder", 100), flat("Credits", 10, kind="other", keys=flat("Alder", 0).keys)
    analysis = market_of(*members, law=[law]).replace(selection="Alder")
    assert year_total(analysis, 2014, measure="tax") == pytest.approx(tax)
    assert any(words in str(line) for line in assumptions(analysis, project(analysis), "Alder", "tax"))


@pytest.mark.parametrize("lag", [1, 2])
def test_a_total_that_only_sums_the_parts_so_far_does_not_make_a_late_one_zero(lag):
    analysis = analysis_of(
        row("Total", [120] * 24 + [100] * lag, role="total"),
        row("Slots", [100] * (24 + lag), game="slots"),
        row("Poker", [20] * 24, game="poker"),
    )
    assert project(analysis).ledger("Poker").point[:3] == pytest.approx([20] * 3)
    assert year_total(analysis, 2013, "Total") == pytest.approx(12 * 120)
