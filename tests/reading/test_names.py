"""A series is known by its headings at every level, and called by as few of them as tell it apart."""

import pytest

from forecasting.reading.options import ReadOptions
from forecasting.updates.updating import opened, proposed
from tests.support.files import load, text_file, values
from tests.support.reports import report, spans


def across(outline):
    """A line that ends in # has figures."""
    lines = [line.replace("#", f",{at}1,{at}2") for at, line in enumerate(outline.split("|"), 1)]
    return "\n".join(lines).replace("@", ",Jan 2024,Feb 2024")


def test_a_repeated_label_belongs_to_the_line_above_it_wherever_its_casino_stands():
    dataset = report("repeated-label")
    assert dataset["CEDAR / Card tables / Win"].values.tolist() == list(range(9000, 9024))
    assert spans(dataset)["BIRCH / Dice tables / Win"] == ("2024-01", 12)


def test_two_levels_of_headings():
    dataset = report("two-levels")
    assert (len(dataset), dataset["BIRCH / Shop / Win"].values[0]) == (12, 200)


@pytest.mark.parametrize(
    ("outline", "names"),
    [
        ("@|A|Shop|Win#|Web|Win#||B|Shop|Win#||Both|Win#", ["A / Shop", "A / Web", "B / Shop", "Both"]),
        ("A|@|Shop|Win#|Web|Win#||B|@|Shop|Win#|Web|Win#", ["A / Shop", "A / Web", "B / Shop", "B / Web"]),
        ("@|A|Drop#|Fines|Win#||B|Drop#|Fines#|Win#", ["A / Drop", "A / Win", "B / Drop", "B / Fines", "B / Win"]),
        ("@|Win#|Win#", ["Win", "Win (2)"]),
    ],
    ids=["outline", "a table each", "a line without figures", "nothing to tell them apart"],
)
def test_outlines(outline, names):
    assert list(load(across(outline))) == names


def test_an_outer_title_holds_over_the_blocks_below_it():
    titles = ["A\nShop", "Web", "B\nShop", "Web"]
    blocks = [f"{title}\nMonth,Win\n2024-01,{at}1\n2024-02,{at}2\n" for at, title in enumerate(titles, 1)]
    assert list(load("\n".join(blocks))) == ["A / Shop", "A / Web", "B / Shop", "B / Web"]


def test_a_casino_keeps_its_name_in_a_file_where_it_is_the_only_one():
    later = across("@|A|Drop#|Win#||B|Drop#|Win#")
    assert spans(load(",Nov 2023,Dec 2023\nA\nDrop,1,2\nWin,3,4", later))["A / Win"] == ("2023-11", 4)


def test_columns_of_codes_are_named_by_their_descriptions():
    assert {name: series.values[0] for name, series in report("description").items()} == {"North": 100, "South": 200}


def test_a_mark_is_cut_only_where_it_is_a_footnote():
    assert list(report("odd-names"))[:2] == ["=SUM(1)", "<b>Bold</b>"]
    assert list(load("Month,Win(1),Bet(s),Tax (2)\n2024-01,1,2,3\n2024-02,4,5,6\n(1) Net")) == ["Win", "Bet(s)", "Tax"]


@pytest.mark.parametrize(("heading", "cell"), [("source_file", "{}"), ("File name", "{}"), ("From", "{}.pdf")])
def test_where_a_row_came_from_is_no_label(heading, cell):
    rows = [[cell.format(f"{name}{month // 3}"), name, f"2024-0{month}", 5] for name in "AB" for month in range(1, 7)]
    assert list(load(text_file([[heading, "Who", "Month", "Win"], *rows]))) == ["A", "B"]


def test_a_source_of_revenue_is_a_label():
    assert list(load("Month,Source,Win\n2024-01,Pit,1\n2024-01,Bar,2\n2024-02,Pit,3\n2024-02,Bar,4")) == ["Pit", "Bar"]


def long(casinos, months):
    rows = [[f"2024-0{month}", casino, 90 + month, 9] for casino in casinos for month in months]
    return [("win.csv", text_file([["Month", "Casino", "Drop", "Win"], *rows]))]


def test_a_shortened_name_is_still_found_in_full():
    dataset = opened(long("A", (1, 2)), ReadOptions()).dataset
    assert (list(dataset), dataset.select(["a / win"])) == (["Drop", "Win"], [dataset["A / Win"]])


@pytest.mark.parametrize(("casinos", "name"), [("A", "Drop"), ("AB", "A / Drop")])
def test_an_update_for_one_casino_finds_its_series(casinos, name):
    after = proposed(opened(long(casinos, (1, 2)), ReadOptions()), long("A", (3,))).after.dataset
    assert (len(after), values(after)[name]["2024-03"]) == (2 * len(casinos), 93)


def test_an_update_for_another_casino_is_not_joined_by_its_short_names():
    after = proposed(opened(long(["Alder"], (1, 2)), ReadOptions()), long(["Birch"], (3,))).after.dataset
    assert "2024-03" not in values(after)["Drop"]


def test_a_grand_total_is_no_casino_called_grand():
    dataset = load(across("@|Alder|Drop#|Win#||GRAND TOTAL|Drop#|Win#"))
    assert dataset["GRAND TOTAL / Win"].keys.property == "GRAND TOTAL"
