"""One formatted Excel workbook, with real numbers, in which users' text stays text.

Every sheet has its title, then its subject, unit and date, then its notes, and its table's headings in row 5.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from io import BytesIO
from numbers import Real
from textwrap import wrap

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from forecasting.core.errors import InputError
from forecasting.presenting.colours import INK, PALETTE, VIOLET
from forecasting.presenting.columns import column_title, for_people, holds, is_signed, unit_caption, units_of
from forecasting.presenting.parts import Plot, Table, statement, today
from forecasting.series.units import Unit, magnitude

Writer = Callable[[Workbook, str, str], None]  # lays out a sheet of its own, given its name and the subject
Sheets = Mapping[str, Callable[[], Table | Writer]]
HEADINGS = 4  # the row, counted from 0
MOST_ROWS = 2**20 - HEADINGS - 1  # of a table, on one sheet
NAVY, TOTAL_FILL, RULE, _MUTED = "#1F3A5F", "#E8EDF4", "#DDE2EA", "#55637A"
_LINE = 15  # points
_WIDEST, _NOTES_WIDTH, _SPARE_WIDTH = 70, 120, 9  # characters: a column, the notes, and a column left as it is
_RANGE: dict[str, object] = {"color": VIOLET, "width": 1, "dash_type": "dash"}
_LINES: dict[str, dict[str, object]] = {"actual": {"color": INK}, "lower_80": _RANGE, "upper_80": _RANGE}


def _places(values: pd.Series) -> int:
    """Return the decimals that give a usual value four significant figures."""
    sizes = values.abs()
    usual = sizes[(sizes > 0) & np.isfinite(sizes)].median()
    return 0 if pd.isna(usual) else min(max(3 - math.floor(math.log10(usual)), 0), 6)


def _number_format(name: str, unit: Unit, places: int) -> tuple[str, float]:
    """Return Excel's format for a column of floats, and what to divide them by: it holds 81% as 0.81."""
    size, letter = magnitude(unit.scale)
    before, after = (
        f'"{text}"' if text else "" for text in (unit.prefix.replace('"', ""), letter if size == unit.scale else "")
    )
    code, divisor = {
        "amount": ("0.00%", 100) if unit.suffix else (f"{before}#,##0{'.' if places else ''}{'0' * places}{after}", 1),
        "squared": ("#,##0" if places == 0 else "0." + "0" * places, 1),
        "percent": ("0.00%" if "mape" in name else "0%" if "chance" in name else "0.0%", 100),
        "share": ("0%", 1),
        "ratio": ("0.00", 1),
    }[holds(name)]
    return f"+{code};-{code};{code}" if is_signed(name) else code, divisor


def _plain_format(name: str, value: float) -> str:
    if name == "fiscal_year":
        return '"FY"0'
    return "#,##0" if abs(value) >= 1000 or value % 1 == 0 else "0.00" if abs(value) >= 10 else "0.000"


def _lines(text: str, width: float) -> int:
    return sum(len(wrap(line, int(width))) for line in text.splitlines()) or 1


def dress(book: Workbook, sheet: Worksheet, title: str, about: Sequence[str], fits: bool = True) -> None:
    """Write the title and the line under it, and print one page wide and, if the table `fits`, one long."""
    sheet.write_string(
        0, 0, title, book.add_format({"bold": True, "font_size": 15, "font_color": NAVY, "valign": "top"})
    )
    sheet.write_string(1, 0, " · ".join([*about, today()]), book.add_format({"font_color": _MUTED}))
    sheet.set_row(0, 24)
    sheet.set_row(HEADINGS - 1, 6)
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, int(fits))
    sheet.repeat_rows(HEADINGS)
    sheet.set_footer("&L&A&RPage &P of &N")


def write_notes(book: Workbook, sheet: Worksheet, notes: Sequence[str], widths: Sequence[float]) -> None:
    if not (text := "\n".join(map(statement, filter(None, notes)))):
        sheet.set_row(2, 4)
        return
    spare = max(math.ceil((_NOTES_WIDTH - sum(widths)) / _SPARE_WIDTH), 2 - len(widths), 0)
    style = book.add_format({"text_wrap": True, "valign": "top"})
    sheet.merge_range(2, 0, 2, len(widths) + spare - 1, "", style)
    sheet.write_string(2, 0, text, style)
    sheet.set_row(2, _LINE * _lines(text, sum(widths) + spare * _SPARE_WIDTH) + 4)


