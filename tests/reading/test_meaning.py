"""Keys are guessed on evidence, and each series keeps the file and the reason that gave them."""

import json

import numpy as np
import pandas as pd
import pytest

from forecasting import read
from forecasting.market.sources import register_of
from forecasting.market.tax_paid import TaxPaid
from forecasting.reading import read_files
from forecasting.reading.options import ReadOptions
from forecasting.reading.samples import SAMPLES
from forecasting.saving import file
from forecasting.updates.updating import opened, proposed
from tests.support.files import load, text_file
from tests.support.made_up import seasonal_values
from tests.support.reports import FILES

A, B, C, D, E = (seasonal_values(24, seed=seed, noise=0.05).round(2) * 1e4 * (2 + seed) for seed in range(5))


def table(columns, title="", year=2022):
    rows = [[f"{year + at // 12}-{at % 12 + 1}", *row] for at, row in enumerate(zip(*columns.values(), strict=True))]
    return text_file([[title], ["Month", *columns], *rows])


def counted(dataset):
    return [series for series in dataset.series if series.unit.kind == "win" and series.keys.role == "plain"]


def properties(dataset):
    return {series.name: series.keys.property for series in dataset.series}


def test_a_name_alone_makes_no_total():
    found = counted(read(FILES / "casinos-sports-igaming.csv"))
    assert [series.keys.game for series in found] == ["casino", "sports", "online"]
    assert len(counted(load(table({"Casino win": 9 * A, "Sports GGR": B, "iGaming GGR": C})))) == 3
    assert len(counted(load(table({"Win": 1.2 * (B + C), "Slot win": B, "Table win": C})))) == 2


def test_a_summary_and_its_details_count_once():
    found = counted(read(FILES / "portfolio-summary-and-detail.csv"))
    assert sum(series.values[-1] for series in found) == 9409
    assert {series.keys[:2] for series in found} == {
        (casino, game) for casino in ("Alder", "Birch", "Cedar") for game in ("slots", "tables")
    }


def test_a_casino_with_win_in_its_name_is_one_of_the_five():
    names = ["Alder", "Birch", "Win-River", "Cedar", "Dune"]
    dataset = load(table(dict(zip(names, (A, B, C, D, E), strict=True))))
    assert [series.keys.property for series in counted(dataset)] == names


def test_a_level_of_games_holds_no_property():
    found = counted(read(FILES / "game-taken-as-property.csv"))
    assert {series.keys.property for series in found} == {"ALDER", "BIRCH", "CEDAR"}
    assert len({series.keys.game for series in found}) == 3


def test_serial_numbers_and_small_counts_are_no_win():
    assert [series.name for series in counted(read(FILES / "ids-and-counts-as-win.csv"))] == ["Spieleinsatz"]
    assert [series.name for series in counted(read(FILES / "win-word-net-proceeds.csv"))] == ["Net Proceeds"]


@pytest.mark.parametrize(
    ("heading", "cell", "value", "currency"),
    [
        ("Hold %", 0.91, 0.91, "%"),
        ("hold_pct", 7.5, 7.5, "%"),
        ("Hold", "0.91%", 0.91, "%"),
        ("Hold", 7.5, 7.5, "%"),
        ("Hold", 0.075, 0.075, ""),
        ("Hold %", 0.075, 0.075, ""),
    ],
)
def test_a_hold_says_how_it_is_written(heading, cell, value, currency):
    hold = load(table({"Coin-in": A, heading: [cell] * 24}))[heading]
    assert (hold.unit.kind, hold.values[0], hold.unit.currency) == ("hold", value, currency)


def test_a_hold_in_percent_continues_one_in_fractions():
    before = opened([("a.csv", table({"Coin-in": A, "Hold": [0.075] * 24}))], ReadOptions())
    after = proposed(before, [("b.csv", table({"Coin-in": A, "Hold": ["8%"] * 24}, year=2024))]).after
    assert after.dataset["Hold"].values[-1] == pytest.approx(0.08)


