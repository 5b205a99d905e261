"""Each series knows what it is: how keys are guessed, what follows from them, and that nothing follows from names."""

import io
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import openpyxl
import pandas as pd
import pytest

from forecasting import InputError
from forecasting.analysis import Analysis
from forecasting.analysis.keying import with_keys
from forecasting.analysis.samples import open_sample
from forecasting.market import tree
from forecasting.market.totals import Total
from forecasting.outlook.view import Outlook
from forecasting.portfolio.portfolio import PORTFOLIO_TOTAL, Portfolio
from forecasting.projection import project
from forecasting.projection.fiscal import totals
from forecasting.reading.options import ReadOptions
from forecasting.saving import file
from forecasting.saving.links import from_query, to_query
from forecasting.scenarios.charts import scenarios as scenario_chart
from forecasting.scenarios.comparing import courses
from forecasting.series.dataset import Dataset
from forecasting.ui.widgets.picker import told_apart
from forecasting.updates.updating import proposed, reread
from tests.support.columns import A, B, C, D, ledger, table
from tests.support.command import floorcast
from tests.support.files import load, text_file
from tests.support.made_up import LAW


def opened(columns, **settings):
    return Analysis(dataset=load(table(columns)), method="naive", **settings)


def counted(analysis):
    return list(analysis.market.register.counted)


def topics(analysis, measure):
    return [assumption.topic for assumption in Outlook.of(analysis).assumptions(measure)]


@pytest.mark.parametrize(
    ("heading", "kind", "property", "game", "role"),
    [
        ("Borgata slot win ($000)", "win", "Borgata", "slots", "plain"),
        ("GGR: Mobile Bay Casino", "win", "Mobile Bay Casino", "", "plain"),
        ("Mobile Bay Casino win", "win", "Mobile Bay Casino", "", "plain"),
        ("Lucky Win Casino", "win", "Lucky Win Casino", "", "plain"),
        ("Reno / table_hold_pct", "hold", "Reno", "tables", "plain"),
        ("Online sports handle", "volume", "", "online sports", "plain"),
        ("Gaming tax (34%)", "tax", "", "", "plain"),
        ("Revenue before tax", "win", "", "", "plain"),
        ("Promotional credits wagered", "other", "", "", "plain"),
        ("Win per unit", "rate", "", "", "plain"),
        ("Avg daily tables", "count", "", "tables", "plain"),
        ("Win budget", "win", "", "", "derived"),
    ],
)
def test_keys_from_a_heading(heading, kind, property, game, role):
    (series,) = load(table({heading: A / 100})).series
    assert (series.unit.kind, *series.keys) == (kind, property, game, "", role)


@pytest.mark.parametrize(
    "names",
    [
        ("Borgata", "Caesars", "Harrah's"),
        ("Mobile Bay Casino", "Table Mountain", "Lady Luck Poker"),
        ("Biloxi", "Mobile", "Golden Coin"),
        ("Win-River Casino", "Best Rate Inn", "Plan B Casino"),
        ("Slots", "Tables", "Other"),
        ("Casino 1", "Casino 2", "Casino 3"),
        ("North win", "South win", "East win"),
    ],
)
def test_a_plain_wide_file_adds_up(names):
    analysis = opened(dict(zip(names, (A, B, C), strict=True)))
    for name in names:
        assert counted(analysis.replace(selection=[name])) == list(names)
    assert analysis.replace(selection=names).series.values == pytest.approx(A + B + C)


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("Average", (A + B + C) / 3),
        ("Typical", (A + B + C) / 3),
        ("Everyone", A + B + C),
        ("Total win", A + B + C),
        ("A prior year", np.r_[[np.nan] * 12, A[:-12]]),
        ("Earlier", np.r_[[np.nan] * 12, A[:-12]]),
        ("Budget", D),
        ("Slice", [f"{value / 100:.1f}%" for value in A]),
        ("Market share", A / D),
        ("Visitors", D),
    ],
)
def test_a_column_that_is_no_property_is_not_added(heading, values):
    assert counted(opened({"A": A, "B": B, "C": C, heading: values}, selection=["A"])) == ["A", "B", "C"]


def test_a_games_word_in_one_of_many_plain_names_is_part_of_the_name():
    brands = load(table({"Alder": A, "Birch Interactive": B, "Cedar": C}))
    assert brands["Birch Interactive"].keys[:2] == ("Birch Interactive", "")
    games = load(table({"Alder": A, "Birch Interactive": B, "Cedar": C, "Birch": D}))
    assert games["Birch Interactive"].keys[:2] == ("Birch", "online")