class _SheetWriter:
    def __init__(self, book: Workbook, name: str, table: Table) -> None:
        self.book, self.sheet, self.table = book, book.add_worksheet(name), table
        self.style = cache(lambda **properties: book.add_format({"valign": "top", **properties}))
        self.units = units_of(table.rows)
        self.labels = list(dict.fromkeys(unit_caption(unit, scaled=True) for unit in self.units))
        self.shown = for_people(table.rows, unit_words=len(self.labels) > 1)
        self.first_total = len(self.shown) - table.totals
        self.tall_rows: dict[int, int] = {}  # how many lines each takes

    def write(self, subject: str) -> None:
        sheet = self.sheet
        widths = [self._write_column(column, name) for column, name in enumerate(self.shown)]
        dress(self.book, sheet, self.table.title, [subject, *self.labels], fits=len(self.shown) <= 45)
        write_notes(self.book, sheet, self.table.notes, widths)
        for row, lines in self.tall_rows.items():
            sheet.set_row(row, _LINE * lines)
        if self.table.plot and self.first_total > 1:
            self._plot(self.table.plot)
        if not self.table.plot:  # or the notes above would leave little room for the chart
            sheet.freeze_panes(HEADINGS + 1, 0)

    def _figures(self, name: str) -> Iterator[tuple[float, str]]:
        """Return each value of a column of floats as Excel holds it, with its format. Amounts share their decimals."""
        rows = self.table.rows
        alike = [other for other in rows.select_dtypes(float) if holds(other) == holds(name)]
        places = max(_places(rows[other]) for other in alike if other == name or not is_signed(other))
        formats = {unit: _number_format(name, unit, places) for unit in self.units}
        for value, unit in zip(rows[name], rows.get("unit", [Unit()] * len(rows)), strict=True):
            code, divisor = formats.get(unit) or _number_format(name, unit, places)
            yield value / divisor, code

    def _write_column(self, column: int, name: str) -> float:
        """Write a column's heading and cells, and return its width."""
        cells, title = self.shown[name], column_title(name, *self.units)
        if name == "mse":
            title += ", unit squared"
        has_figures = cells.dtype.kind == "f" or (column > 0 and cells.map(type).isin([int, float]).mean() > 0.5)
        align = "right" if has_figures else "left"
        common = {"align": align, "indent": int(align == "left" and column > 0)}
        heading = self.style(bold=True, font_color="white", bg_color=NAVY, text_wrap=True, valign="vcenter", **common)
        self.sheet.write_string(HEADINGS, column, title, heading)
        width = min(len(title), 26)
        self.tall_rows[HEADINGS] = max(self.tall_rows.get(HEADINGS, 1), _lines(title, 26))
        values = self._figures(name) if cells.dtype.kind == "f" else ((cell, "") for cell in cells)
        for row, (cell, code) in enumerate(values):
            place = HEADINGS + 1 + row, column
            look = common | ({"bold": True, "bg_color": TOTAL_FILL} if row >= self.first_total else {})
            look |= {"bottom": 1, "bottom_color": RULE}
            if isinstance(cell, Real) and math.isfinite(value := float(cell)):
                code = code or _plain_format(name, value)
                self.sheet.write_number(*place, value, self.style(num_format=code, **look))
                width = max(width, len(f"{value:,.0f}") + len(code.split(";")[0].replace("#,##0", "").replace('"', "")))
            elif pd.isna(cell):
                self.sheet.write_blank(*place, None, self.style(**look))
            else:
                self.sheet.write_string(*place, str(cell), self.style(text_wrap=len(str(cell)) > _WIDEST, **look))
                width = max(width, min(len(str(cell)), _WIDEST))
                if len(str(cell)) > _WIDEST:
                    self.tall_rows[place[0]] = max(self.tall_rows.get(place[0], 1), _lines(str(cell), _WIDEST))
        self.sheet.set_column(column, column, width + 3)
        return width + 3

    def _plot(self, plot: Plot) -> None:
        chart, columns, unit = self.book.add_chart({"type": plot.kind}), list(self.shown), self.units[0]

        def cells(name: str) -> list[object]:
            column = columns.index(name)
            return [self.sheet.name, HEADINGS + 1, column, HEADINGS + self.first_total, column]

        colours = iter((VIOLET, *PALETTE[1:]) * len(plot.columns))
        for name in plot.columns:
            line = {"width": 2.25} | (_LINES.get(name) or {"color": next(colours)})
            look = {"line": line} if plot.kind == "line" else {"fill": {"color": line["color"]}, "gap": 60}
            heading = [self.sheet.name, HEADINGS, columns.index(name)]
            chart.add_series({"name": heading, "categories": cells(plot.along), "values": cells(name), **look})
        largest = self.shown[list(plot.columns)].abs().max()
        code, _ = _number_format("", unit, max(_places(largest) - 2, 0))
        amounts = {"num_format": code, "major_gridlines": {"visible": True, "line": {"color": RULE}}}
        along = {"label_position": "low", "reverse": plot.kind == "bar", "major_gridlines": {"visible": False}}
        chart.set_x_axis(amounts | {"label_position": "high"} if plot.kind == "bar" else along)
        chart.set_y_axis(along if plot.kind == "bar" else amounts)
        chart.set_title({"name": self.labels[0], "name_font": {"size": 12, "color": NAVY}})
        chart.set_legend({"position": "bottom", "none": len(plot.columns) == 1})
        chart.set_chartarea({"border": {"none": True}})
        chart.set_size({"width": 620, "height": 380})
        self.sheet.insert_chart(HEADINGS, len(columns), chart, {"x_offset": 20, "description": self.table.title})


def _pieces(name: str, make: Callable[[], Table | Writer]) -> Iterator[tuple[str, Table | Writer]]:
    """Yield a table's sheets: none if it is empty, the reason if it cannot be made, and several if it is very long."""
    try:
        table = make()
    except InputError as error:
        yield name, Table(name, pd.DataFrame(), [f"Not available. {error}"])
        return
    if not isinstance(table, Table) or 0 < len(table.rows) <= MOST_ROWS:
        yield name, table
        return
    for number, first in enumerate(range(0, len(table.rows), MOST_ROWS), 1):
        rows = table.rows.iloc[first : first + MOST_ROWS]
        where = f"Rows {first + 1:,} to {first + len(rows):,} of {len(table.rows):,}."
        yield f"{name} ({number})" if number > 1 else name, Table(table.title, rows, [*table.notes, where])


def to_workbook(subject: str, sheets: Sheets) -> bytes:
    output = BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"title": subject})
        for name, make in sheets.items():
            for title, piece in _pieces(name, make):
                if isinstance(piece, Table):
                    _SheetWriter(book, title, piece).write(subject)
                else:
                    piece(book, title, subject)
    return output.getvalue()
