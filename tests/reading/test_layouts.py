from calendar import month_abbr, month_name
from datetime import date

import numpy as np
import pandas as pd
import pytest

from forecasting import Status
from tests.support.files import html, load, notes, ods, pdf, spaced, text_file, values, xlsx
from tests.support.reports import FISCAL, TWO


@pytest.mark.parametrize(
    "content",
    [
        "Month,Alpha,Beta\n2024-01,11,21\n2024-02,12,22\n2024-03,13,23\nTotal,36,66\n\nSource: us",
        "Casino,Jan 2024,Feb 2024,Mar 2024,Q1 2024,YTD\nAlpha,11,12,13,36,36\nBeta,21,22,23,66,66",
        "Casino,Month,Win\nAlpha,2024-01,11\n,2024-02,12\n,2024-03,13\nTotals:,,36\nBeta,2024-01,21\n,2024-02,22\n,2024-03,23",
        "Month,Casino,Win\n2024-01,Alpha,11\n,Beta,21\n2024-02,Alpha,12\n,Beta,22\n2024-03,Alpha,13\n,Beta,23",
        ("Month,Casino,Win\n2024-03,Alpha,13\n2024-03,Beta,23\n2024-02,ALPHA ,12\n2024-02,beta,22\n"
"2024-01,Alpha,11\n2024-01,Beta,21"),
        ",Year,Month,Alpha,Beta\n0,2024,1,11,21\n1,2024,2,12,22\n2,2024,3,13,23",
        "Revenue for 2024\n\nMonth,Alpha,Beta,Alpha YTD\nJanuary,11,21,11\nFebruary,12,22,23\nMarch,13,23,36\nApril,,,",
        ",2024,,\n,Jan,Feb,Mar\nAlpha,11,12,13\nBeta,21,22,23",
        "Alpha\nMonth,Win\n2024-01,11\n2024-02,12\n2024-03,13\n\nBeta\nMonth,Win\n2024-01,21\n2024-02,22\n2024-03,23",
        "Alpha,Jan-24,Feb-24,Mar-24\nWin,11,12,13\n\nBeta,Jan-24,Feb-24,Mar-24\nWin,21,22,23",
        "Month,Alpha,,Month,Beta\n2024-01,11,,2024-03,23\n2024-02,12,,2024-02,22\n2024-03,13,,2024-01,21",
        "Month,Alpha,Beta\n2024-01,11,21\nRefurbished in this month\n2024-02,12,22\nMonth,Alpha,Beta\n2024-03,13,23",
        ("Run on,2024-04-05\nMonth,Alpha,Updated,Beta\n2024-01,11,2024-02-09,21\n2024-02,12,2024-03-09,22\n"
"2024-03,13,2024-04-09,23"),
        xlsx(**{name: [["Month", "Win"], *rows.items()] for name, rows in TWO.items()}),
    ],
    ids=[
        "wide", "across", "name on first row", "date on first row", "long", "year and month", "year in title",
        "year above", "blocks", "blocks across", "side by side", "remark and repeated header", "second date column",
        "sheet per property",
    ],
)  # fmt: skip
def test_layouts(content):
    dataset = load(content)
    assert (values(dataset), notes(dataset)) == (TWO, [])


def test_long_table_with_two_labels_numeric_ids_and_several_figures():
    rows = [
        [f"2024-0{month}", area, machine, month, 9] for month in (1, 2, 3) for area in "AB" for machine in (101, 102)
    ]
    dataset = load(text_file([["month", "area", "machine", "win", "drop"], *rows]))
    assert len(dataset) == 8
    assert dataset["B / 102 / win"].values.tolist() == [1, 2, 3]


def test_spanning_and_wrapped_headings():
    content = ",Retail,,Mobile,\n,Gross,Net,Gross,Net\nWeek,Bets,Win,Bets,Win\n2024-03-02,1,2,3,4\n2024-03-09,5,6,7,8"
    assert list(load(content)) == ["Retail Gross Bets", "Retail Net Win", "Mobile Gross Bets", "Mobile Net Win"]


