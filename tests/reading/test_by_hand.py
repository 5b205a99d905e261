"""Small files as people type them, or as they come back from a spreadsheet."""

import pytest

from forecasting import InputError
from tests.support.files import load, xlsx

MONTHS = list(enumerate(["January", "February", "March"], 1))
HEADS = [
    "Month:,{name},Year:,2024",
    "Year:,2024,,Month:,{number}",
    "Report month:,{name}\nReport year:,2024",
    "Year,2024\nMonth,{number}",
    "Month: {name},Year: 2024",
    "Prepared by:,Ann,Month: {name}   Year: 2024",
]


def read(dataset):
    return {name: (str(dataset[name].start), dataset[name].values.tolist()) for name in dataset}


@pytest.mark.parametrize("head", HEADS)
def test_a_month_and_a_year_in_separate_fields_date_a_report(head):
    forms = [f"{head}\nCasino,Win\nNorth,1{{number}}\nSouth,2{{number}}\n".format(number=n, name=m) for n, m in MONTHS]
    book = xlsx(**{f"Sheet{at}": [line.split(",") for line in form.splitlines()] for at, form in enumerate(forms)})
    for files in (forms, ["\n".join(forms)], [book]):
        assert read(load(*files)) == {"North": ("2024-01", [11, 12, 13]), "South": ("2024-01", [21, 22, 23])}


def test_a_forms_month_dates_its_days():
    assert read(load("Month:,March,Year:,2024\nDay,Win\n1,7\n2,8\n3,9\n")) == {"Win": ("2024-03-01", [7, 8, 9])}


def test_a_fiscal_year_is_not_taken_for_the_months_own():
    with pytest.raises(InputError):
        load(*(f"Month:,{name},Fiscal year:,2024\nCasino,Win\nNorth,1\nSouth,2\n" for name in ("July", "August")))


def test_a_year_field_does_not_head_the_column_below_it():
    found = read(load("Casino:,North,Year:,2024\nMonth,Win,Drop,Units\nJan,1,10,5\nFeb,2,20,5\n"))
    assert found == {"Win": ("2024-01", [1, 2]), "Drop": ("2024-01", [10, 20]), "Units": ("2024-01", [5, 5])}


@pytest.mark.parametrize(
    "text",
    [
        "Month,Win,Notes,Source,Year\nJan,1000000,,,2024\nFeb,2000000,,,2024\nMar,3000000,,,2024",
        "Win\nJanuary 2024: $1,000,000\nFebruary 2024: $2,000,000\nMarch 2024: $3,000,000",
        "Month,Win\nJanuary of 2024,$1 million\nFebruary of 2024,2MM\nMarch of 2024,3000 thousand (est.)",
        "| Month | Win |\n|:--- | ---:|\n| 2024-01 | 1M |\n| 2024-02 | 2M |\n| 2024-03 | 3M |",
        "Month\t\tWin\nJanuary 2024\t1M\nFebruary 2024\t2M\nMar 24\t\t3M",
        '"Month,Win"\n"2024-01,""1,000,000"""\n"2024-02,2000000"\n"2024-03,3000000"',
        'Month,Win\n="2024-01",="1000000"\n="2024-02",="2000000"\n="2024-03",="3,000,000"',
    ],
)
def test_one_series_however_it_is_typed(text):
    assert read(load(text)) == {"Win": ("2024-01", [1e6, 2e6, 3e6])}


def test_an_empty_cell_between_tabs_keeps_its_column():
    found = read(load("Month\tNorth\tSouth\n2024-01\t1\n2024-02\t2\t5\n2024-03\t\t6\n"))
    assert found == {"North": ("2024-01", [1, 2]), "South": ("2024-02", [5, 6])}


def test_an_accent_stored_apart_names_the_same_casino():
    files = "Month,Café\n2024-01,1\n2024-02,2", "Month,Cafe\u0301\n2024-03,3\n2024-04,4"
    assert read(load(*files)) == {"Café": ("2024-01", [1, 2, 3, 4])}


def test_with_periods_across_the_labels_may_come_last():
    found = read(load("2024-02,2024-01,Casino\n2,1,North\n6,5,South"))
    assert found == {"North": ("2024-01", [1, 2]), "South": ("2024-01", [5, 6])}
