"""The budget sheet's formulas in a workbook."""

import re
from io import BytesIO

import openpyxl
import pytest

from forecasting.budget import exports
from forecasting.budget.drafting import Draft, with_typed_hold
from forecasting.exports import series as files
from forecasting.presenting.workbook import to_workbook
from tests.support.plans import (
    analysis_of,
    casino,
    noisy,
    row,
)


def calculated(page, address):
    """As a spreadsheet would, from the formulas alone."""
    if not isinstance(cell := page[address].value, str) or not cell.startswith("="):
        return cell
    code = re.sub(
        r"([A-Z]\d+):([A-Z]\d+)", lambda span: ",".join(part.coordinate for part in page[span[0]][0]), cell[1:]
    )
    code = re.sub(r"[A-Z]\d+", lambda name: f"at('{name[0]}')", code.replace("=", "=="))
    # An argument of IF is worked out only if it is chosen.
    code = re.sub(r'IF\((COUNT\(.*?\)\)==\d+),(.*),"n/a"\)$', r'(\2) if \1 else "n/a"', code)
    names = {
        "at": lambda other: calculated(page, other),
        "SUM": lambda *values: sum(values),
        "COUNT": lambda *values: sum(isinstance(value, int | float) for value in values),
        "IF": lambda test, then, otherwise: then if test else otherwise,
    }
    return eval(code, names)


def sheets_of(analysis):
    content = to_workbook("", exports.first_sheets(Draft(analysis)))
    return [openpyxl.load_workbook(BytesIO(content), data_only=stored).worksheets[0] for stored in (False, True)]


def test_the_workbooks_formulas_give_its_stored_values_and_follow_a_new_hold():
    analysis = noisy(51, plan=Draft(noisy()).adopted().plan)
    live, stored = sheets_of(analysis)
    formulas = [cell.coordinate for line in live.iter_rows() for cell in line if cell.data_type == "f"]
    assert (live["A8"].value, live["E8"].value, live["N10"].value) == ("Slots win", "=E6*E7", "=SUM(B10:M10)")
    assert [calculated(live, cell) for cell in formulas] == pytest.approx([stored[cell].value for cell in formulas])
    live["E7"] = 0.2
    _, typed = sheets_of(with_typed_hold(analysis, "Slots", "2014-10", 20))
    assert [calculated(live, cell) for cell in formulas] == pytest.approx([typed[cell].value for cell in formulas])
    assert typed["N10"].value > stored["N10"].value


def test_a_blank_hold_in_the_workbook_is_no_win_of_0():
    live, stored = sheets_of(analysis_of(row("Coin-in", [1000] * 24, "volume", "slots")))
    assert calculated(live, "B8") == calculated(live, "N8") == stored["N8"].value == "n/a"
    live["B7"] = 0.08
    assert (calculated(live, "B8"), calculated(live, "N8")) == (80, "n/a")


def test_the_sheet_leads_a_propertys_files(monkeypatch):
    monkeypatch.setattr(files, "to_workbook", lambda subject, sheets: list(sheets))
    monkeypatch.setattr(files, "to_report", lambda *parts: list(parts[-1]))
    assert (files.workbook(casino())[0], files.report(casino())[0]) == ("Budget sheet", "Budget")
    assert "Budget sheet" not in files.workbook(analysis_of(row("Win", [5] * 24)))