def test_sheets_per_fiscal_year_join_by_name_and_unfilled_months_are_dropped():
    def sheet(year, swap, filled):
        rows = [
            [month_name[month], *[year + at, 7][::swap]] if at < filled else [month_name[month], 0, 0]
            for at, month in enumerate(FISCAL)
        ]
        return [[f"Fiscal Year {year - 1}/{year}"], ["Month", *["Win", "Drop"][::swap]], *rows]

    win = load(xlsx(FY24=sheet(2024, -1, 3), FY23=sheet(2023, 1, 12)))["Win"]
    assert (str(win.start), win.values.tolist()) == ("2022-07", [*range(2023, 2035), 2024, 2025, 2026])


def test_fiscal_year_grid():
    rows = [
        ["Month", "FY2023", "FY2024", "Change"],
        *([month_abbr[month], at + 1, at + 13, "5%"] for at, month in enumerate(FISCAL)),
    ]
    (found,) = load(text_file(rows)).values()
    assert (str(found.start), found.values.tolist()) == ("2022-07", list(range(1, 25)))


def test_trailing_zeros_in_a_plain_list_are_a_closure():
    months = pd.period_range("2019-01", "2020-05", freq="M")
    found = load(
        text_file([["month", "a", "b"], *([month, *[90 * (at < 15)] * 2] for at, month in enumerate(months))])
    )["a"]
    assert found.status[-2:].tolist() == [Status.CLOSED] * 2


def test_files_join_and_the_one_that_runs_later_wins():
    dataset = load("Month,WIN\n2024-03,33\n2024-04,40\n", "month,win\n2024-01,10\n2024-02,20\n2024-03,30\n")
    assert dataset["WIN"].values.tolist() == [10, 20, 33, 40]
    assert notes(dataset, "revision") == ["file1: WIN, 2024-03: 30 is revised to 33."]


def test_one_month_files_join_into_a_series():
    assert values(load(*(f"Month,Casino,Win\n2024-0{m},Alpha,1{m}\n2024-0{m},Beta,2{m}" for m in (1, 2, 3)))) == TWO


def test_files_for_different_properties_are_not_taken_for_revisions():
    files = [text_file([["month", "win"], *([f"2024-0{month}", size] for month in range(1, 9))]) for size in (10, 70)]
    assert {name: series.values[0] for name, series in load(*files).items()} == {"file1": 10, "file2": 70}


def test_days_roll_up_with_part_months_at_the_ends():
    rows = [["day", "win", "machines"], *([day.date(), 10, 500] for day in pd.date_range("2024-01-02", "2024-03-30"))]
    dataset = load(text_file(rows), monthly=True)
    assert dataset["win"].to_frame().to_numpy().tolist() == [
        ["2024-01", 300, "partial"],
        ["2024-02", 290, "observed"],
        ["2024-03", 300, "partial"],
    ]
    assert dataset["machines"].values.tolist() == [500] * 3


@pytest.mark.parametrize(("heading", "expected"), [("Week ending", [6, 29, 7]), ("Week starting", [29, 13])])
def test_weeks_are_shared_among_their_days(heading, expected):
    rows = [[heading, "win"], *([day.date(), 7] for day in pd.date_range("2024-02-01", periods=6, freq="7D"))]
    assert load(text_file(rows), monthly=True)["win"].values.tolist() == expected


def test_overrides():
    rows = [["2023-01", 1, 1], ["Booked", "Played", "Win"], ["2024-02", "2024-01", 5], ["2024-03", "2024-02", 6]]
    content = xlsx(Other=[["Month", "X"], ["2024-01", 1], ["2024-02", 2]], Data=rows)
    for column in ("played", "B"):
        assert values(load(content, sheet="data", header_row=2, date_column=column)) == {
            "Win": {"2024-01": 5, "2024-02": 6}
        }


