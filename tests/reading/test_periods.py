"""Periods that are oddly written, split between files, unreported, or told only by a title or a file's name."""

from datetime import date

import pytest

from forecasting import InputError, reading
from forecasting.reading.options import ReadOptions
from forecasting.updates.updating import opened, proposed
from tests.support.files import load, notes, text_file, values, xlsx
from tests.support.reports import REPORTS, report


@pytest.mark.parametrize(
    ("files", "name", "first", "last", "figures"),
    [
        ("zero-filled", "Stakes", "2024-07", "2026-02", [*range(90, 124, 3), *range(100, 122, 3)]),
        ("all-sites-zero", "Birch", "2023-01", "2024-07", range(200, 219)),
        ("one-text-date", "Stakes", "2024-07-06", "2024-09-28", [80, *range(100, 112)]),
        ("split-week", "Stakes", "2021-04-24", "2021-09-11", [700] * 21),
        ("year-as-month-range", "Win", "2013", "2023", range(100, 111)),
        ("file-a-year", "Birch / Income", "2021", "2023", range(221, 224)),
        ("chinese-months", "收入", "2023-01", "2024-12", range(100, 124)),
        ("footnote-on-month", "Win", "2023-07", "2024-06", range(100, 112)),
    ],
)
def test_reports(files, name, first, last, figures):
    dataset = report(files)
    found = values(dataset)[name]
    assert (min(found), max(found), list(found.values()), notes(dataset)) == (first, last, list(figures), [])


def test_a_split_week_is_made_whole_by_an_update_too():
    first, second = ([reading.load(path)] for path in sorted(REPORTS.glob("split-week*")))
    after = proposed(opened(first, ReadOptions()), second).after
    weeks = proposed(after, second).after.dataset["Stakes"]
    assert (set(weeks.values), weeks.incomplete) == ({700}, ())


def test_one_site_at_zero_while_another_trades_is_closed():
    rows = [[site, f"2023-{at:02}", 9 * (site == "A" or at < 9)] for site in "AB" for at in range(1, 13)]
    assert len(load(text_file([["Site", "Month", "Win"], *rows]))["B"]) == 12


@pytest.mark.parametrize(
    "months",
    [
        ("２０２４－０１", "２０２４－０２"),
        ("2024年1月", "2024年二月"),
        ("2024년 1월", "2024년 2월"),
        ("Jan 20241", "Feb 2024"),
    ],
)
def test_spellings(months):
    content = text_file([["Month", "Win"], [months[0], "１，２３４．５"], [months[1], "７"]])
    assert values(load(content)) == {"Win": {"2024-01": 1234.5, "2024-02": 7}}


@pytest.mark.parametrize(("title", "start", "problems"), [("To February 2022", "2022-01", 0), ("Win", "1922-01", 1)])
def test_the_title_settles_the_century(title, start, problems):
    dataset = load(xlsx(Sheet1=[[title], ["Month", "Win"], [date(1922, 1, 1), 5], [date(1922, 2, 1), 6]]))
    assert (str(dataset["Win"].start), len(notes(dataset))) == (start, problems)


def stack(name, title, days=(date(2024, 2, 29), date(2024, 1, 31), date(2024, 3, 31))):
    files = [
        (
            day.strftime(name),
            f"{day.strftime(title)}\nCasino,Win\nA,{day.month}0\nB,70\nTotal,{day.month + 7}0".encode(),
        )
        for day in days
    ]
    return reading.read_files(files, ReadOptions())


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("%j.csv", "As of %B %d %Y"),
        ("%j.csv", "Revenue as of %m/%d/%Y"),
        ("saved 2025-06 %j.csv", "As at %d %b %Y"),
        ("saved 2025-06 %j.csv", "%B %Y"),
        ("%j.csv", "From %m/01/%Y to %m/%d/%Y"),
        ("%j.csv", "%B 1 %Y through %B %d %Y"),
        ("win %b.csv", "Revenue %Y"),
        ("win_%Y_%m.csv", "Revenue"),
        ("win%Y%m.csv", "FY2024"),
        ("%Y-%m-%d-win.csv", "Revenue"),
        ("Win-%B%Y.csv", "As of 5 June 2025"),
        ("win %m.%Y.csv", "Printed 5 June 2025"),
    ],
)
def test_a_stack_of_monthly_reports(name, title):
    dataset = stack(name, title)
    assert values(dataset)["A"] == {"2024-01": 10, "2024-02": 20, "2024-03": 30}
    assert notes(dataset, "checked") == ["3 files: Matches the report's totals (3 checked)."]


def test_one_report_with_its_month_in_its_name_is_no_series():
    with pytest.raises(InputError, match="one month"):
        stack("%Y-%m.csv", "Revenue", [date(2024, 1, 31)])


def test_a_stack_of_yearly_reports():
    dataset = stack("%j.csv", "Annual report %Y", [date(2022, 1, 1), date(2023, 2, 1)])
    assert values(dataset)["A"] == {"2022": 10, "2023": 20}
    assert "dated by the years" in notes(dataset, "assumed")[0]
