"""What the formats share: merged ranges, cells that lost their value, and tables that follow one another."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby, takewhile
from typing import Any, NamedTuple

import numpy as np

from forecasting.core.caching import remembered
from forecasting.core.errors import InputError
from forecasting.reading.dates.spellings import parse_date
from forecasting.reading.grid import BLANK, NUMBER, Grid, Merged
from forecasting.reading.limits import MAX_TABLES, check_cells
from forecasting.reading.numbers import NO_VALUE, parse_number
from forecasting.series.dataset import Note

FORMATS = "Use CSV, text, xlsx, xls, ods, PDF, HTML or Parquet, or a zip of these."
Rows = list[list[Any]]
Place = tuple[int, int]  # a row and a column, from 0

_ERROR = re.compile(r"\s*#[A-Z/0]+[!?]\s*")  # not #N/A, which is how a spreadsheet says "no value"
_PERIOD = re.compile(r"(19|20)\d\d((0[1-9]|1[0-2])([0-3]\d)?)?")
_ADDRESSES_LISTED = 8
_ROWS_UNDER_A_TITLE = 12  # searched for a cell further to its left


@remembered(2**14)  # asked of each cell by every step of a page's layout
def is_figure(text: str) -> bool:
    """Whether the text is a number that could not head a column as a year or a month does."""
    return parse_number(text) is not None and not _PERIOD.fullmatch(text)


def fill_merged(rows: Rows, ranges: Iterable[tuple[Place, Place]]) -> None:
    """Repeat a heading, label or date over its range. A figure counts once, and a title stays one cell."""
    starts = [(start, end) for start, end in ranges if start[0] < len(rows) and start[1] < len(rows[start[0]])]
    dates = Counter(top for (top, left), _ in starts if _is_date(rows[top][left]))
    room = len(rows) * max(map(len, rows), default=0)
    for (top, left), (bottom, right) in starts:
        cell = rows[top][left]
        room -= (min(bottom + 1, len(rows)) - top) * (min(right + 1, len(rows[top])) - left)
        if room < 0:
            break  # the ranges overlap, which no program writes
        leftmost = not any(any(row[:left]) for row in rows[top : top + _ROWS_UNDER_A_TITLE])
        is_title = right > left and (leftmost or (_is_date(cell) and dates[top] == 1))
        if (
            is_title
            or not str(cell).strip()
            or NO_VALUE.fullmatch(str(cell))
            or is_figure(str(cell).removesuffix(".0"))
        ):
            continue
        repeated = [merged(cell)]
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = repeated * len(row[left : right + 1])


def merged(cell: object) -> object:
    return Merged(cell) if isinstance(cell, str) and not (_is_date(cell) or parse_number(cell.strip())) else cell


def _is_date(cell: object) -> bool:
    return isinstance(cell, date) or parse_date(str(cell).removesuffix(".0")) is not None


def note_cells(grid: Grid, places: Sequence[Place], text: str, notes: list[Note]) -> None:
    """Add one note for all the cells that have the same problem."""
    if places:
        others = ", ".join(grid.address(*place) for place in places[1:_ADDRESSES_LISTED])
        more = f" and {len(places) - _ADDRESSES_LISTED:,} more" if len(places) > _ADDRESSES_LISTED else ""
        notes.append(Note("problem", grid.at(*places[0]), f"{text} Also in {others}{more}." if others else text))


def note_errors(grid: Grid, notes: list[Note]) -> None:
    for code in np.flatnonzero(grid.numbers["kind"] == BLANK).tolist():
        if _ERROR.fullmatch(grid.cells[code]):
            text = f"{grid.spell(code)} is a formula's error, so it counts as missing. Correct or clear it."
            note_cells(grid, [tuple(place) for place in np.argwhere(grid.codes == code)], text, notes)


class RawTable(NamedTuple):
    rows: Rows
    pages: Sequence[int] = ()  # one for each row, in a PDF


def stacked(tables: Iterable[RawTable], name: str) -> Iterator[Grid]:
    """Stack successive tables of one width into a grid, and leave out those of words alone."""
    cells, grids = 0, list[Grid]()
    for width, group in groupby(tables, key=lambda table: max(map(len, table.rows), default=0)):
        alike = list(group)
        rows = [row for table in alike for row in table.rows]
        cells += width * len(rows)
        check_cells(cells, name)
        if len(grids) == MAX_TABLES:
            raise InputError(f"{name} has more than the limit of {MAX_TABLES} different tables. Split it.")
        opening = takewhile(lambda row: len(row) - row.count("") < 2, rows)
        cover = grids[0].cover if grids else tuple(str(cell) for row in opening for cell in row if cell)
        pages = tuple(page for table in alike for page in table.pages)
        grids.append(replace(Grid.from_rows(rows, name, ""), cover=cover, pages=pages, number=len(grids)))
    yield from [grid for grid in grids if (grid.kinds == NUMBER).any()] or grids
