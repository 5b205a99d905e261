"""Tax by dated schedules, against hand calculations."""

import json
import os
from dataclasses import replace
from datetime import date
from io import BytesIO
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from forecasting.analysis.taxing import levy_of, values_on
from forecasting.analysis.whatif import what_if
from forecasting.estimate.rate_table import COLUMNS, Reader, read_rates, rows_of, schedules_in, written

from forecasting import read
from forecasting.analysis import Analysis
from forecasting.analysis.law import Law
from forecasting.analysis.scenario import BASELINE, Scenario
from forecasting.core.errors import InputError
from forecasting.market.ledger import Ledger
from forecasting.market.tax_paid import books_of
from forecasting.projection.assumptions import assumptions
from forecasting.projection.tax import Calendar, Levy, Payer
from forecasting.saving import file, links
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from forecasting.series.units import Unit
from tests.made_up import LAW, schedule, series

YEAR = Calendar(pd.Period("2024-07", "M"), 12, 7)


def flat(name, amount, owner="", game="", group="", length=30, kind="win", **keys):
    """Monthly from July 2022: with 30 months, FY2025 is half over."""
    return series(
        [amount] * length, start="2022-07", name=name, keys=Keys(owner, game, group, **keys), unit=Unit(kind=kind)
    )


def taxing(*members, law=LAW, **settings):
    return Analysis(dataset=Dataset(members), method="naive", **settings).with_plan(measure="tax", law=law)


def fy2025(analysis, scenario=BASELINE):
    return what_if(analysis).ledger(scenario).values[24:36]


def levied(law, calendar=YEAR, **wins):
    """Of one property's games."""
    payers = [Payer(name=name, keys=Keys(game=name), source=name) for name in wins]
    taxes = Levy(payers, Law((tuple(law),)), calendar).on(
        {name: np.array(each, float)[:, None] for name, each in wins.items()}
    )
    return [each[:, 0] for each in taxes.values()]


@pytest.mark.parametrize("scale", [1, 1e6])
def test_two_brackets_crossed_in_mid_month_and_a_new_year(scale):
    win = series(np.array([0.6e6, 0.6e6, 2e6, *[1e5] * 9, 1e6]) / scale, start="2022-07", unit=Unit(scale=scale))
    expected = [30e3, 0.4e6 * 0.05 + 0.2e6 * 0.1, 1.8e6 * 0.1 + 0.2e6 * 0.22, *[22e3] * 9, 50e3]
    assert what_if(taxing(win)).ledger().history.values * scale == pytest.approx(expected)


def test_a_rate_change_in_mid_year_across_a_bracket():
    """By February 700 is won and taxed. March takes the year from 800 to 900, across the new bracket at 850."""
    law = schedule(10, 250, 20), schedule(15, 850, 40, start="2025-02")
    expected = [10, 10, 5 + 10, 20, 20, 20, 20, 15, 7.5 + 20, 40, 40, 40]
    tax = what_if(taxing(flat("A", 100), law=law)).ledger()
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
    assert ("other games" in [each.topic for each in assumptions(alone)]) != apart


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
    law = [schedule(rate, applies_to=each) for rate, each in enumerate(order, 1)]
    for at in range(len(order)):
        assert fy2025(taxing(source, law=law[at:]))[0] == pytest.approx(at + 1)
    dated = taxing(
        source, law=[schedule(10), schedule(20, applies_to="A", start="2024-09"), schedule(30, start="2024-11")]
    )
    assert fy2025(dated) == pytest.approx([10] * 2 + [20] * 10)
    bill = Scenario(name="Bill", law=[schedule(50, start="2025-04")])
    assert fy2025(dated, bill) == pytest.approx([10] * 2 + [20] * 7 + [50] * 3)
    assert [name for name, _ in what_if(dated).steps(bill)] == ["Baseline", "Tax law"]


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
    law = [schedule(r[0], e[0], r[1], e[1], r[2], start=each) for r, e, each in zip(rates, edges, starts, strict=True)]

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
        what_if(taxing(flat("A", 100, "A"), law=[])).ledger()
    both = taxing(flat("A", 1, "A"), flat("B", 1, "B"), law=[schedule(5, applies_to="A")], selection=["A", "B"])
    with pytest.raises(InputError, match="No tax schedule applies to B in 2025-01"):
        what_if(both).ledger()


def test_a_game_that_wins_nothing_needs_no_schedule():
    games = flat("Slots", 100, "A", "slots"), flat("Online", 0, "A", "online"), flat("All", 100, "A", role="total")
    for selection in (["Slots", "Online"], ["All"]):
        assert fy2025(taxing(*games, law=[schedule(5, applies_to="slots")], selection=selection)) == pytest.approx(
            [5] * 12
        )


def test_past_tax_is_what_was_paid_and_its_rate_is_the_schedule_until_one_is_given():
    paid = replace(flat("Tax", 0, kind="tax"), values=[10] * 24 + [30] * 6)
    analysis = taxing(flat("Win", 100), paid, law=[])
    assert fy2025(analysis) == pytest.approx([30] * 6 + [20] * 6)
    assert "comes to: 20%" in str(assumptions(analysis)[0])
    assert fy2025(analysis.with_plan(law=[schedule(50)])) == pytest.approx([30] * 6 + [50] * 6)


