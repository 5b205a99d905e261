"""A sheet as a rectangle of classified cells. Each distinct cell is parsed once, so large sheets stay cheap."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, repeat
from math import nan
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from xlsxwriter.utility import xl_col_to_name

from forecasting.core.arrays import Index, Ints
from forecasting.core.caching import cached_property
from forecasting.reading.dates import Grain, Stamp, parse_date
from forecasting.reading.numbers import NO_VALUE, parse_number

BLANK, NUMBER, DATE, TEXT = range(4)
_NUMBER_FIELDS = [("kind", "i1"), ("point", "f8"), ("comma", "f8"), ("symbol", "O")]
STAMP_FIELDS = [("grain", "i1"), ("year", "i4"), ("month", "i1"), ("day", "i1"), ("either_order", "?")]
Records = NDArray[Any]


def _classify(cell: object) -> tuple[int, float, float, str]:
    if isinstance(cell, str):
        text = cell.strip()
        if number := parse_number(text):
            return NUMBER, *number
        return BLANK if not text or NO_VALUE.fullmatch(text) else TEXT, nan, nan, ""
    if type(cell) in (int, float):
        return NUMBER, cell, cell, ""  # type: ignore[return-value]
    return TEXT, nan, nan, ""


def _stamps(cells: Records, numbers: Records) -> Records:
    """Every reading as a date. A number such as 2024, 202403 or 03.2024 has one, and stays a number."""
    stamps = np.zeros(len(cells), STAMP_FIELDS)
    value = np.nan_to_num(numbers["point"]).clip(0, 1e9)
    whole = value.astype(np.int64) * (value % 1 == 0) * (numbers["symbol"] == "")
    for grain, digits in ((Grain.YEAR, whole * 10_000 + 101), (Grain.MONTH, whole * 100 + 1), (Grain.DAY, whole)):
        at = np.flatnonzero((digits > 1900_00_00) & (digits < 2100_00_00))
        year, month, day = digits[at] // 10_000, digits[at] // 100 % 100, digits[at] % 100
        valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
        for field, part in (("grain", np.full(len(at), grain)), ("year", year), ("month", month), ("day", day)):
            stamps[field][at[valid]] = part[valid]
    dotted = (value % 1 > 0) & (
        (abs(value - 2000) < 100) & (value % 1 < 0.13) | (value < 13) & (abs(value % 1 - 0.2) < 0.01)
    )
    for code in np.flatnonzero((numbers["kind"] == TEXT) | dotted):
        cell = cells[code]
        if isinstance(cell, date):
            stamps[code] = Stamp(Grain.DAY, cell.year, cell.month, cell.day)
        elif isinstance(cell, str) and (stamp := parse_date(cell)):
            stamps[code] = stamp
    return stamps


@dataclass(frozen=True, eq=False)
class Grid:
    """`codes` holds, for each position, an index into `cells`, `numbers` and `stamps`."""

    codes: Ints
    cells: Records
    numbers: Records
    stamps: Records
    file: str
    sheet: str
    delimiter: str  # empty for a workbook
    transposed: bool = False
    added: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())  # the rows and the columns that the file does not have

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[object]], file: str, sheet: str, delimiter: str = "") -> Self:
        width = max(map(len, rows), default=0)
        padded = (row if len(row) == width else chain(row, repeat("", width - len(row))) for row in rows)
        codes, cells = pd.factorize(
            np.fromiter(chain([""], chain.from_iterable(padded)), object), use_na_sentinel=False
        )
        numbers = np.fromiter(map(_classify, cells), _NUMBER_FIELDS, len(cells))
        stamps = _stamps(cells, numbers)
        numbers["kind"][(numbers["kind"] == TEXT) & (stamps["grain"] > 0)] = DATE
        return cls(codes[1:].reshape(len(rows), width), cells, numbers, stamps, file, sheet, delimiter)

    @cached_property
    def kinds(self) -> Records:
        return self.numbers["kind"][self.codes]

    def turned(self) -> Self:
        return replace(self, codes=self.codes.T, transposed=not self.transposed, added=(self.added[1], self.added[0]))

    def with_column(self, column: int, texts: Sequence[str], insert: bool = False) -> Self:
        """The same grid with the texts that are not empty written down a column. Insert from left to right."""
        new = self.from_rows([texts], self.file, self.sheet)
        codes = np.insert(self.codes, column, 0, axis=1) if insert else self.codes.copy()
        codes[:, column] = np.where(new.codes[0] > 0, new.codes[0] + len(self.cells), codes[:, column])
        return replace(
            self,
            codes=codes,
            cells=np.concatenate([self.cells, new.cells]),
            numbers=np.concatenate([self.numbers, new.numbers]),
            stamps=np.concatenate([self.stamps, new.stamps]),
            added=(self.added[0], (*self.added[1], column)) if insert else self.added,
        )

    def from_row(self, first: int) -> Self:
        """The same grid with the rows above `first` emptied, so that cells keep their addresses."""
        return replace(self, codes=np.where(np.arange(len(self.codes))[:, None] < first, 0, self.codes))

    def spell(self, code: int) -> str:
        cell = self.cells[code]
        return f"{cell:.15g}" if isinstance(cell, float) else " ".join(str(cell).split())

    def text(self, row: Index, column: Index) -> str:
        return self.spell(self.codes[row, column])

    @property
    def place(self) -> str:
        return f"{self.file}, sheet {self.sheet}" if self.sheet else self.file

    def _in_file(self, row: int, column: int) -> tuple[int, int]:
        """An added row or column goes by the address of its neighbour."""
        return max(row - bisect_right(self.added[0], row), 0), max(column - bisect_right(self.added[1], column), 0)

    def address(self, row: int, column: int) -> str:
        row, column = self._in_file(row, column)
        row, column = (column, row) if self.transposed else (row, column)
        return f"{xl_col_to_name(column)}{row + 1}"

    def at(self, row: int, column: int) -> str:
        return f"{self.place}, cell {self.address(row, column)}"

    def line(self, column: int) -> str:
        """What the user calls this column, which is a row of theirs if the grid is turned."""
        _, column = self._in_file(0, column)
        return f"Row {column + 1}" if self.transposed else f"Column {xl_col_to_name(column)}"
