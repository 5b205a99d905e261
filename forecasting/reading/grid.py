"""A sheet as a rectangle of classified cells.

Each distinct cell is parsed once, so large sheets stay cheap: a million rows that say "Borgata" share one entry in
`Grid.cells`, and each holds only that entry's index, its code. So `grid.numbers[grid.codes[:, 2]]` is the third column
read as numbers, and `grid.stamps[grid.codes[:, 2]]` is the same column read as dates.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import chain, repeat
from math import nan
from typing import Any, NamedTuple, Self
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from xlsxwriter.utility import xl_col_to_name

from forecasting.core.arrays import Floats, Index, Ints, Mask
from forecasting.core.caching import cached_property
from forecasting.reading.dates import Grain, Stamp, parse_date
from forecasting.reading.numbers import NO_VALUE, parse_number

BLANK, NUMBER, DATE, TEXT = range(4)
# A cell's kind, and then the fields of `numbers.Number`.
_NUMBER_FIELDS = [("kind", "i1"), ("point", "f8"), ("comma", "f8"), ("symbol", "O")]
# The fields of `dates.Stamp`.
STAMP_FIELDS = [("grain", "i1"), ("year", "i4"), ("month", "i1"), ("day", "i1"), ("either_order", "?")]
Records = NDArray[Any]
_EMPTY = 0  # the code of the empty cell, in every grid
_FIRST_YEAR, _YEAR_LIMIT = 1900, 2100  # a plain number passes for a date only between these
_SAMPLED_ROWS = 24
_PAST_ANY_DATE = 1e9  # larger numbers are cut to this, so that they cannot overflow as integers


@dataclass(frozen=True)
class Percent:
    """A workbook's number that is shown as a percentage."""

    fraction: float

    def __str__(self) -> str:
        return f"{100 * self.fraction:.15g}%"


@dataclass(frozen=True)
class Merged:
    """Words that stand over several cells. Each of the cells holds them."""

    text: str

    def __str__(self) -> str:
        return self.text


def _classify(cell: object) -> tuple[int, float, float, str]:
    if isinstance(cell, str):
        text = cell.strip()
        if number := parse_number(text):
            return NUMBER, *number
        kind = BLANK if not text or NO_VALUE.fullmatch(text) else TEXT
        return kind, nan, nan, ""
    if type(cell) in (int, float):
        return NUMBER, cell, cell, ""  # type: ignore[return-value]
    if isinstance(cell, Percent):
        return NUMBER, cell.fraction, cell.fraction, "%"
    return TEXT, nan, nan, ""


def _whole_number_stamps(whole: Ints) -> Records:
    """2024, 202403 and 20240309 as a year, a month and a day."""
    stamps = np.zeros(len(whole), STAMP_FIELDS)
    as_yyyymmdd = {Grain.YEAR: whole * 1_00_00 + 1_01, Grain.MONTH: whole * 1_00 + 1, Grain.DAY: whole}
    for grain, digits in as_yyyymmdd.items():
        at = np.flatnonzero((digits > _FIRST_YEAR * 1_00_00) & (digits < _YEAR_LIMIT * 1_00_00))
        year, month, day = digits[at] // 1_00_00, digits[at] // 1_00 % 100, digits[at] % 100
        valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
        stamps["grain"][at[valid]] = grain
        for name, part in (("year", year), ("month", month), ("day", day)):
            stamps[name][at[valid]] = part[valid]
    return stamps


def _may_be_dotted_months(values: Floats) -> Mask:
    """A quick sieve, so that `parse_date` need not see every amount that has decimals."""
    decimals = values % 1
    year_first = (values > _FIRST_YEAR) & (values < _YEAR_LIMIT) & (decimals < 0.13)  # 2024.01 to 2024.12
    month_first = (values < 13) & (abs(decimals - 0.2) < 0.01)  # 01.1900 to 12.2099
    return (decimals > 0) & (year_first | month_first)


def _stamps(cells: Records, numbers: Records) -> Records:
    """Each cell read as a date. A number such as 2024, 202403 or 03.2024 has such a reading, and stays a number."""
    values = np.nan_to_num(numbers["point"]).clip(0, _PAST_ANY_DATE)
    is_plain_whole = (values % 1 == 0) & (numbers["symbol"] == "")
    stamps = _whole_number_stamps(values.astype(np.int64) * is_plain_whole)
    for code in np.flatnonzero((numbers["kind"] == TEXT) | _may_be_dotted_months(values)):
        cell = cells[code]
        if isinstance(cell, date):
            stamps[code] = Stamp(Grain.DAY, cell.year, cell.month, cell.day)
        elif isinstance(cell, str) and (stamp := parse_date(cell)):
            stamps[code] = stamp
    return stamps


