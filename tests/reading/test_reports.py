"""Habits of real reports that are easy to misread."""

from calendar import month_abbr
from datetime import date

import pandas as pd
import pytest

from forecasting import InputError
from tests.support.files import load, notes, text_file, values, xlsx
from tests.support.reports import FISCAL, TWO, spans


def table(title, months, size=10):
    return [[title], ["Month", "Win"], *([month, size + at] for at, month in enumerate(months))]


@pytest.mark.parametrize(
    ("titles", "months", "start"),
    [
        (["2022 revenue", "Updated: January 15, 2023"], range(1, 13), "2022-01"),
        (["2022 revenue", "March 5, 2024"], range(1, 13), "2022-01"),
        (["Note: FY2019 rules apply", "2022 revenue"], range(1, 13), "2022-01"),
        (["July 2022 - June 2023"], FISCAL, "2022-07"),
        (["July 1, 2022 through June 30, 2023"], FISCAL[:3], "2022-07"),
    ],
)
def test_the_year_comes_from_the_right_title(titles, months, start):
    rows = [*([title] for title in titles), ["Month", "Win"], *([month_abbr[month], 5] for month in months)]
    assert spans(load(text_file(rows))) == {"Win": (start, len(months))}


def test_a_year_taken_from_the_day_of_printing_is_reported():
    assert "taken to be 2024" in notes(load("Printed 5 March 2024\nMonth,Win\nJan,1\nFeb,2"), "assumed")[0]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("FY,Win\n2010-11,1\n2011-12,2\n2012-13,3", {"Win": ("2011", 3)}),
        ("Quarter,Win\nQ4 FY23,1\nFY2024 Q1,2", {"Win": ("2023Q4", 2)}),
        ("Yr,Mo,Win\n23,12,1\n24,1,2\n24,2,3", {"Win": ("2023-12", 3)}),
        ("Year,Month,Day,Win\n2024,3,1,5\n2024,3,2,6\n2024,3,3,7", {"Win": ("2024-03-01", 3)}),
        ("Month,Win\n1/1/2024,1\n2/1/2024,2\n3/1/2024,3", {"Win": ("2024-01", 3)}),
        ("Week,Win\n1/15/24 - 1/21/24,1\n1/22/24 - 1/28/24,2", {"Win": ("2024-01-15/2024-01-21", 2)}),
        (text_file([["FY", *FISCAL], [2022, *[5] * 12], [2023, *[6] * 12]]), {"value": ("2021-07", 24)}),
        ("Month,2022,2023,2023 vs 2022\nJan,1,2,1\nFeb,3,4,1", {"value": ("2022-01", 14)}),
        ("Date,Month,YTD\n2024-01,900.5,900.5\n2024-02,800,1700.5", {"Month": ("2024-01", 2)}),
    ],
)
def test_periods_in_less_usual_forms(content, expected):
    dataset = load(content)
    assert (spans(dataset), notes(dataset)) == (expected, [])


def test_a_sheet_named_for_its_year_outweighs_a_distant_year_in_the_title():
    assert spans(load(xlsx(**{"2022": table("Gaming Act of 2004", ["Jan", "Feb"])}))) == {"Win": ("2022-01", 2)}


@pytest.mark.parametrize("days", [("01-28", "02-25", "04-01", "04-29"), ("01-01", "02-01", "02-28", "04-01")])
def test_a_date_that_drifts_into_the_next_or_previous_month_is_put_back_and_reported(days):
    dataset = load(text_file(table("Revenue", [f"2023-{day}" for day in days])))
    assert dataset["Win"].values.tolist() == [10, 11, 12, 13]
    assert "is read as 2023-03" in notes(dataset, "assumed")[0]


