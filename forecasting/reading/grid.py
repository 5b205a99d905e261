"""A sheet as a rectangle of classified cells.

Each distinct cell is parsed once, so large sheets stay cheap: a million rows that say "Borgata" share one entry in
`Grid.cells`, and each holds only that entry's index, its code. So `grid.numbers[grid.codes[:, 2]]` is the third column
read as numbers, and `grid.stamps[grid.codes[:, 2]]` is the same column read as dates.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from enum import IntEnum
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
from forecasting.reading.dates.spellings import Grain, Stamp, parse_date
from forecasting.reading.numbers import NO_VALUE, parse_number

BLANK, NUMBER, DATE, TEXT = range(4)
# A cell's kind, and then the fields of `numbers.Number`.
_NUMBER_FIELDS = [("kind", "i1"), ("point", "f8"), ("comma", "f8"), ("symbol", "O")]
# The fields of `dates.Stamp`.
STAMP_FIELDS = [("grain", "i1"), ("year", "i4"), ("month", "i1"), ("day", "i1"), ("either_order", "?")]
Records = NDArray[Any]
_EMPTY = 0  # the code of the empty cell, in every grid
ADDED = -1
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


@dataclass(frozen=True)
class Label:
    """A cell that the analyst has made a heading, even if it is a number or a date."""

    text: str

    def __str__(self) -> str:
        return self.text


class Use(IntEnum):
    """What the reader made of a cell."""

    NONE, DATE, HEADING, FIGURE, TOTAL, SKIPPED = range(6)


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
    """Read 2024, 202403 and 20240309 as a year, a month and a day."""
    stamps = np.zeros(len(whole), STAMP_FIELDS)
    as_yyyymmdd = {Grain.YEAR: whole * 1_00_00 + 1_01, Grain.MONTH: whole * 1_00 + 1, Grain.DAY: whole}
    for grain, digits in as_yyyymmdd.items():
        codes = np.flatnonzero((digits > _FIRST_YEAR * 1_00_00) & (digits < _YEAR_LIMIT * 1_00_00))
        year, month, day = digits[codes] // 1_00_00, digits[codes] // 1_00 % 100, digits[codes] % 100
        valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
        stamps["grain"][codes[valid]] = grain
        for name, part in (("year", year), ("month", month), ("day", day)):
            stamps[name][codes[valid]] = part[valid]
    return stamps


def _may_be_dotted_months(values: Floats) -> Mask:
    """Sieve out most amounts with decimals quickly, so that `parse_date` need not see them all."""
    decimals = values % 1
    year_first = (values > _FIRST_YEAR) & (values < _YEAR_LIMIT) & (decimals < 0.13)  # 2024.01 to 2024.12
    month_first = (values < 13) & (abs(decimals - 0.2) < 0.01)  # 01.1900 to 12.2099
    return (decimals > 0) & (year_first | month_first)


def _stamps(cells: Records, numbers: Records) -> Records:
    """Read each cell as a date. A number such as 2024, 202403 or 03.2024 has such a reading, and stays a number."""
    values = np.nan_to_num(numbers["point"]).clip(0, _PAST_ANY_DATE)
    is_plain_whole = (values % 1 == 0) & (numbers["symbol"] == "")
    stamps = _whole_number_stamps(np.where(is_plain_whole, values, 0).astype(np.int64))
    for code in np.flatnonzero((numbers["kind"] == TEXT) | _may_be_dotted_months(values)):
        cell = cells[code]
        if isinstance(cell, date):
            stamps[code] = Stamp(Grain.DAY, cell.year, cell.month, cell.day)
        elif isinstance(cell, str) and (stamp := parse_date(cell)):
            stamps[code] = stamp
    return stamps


class Shown(NamedTuple):
    """What a workbook's number format adds to a figure."""

    currency: str = ""
    divisor: float = 1.0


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
    formats: Mapping[tuple[int, int], Shown] = field(default_factory=dict)  # by the file's row and column
    pages: tuple[int, ...] = ()  # of each of the file's rows, in a PDF
    cover: tuple[str, ...] = ()  # the first lines of a document of several grids, which may hold their year
    number: int = 0  # among that document's grids
    # Which of the file's rows and columns these are, once some are cut out or inserted. An inserted one is ADDED.
    lines: tuple[Ints | None, Ints | None] = (None, None)
    # Each of the file's own cells' `Use`. All the grids that are made from one share it.
    uses: Records = field(default_factory=lambda: np.zeros((0, 0), np.int8))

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

    @cached_property
    def file_rows(self) -> Ints:
        return np.arange(self.codes.shape[0]) if self.lines[0] is None else self.lines[0]

    @cached_property
    def file_columns(self) -> Ints:
        return np.arange(self.codes.shape[1]) if self.lines[1] is None else self.lines[1]

    def is_added(self, column: int) -> bool:
        return bool(self.file_columns[column] == ADDED)

    @property
    def source(self) -> tuple[str, str, int]:
        """Which of the files' grids this one was made from."""
        return self.file, self.sheet, self.number

    def turned(self) -> Self:
        """Swap rows and columns. Addresses still name the file's own cells."""
        return replace(self, codes=self.codes.T, transposed=not self.transposed, lines=self.lines[::-1])

    def with_rows(self, rows: Ints) -> Self:
        return replace(self, codes=self.codes[rows], lines=(self.file_rows[rows], self.lines[1]))

    def without(self, cells: Mask) -> Self:
        return replace(self, codes=np.where(cells, _EMPTY, self.codes))

    def with_cells(self, cells: Mapping[tuple[Index, Index], object]) -> Self:
        """Return the same grid with these cells written over."""
        new, codes = self.from_rows([list(cells.values())], self.file, self.sheet), self.codes.copy()
        rows, columns = np.array(list(cells), int).reshape(-1, 2).T
        codes[rows, columns] = len(self.cells) + new.codes[0]  # the new cells go after the old
        return replace(
            self,
            codes=codes,
            cells=np.concatenate([self.cells, new.cells]),
            numbers=np.concatenate([self.numbers, new.numbers]),
            stamps=np.concatenate([self.stamps, new.stamps]),
        )

    def with_column(self, column: int, texts: Sequence[str], insert: bool = False) -> Self:
        """Return the same grid with the texts that are not empty written down a column."""
        grid = self
        if insert:
            lines = self.lines[0], np.insert(self.file_columns, column, ADDED)
            grid = replace(self, codes=np.insert(self.codes, column, _EMPTY, axis=1), lines=lines)
        return grid.with_cells({(row, column): text for row, text in enumerate(texts) if text})

    def with_titles(self, titles: Mapping[int, str]) -> Self:
        """Return the same grid with each of these rows holding its text alone."""
        rows = range(len(self.codes))
        emptied = self.without(np.isin(rows, list(titles))[:, None])
        return emptied.with_column(0, [titles.get(row, "") for row in rows])

    def from_row(self, first: int) -> Self:
        """Return the same grid with the rows above `first` emptied, so that cells keep their addresses."""
        return self.without((self.file_rows < first)[:, None]) if first else self

    def spell(self, code: int) -> str:
        """Spell a cell as one line, its accents composed. A number has the 15 digits that a spreadsheet keeps."""
        cell = self.cells[code]
        return f"{cell:.15g}" if isinstance(cell, float) else " ".join(normalize("NFC", str(cell)).split())

    def text(self, row: Index, column: Index) -> str:
        return self.spell(self.codes[row, column])

    def is_merged(self, row: Index, column: Index) -> bool:
        return isinstance(self.cells[self.codes[row, column]], Merged)

    @property
    def place(self) -> str:
        return f"{self.file}, sheet {self.sheet}" if self.sheet else self.file

    def in_file(self, rows: Ints, columns: Ints) -> tuple[Ints, Ints]:
        """Return the file's own rows and columns for these, which change places if the grid is turned."""
        down, across = self.file_rows[rows], self.file_columns[columns]
        return (across, down) if self.transposed else (down, across)

    def mark(self, rows: Sequence[int] | Ints, columns: Sequence[int] | Ints, use: Use) -> None:
        """Record what was made of the cells at which these rows and columns cross."""
        down, across = self.in_file(np.asarray(rows, int), np.asarray(columns, int))
        self.uses[down[down != ADDED, None], across[across != ADDED]] = use

    def _position(self, row: int, column: int) -> tuple[int, int]:
        """Return the file's row and column. An added one goes by the address of its neighbour."""
        down, across = (
            max(int(lines[index] if lines[index] != ADDED else lines[index - 1] if index else 0), 0)
            for lines, index in ((self.file_rows, row), (self.file_columns, column))
        )
        return (across, down) if self.transposed else (down, across)

    def shown(self, rows: Ints, column: int) -> Shown:
        """Return the number format of most of a column's first figures."""
        if not self.formats:
            return Shown()
        rows = rows[:_SAMPLED_ROWS]
        places = (self._position(row, column) for row in rows[self.kinds[rows, column] == NUMBER].tolist())
        uses = Counter(self.formats.get(place, Shown()) for place in places)
        return max(uses, key=uses.__getitem__, default=Shown())

    def address(self, row: int, column: int) -> str:
        """Write a cell's address as a spreadsheet shows it, such as B7."""
        row, column = self._position(row, column)
        return f"{xl_col_to_name(column)}{row + 1}"

    def page(self, row: int, column: int) -> int:
        """Return the number of the PDF page that a cell is on, or 0 for any other file."""
        return self.pages[self._position(row, column)[0]] if self.pages else 0

    def at(self, row: int, column: int) -> str:
        page = self.page(row, column)
        return f"{self.place}{f', page {page}' if page else ''}, cell {self.address(row, column)}"

    def line(self, column: int) -> str:
        """Return what the user calls this column, which is a row of theirs if the grid is turned."""
        down, across = self._position(0, column)
        return f"Row {down + 1}" if self.transposed else f"Column {xl_col_to_name(across)}"