def test_one_column_of_tax_gives_each_games_rate_only_if_they_explain_it():
    slots, tables, noise = np.random.default_rng(0).uniform(50, 100, (3, 30))
    wins = [replace(flat(name, 0, game=name), values=each) for name, each in (("slots", slots), ("tables", tables))]
    exact, rough = (
        books_of(taxing(*wins, replace(flat("Tax", 0, kind="tax"), values=0.3 * slots + 0.1 * tables + each))).effective
        for each in (0, noise / 50)
    )
    assert exact == (schedule(30, applies_to="slots"), schedule(10, applies_to="tables"))
    assert [each.applies_to for each in rough] == [""]


@pytest.mark.parametrize("known_to", ["2026-01", "2024-03"])
def test_rivers_tax_at_the_files_effective_rates_is_within_one_percent(known_to):
    """FY2025 is its last full year, and the second case has seen none of it. The tax paid is hidden from the sum."""
    if not (folder := os.environ.get("FLOORCAST_REGULATOR_FILES")):
        pytest.skip("set FLOORCAST_REGULATOR_FILES")
    data = read(Path(folder) / "new-york-rivers.xlsx")
    cut = [each.head(each.position(pd.Period(known_to)) + 1) for each in data.series]
    rates = books_of(Analysis(dataset=replace(data, series=tuple(cut)))).effective
    unpaid = Analysis(dataset=replace(data, series=tuple(each for each in data.series if each.unit.kind != "tax")))
    year, total = Calendar(pd.Period("2024-04", "M"), 12, 4), data["Total GGR"]
    levy = levy_of(unpaid.with_plan(law=rates), BASELINE, {total.name: total.keys}, year)
    tax = levy.on({total.name: values_on(Ledger.of(total, np.zeros(1), np.zeros((1, 1))), year)})[total.name].sum()
    assert tax == pytest.approx(data["Gaming Tax"].to_pandas()["2024-04":"2025-03"].sum(), rel=0.01)


DATA = taxing(
    flat("A slots", 1, "Alpha", "slots", "North"),
    flat("A tables", 1, "Alpha", "tables", "North"),
    *(flat(f"{name} promotional credits", 1, name, kind="other") for name in ("Alpha", "Beta")),
)


def rates(text):
    return read_rates(("rates.csv", text.encode()), DATA)


@pytest.mark.parametrize("start", ["2025-07", "Jul 2025", "7/1/2025", "01/07/2025", "2025-07-01", "FY2026", "202507"])
def test_a_table_of_rates_as_people_write_it(start):
    text = "Our rates\n\nRate (%);Applies to;From;Above;Notes\n"
    text += f"30%;alpha table games;{start};$1.5M;x\n\n7,5; Alpha / Tables;{start};;\n"
    assert rates(text) == (schedule(7.5, 1.5e6, 30, applies_to="Alpha, tables", start="2025-07"),)


@pytest.mark.parametrize("start", ["FY26", "FY 2025-26"])
def test_later_brackets_continue_the_schedule_above_them(start):
    text = f"Casino,Game,Effective date,Over,Tax rate\nAll,All games,-,,5\nAlpha,slots,{start},0,10\n"
    assert rates(text + f"Alpha,slots,,1M,20\n,,{start},2M,30") == (
        schedule(5),
        schedule(10, 1e6, 20, 2e6, 30, applies_to="Alpha, slots", start="2025-07"),
    )


def test_a_row_for_two_games_is_not_taken_for_one():
    with pytest.raises(InputError, match="several games"):
        rates("applies_to,rate\nslots & tables,10")


def test_a_workbook_of_rates_with_dates_and_percentages():
    book, saved = openpyxl.Workbook(), BytesIO()
    for row in (COLUMNS, [None, date(2025, 1, 1), 0, 0.3, "apart", "promotional credits + 5%"]):
        book.active.append(row)
    book.active["D2"].number_format = "0%"
    book.save(saved)
    deducts = ["Alpha promotional credits", "Beta promotional credits"]
    law = (schedule(30, start="2025-01", apart=True, deducts=deducts, allowance=5),)
    assert read_rates(("rates.xlsx", saved.getvalue()), DATA) == law
    retyped = [dict(zip(COLUMNS, written(row), strict=True)) for row in rows_of(law)]
    assert schedules_in({name: Reader(DATA).of(name)(text) for name, text in row.items()} for row in retyped) == law


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Alhpa,,0,5", "cell A2: “Alhpa” is no property.*Did you mean Alpha"),
        (",2025-07-15,0,5", "start of a month"),
        (",soon,0,5", "not a month"),
        (",,-1,5", "below 0"),
        (",,0,101", "from 0 to 100"),
        (",,5,", "rate is missing"),
        (",,0,5\n,,,6", "same amount"),
        ("", "has no tax rates"),
    ],
)
def test_bad_rates_are_refused_by_their_cause(rows, message):
    with pytest.raises(InputError, match=message):
        rates(f"applies_to,from,above,rate\n{rows}\n")


def test_a_misspelt_heading_is_not_taken_for_a_blank_column():
    with pytest.raises(InputError, match="not propery"):
        rates("propery,rate\nAlpha,5\n")


def test_a_format_1_files_own_brackets_are_kept_whole_in_files_and_links():
    old = json.loads((Path(__file__).parent / "data" / "analysis-v1.json").read_bytes())
    brackets = old["settings"]["plan"]["brackets"] = [{"above": 0, "rate": 8}, {"above": 2.5e6, "rate": 9.25}]
    linked = links.from_query({"sample": "airline", "plan": json.dumps({"brackets": brackets})})
    assert file.loads("old", json.dumps(old).encode()).plan.law == linked.plan.law == (schedule(8, 2.5e6, 9.25),)