def test_a_statewide_figure_beside_properties_is_a_total_whatever_it_calls_its_game():
    data = load(table({"Alder slot coin-in": A, "Birch coin-in": B, "VGM statewide coin-in": D}))
    assert [column.keys.role for column in data.series] == ["plain", "plain", "total"]
    assert data["VGM statewide coin-in"].market is not None


def test_last_years_win_is_not_added_to_this_years():
    assert counted(opened({"Win": A, "Win prior year": np.r_[[np.nan] * 12, A[:-12]]})) == ["Win"]


@pytest.mark.parametrize("parts", [{"Borgata win": A}, {"A win": A, "B win": B, "C win": C}])
def test_what_a_total_has_beyond_its_parts_is_a_source_of_its_own(parts):
    analysis = opened(parts | {"Total win": sum(parts.values()) + D})
    assert counted(analysis) == [*parts, "Rest of Total win"]
    assert analysis.catalogue["Rest of Total win"].values == pytest.approx(D)


def test_revenue_far_above_the_gross_win_is_what_was_wagered():
    analysis = opened({"Paid Wagering Revenue": D, "Total Wagering Revenue": D + B, "Gross Wagering Revenue": A})
    assert (
        counted(analysis) == [analysis.market.register.paired("Total Wagering Revenue")] == ["Gross Wagering Revenue"]
    )


def test_an_upload_opens_on_its_main_win_or_else_volume():
    assert opened({"Machines": A, "Coin-in": D, "Table win": A, "Slot win": B}).subject == "Slot win"
    assert opened({"Machines": A, "Drop": B, "Coin-in": D}).subject == "Coin-in"


def test_only_like_measures_add():
    analysis = opened({"GGR": A, "Handle": D, "Sundries": B, "Odds": C})
    for selection, reason in ((["GGR", "Handle"], "Only like measures"), (["Sundries", "Odds"], "not known")):
        with pytest.raises(InputError, match=reason):
            project(analysis).ledger(Total(picked=selection))
    assert tree.addable_to(analysis.market, "GGR") == []


def test_the_picker_offers_each_total_and_nothing_that_would_count_twice():
    choices = tree.choices(open_sample("strip-and-reno").market)
    assert choices[Total(game="tables")] == "All properties, tables"
    assert choices["Reno / coin-in (derived)"] == "Reno: Volume, slots"
    assert tree.addable_to(open_sample("nevada").market, "Clark County") == ["Reno", "Rest of Statewide"]


def test_long_names_are_told_apart():
    names = [f"Hollywood Casino at the Meadows / {end}" for end in ("Wagers", "Payouts")]
    shown = told_apart({name: name for name in names} | {"x": "Win", "y": "Win"})
    assert list(shown) == ["Hollywood… Wagers", "Hollywood… Payouts", "Win", "Win (2)"]


@pytest.mark.parametrize(
    "columns",
    [
        {"Coin-in": D, "Win": 0.07 * D},
        {"Coin-in": D, "Hold %": [7] * 36},
        {"Coin-in": D, "Drop": C, "Slot win": 0.07 * D, "Table win": 0.2 * C},
        {"Coin-in": D, "VLT GGR": 0.07 * D},
        {"Coin-in": D, "Win": 0.07 * D, "Win prior year": A, "Free play": B},
    ],
)
def test_volume_is_paired_unasked(columns):
    analysis = opened(columns, selection=["Coin-in"]).with_plan(measure="win")
    won = ledger(analysis, "win")
    assert won.values == pytest.approx(0.07 * Outlook.of(analysis).ledger.values)
    assert not won.history.estimated
    assert set(topics(analysis, "win")) <= {"implied hold"}


def test_win_and_hold_give_volume():
    analysis = opened({"Win": 0.07 * D, "Hold %": [7] * 36})
    volume = ledger(analysis, "volume")
    assert (Outlook.of(analysis).measures, volume.history.unit.kind) == (["win", "volume", "tax"], "volume")
    assert volume.values == pytest.approx(Outlook.of(analysis).ledger.values / 0.07)


def test_with_no_hold_it_asks_and_past_win_is_called_estimated():
    analysis = opened({"Coin-in": D}).with_plan(measure="win")
    measure, note = Outlook.of(analysis).planned_measure()
    assert (measure, "Type its hold" in note) == ("volume", True)
    with pytest.raises(InputError, match="no win or hold for Coin-in"):
        ledger(analysis, "win")
    typed = analysis.with_plan(hold=8)
    assert ledger(typed, "win").history.values == pytest.approx(0.08 * D)
    assert topics(typed, "win") == ["typed hold"]
    assert Portfolio.of(typed).run(1).sums[0].history.estimated
    drawn = repr(scenario_chart(courses(Outlook.of(typed), "win"), "Baseline").figure())
    assert ("Estimated" in drawn, "Actual" in drawn) == (True, False)


