"""The budget sheet in a workbook. Win and totals are formulas, stored with their values for previews and pandas."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from forecasting.budget.sheet import Sheet
from forecasting.budget.tables import SheetRow, headings, rows, strong_rows
from forecasting.presenting.workbook import HEADINGS, NAVY, RULE, TOTAL_FILL, dress, write_notes

_YEAR, _LAST_YEAR, _GROWTH = 13, 14, 15  # columns, after the title's and the months'
_INPUT = "#0000FF"  # the convention for a figure that may be typed over
_UNKNOWN = "n/a"
_LEGEND = "Blue figures are inputs: change a volume or a hold, and win and the totals follow."


class _Formulas:
    """The sheet's formulas. One that rests on an unknown figure shows n/a, where a plain one would count it as 0."""

    def __init__(self, table: Sequence[SheetRow]) -> None:
        self.table = table
        self.wins = [position for position, row in enumerate(table) if row.kind == "win"]
        self.total = max(position for position, row in enumerate(table) if row.kind in ("win", "total"))

    @staticmethod
    def _cell(position: int, column: int) -> str:
        return xl_rowcol_to_cell(HEADINGS + 1 + position, column)

    def of(self, position: int, column: int, is_known: bool) -> str:
        """Return the formula of a cell, which is empty if the cell holds a figure of its own."""
        formula, inputs, count = self._plain(position, column)
        guarded = f'IF(COUNT({inputs})={count},{formula},"{_UNKNOWN}")'
        return formula and f"={formula if is_known else guarded}"

    def _plain(self, position: int, column: int) -> tuple[str, str, int]:
        """Return the formula, the cells that it rests on, and how many those are."""
        row, cell = self.table[position], self._cell
        is_forecast = column < _YEAR and row.line is not None and not row.line.is_actual[column - 1]
        if column == _GROWTH:
            now, before = cell(position, _YEAR), cell(position, _LAST_YEAR)
            return f'IF({before}>0,{now}/{before}-1,"{_UNKNOWN}")', f"{now},{before}", 2
        if row.kind == "hold" and not is_forecast:
            win, volume = cell(position + 1, column), cell(position - 1, column)
            return f'IF({volume}=0,"{_UNKNOWN}",{win}/{volume})', f"{win},{volume}", 2
        if column == _YEAR:
            months = f"{cell(position, 1)}:{cell(position, 12)}"
            return f"SUM({months})", months, 12
        if row.kind == "total":
            wins = [cell(win, column) for win in self.wins]
            return "+".join(wins), ",".join(wins), len(wins)
        if row.kind == "variance":
            total, budget = cell(self.total, column), cell(position - 1, column)
            return f"{total}-{budget}", f"{total},{budget}", 2
        if row.kind == "win" and is_forecast and row.line and np.isfinite(row.line.now.volume[column - 1]):
            volume, hold = cell(position - 2, column), cell(position - 1, column)
            return f"{volume}*{hold}", f"{volume},{hold}", 2
        return "", "", 0


def _number_format(row: SheetRow, column: int, amounts: str) -> str:
    if column == _GROWTH:
        return "+0.0%;-0.0%;0.0%"
    return {"hold": "0.00%", "variance": f"+{amounts};-{amounts};{amounts}"}.get(row.kind, amounts)


def write_sheet(sheet: Sheet, notes: Sequence[str], book: Workbook, name: str, subject: str) -> None:
    page, table = book.add_worksheet(name), list(rows(sheet))
    style = cache(lambda **properties: book.add_format(properties))
    formulas, strong = _Formulas(table), strong_rows(sheet)
    largest = max(np.nanmax(np.abs([row.year, *row.months, 0])) for row in table)
    amounts = "#,##0" if largest >= 1e5 else "#,##0.00"
    figures = max(len(f"{largest:,.0f}") + (3 if largest < 1e5 else 0), 8) + 1
    widths = [min(max(len(row.title) for row in table), 40) + 2, *[figures] * 12, figures + 1, figures + 1, 9]
    dress(book, page, f"{sheet.label} budget sheet", [subject, *filter(None, [sheet.unit.currency])])
    write_notes(book, page, [*notes, _LEGEND], widths)
    months = (
        f"{month.strftime('%b %Y')}\n{'Actual' if is_actual else 'Forecast'}"
        for month, is_actual in zip(sheet.months, sheet.is_actual, strict=True)
    )
    for column, (title, width) in enumerate(zip(["", *months, *headings(sheet)[12:]], widths, strict=True)):
        look = {"bold": True, "font_color": "white", "bg_color": NAVY, "text_wrap": True, "valign": "vcenter"}
        page.write_string(HEADINGS, column, title, style(align="right", **look))
        page.set_column(column, column, width)
    page.set_row(HEADINGS, 32)
    page.freeze_panes(HEADINGS + 1, 1)

    for position, row in enumerate(table):
        look = {"bold": position in strong} | ({"bg_color": TOTAL_FILL} if position == formulas.total else {})
        look |= {} if row.kind in ("volume", "hold") else {"bottom": 1, "bottom_color": RULE}
        page.write_string(HEADINGS + 1 + position, 0, row.title, style(**look))
        for column, value in enumerate([*row.months, row.year, row.last_year, row.growth], 1):
            place, cell_look = (
                (HEADINGS + 1 + position, column),
                look | {"num_format": _number_format(row, column, amounts)},
            )
            is_input = column < _YEAR and row.line is not None and not row.line.is_actual[column - 1]
            if value is None:
                page.write_blank(*place, None, style(**look))
            elif formula := formulas.of(position, column, np.isfinite(value)):
                page.write_formula(
                    *place, formula, style(align="right", **cell_look), value if np.isfinite(value) else _UNKNOWN
                )
            else:
                cell_look |= {"align": "right"} | ({"font_color": _INPUT} if is_input else {})
                page.write(*place, value if np.isfinite(value) else None if is_input else _UNKNOWN, style(**cell_look))