ALDER = ("north.csv", table({"Win": A, "Tax": A / 9, "Free play": A / 7}, "Alder Casino monthly report"))
BIRCH = ("birch_2023.csv", table({"Net win": B, "Gaming tax": B / 9}))
OWNERS = dict.fromkeys(["Win", "Tax", "Free play"], "Alder Casino") | dict.fromkeys(["Net win", "Gaming tax"], "Birch")


def test_a_title_or_name_gives_the_property_of_files_read_together_or_added():
    together = read_files([ALDER, BIRCH], ReadOptions())
    added = proposed(opened([ALDER], ReadOptions()), [BIRCH]).as_role("beside").after
    for dataset in (together, added.dataset, file.loads("saved", file.dumps(added)).dataset):
        assert (properties(dataset), len(counted(dataset))) == (OWNERS, 2)
        assert dataset.origin("Tax") == (
            "north.csv",
            "Alder Casino monthly report",
            "Its heading says tax; the file's title names the property.",
        )
        assert dataset.origin("Net win")[:2] == ("birch_2023.csv", "")


def test_files_that_complete_each_other_are_one_property():
    files = [("coin-in.csv", table({"Coin-in": 9 * A})), ("alder.csv", table({"Win": A}))]
    assert read_files(files, ReadOptions())["Win"].volume.name == "Coin-in"


def test_a_file_of_drivers_is_no_property():
    prices = ("cpi.csv", table({"CPI": [100.5 + at for at in range(24)]}))
    after = proposed(opened([ALDER], ReadOptions()), [prices]).as_role("beside").after.dataset
    assert ([series.name for series in counted(after)], after["Win"].keys.property) == (["Win"], "")


def test_small_figures_are_win_in_an_analysis_of_their_own():
    millions = ("millions.csv", table({"Borgata": [55.1 + at for at in range(24)]}))
    assert len(counted(proposed(opened([ALDER], ReadOptions()), [millions]).alone().dataset)) == 1


def test_editions_of_two_properties_find_their_own():
    files = [
        (f"{name}-{year}.csv", table({"Win": win}, year=year))
        for year in (2020, 2022)
        for name, win in (("alder", A), ("birch", E))
    ]
    dataset = read_files(files, ReadOptions())
    assert [(series.keys.property, len(series)) for series in dataset.series] == [("Alder", 48), ("Birch", 48)]


def test_a_later_file_under_another_title_is_doubted():
    before = opened([("a.csv", table({"Win": A}, "Caesars 2022"))], ReadOptions())
    other, same = (
        proposed(before, [("b.csv", table({"Win": A}, title, 2024))]) for title in ("Harrah's", "Caesars 2024")
    )
    assert (other.verdict, same.verdict) == ("doubtful", "continues")
    assert "“Harrah's”, and the data at hand “Caesars”" in other.doubts[0]


@pytest.mark.parametrize("months", [1, 12])
def test_a_total_takes_in_the_casino_that_a_later_file_adds(months):
    before = opened([("a.csv", table({"Alder": A, "Birch": B, "Total": A + B}))], ReadOptions())
    later = {"Alder": A, "Birch": B, "Cedar": C, "Total": A + B + C}
    update = proposed(before, [("b.csv", table({name: win[:months] for name, win in later.items()}, year=2024))])
    assert update.after.dataset.parts == (("Total", ("Alder", "Birch", "Cedar")),)


def test_samples_and_older_work_have_origins():
    for sample in (make() for make in SAMPLES.values()):
        assert {sample.origin(name).file for name in sample} == {sample.title}
    saved = json.loads(file.dumps(opened([ALDER], ReadOptions())))
    del saved["data"]["origins"]
    assert file.loads("saved", json.dumps(saved).encode()).dataset.origin("Win") == ("", "", "")


def test_real_files_of_two_casinos_stay_apart(regulator_files):
    dataset = read(*(regulator_files / f"new-york-{name}" for name in ("rivers.xlsx", "saratoga.xls")))
    assert set(properties(dataset).values()) == {"Rivers Casino and Resort", "Saratoga Casino Hotel"}
    assert [series.name for series in counted(dataset)][-2:] == ["Sports Wagering GGR", "Net Win"]