def test_each_volume_of_a_total_has_its_own_hold():
    columns = {"A coin-in": C, "A win": 0.05 * C, "B coin-in": D, "B hold %": [10] * 36, "C coin-in": B}
    analysis = opened(columns, selection=["A coin-in", "B coin-in", "C coin-in"]).with_plan(measure="win", hold=20)
    won = ledger(analysis, "win")
    assert won.history.values == pytest.approx(0.05 * C + 0.1 * D + 0.2 * B)
    assert won.point[:24] == pytest.approx(Portfolio.of(analysis).run(1).sums[0].point[:24])
    assert "hold of C coin-in is typed" in str(Outlook.of(analysis).assumptions("win")[0])


def test_properties_are_taxed_one_by_one_and_never_as_their_total():
    columns = {"Mobile Bay Casino": 1e4 * A, "Delta Casino": 1e4 * B, "Total": 1e4 * (A + B)}
    north, south, both = (
        ledger(opened(columns, selection=names), "tax").history.values
        for names in (["Mobile Bay Casino"], ["Delta Casino"], ["Mobile Bay Casino", "Delta Casino"])
    )
    assert both == pytest.approx(north + south)
    assert ledger(opened(columns, selection=["Total"]), "tax").history.values == pytest.approx(both)


@pytest.mark.parametrize("selection", [["Total GGR"], ["VLT GGR", "Pit GGR"]])
def test_a_total_of_one_propertys_games_is_taxed(selection):
    analysis = opened({"VLT GGR": A, "Pit GGR": B, "Total GGR": A + B}, selection=selection)
    assert ledger(analysis, "tax").history.values == pytest.approx(0.05 * (A + B))


def test_edited_keys_decide():
    analysis = opened({"Upstairs": A, "Downstairs": B, "Money in": D}, selection=["Upstairs", "Downstairs"])
    one = with_keys(analysis, {("Upstairs", "property"): "Delta", ("Downstairs", "property"): " delta"})
    assert ledger(one, "tax").history.values == pytest.approx(0.05 * (A + B))
    paired = with_keys(analysis, {("Money in", "kind"): "volume", ("Money in", "property"): "Upstairs"})
    assert (paired.market.register.paired("Money in"), counted(paired)) == ("Upstairs", ["Upstairs", "Downstairs"])
    assert counted(with_keys(analysis, {("Money in", "role"): "derived"})) == ["Upstairs", "Downstairs"]
    assert with_keys(paired, {("Money in", "kind"): None, ("Money in", "property"): None}) == analysis


FISCAL = [f"Q{quarter} FY{year}" for year in range(20, 25) for quarter in range(1, 5)][:18]


@pytest.mark.parametrize(
    "rows",
    [
        [["Quarter", "Win"], *([label, 110 + 10 * at] for at, label in enumerate(FISCAL))],
        [["Fiscal year", "Quarter", "Win"], *([f"20{q[-2:]}", q[:2], 110 + 10 * at] for at, q in enumerate(FISCAL))],
    ],
)
@pytest.mark.parametrize("fiscal_start", [1, 7, 11])
def test_fiscal_quarters_are_not_shifted_again(rows, fiscal_start):
    analysis = Analysis(dataset=load(text_file(rows)), method="naive").with_plan(fiscal_start=fiscal_start)
    year = next(totals(Outlook.of(file.loads("", file.dumps(analysis))).ledger, fiscal_start))
    assert (year.fiscal_year, year.actual_to_date, year.total) == (2024, 550, 550 + 2 * 280)


def test_groups_are_spelt_once_and_add_up_to_the_total():
    gap = np.where(np.arange(36) == 30, np.nan, D)
    analysis = with_keys(
        opened({"A": A, "B": B, "C": C, "D": gap}), {("B", "group"): "Marina ", ("D", "group"): "marina"}
    )
    roll_up = Portfolio.of(analysis).run(1)
    assert [roll_up.group_of[name] for name in "ABCD"] == ["Other", "Marina", "Other", "Marina"]
    total, marina, other = roll_up.sums
    assert total.values == pytest.approx(marina.values + other.values)
    assert any(str(line).startswith("D: There is no figure for 2023-07") for line in roll_up.outlook.assumptions())


def test_groups_are_guessed_from_an_outer_name():
    dataset = load(table({"North / A": A, "North / B": B, "South / C": C}))
    assert [(column.keys.group, column.keys.property) for column in dataset.series] == [
        ("North", "A"),
        ("North", "B"),
        ("South", "C"),
    ]


