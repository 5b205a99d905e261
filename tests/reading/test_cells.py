import pytest

from forecasting import InputError
from tests.support.files import load, notes, text_file, values, xlsx


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$1,234.50", 1234.5), ("($22,596.42)", -22596.42), ("$ (5)", -5), ("-$5", -5), ("5-", -5), ("−5", -5),
        ("1.234,5 €", 1234.5), ("1 234,5", 1234.5), ("1'234.5", 1234.5), ("12,34,567", 1234567), ("7.5%", 0.075),
        ("1.5E+06", 1.5e6), ("1,234*", 1234), ("1234 (1)", 1234), ("$1.2M", 1.2e6), ("USD 12", 12), ("$ -", 0),
        ("$1,234,567", 1234567), ("$1,234", 1234), ("$-0.125", -0.125), ("1234 1/", 1234),
        ("-", None), ("n/a", None), ("#N/A", None), ("—", None),
    ],
)  # fmt: skip
def test_numbers(text, value):
    dataset = load(text_file([["month", "win"], ["2024-01", 1], ["2024-02", text], ["2024-03", 3]]))
    assert (values(dataset)["win"].get("2024-02"), notes(dataset)) == (value, [])


@pytest.mark.parametrize(
    ("first", "second", "period"),
    [
        ("2024-03", "2024-04", "2024-03"), ("Mar-24", "Apr-24", "2024-03"), ("MARCH 2024", "april 2024", "2024-03"),
        ("202403", "202404", "2024-03"), ("03/2024", "04/2024", "2024-03"), ("03.2024", "04.2024", "2024-03"),
        ("2024M03", "2024M04", "2024-03"), ("24-Mar", "24-Apr", "2024-03"), ("Mar '24*", "Apr '24", "2024-03"),
        ("Mar. 2024 (1)", "Apr. 2024", "2024-03"), ("3/31/2024 12:00:00 AM", "4/30/2024 12:00:00 AM", "2024-03"),
        ("31.03.2024", "30.04.2024", "2024-03"), ("2024-03-15T00:00:00+02:00", "2024-04-17T00:00:00Z", "2024-03"),
        ("45352", "45383", "2024-03"), ("März 2024", "April 2024", "2024-03"), ("20240331", "20240430", "2024-03"),
        ("2024Q1", "2024Q2", "2024Q1"), ("Q1 2024", "Q2 2024", "2024Q1"), ("1Q24", "2Q24", "2024Q1"),
        ("2024", "2025", "2024"), ("FY24", "FY25", "2024"), ("2023-24", "2024-25", "2024"),
        ("Sat, March 9, 2024", "Sun, March 10, 2024", "2024-03-09"), ("9-Mar-24", "16-Mar-24", "2024-03-09"),
    ],
)  # fmt: skip
def test_periods(first, second, period):
    found = values(load(text_file([["Period", "win"], [first, 7], [second, 8]])))["win"]
    assert (next(iter(found)), list(found.values())) == (period, [7, 8])


def test_date_order_comes_from_the_whole_column_or_is_asked_for():
    rows = [["date", "win"], *([f"01/{month % 12 + 1:02}/{2023 + month // 12}", 5] for month in range(14))]
    assert load(text_file(rows))["win"].frequency.name == "monthly"
    with pytest.raises(InputError, match=r"cell A3.*day first or month first"):
        load(text_file(rows[:7]))
    assert load(text_file(rows[:7]), day_first=True)["win"].frequency.name == "monthly"
    assert load(text_file(rows[:7]), day_first=False)["win"].frequency.name == "daily"


def test_the_decimal_mark_comes_from_the_column_or_is_asked_for():
    assert load("m;win\n2024-01;1.234\n2024-02;1.234.567\n")["win"].values[0] == 1234
    unclear = "m;win\n2024-01;1.234\n2024-02;2.345\n"
    with pytest.raises(InputError, match=r"cell B2.*decimal mark"):
        load(unclear)
    assert load(unclear, decimal=",")["win"].values[0] == 1234


@pytest.mark.parametrize(
    ("heading", "unit"),
    [
        ("Coin-in ($000)", ("$", 1e3, "volume")),
        ("ggr_mop_millions", ("MOP", 1e6, "win")),
        ("Hold %", ("%", 1, "hold")),
        ("Machines", ("", 1, "count")),
    ],
)
def test_units_from_headings(heading, unit):
    assert tuple(load(f"month,{heading}\n2024-01,5\n2024-02,6\n")[heading].unit.model_dump().values())[:3] == unit


def test_a_row_of_units_is_part_of_the_headings():
    assert load("Month,Win\n,($000)\n2024-01,5\n2024-02,6")["Win ($000)"].unit.scale == 1000


def test_true_and_false_are_not_one_and_zero():
    rows = [["Month", "Audited", "Win"], ["2024-01", True, 1], ["2024-02", False, 0], ["2024-03", True, 1]]
    assert values(load(xlsx(Sheet1=rows))) == {"Win": {"2024-01": 1, "2024-02": 0, "2024-03": 1}}