def test_monthly_subtotals_among_days_are_skipped():
    rows = [["Date", "Win"]]
    for day in pd.date_range("2024-01-01", "2024-02-29"):
        rows += [[day.date(), 10]] + [[f"{day:%B %Y}", 999]] * day.is_month_end
    assert values(load(text_file(rows), monthly=True)) == {"Win": {"2024-01": 310, "2024-02": 290}}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["Year", "Week", "Win"], *([year, week, 50] for year in (2022, 2023) for week in (1, 2, 3))], "not date"),
        ([["Month", "Win"], *([date(2025, at % 12 + 1, 22 + at // 12), 5] for at in range(24))], "year stays 2025"),
        ([["Casino", "Jan 2024", "Jan 2023"], ["Alpha", 5, 6]], "compares one month"),
    ],
)
def test_dates_that_would_be_misread_are_refused(rows, cause):
    with pytest.raises(InputError, match=cause):
        load(xlsx(Sheet1=rows))


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("Casino,Jan-24,,Feb-24,\n,Win,Drop,Win,Drop\nA,1,2,3,4\nB,5,6,7,8", "Win / A,Drop / A,Win / B,Drop / B"),
        (
            ",,Slots,,Pit,\nMonth,Days,Units,Win,Units,Win\n2024-01,31,1,2,3,4\n2024-02,29,1,2,3,4",
            "Days,Slots Units,Slots Win,Pit Units,Pit Win",
        ),
        (",Net,,Year to date,\nMonth,A,B,A,B\n2024-01,1,2,1,2\n2024-02,1,2,2,4", "Net A,Net B"),
        ("Month,A,B\n2024-01,Not open,Not open\n2024-02,1,2\n2024-03,3,4", "A,B"),
        ("Month,Region,Win\n2024-01,EU,1\n2024-01,NA,2\n2024-02,EU,1\n2024-02,NA,4", "EU,NA"),
        (
            text_file([["Date", "Asset", "Win"], *([f"2024-0{m}", 202301 + at, m] for m in (1, 2) for at in range(3))]),
            "202301,202302,202303",
        ),
    ],
    ids=["merged months", "late span", "spanning total", "words in the first row", "NA", "ids like months"],
)
def test_names(content, names):
    assert list(load(content)) == names.split(",")


def test_a_repeated_date_does_not_turn_figures_into_ids():
    dataset = load("Month,Tables\n2024-01,8\n2024-02,8\n2024-03,8\n2024-03,9\n2024-04,9")
    assert list(dataset) == ["Tables"]
    assert "two different values" in notes(dataset)[0]


@pytest.mark.parametrize("top", [lambda name: [[name], ["Revenue"], ["Month", "Win"]], lambda name: [[name, "Win"]]])
def test_a_block_is_named_by_whatever_tells_it_apart(top):
    assert values(load(text_file([row for name in TWO for row in (*top(name), *TWO[name].items(), [])]))) == TWO


def test_a_property_keeps_its_name_in_a_year_when_it_is_the_only_one():
    before, after = ["Nov", "Dec"], ["Jan", "Feb"]
    content = xlsx(**{"2022": table("Alpha", before), "2023": [*table("Alpha", after), *table("Beta", after, 70)]})
    assert spans(load(content)) == {"Alpha": ("2022-11", 4), "Beta": ("2023-01", 2)}


def test_tables_under_different_titles_are_not_joined_silently():
    alpha = text_file(table("Alpha", ["2024-01", "2024-02"]))
    assert len(load(alpha, text_file(table("Beta", ["2024-01", "2024-02"], 70)))) == 2
    following = load(alpha, text_file(table("Beta", ["2024-03", "2024-04"], 70)))
    assert [series.keys.property for series in following.series] == ["Alpha", "Beta"]


@pytest.mark.parametrize(
    ("later", "wins"), [("Drop\n2024-03,A,90\n2024-04,A,91", 2), ("Drop,Win\n2024-03,A,90,3\n2024-04,A,91,4", 4)]
)
def test_long_files_join_by_heading_as_well_as_label(later, wins):
    dataset = load("Month,Casino,Win\n2024-01,A,1\n2024-02,A,2", f"Month,Casino,{later}")
    assert spans(dataset) == {"Win": ("2024-01", wins), "Drop": ("2024-03", 2)}


def test_unreported_zeros_do_not_make_a_later_edition_look_unrelated():
    def edition(filled):
        return text_file([["Month", "Win"], *([f"2023-{m:02}", 50 * (m <= filled)] for m in range(1, 13))])

    assert spans(load(edition(2), edition(12))) == {"Win": ("2023-01", 12)}


def test_a_point_that_could_mark_thousands_is_reported():
    assert "decimal mark" in notes(load("Monat\tWin\n2024-01\t1.234\n2024-02\t987"), "assumed")[0]