PERIOD_SPELLINGS = [
    "%Y-%m",
    "%b-%y",
    "%B %Y",
    "%Y%m",
    "%m/%Y",
    "%Y-%m-%d",
    "%m/28/%Y 12:00:00 AM",
    "15.%m.%Y",
    "%d %b %Y",
    None,
]
NUMBER_SPELLINGS = [
    lambda value: value,
    lambda value: f"${value:,.2f}" if value > 0 else f"(${-value:,.2f})",
    lambda value: f"{value:,.2f}".translate(str.maketrans(",.", ".,")) + " €",
    lambda value: f"{value:,.2f}".replace(",", "\xa0"),
]


def _random_table(random, months, amounts):
    spelling, write = random.choice(PERIOD_SPELLINGS), random.choice(NUMBER_SPELLINGS)
    cells = [random.choice(["", "-", "n/a"]).item() if np.isnan(amount) else write(amount.item()) for amount in amounts]
    dated = [
        (month.strftime(spelling) if spelling else date(month.year, month.month, 1), cell)
        for month, cell in zip(months, cells, strict=True)
    ]
    step, layout = random.choice((1, -1)), int(random.integers(4))
    if layout == 0:
        rows = [["Month", "Alpha"], *map(list, dated[::step])]
    elif layout == 1:
        return [
            ["Casino", "Month", "Win"],
            *(row for at, cell in dated[::step] for row in (["Alpha", at, cell], ["Beta", at, write(5.5)])),
        ]
    elif layout == 2:
        month_of = random.choice([lambda month: month.month, lambda month: month_name[month.month]])
        rows = [
            ["Year", "Month", "Alpha"],
            *[[month.year, month_of(month), cell] for month, cell in zip(months, cells, strict=True)][::step],
        ]
    else:
        at, years = (
            {(month.year, month.month): cell for month, cell in zip(months, cells, strict=True)},
            sorted(set(months.year))[::step],
        )
        rows = [
            ["Month", *years],
            *([month_abbr[month], *(at.get((year, month), "") for year in years)] for month in range(1, 13)),
        ]
    sums = [np.nansum(amounts[months.year == year]) for year in rows[0][1:]] if layout == 3 else [np.nansum(amounts)]
    rows.append(["Total", *[""] * (layout == 2), *(write(round(float(amount), 2)) for amount in sums)])
    return [list(line) for line in zip(*rows, strict=True)] if random.random() < 0.4 else rows


@pytest.mark.parametrize("seed", range(390))
def test_one_series_reads_the_same_in_any_layout_and_spelling(seed):
    random = np.random.default_rng(seed)
    months = pd.period_range(pd.Period("2001-01") + random.integers(200), periods=random.integers(14, 70))
    amounts = (random.uniform(-0.1, 1, len(months)) * 10.0 ** random.integers(3, 10)).round(2)
    amounts[random.integers(1, len(months) - 1, 2)] = np.nan
    margin = [""] * random.integers(3)
    rows = [margin + row for row in _random_table(random, months, amounts)]
    rows = (
        [["Gaming Commission"], ["Monthly report, as amended"], []][: random.integers(4)]
        + rows
        + [[], ["* Unaudited"]][: random.integers(3)]
    )
    writers = [
        lambda: xlsx(Sheet1=rows),
        lambda: ods(rows),
        *[
            lambda: text_file(
                rows, random.choice(list(",;\t|")).item(), random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
            )
        ]
        * 3,
    ]
    dataset = load(random.choice(writers)() if seed < 300 else (pdf, html, spaced)[seed % 3](rows))
    found = dataset.get("Alpha") or dataset["value"]
    assert (found.start, notes(dataset), len(set(dataset) - {"Beta"})) == (months[0], [], 1)
    np.testing.assert_array_equal(found.values, amounts)