class Added(NamedTuple):
    """The rows and the columns that the reader has inserted, in order. The file does not have them."""

    rows: tuple[int, ...] = ()
    columns: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Grid:
    codes: Ints  # by row and column: an index into the next three
    cells: Records  # each distinct cell as the file has it
    numbers: Records  # its kind, and its reading as a number
    stamps: Records  # its reading as a date
    file: str
    sheet: str
    delimiter: str  # empty for a workbook
    transposed: bool = False
    added: Added = field(default=Added())
    currencies: Mapping[tuple[int, int], str] = field(default_factory=dict)  # that number formats show, in the file

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[object]], file: str, sheet: str, delimiter: str = "") -> Self:
        width = max(map(len, rows), default=0)
        padded = (row if len(row) == width else chain(row, repeat("", width - len(row))) for row in rows)
        flat = chain([""], chain.from_iterable(padded))  # "" leads, so that its code is _EMPTY
        codes, cells = pd.factorize(np.fromiter(flat, object), use_na_sentinel=False)
        numbers = np.fromiter(map(_classify, cells), _NUMBER_FIELDS, len(cells))
        stamps = _stamps(cells, numbers)
        numbers["kind"][(numbers["kind"] == TEXT) & (stamps["grain"] > 0)] = DATE
        return cls(codes[1:].reshape(len(rows), width), cells, numbers, stamps, file, sheet, delimiter)

    @cached_property
    def kinds(self) -> Records:
        return self.numbers["kind"][self.codes]

    def turned(self) -> Self:
        """Rows as columns. Addresses still name the file's own cells."""
        added = Added(rows=self.added.columns, columns=self.added.rows)
        return replace(self, codes=self.codes.T, transposed=not self.transposed, added=added)

    def with_column(self, column: int, texts: Sequence[str], insert: bool = False) -> Self:
        """The same grid with the texts that are not empty written down a column. Insert from left to right."""
        new = self.from_rows([texts], self.file, self.sheet)
        codes = np.insert(self.codes, column, _EMPTY, axis=1) if insert else self.codes.copy()
        written = new.codes[0] != _EMPTY
        codes[written, column] = len(self.cells) + new.codes[0, written]  # the new cells go after the old
        return replace(
            self,
            codes=codes,
            cells=np.concatenate([self.cells, new.cells]),
            numbers=np.concatenate([self.numbers, new.numbers]),
            stamps=np.concatenate([self.stamps, new.stamps]),
            added=Added(self.added.rows, (*self.added.columns, column)) if insert else self.added,
        )

    def with_titles(self, titles: Mapping[int, str]) -> Self:
        """The same grid with each of these rows holding its text alone."""
        rows = range(len(self.codes))
        emptied = replace(self, codes=np.where(np.isin(rows, list(titles))[:, None], _EMPTY, self.codes))
        return emptied.with_column(0, [titles.get(row, "") for row in rows])

    def from_row(self, first: int) -> Self:
        """The same grid with the rows above `first` emptied, so that cells keep their addresses."""
        above = np.arange(len(self.codes)) < first
        return replace(self, codes=np.where(above[:, None], _EMPTY, self.codes))

    def spell(self, code: int) -> str:
        """A cell as one line of text, its accents composed. A number has the 15 digits that a spreadsheet keeps."""
        cell = self.cells[code]
        return f"{cell:.15g}" if isinstance(cell, float) else " ".join(normalize("NFC", str(cell)).split())

    def text(self, row: Index, column: Index) -> str:
        return self.spell(self.codes[row, column])

    def is_merged(self, row: Index, column: Index) -> bool:
        return isinstance(self.cells[self.codes[row, column]], Merged)

    @property
    def place(self) -> str:
        return f"{self.file}, sheet {self.sheet}" if self.sheet else self.file

    def _in_file(self, row: int, column: int) -> tuple[int, int]:
        """An added row or column goes by the address of its neighbour."""
        row -= bisect_right(self.added.rows, row)
        column -= bisect_right(self.added.columns, column)
        return max(row, 0), max(column, 0)

    def currency(self, rows: Ints, column: int) -> str:
        """The one that the number formats show in most of a column's first figures, if any."""
        rows = rows[:_SAMPLED_ROWS]
        places = (self._in_file(row, column) for row in rows[self.kinds[rows, column] == NUMBER].tolist())
        shown = Counter(self.currencies.get((b, a) if self.transposed else (a, b), "") for a, b in places)
        return max(shown, key=shown.__getitem__, default="")

    def address(self, row: int, column: int) -> str:
        """As a spreadsheet shows it, such as B7."""
        row, column = self._in_file(row, column)
        row, column = (column, row) if self.transposed else (row, column)
        return f"{xl_col_to_name(column)}{row + 1}"

    def at(self, row: int, column: int) -> str:
        return f"{self.place}, cell {self.address(row, column)}"

    def line(self, column: int) -> str:
        """What the user calls this column, which is a row of theirs if the grid is turned."""
        _, column = self._in_file(0, column)
        return f"Row {column + 1}" if self.transposed else f"Column {xl_col_to_name(column)}"