@pytest.mark.parametrize("taxed", ["Total Gross Gaming Revenue", "Gross gaming revenue", "GGR"])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_gross_revenue_that_a_payment_is_a_share_of_is_counted(taxed, sign):
    revenue = A - B / 50 - C / 10
    deductions = {"Excise tax": sign * B / 50, "Promotional credits": D / 8, "Promotional deduction": sign * C / 10}
    columns = {"Wagers": 9 * E, "Sports win/(loss)": A, **deductions, taxed: revenue, "Payment": 0.1375 * revenue}
    dataset = load(table(columns))
    assert [(series.name, series.keys.game) for series in counted(dataset)] == [(taxed, "sports")]
    assert (dataset[taxed].volume.name, dataset["Payment"].unit.kind) == ("Wagers", "tax")


def test_a_taxed_net_win_does_not_displace_the_gross_nor_is_any_payment_a_tax():
    net = A - C / 10
    dataset = load(table({"Slot win": A, "Free play": C / 10, "Net win": net, "Tax": net / 5, "Payment": D / 9}))
    assert ([series.name for series in counted(dataset)], dataset["Payment"].unit.kind) == (["Slot win"], "other")


@pytest.mark.parametrize(
    ("short", "names", "owner"),
    [
        ("Cedar", ["Cedar River"], "Cedar River"),
        ("Cedar KC", ["Cedar Kansas City", "Cedar Saint Charles"], "Cedar Kansas City"),
        ("Cedar", ["Cedar Kansas City", "Cedar Saint Charles"], "Cedar"),
        ("Cedar", ["Cedar", "Cedar River"], "Cedar"),
        ("Cedar", ["Cedarwood Park"], "Cedar"),
    ],
)
def test_a_name_that_one_table_shortens_is_the_same_property(short, names, owner):
    wins = {f"Win / {name}": win for name, win in zip(["Alder", "Birch", *names], (A, B, C, D), strict=False)}
    dataset = load(table(wins | {"Tax / Alder": A / 5, "Tax / Birch": B / 5, f"Tax / {short}": C / 5}))
    assert dataset[f"Tax / {short}"].keys.property == owner


def test_real_files_give_every_win_its_tax(regulator_files):
    for name in ("connecticut-sports.csv", "missouri-strict-ooxml.xlsx"):
        register = register_of(read(regulator_files / name), (), ())
        taxed = TaxPaid(register, register.catalogue.__getitem__).by_win
        assert {name for name in register.counted if register.catalogue[name].last_year} <= set(taxed)


def test_headings_without_spaces_are_read_as_with_them():
    dataset = load(table({"CoinIn": 9 * E, "SlotWin": A, "TableDrop": 5 * D, "TableWin": B, "PokerRake": C}))
    keys = [(series.unit.kind, series.keys.game, series.keys.property) for series in dataset.series]
    games = [("volume", "slots"), ("win", "slots"), ("volume", "tables"), ("win", "tables"), ("win", "poker")]
    assert keys == [(*pair, "") for pair in games]


@pytest.mark.parametrize("heading", ["Slot Win MTD", "MTD slot win", "Slot Win (month to date)"])
def test_daily_figures_for_the_month_so_far_are_skipped_or_else_differenced(heading):
    days = pd.period_range("2024-01-01", periods=70)
    daily = pd.Series(seasonal_values(70).round(), days)
    so_far = daily.groupby(days.month).cumsum()
    for columns in ({"Slot Win": daily, heading: so_far}, {heading: so_far}):
        (win,) = load(pd.DataFrame(columns).to_csv(index_label="Date")).series
        assert (win.keys.property, list(win.values)) == ("", list(daily))


def test_a_monthly_reports_month_to_date_is_the_month():
    (win,) = load(table({"Win MTD": A, "Win YTD": np.r_[A[:12].cumsum(), A[12:].cumsum()]})).series
    assert win.values == pytest.approx(A)


def test_a_cell_that_says_closed_is_zero():
    assert list(load("Date,Win\n2024-01-01,5\n2024-01-02,CLOSED\n2024-01-03,7\n2024-01-04,6").series[0].values) == [
        5,
        0,
        7,
        6,
    ]
