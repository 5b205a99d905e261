"""Tax by dated schedules, against hand calculations."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forecasting import read
from forecasting.analysis import Analysis
from forecasting.analysis.scenario import BASELINE, Scenario
from forecasting.core.errors import InputError
from forecasting.projection import project
from forecasting.projection.assumptions import assumptions
from forecasting.projection.levy import effective_rates
from forecasting.projection.tax import TaxedGame, taxes_of
from forecasting.saving import file, links
from forecasting.series.fiscal import Calendar
from forecasting.series.units import Unit
from tests.support.made_up import flat, schedule, series
from tests.support.taxes import taxing

YEAR = Calendar(pd.Period("2024-07", "M"), 12, 7)


def tax_of(analysis, scenario=BASELINE):
    return project(analysis, scenario).ledger(analysis.subject, "tax")


def fy2025(analysis, scenario=BASELINE):
    return tax_of(analysis, scenario).values[24:36]


def assumed(analysis):
    found = assumptions(analysis, project(analysis), analysis.subject, "tax")
    return {assumption.topic: str(assumption) for assumption in found}


def levied(law, calendar=YEAR, **wins):
    """Of one property's games."""
    latest_first, unpaid = sorted(law, key=lambda own: own.start, reverse=True), np.full(calendar.length, np.nan)
    games = [TaxedGame(latest_first, np.array(win, float)[:, None], {}, unpaid) for win in wins.values()]
    return [tax[:, 0] for tax in taxes_of(games, calendar)]


@pytest.mark.parametrize("scale", [1, 1e6])
def test_two_brackets_crossed_in_mid_month_and_a_new_year(scale):
    win = series(np.array([0.6e6, 0.6e6, 2e6, *[1e5] * 9, 1e6]) / scale, start="2022-07", unit=Unit(scale=scale))
    expected = [30e3, 0.4e6 * 0.05 + 0.2e6 * 0.1, 1.8e6 * 0.1 + 0.2e6 * 0.22, *[22e3] * 9, 50e3]
    assert tax_of(taxing(win)).history.values * scale == pytest.approx(expected)


def test_a_rate_change_in_mid_year_across_a_bracket():
    """By February 700 is won and taxed. March takes the year from 800 to 900, across the new bracket at 850."""
    law = schedule(10, 250, 20), schedule(15, 850, 40, start="2025-02")
    expected = [10, 10, 5 + 10, 20, 20, 20, 20, 15, 7.5 + 20, 40, 40, 40]
    tax = tax_of(taxing(flat("A", 100), law=law))
    assert tax.values[24:37] == pytest.approx([*expected, 15])
    assert tax.paths[0, :6] == pytest.approx(expected[6:])


@pytest.mark.parametrize(("apart", "slots", "tables"), [(False, 1050, 350), (True, 20 + 1020, 20 + 300)])
def test_two_games_under_one_schedule(apart, slots, tables):
    """Together, 4,800 pays 10% of 200 and 30% of the rest, shared three to one."""
    games = flat("Slots", 300, "A", "slots"), flat("Tables", 100, "A", "tables")
    law = [schedule(10, 200, 30, apart=apart)]
    assert fy2025(taxing(*games, law=law, selection=["Slots", "Tables"])).sum() == pytest.approx(slots + tables)
    alone = taxing(*games, law=law, selection=["Tables"])
    assert fy2025(alone).sum() == pytest.approx(tables)
    assert ("other games" in assumed(alone)) != apart


def test_properties_never_share_brackets():
    both = taxing(
        flat("A", 100, "A", group="G"), flat("B", 100, "B", group="G"), law=[schedule(10, 1200, 50, applies_to="G")]
    )
    assert fy2025(both.replace(selection=["A", "B"])).sum() == pytest.approx(240)


