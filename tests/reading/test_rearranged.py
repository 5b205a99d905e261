"""Tables whose periods are not simply one row or column of dates, and rows that are not what they seem."""

from calendar import month_abbr, monthrange

import pytest

from forecasting import InputError
from tests.support.files import load, notes, text_file, values, xlsx
from tests.support.reports import spans


def day_grid(corner="Day", year=" 2023", filler=""):
    def cell(month, day):
        return 100 * month + day if day <= monthrange(2023, month)[1] else filler

    days = [[day, *(cell(month, day) for month in (1, 2, 3))] for day in range(1, 32)]
    return [[corner, *(f"{month_abbr[month]}{year}" for month in (1, 2, 3))], *days]


@pytest.mark.parametrize(
    "rows",
    [
        day_grid(),
        day_grid(corner="", filler=0),
        [["Daily win 2023"], [], *day_grid(year=""), ["Total", 9000, 9000, 9000]],
        list(zip(*day_grid(corner="Month"), strict=True)),
    ],
)
def test_a_grid_of_days_by_months_is_one_daily_series(rows):
    dataset = load(xlsx(Sheet1=rows))
    assert (spans(dataset), notes(dataset)) == ({"value": ("2023-01-01", 90)}, [])
    assert values(dataset)["value"]["2023-02-28"] == 228


def test_figures_for_30_february_are_a_fault_or_show_that_the_rows_are_not_days():
    assert "cell C30: This month has no day 29" in notes(load(text_file(day_grid(filler=7))))[0]
    assert len(load(text_file(day_grid(corner="", filler=7)))) == len(load(text_file(day_grid("Machine")))) == 31


MONTHS = "Casino,Jan-24,Feb-24\n"


@pytest.mark.parametrize("top", ["Year to date\n", "\nYear to date\n", f"\nFiscal YTD\n{MONTHS}"])
def test_a_year_to_date_section_is_skipped(top):
    dataset = load(f"{MONTHS}A,1,2\nB,3,4\n{top}A,1,3\nB,3,7")
    assert values(dataset) == {"A": {"2024-01": 1, "2024-02": 2}, "B": {"2024-01": 3, "2024-02": 4}}
    assert any("running totals" in note for note in notes(dataset, "skipped"))


def test_months_under_a_year_to_date_title_are_kept():
    content = "2023\nMonth,Win\nNov,1\nDec,2\n\n2024 year to date\nMonth,Win\nJan,3\nFeb,4"
    assert spans(load(content)) == {"Win": ("2023-11", 4)}


def test_a_column_of_days_does_not_make_unfilled_rows_a_closure():
    rows = [[f"2023-{month:02}", monthrange(2023, month)[1], 50 * (month < 9)] for month in range(1, 13)]
    assert spans(load(text_file([["Month", "Days", "Win"], *rows])))["Win"] == ("2023-01", 8)


@pytest.mark.parametrize(
    "rows",
    [
        "2024-01,A,1\n2024-02,A,2\n2024-02,B,4\n2024-01,,1\n2024-02,,6",
        "2024-01,A,1\n2024-01,,1\n2024-02,A,2\n2024-02,B,4\n2024-02,,6",
    ],
)
def test_a_dated_total_without_a_label_is_kept_apart(rows):
    found = values(load(f"Month,Casino,Win\n{rows}\n2024-03,A,3\n2024-03,B,5"))
    assert found["B"] == {"2024-02": 4, "2024-03": 5}
    assert found["(no label)"] == {"2024-01": 1, "2024-02": 6}


def report(title, month):
    return [[title], ["Printed 5 June 2024"], ["Casino", "Win", "Drop"], ["A", month, 50], ["B", 10 + month, 60], []]


@pytest.mark.parametrize(
    "files",
    [
        [text_file(report(f"Revenue for {month_abbr[month]} 2024", month)) for month in (3, 1, 2)],
        [text_file(report(f"Month ended {month_abbr[month]} 28, 2024", month)) for month in (1, 2, 3)],
        [text_file([row for month in (1, 2, 3) for row in report(f"{month_abbr[month]} 2024", month)])],
        [xlsx(**{f"2024-0{month}": report("Revenue", month) for month in (1, 2, 3)})],
        [xlsx(**{month_abbr[month]: report("Revenue 2024", month) for month in (1, 2, 3)})],
    ],
    ids=["files", "month ended", "blocks", "sheets", "sheets without a year"],
)
def test_reports_for_one_month_each_are_joined(files):
    dataset = load(*files)
    assert (list(dataset), notes(dataset)) == (["A / Win", "B / Win", "A / Drop", "B / Drop"], [])
    assert values(dataset)["B / Win"] == {"2024-01": 11, "2024-02": 12, "2024-03": 13}


def test_one_such_report_is_refused_and_a_fault_in_several_keeps_its_address():
    january = text_file(report("January 2024", 1))
    with pytest.raises(InputError, match="one month"):
        load(january)
    assert "file2, cell C4" in notes(load(january, text_file(report("February 2024", 2)).replace(b"50", b"x")))[0]


def test_a_report_of_one_line_keeps_its_label():
    assert list(load("Jan 2024\nItem,Amount\nWin,1", "Feb 2024\nItem,Amount\nWin,2")) == ["Win"]


def test_days_under_a_month_in_the_title():
    assert spans(load("March 2024\nDay,Win\n1,50\n2,60\n3,70")) == {"Win": ("2024-03-01", 3)}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Quarter,Win\nJan-Mar 2023,1\nApril to June 2023,2\nJul 2023 - Sep 2023,3", {"Win": ("2023Q1", 3)}),
        ("Month,Win\nFeb 2023,1\nMar 2023,2\nJan-Mar 2023,3\nApr 2023,4", {"Win": ("2023-02", 3)}),
        (",Win Jan 2024,Win Feb 2024\nA,1,2\nB,3,4", {"A": ("2024-01", 2), "B": ("2024-01", 2)}),
        (
            "Casino,Win Jan 2024,Jan-24 Drop,Win Feb 2024,Feb-24 Drop,YTD Feb 2024\nA,1,2,3,4,4\nB,5,6,7,8,12",
            dict.fromkeys(["Win / A", "Drop / A", "Win / B", "Drop / B"], ("2024-01", 2)),
        ),
    ],
)
def test_quarters_as_months_and_periods_within_headings(content, expected):
    dataset = load(content)
    assert (spans(dataset), notes(dataset)) == (expected, [])
