"""One formatted Excel workbook, with real numbers, in which users' text stays text."""

from collections.abc import Mapping
from functools import cache
from io import BytesIO
from numbers import Real

import numpy as np
import pandas as pd
from xlsxwriter import Workbook

from forecasting.core.errors import InputError
from forecasting.reporting.tables.columns import column_title, holds, with_unit_words

_HEADER = {"bold": True, "font_color": "white", "bg_color": "#1F3A5F", "text_wrap": True, "valign": "top"}


def _number_format(value: float, column: str) -> str:
    if column == "fiscal_year":
        return "0"
    if holds(column) == "percent":
        return "0.0"
    if abs(value) >= 1e13 or 0 < abs(value) < 1e-4:
        return "0.000E+00"
    return "#,##0" if abs(value) >= 1000 or value % 1 == 0 else "0.00" if abs(value) >= 10 else "0.000"


def to_workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """An empty table gets no sheet."""
    output = BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        style = cache(lambda **properties: book.add_format(properties))
        for title, table in ((title, table) for title, table in sheets.items() if not table.empty):
            sheet = book.add_worksheet(title)
            if len(table) >= sheet.xls_rowmax:  # the rest would be dropped without a word
                raise InputError(f"{len(table):,} rows are more than an Excel sheet holds. Write CSV instead.")
            sheet.freeze_panes(1, 0)
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)
            for column, (name, cells) in enumerate(with_unit_words(table).items()):
                align = "right" if cells.dtype.kind == "f" else "left"
                sheet.write_string(0, column, column_title(name), style(align=align, **_HEADER))
                width = min(len(column_title(name)), 28)
                for row, cell in enumerate(cells, 1):
                    if isinstance(cell, Real) and np.isfinite(value := float(cell)):
                        sheet.write_number(
                            row, column, value, style(align=align, num_format=_number_format(value, name))
                        )
                        width = max(width, min(len(f"{value:,.0f}"), 18), 8)
                    elif not pd.isna(cell):
                        sheet.write_string(row, column, str(cell))
                        width = max(width, min(len(str(cell)), 90))
                sheet.set_column(column, column, width + 3)
    return output.getvalue()