def test_a_deduction_is_the_actual_one_and_then_its_share_of_win():
    """Credits are 10 a month and then 40 in December: 150 of the last year's 1,200, or 12.5 a month ahead."""
    promo = flat("Promo", 10, game="slots", kind="other")
    members = (
        flat("Slots", 100, game="slots"),
        flat("Tables", 50, game="tables"),
        replace(promo, values=[10] * 29 + [40]),
    )
    analysis = taxing(*members, law=[schedule(20, deducts=["Promo"])])
    assert fy2025(analysis) == pytest.approx([18] * 5 + [12] + [17.5] * 6)
    assert fy2025(analysis.replace(selection=["Tables"])) == pytest.approx([10] * 12)
    allowed = analysis.with_plan(law=[schedule(20, 900, 50, allowance=10, apart=True)])
    assert fy2025(allowed).sum() == pytest.approx(0.2 * 900 + 0.5 * 180)


def test_the_most_specific_schedule_that_has_begun_wins_and_a_scenarios_overrules():
    source = flat("A online", 100, "A", "online sports", "North")
    order = ["A, online sports", "a sports", "A", "North, sports", "online sports", "sports", "North", ""]
    law = [schedule(rate, applies_to=target) for rate, target in enumerate(order, 1)]
    for at in range(len(order)):
        assert fy2025(taxing(source, law=law[at:]))[0] == pytest.approx(at + 1)
    dated = taxing(
        source, law=[schedule(10), schedule(20, applies_to="A", start="2024-09"), schedule(30, start="2024-11")]
    )
    assert fy2025(dated) == pytest.approx([10] * 2 + [20] * 10)
    bill = Scenario(name="Bill", law=[schedule(50, start="2025-04")])
    assert fy2025(dated, bill) == pytest.approx([10] * 2 + [20] * 7 + [50] * 3)
    assert [step.name for step in project(dated, bill).steps] == ["Baseline", "Tax law"]


@pytest.mark.parametrize(
    ("calendar", "expected"),
    [
        (Calendar(pd.Period("2024Q3"), 4, 7), [30, 30, 10 + 40, 60]),
        (Calendar(pd.Period("2025Q1"), 4, 7, True), [30, 30, 10 + 40, 60]),
        (Calendar(pd.Period("2025", "Y"), 1, 7), [7 * 2.5 + 5 * 5]),
    ],
)
def test_the_law_changes_within_a_quarter_or_a_year(calendar, expected):
    (tax,) = levied([schedule(10), schedule(20, start="2025-02")], calendar, slots=[300] * calendar.length)
    assert tax == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(20))
def test_any_law_agrees_with_a_plain_month_by_month_sum(seed):
    random = np.random.default_rng(seed)
    wins, change = random.uniform(-20, 100, (2, 12)), random.integers(1, 12)
    rates, edges = random.uniform(0, 60, (2, 3)), np.sort(random.uniform(1, 1200, (2, 2)))
    starts = "", str(YEAR.first + change)
    law = [
        schedule(r[0], e[0], r[1], e[1], r[2], start=start) for r, e, start in zip(rates, edges, starts, strict=True)
    ]

    def due(amount, at):
        bounds = [0, *edges[at], np.inf]
        return sum(max(min(amount, bounds[k + 1]) - bounds[k], 0) * rates[at][k] / 100 for k in range(3))

    so_far = np.r_[0, wins.sum(axis=0).cumsum()]
    expected = [due(so_far[m + 1], int(m >= change)) - due(so_far[m], int(m >= change)) for m in range(12)]
    assert sum(levied(law, slots=wins[0], tables=wins[1])) == pytest.approx(expected)


def test_a_missing_month_hides_the_years_brackets_but_not_a_flat_rate():
    win = [100, np.nan, *[100] * 10]
    assert np.isnan(levied([schedule(10)], slots=win)[0]).sum() == 1
    assert np.isnan(levied([schedule(10, 500, 20)], slots=win)[0]).sum() == 11


def test_with_no_schedule_and_no_tax_paid_it_asks():
    with pytest.raises(InputError, match="no schedule has been given"):
        tax_of(taxing(flat("A", 100, "A"), law=[]))
    both = taxing(flat("A", 1, "A"), flat("B", 1, "B"), law=[schedule(5, applies_to="A")], selection=["A", "B"])
    with pytest.raises(InputError, match="No tax schedule applies to B\\."):
        tax_of(both)


