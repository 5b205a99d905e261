"""Limits on input, checked before the memory is spent."""

import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from lzma import LZMAError
from zipfile import BadZipFile, ZipFile

from forecasting.core.errors import InputError

# Round numbers, chosen to bound memory and time.
MAX_BYTES = 200 * 2**20  # server.maxUploadSize in .streamlit/config.toml is the same
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_CELLS = 12_000_000
MAX_SERIES = 20_000
MAX_PERIODS = 30_000_000  # over all series, gaps included
MOST_NOTES = 20  # of one kind for one column, so that a bad column does not bury the other notes

_END_BYTES = 2**18  # of a sheet's XML, at each end, for a first look at its size
_XLSX_COLUMN = re.compile(rb' r=["\']([A-Z]+)\d+["\'][^>/]*>')  # a cell that closes itself holds only a style
_XLSX_ROW = re.compile(rb' r=["\'][A-Z]+(\d+)["\'][^>/]*>')
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^>]*)>")
_ODS_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated=["\'](\d+)')


def check_bytes(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES >> 20} MB. Split it, or remove some columns.")


def check_cells(cells: int, name: str) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"{name} spans more than the limit of {MAX_CELLS:,} cells. "
            "Delete any stray cell far below or to the right of the table, or split the file."
        )


def column_number(letters: str) -> int:
    """A is 1."""
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def check_archive(content: bytes, name: str) -> None:
    """Calamine allocates the whole rectangle out to a sheet's last cell, so that is measured first."""
    cells = 0
    for part, xml in _sheet_parts(content, name):
        if part == "content.xml":
            cells += _ods_cells(xml)
        else:
            # A sheet's two ends nearly always show that it is too large, in a fraction of the time.
            check_cells(cells + _xlsx_cells(xml[:_END_BYTES] + b"/>" + xml[-_END_BYTES:]), name)
            cells += _xlsx_cells(xml)
        check_cells(cells, name)


def _sheet_parts(content: bytes, name: str) -> Iterator[tuple[str, bytes]]:
    """The archive's parts that may hold cells. Damage of any kind is raised as BadZipFile."""
    try:
        with ZipFile(BytesIO(content)) as archive:
            if sum(item.file_size for item in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB. Split it.")
            for part in archive.namelist():
                if part.lower().endswith(".bin") and "worksheets/" in part and "_rels" not in part:
                    raise InputError(f"{name} is a binary workbook (.xlsb). Save it as .xlsx.")
                if part.lower().endswith(".xml") and "sharedStrings" not in part and "calcChain" not in part:
                    yield part, archive.read(part)
    except InputError:
        raise
    except (ValueError, RuntimeError, EOFError, OSError, zlib.error, LZMAError) as error:
        raise BadZipFile from error


def _xlsx_cells(xml: bytes) -> int:
    columns = max((column_number(letters.decode()) for letters in set(_XLSX_COLUMN.findall(xml))), default=0)
    return columns * max(map(int, _XLSX_ROW.findall(xml)), default=0)


def _ods_cells(xml: bytes) -> int:
    cells = row = column = last_row = last_column = 0
    for tag in _ODS_TAG.finditer(xml):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(tag[2])) else 1
        if tag[1] == b"table":
            cells, row, last_row, last_column = cells + last_row * last_column, 0, 0, 0
        elif tag[1] == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in tag[2]:
                last_row, last_column = row, max(last_column, column)
    return cells + last_row * last_column
