"""Text whose cells are separated by commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import BytesIO, TextIOWrapper
from itertools import islice

from forecasting.core.errors import InputError
from forecasting.reading.grid import Grid
from forecasting.reading.limits import check_cells

_SAMPLE_LINES = 200
_SEPARATING_COMMA = re.compile(r'[^\d\s],\S|,[^\d\s]|\d{4},\d|",|,\s*$|, +\S+, ')  # not as in 1,234 or May 4, 2024
_FIGURE_AFTER_SPACE = re.compile(r"[^\s,;|][ \xa0]+[-($€£]*\d[\d,.]*[)%*]?(?=[ \xa0]|$)")
_AS_FORMULA = re.compile(r'(?<![^,;|\t\r\n])=("[^"\r\n]*")')  # ="2024-01" keeps a spreadsheet from converting it
_MARKDOWN_RULE = re.compile(r"^[|: ]*---[-|: ]*\r?$", re.M)


def find_delimiter(sample: str) -> str | None:
    """Find the character between cells, or None if only spaces separate the figures."""
    evenness = {candidate: _evenness(sample, candidate) for candidate in "\t;|,"}
    lines = [line for line in sample.splitlines()[:_SAMPLE_LINES] if line.strip()]
    spaced = sum(bool(_FIGURE_AFTER_SPACE.search(line)) and not _SEPARATING_COMMA.search(line) for line in lines)
    # A comma between digits proves little, so one line of names between commas outweighs it unless spaces align.
    commas = [line for line in lines if _SEPARATING_COMMA.search(line)]
    aligned = sum("  " in line.strip() for line in lines) >= spaced
    if spaced > max(evenness["\t"], evenness[";"], evenness["|"], len(commas)) and (aligned or not commas):
        return None
    return max(evenness, key=evenness.__getitem__)


def grid(name: str, text: str, delimiter: str, unwrap: bool = True) -> Grid:
    check_cells(text.count(delimiter) + max(text.count("\n"), text.count("\r")), name)
    if '="' in text:
        text = _AS_FORMULA.sub(r"\1", text)
    if delimiter == "|":
        text = _MARKDOWN_RULE.sub("", text)
    unclosed = "has a cell that never ends. Look for a quote mark that is not closed."
    try:
        rows = list(map(tuple, _rows(text, delimiter)))  # the garbage collector would go over lists again and again
    except csv.Error:
        raise InputError(f"{name} {unclosed}") from None
    if rows and rows[-1] and "\n" in rows[-1][-1].strip() and text.count('"') % 2:
        raise InputError(f"{name}, row {len(rows)} {unclosed}")
    width = max(map(len, rows), default=0)
    check_cells(len(rows) * width, name)
    if unwrap and width == 1 and text.startswith('"'):  # a spreadsheet took each line for one cell, and saved it so
        lines = "\n".join(map("".join, rows))
        return grid(name, lines, find_delimiter(lines) or delimiter, unwrap=False)
    return Grid.from_rows(_without_padding(rows) if delimiter == "\t" else rows, name, "", delimiter)


def _without_padding(rows: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Drop the tabs that only line columns up: with them lines differ in length, and without them they agree."""
    if len({len(row) for row in rows if len(row) > 1}) < 2:
        return rows
    closed_up = [(*row[:1], *filter(None, row[1:])) for row in rows]
    return closed_up if len({len(row) for row in closed_up if len(row) > 1}) == 1 else rows


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = TextIOWrapper(BytesIO(text.encode()), "utf-8", newline="")  # a StringIO takes four bytes a character
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _evenness(sample: str, delimiter: str) -> int:
    """Count the lines that the delimiter cuts into equally many cells. Commas occur in numbers, so count less."""
    widths = Counter(len(row) for row in islice(_rows(sample, delimiter), _SAMPLE_LINES) if len(row) > 1)
    return max(widths.values(), default=0) * (1 if delimiter == "," else 2)