def test_a_game_that_wins_nothing_needs_no_schedule():
    games = flat("Slots", 100, "A", "slots"), flat("Online", 0, "A", "online"), flat("All", 100, "A", role="total")
    for selection in (["Slots", "Online"], ["All"]):
        assert fy2025(taxing(*games, law=[schedule(5, applies_to="slots")], selection=selection)) == pytest.approx(
            [5] * 12
        )


def test_past_tax_is_what_was_paid_and_its_rate_is_the_schedule_until_one_is_given():
    paid = replace(flat("Tax", 0, kind="tax"), values=[10] * 24 + [30] * 6)
    analysis = taxing(flat("Win", 100), paid, law=[])
    assert fy2025(analysis) == pytest.approx([30] * 12)
    assert "comes to: 30%" in assumed(analysis)["effective rates"]
    assert "changed in 2024-07" in assumed(analysis)["new rate"]
    by_brackets = taxing(
        flat("Win", 100), replace(paid, values=([10] * 3 + [30] * 9) * 2 + [10] * 3 + [30] * 3), law=[]
    )
    assert fy2025(by_brackets)[6:] == pytest.approx([25] * 6)  # a bracket that is reached each year is no new rate
    assert fy2025(analysis.with_plan(law=[schedule(50)])) == pytest.approx([30] * 6 + [50] * 6)


def test_one_column_of_tax_gives_each_games_rate_only_if_they_explain_it():
    slots, tables, noise = np.random.default_rng(0).uniform(50, 100, (3, 30))
    wins = [replace(flat(name, 0, game=name), values=win) for name, win in (("slots", slots), ("tables", tables))]

    def rates(error):
        paid = replace(flat("Tax", 0, kind="tax"), values=0.3 * slots + 0.1 * tables + error)
        return effective_rates(taxing(*wins, paid).market)

    assert rates(0) == (schedule(30, applies_to="slots"), schedule(10, applies_to="tables"))
    blended = 100 * (0.3 * slots + 0.1 * tables + noise / 50)[-12:].sum() / (slots + tables)[-12:].sum()
    assert [own.brackets[0].rate for own in rates(noise / 50)] == pytest.approx([blended] * 2, abs=1e-4)


@pytest.mark.parametrize("known_to", ["2026-01", "2024-03"])
def test_rivers_tax_at_the_files_effective_rates_is_within_one_percent(known_to, regulator_files):
    """FY2025 is its last full year, and the second case has seen none of it. The tax paid is hidden from the sum."""
    data = read(regulator_files / "new-york-rivers.xlsx")
    known = tuple(column.head(column.position(pd.Period(known_to)) + 1) for column in data.series)
    rates = effective_rates(Analysis(dataset=replace(data, series=known)).market)
    unpaid = replace(data, series=tuple(column for column in data.series if column.unit.kind != "tax"))
    analysis = Analysis(dataset=unpaid, method="naive", selection="Total GGR").with_plan(law=rates, fiscal_start=4)
    tax, paid = (own.to_pandas()["2024-04":"2025-03"].sum() for own in (tax_of(analysis).history, data["Gaming Tax"]))
    assert tax == pytest.approx(paid, rel=0.01)


def test_a_format_1_files_own_brackets_are_kept_whole_in_files_and_links():
    old = json.loads((Path(__file__).parents[1] / "data" / "analysis-v1.json").read_bytes())
    brackets = old["settings"]["plan"]["brackets"] = [{"above": 0, "rate": 8}, {"above": 2.5e6, "rate": 9.25}]
    linked = links.from_query({"sample": "airline", "plan": json.dumps({"brackets": brackets})})
    assert file.loads("old", json.dumps(old).encode()).plan.law == linked.plan.law == (schedule(8, 2.5e6, 9.25),)
