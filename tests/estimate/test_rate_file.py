"""Tax schedules, from a file or from typed cells."""

from datetime import date
from io import BytesIO

import openpyxl
import pytest

from forecasting.core.errors import InputError
from forecasting.estimate.rate_cells import CellReader
from forecasting.estimate.rate_file import COLUMNS, read_rates
from forecasting.ui.estimate import law as typed_law
from tests.support.made_up import flat, schedule
from tests.support.taxes import taxing

DATA = taxing(
    flat("A slots", 1, "Alpha", "slots", "North"),
    flat("A tables", 1, "Alpha", "tables", "North"),
    *(flat(f"{name} promotional credits", 1, name, kind="other") for name in ("Alpha", "Beta")),
)


def rates(text):
    return read_rates(("rates.csv", text.encode()), DATA)


def typed(*rows):
    """The schedules that rows of text in the page's table come to."""
    reader = CellReader(DATA)
    cells = {(str(at), name): reader.of(name)(text) for at, row in enumerate(rows) for name, text in row.items()}
    return tuple(typed_law._schedules(cells))


def retyped(law):
    shown = map(typed_law._cells, law)
    return typed(*({name: typed_law._written(name, value) for name, value in row.items()} for row in shown))


def test_each_typed_schedule_keeps_its_own_brackets_and_is_read_back_in_words():
    law = typed(
        {"rate": "8", "higher": "12% above 200M"}, {"from": "Jan 2026", "rate": "10%", "higher": "15 over 300M"}
    )
    assert law == retyped(law) == (schedule(8, 2e8, 12), schedule(10, 3e8, 15, start="2026-01"))
    assert [own.terms for own in law] == ["8%, 12% above 200,000,000", "10%, 15% above 300,000,000, from 2026-01"]
    assert rates("from,above,rate\n,,8\n,200M,12\n2026-01,,10\n,300M,15") == law


def test_thresholds_take_their_headings_scale_and_another_column_is_passed_over():
    assert rates("above ($000),rate,statute\n0,5,s. 12\n5000,30,s. 13") == (schedule(5, 5e6, 30),)


@pytest.mark.parametrize("start", ["2025-07", "Jul 2025", "7/1/2025", "01/07/2025", "2025-07-01", "FY2026", "202507"])
def test_a_table_of_rates_as_people_write_it(start):
    text = "Our rates\n\nRate (%);Applies to;From;Above;Notes\n"
    text += f"30%;alpha table games;{start};$1.5M;x\n\n7,5; Alpha / Tables;{start};;\n"
    assert rates(text) == (schedule(7.5, 1.5e6, 30, applies_to="Alpha, tables", start="2025-07"),)


@pytest.mark.parametrize("start", ["FY26", "FY 2025-26"])
def test_later_brackets_continue_the_schedule_above_them(start):
    text = f"Casino,Game,Effective date,Over,Tax rate\nAll,All games,-,,5\nAlpha,slots,{start},0,10\n"
    assert rates(text + f"Alpha,slots,,1M,20\n,,{start},2M,30") == (
        schedule(5),
        schedule(10, 1e6, 20, 2e6, 30, applies_to="Alpha, slots", start="2025-07"),
    )


def test_a_row_for_two_games_is_not_taken_for_one():
    with pytest.raises(InputError, match="several games"):
        rates("applies_to,rate\nslots & tables,10")


def test_a_workbook_of_rates_with_dates_and_percentages():
    book, saved = openpyxl.Workbook(), BytesIO()
    for row in (COLUMNS, [None, date(2025, 1, 1), 0, 0.3, "apart", "promotional credits + 5%"]):
        book.active.append(row)
    book.active["D2"].number_format = "0%"
    book.save(saved)
    deducts = ["Alpha promotional credits", "Beta promotional credits"]
    law = (schedule(30, start="2025-01", apart=True, deducts=deducts, allowance=5),)
    assert read_rates(("rates.xlsx", saved.getvalue()), DATA) == law
    assert retyped(law) == law


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Alhpa,,0,5", "cell A2: “Alhpa” is no property.*Did you mean Alpha"),
        (",2025-07-15,0,5", "start of a month"),
        (",soon,0,5", "not a month"),
        (",,-1,5", "below 0"),
        (",,0,101", "from 0 to 100"),
        (",,5,", "rate is missing"),
        (",,0,5\n,,,6", "same amount"),
        (",,0,0.05", "may mean 5% or 0.05%"),
        ("", "has no tax rates"),
    ],
)
def test_bad_rates_are_refused_by_their_cause(rows, message):
    with pytest.raises(InputError, match=message):
        rates(f"applies_to,from,above,rate\n{rows}\n")


def test_a_misspelt_heading_is_not_taken_for_a_blank_column():
    with pytest.raises(InputError, match="not propery"):
        rates("propery,rate\nAlpha,5\n")


def test_a_rate_that_ends_needs_the_next_one():
    text = "Casino,From,To,Rate\nAlpha,2026-07,2026-12,20\n"
    with pytest.raises(InputError, match=r"cell C2.*from 2027-01"):
        rates(text)
    assert [found.start for found in rates(text + "Alpha,2027-01,,10")] == ["2026-07", "2027-01"]
    assert rates("Above,To,Rate\n0,1M,5\n1M,,10") == (schedule(5, 1e6, 10),)
