"""One formatted Excel workbook, with real numbers, in which users' text stays text."""

from collections.abc import Mapping
from io import BytesIO
from numbers import Real

import numpy as np
import pandas as pd
from xlsxwriter import Workbook

from forecasting.exports.readable import column_title


def _number_format(value: float) -> str:
    if abs(value) >= 1e13 or 0 < abs(value) < 1e-4:
        return "0.000E+00"
    return "#,##0" if abs(value) >= 1000 or value % 1 == 0 else "0.00" if abs(value) >= 10 else "0.000"


def to_workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    output = BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        header = book.add_format(
            {"bold": True, "font_color": "white", "bg_color": "#1F3A5F", "text_wrap": True, "valign": "top"}
        )
        formats = {}
        for title, table in ((title, table) for title, table in sheets.items() if not table.empty):
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)
            for column, name in enumerate(table.columns):
                sheet.write_string(0, column, column_title(str(name)), header)
                width = min(len(column_title(str(name))), 28)
                for row, cell in enumerate(table.iloc[:, column], 1):
                    if isinstance(cell, Real) and np.isfinite(value := float(cell)):
                        pattern = "0" if name == "fiscal_year" else _number_format(value)
                        if pattern not in formats:
                            formats[pattern] = book.add_format({"num_format": pattern})
                        sheet.write_number(row, column, value, formats[pattern])
                        width = max(width, min(len(f"{value:,.0f}"), 18), 8)
                    elif not pd.isna(cell):
                        sheet.write_string(row, column, str(cell))
                        width = max(width, min(len(str(cell)), 90))
                sheet.set_column(column, column, width + 3)
    return output.getvalue()
