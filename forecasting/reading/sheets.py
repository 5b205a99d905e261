"""Bytes to grids of cells."""

import csv
from collections import Counter
from collections.abc import Iterator
from io import BytesIO, StringIO
from itertools import islice
from zipfile import BadZipFile

from bs4.dammit import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from forecasting.core.errors import InputError
from forecasting.reading.grid import Grid
from forecasting.reading.limits import check_archive, check_bytes, check_cells

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCODINGS = ["utf-8", "windows-1252"]  # what spreadsheets write without a byte-order mark, tried in this order
_FORMATS = "Use CSV, TSV, xlsx, xls or ods."
_SAMPLE_CHARACTERS, _SAMPLE_LINES = 50_000, 200  # a bound on the text that the delimiter is chosen from


def load_grids(name: str, content: bytes, sheet: str | None) -> Iterator[Grid]:
    """The format is told by the content, since a file's extension is often wrong."""
    check_bytes(len(content), name)
    if not content.startswith((_ZIP, _OLE)):
        yield _text_grid(name, content)
        return
    try:
        yield from _workbook_grids(name, content, sheet)
    except PasswordError:
        raise InputError(f"{name} is encrypted. Save a copy without the password.") from None
    except (CalamineError, BadZipFile):
        raise InputError(f"{name} is damaged, encrypted or not a workbook. {_FORMATS}") from None


def _workbook_grids(name: str, content: bytes, only: str | None) -> Iterator[Grid]:
    if content.startswith(_ZIP):
        check_archive(content, name)
    workbook = CalamineWorkbook.from_filelike(BytesIO(content))
    titles = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    chosen = [title for title in titles if only is None or title.casefold().strip() == only.casefold().strip()]
    if not chosen:
        raise InputError(f"{name} has no sheet named {only}. Its sheets are: {', '.join(titles)}.")
    cells = 0
    for title in chosen:
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
        cells += (sheet.total_height + 1) * (sheet.total_width + 1)
        check_cells(cells, name)
        rows = sheet.to_python(skip_empty_area=False)
        for row in rows:
            if bool in map(type, row):  # Python takes True and 1 for the same cell
                row[:] = [str(cell).upper() if isinstance(cell, bool) else cell for cell in row]
        yield Grid.from_rows(rows, name, title)


def _text_grid(name: str, content: bytes) -> Grid:
    text = UnicodeDammit(content, user_encodings=_ENCODINGS).unicode_markup or ""
    if "\0" in text or text.lstrip()[:5].startswith(("%PDF", "<", "{", "[{")):
        raise InputError(f"{name} is not a table. {_FORMATS}")
    if not text.strip():
        raise InputError(f"{name} is empty.")
    delimiter = max("\t;|,", key=lambda candidate: _evenness(text[:_SAMPLE_CHARACTERS], candidate))
    check_cells(text.count(delimiter) + max(text.count("\n"), text.count("\r")), name)
    unclosed = "has a cell that never ends. Look for a quote mark that is not closed."
    try:
        rows = list(map(tuple, _rows(text, delimiter)))  # the garbage collector would go over lists again and again
    except csv.Error:
        raise InputError(f"{name} {unclosed}") from None
    if rows[-1] and "\n" in rows[-1][-1].strip() and text.count('"') % 2:
        raise InputError(f"{name}, row {len(rows)} {unclosed}")
    check_cells(len(rows) * max(map(len, rows)), name)
    return Grid.from_rows(rows, name, "", delimiter)


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _evenness(sample: str, delimiter: str) -> int:
    """How many lines the delimiter cuts into the same number of cells. Commas also occur in numbers, so count less."""
    widths = Counter(len(row) for row in islice(_rows(sample, delimiter), _SAMPLE_LINES) if len(row) > 1)
    return max(widths.values(), default=0) * (1 if delimiter == "," else 2)
