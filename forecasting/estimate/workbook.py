"""An estimate's statement as a sheet of a workbook."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from xlsxwriter import Workbook

from forecasting.estimate.tables import Statement
from forecasting.presenting.workbook import HEADINGS, NAVY, RULE, TOTAL_FILL, dress, write_notes

_FIGURE_WIDTH, _WIDEST_NAME = 10, 36  # characters


def write_statement(table: Statement, notes: Sequence[str], book: Workbook, name: str, subject: str) -> None:
    sheet, style = book.add_worksheet(name), cache(lambda **look: book.add_format(look))
    amount = f"#,##0.{'0' * table.decimals}".rstrip(".")
    least = f"{0.5 / 10**table.decimals:.4f}"  # a smaller change has no sign
    codes = {
        "growth": "+0.0%;-0.0%;0.0%",
        "change": f'[>={least}]+{amount};[<=-{least}]-{amount};"{0:.{table.decimals}f}"',
    }
    heading = {"bold": True, "font_color": "white", "bg_color": NAVY, "text_wrap": True, "valign": "vcenter"}
    for column, title in enumerate(["Source", *(title for title, _ in table.columns)]):
        sheet.write_string(HEADINGS, column, title, style(align="right" if column else "left", **heading))
    for line, row in enumerate(table.rows, HEADINGS + 1):
        look = {"bottom": 1, "bottom_color": RULE, "italic": row.kind == "reconciliation"}
        look |= {"bold": True, "bg_color": TOTAL_FILL} if row.kind in ("group", "total") else {}
        sheet.write_string(line, 0, row.heading, style(text_wrap=True, **look))
        for column, (value, (_, kind)) in enumerate(zip(row.amounts, table.columns, strict=True), 1):
            cell = None if np.isnan(value) else value / (100 if kind == "growth" else 1)
            sheet.write(line, column, cell, style(num_format=codes.get(kind, amount), **look))
    longest = max(len(f"{np.fmax.reduce(np.abs(row.amounts)):,.{table.decimals}f}") for row in table.rows)
    widths = [min(max(len(row.heading) for row in table.rows), _WIDEST_NAME) + 4]
    widths += [max(longest + 2, _FIGURE_WIDTH)] * len(table.columns)
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width)
    dress(book, sheet, table.title, [subject, table.unit.label(scaled=True)], fits=len(table.rows) <= 60)
    write_notes(book, sheet, notes, widths)
    sheet.set_row(HEADINGS, 32)
    sheet.freeze_panes(HEADINGS + 1, 1)