def test_a_state_of_properties_and_channels_counts_nothing_twice():
    figures = {"A / Retail": A, "A / Online": B, "B / Retail": C, "B / Online": D}
    figures |= {"A / Total": A + B, "B / Total": C + D}
    figures |= {
        f"Statewide / {way}": 1.1 * (figures[f"A / {way}"] + figures[f"B / {way}"])
        for way in ("Retail", "Online", "Total")
    }
    analysis = opened({f"{name} sports / Win": values for name, values in figures.items()})
    ways = ("Retail", "Online")
    listed = [f"{owner} / {way} sports" for owner in "AB" for way in ways]
    assert analysis.name == "Statewide / Total sports"
    assert counted(analysis) == [*listed, *(f"Rest of Statewide / {way} sports" for way in ways)]
    assert analysis.replace(selection=Total()).series.values == pytest.approx(figures["Statewide / Total"])


def test_an_inner_heading_that_recurs_is_a_game():
    figures = {"Shop": A, "Web": B, "All channels": A + B + 5}
    analysis = opened(
        {
            f"{owner} / {way} / Win": size * values
            for owner, size in (("X", 1), ("Y", 7))
            for way, values in figures.items()
        }
    )
    assert analysis.replace(selection=Total()).series.values == pytest.approx(8 * (A + B + 5))
    assert [analysis.catalogue[name].keys.property for name in ("X / Shop", "X / Web")] == ["X", "X"]


def test_a_percent_format_makes_a_rate():
    book = openpyxl.Workbook()
    book.active.append(["Month", "A", "B", "Slice"])
    for at, month in enumerate(pd.date_range("2021-01", periods=36, freq="MS")):
        book.active.append([month, A[at], B[at], A[at] / D[at]])
        book.active.cell(at + 2, 4).number_format = "0.0%"
    book.save(content := io.BytesIO())
    assert [column.unit.kind for column in load(content.getvalue()).series] == ["win", "win", "rate"]


def test_a_link_keeps_groups():
    analysis = with_keys(open_sample("atlantic-city"), {("Borgata", "group"): "Marina"})
    assert from_query(dict(parse_qsl(to_query(analysis)))) == analysis


def test_keys_survive_an_update_and_reach_the_command_line(tmp_path):
    first = opened({"A": A[:-1], "B": B[:-1], "C": C[:-1]})
    edited = with_keys(first, {("A", "group"): "North", ("C", "role"): "derived"})
    later = table({"A": A, "B": B, "C": C})
    updated = proposed(edited, [("later.csv", later)]).after
    for analysis in (updated, reread(updated, 0, ReadOptions(decimal="."))):
        assert (len(analysis.series), counted(analysis)) == (36, ["A", "B"])
    (tmp_path / "saved.json").write_bytes(file.dumps(edited))
    (tmp_path / "later.csv").write_bytes(later)
    printed = floorcast("portfolio", tmp_path / "saved.json", tmp_path / "later.csv", "--jobs", 1).table
    assert printed.series.unique().tolist() == [PORTFOLIO_TOTAL, "North", "Other", "A", "B"]


def renamed(dataset):
    names = {name: f"Total hold / tax {len(dataset) - at}" for at, name in enumerate(dataset)}
    return names, Dataset(
        tuple(replace(column, name=names[column.name]) for column in dataset.series),
        default=tuple(map(names.get, dataset.default)),
        parts=tuple((names[whole], tuple(map(names.get, parts))) for whole, parts in dataset.parts),
    )


@pytest.mark.parametrize(
    ("selection", "measure"),
    [
        ([], "series"),
        (["A coin-in"], "tax"),
        (["A coin-in", "B coin-in"], "win"),
        (["A slot win", "A table win"], "tax"),
    ],
)
def test_renaming_every_series_changes_no_number(selection, measure):
    short = np.r_[[np.nan] * 31, B[-5:]]  # too short to move with the others, so it has draws of its own
    slots = {"A coin-in": D, "A slot win": A, "B coin-in": short * 9, "B slot win": short, "Average": C}
    dataset = load(table(slots | {"A table win": B, "A total win": A + B}))

    def numbers(data, chosen):
        analysis = Analysis(dataset=data, selection=chosen, method="naive").with_plan(law=LAW, measure=measure)
        both = ledger(analysis, None if measure == "series" else measure), Portfolio.of(analysis).run(1).sums[0]
        return [array for ledger in both for array in (ledger.values, ledger.paths)]

    names, nonsense = renamed(dataset)
    for before, after in zip(
        numbers(dataset, selection), numbers(nonsense, [names[name] for name in selection]), strict=True
    ):
        np.testing.assert_array_equal(before, after)
