"""What was read, against the totals that the file prints."""

import pytest

from tests.support.command import floorcast
from tests.support.files import load, notes

MONTHS = "Month,Win\n2024-01,1101\n2024-02,1202\n2024-03,1303\n"
CASINOS = "Month,A,B,Total\n2024-01,1101,2101,3202\n2024-02,1202,2202,3404\n2024-03,1303,2303,{}\n"


@pytest.mark.parametrize(
    ("content", "count"),
    [
        (MONTHS + "Total,3606", 1),
        (MONTHS + "Total,3607", 1),
        (MONTHS + ",3606", 1),
        (MONTHS + "Q1 2024,3606\n2024-04,1404\nYear to date,5010", 2),
        (MONTHS + "FY2024 Total,3606\nGrand Total,987654", 1),
        ("Month,Win\n2024-01,$1.2M\n2024-02,$1.4M\nTotal,$2.7M", 1),
        ("Month;Win\n2024-01;1.101,5\n2024-02;1.202,5\nTotal;2.304", 1),
        ("Casino,Total,Jan 2024,Feb 2024\nA,2303,1101,1202", 1),
        ("Month,Win,Tables,Hold\n2024-01,1101,8,9%\n2024-02,1202,9,8%\nTotal,2303,9,8.5%", 1),
        (CASINOS.format(3606) + "Total,3606,6606,10212", 6),
        ("Month,Pit GGR,Pit Drop,Slot GGR,Total GGR\n2024-01,101,907,203,304\n2024-02,111,917,213,324", 2),
    ],
)
def test_totals_that_match(content, count):
    dataset = load(content)
    assert notes(dataset, "checked") == [f"file1: Matches the report's totals ({count} checked)."]
    assert notes(dataset) == []


@pytest.mark.parametrize(
    "content",
    [
        MONTHS,
        MONTHS + "Average,1202",
        "Month,Payout\n2024-01,91.2\n2024-02,91.5\nTotal,91.6",
        "Month,Sales,Prizes,Total\n2024-01,1001,601,400\n2024-02,1101,651,450",
        "Month,A,B,Statewide\n2024-01,110,210,3300\n2024-02,120,220,3100",
        MONTHS + "Total 2023,14000",
        MONTHS + "Total since opening,99000",
        "Month,Drop,Win,Total staff\n2024-01,900,90,41\n2024-02,910,91,42",
    ],
)
def test_what_is_no_sum_of_the_figures_is_neither_a_match_nor_an_alarm(content):
    dataset = load(content)
    assert notes(dataset) == notes(dataset, "checked") == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (MONTHS + "Total,3616", "cell B5: The report has 3,616 for “Win”, but the periods read add up to 3,606"),
        (MONTHS + "Average,1202\n2024 Total,5010", "has 5,010"),
        (MONTHS.replace("2024-01", "Jxn") + "Total,3606", "add up to 2,505"),
        ("Month,A,B\n2024-01,101,201\n2024-02,102,2\nYTD,203,403", "403 for “B”"),
        (CASINOS.format(3660), "cell D4: The report has 3,660 for “Total”, but the series read add up to 3,606"),
        ("Month,A,B,Total\n2024-01,101,201,603\n2024-02,102,202,606", "add up to 304"),
    ],
    ids=["wrong", "of its year", "a lost month", "beside one that matches", "over series", "a lost series"],
)
def test_totals_that_differ_are_named(content, words):
    dataset = load(content)
    assert words in notes(dataset)[-1]
    assert any("Does not match" in note for note in notes(dataset))
    assert notes(dataset, "checked") == []


def test_the_command_gives_the_verdict(tmp_path):
    (path := tmp_path / "win.csv").write_text(MONTHS + "Total,3606")
    assert "checked: win.csv: Matches the report's totals" in floorcast("read", path).errors
