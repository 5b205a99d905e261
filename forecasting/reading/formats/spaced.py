"""Text whose columns are made by spaces, as a report is printed or copied from a PDF."""

import re
from collections import Counter
from collections.abc import Iterator

from forecasting.core.errors import InputError
from forecasting.reading.dates.spellings import parse_date
from forecasting.reading.formats.cells import RawTable, Rows, is_figure, stacked
from forecasting.reading.formats.columns import tables
from forecasting.reading.formats.lines import Box, Line, has_figures, phrases, with_symbols
from forecasting.reading.formats.pages import continuous
from forecasting.reading.grid import Grid
from forecasting.reading.limits import MAX_LINE, MAX_PAGES, MAX_PRINTED_CHARACTERS, MOST_NOTES
from forecasting.reading.numbers import NO_VALUE, parse_number
from forecasting.series.dataset import Note

_WORD = re.compile(r"[^ \t]+")
_PADDING = re.compile(r"(?<!\d)\xa0|\xa0(?!\d)")  # between digits, a no-break space separates thousands
_RULE = re.compile(r"[-=_+ ]*[-=_]{3}[-=_+ ]*")
_MOST_WORDS_IN_A_DATE = 3


def grids(name: str, text: str, notes: list[Note]) -> Iterator[Grid]:
    if len(text) > MAX_PRINTED_CHARACTERS:
        raise InputError(f"{name} has more than the limit of {MAX_PRINTED_CHARACTERS:,} characters. Save it as CSV.")
    if max(map(len, text.splitlines()), default=0) > MAX_LINE:
        raise InputError(f"{name} has a line beyond the limit of {MAX_LINE:,} characters. Save it as CSV.")
    if text.count("\f") > MAX_PAGES:
        raise InputError(f"{name} has more than the limit of {MAX_PAGES} pages. Split it.")
    text = _PADDING.sub(" ", text)
    lines = [line.strip() for line in text.splitlines() if re.search(r"\d", line)]
    if 2 * sum("  " in line for line in lines) < len(lines):
        return stacked([RawTable(_counted(name, text.splitlines(), notes))], name)
    pages = [_lines(page.expandtabs().splitlines()) for page in text.split("\f")]
    return stacked(tables(continuous(pages), name), name)


def _words(line: str, row: int) -> list[Box]:
    return [Box(word[0], word.start(), word.end(), row, row + 1) for word in _WORD.finditer(line)]


def _lines(texts: list[str]) -> list[Line]:
    kept = (text for text in texts if not (set(text) <= set("-=_+ ") and _RULE.match(text)))
    lines = (
        phrases(_words(text, row), lambda word, following: following.left - word.right == 1)
        for row, text in enumerate(kept)
    )
    return [with_symbols(line) for line in lines if line]


def _counted(name: str, texts: list[str], notes: list[Note]) -> Rows:
    """Split lines that have only single spaces, by counting off the figures that end each."""
    rows = [_label_and_figures(text) for text in texts]
    is_data = [has_figures([Box(cell, 0, 0, 0, 0) for cell in row[1:]]) for row in rows]
    widths = Counter(len(row) for row, data in zip(rows, is_data, strict=True) if data)
    width = max(widths, key=lambda cells: (widths[cells], cells), default=0)
    uneven = []
    for line, text in enumerate(texts):
        if is_data[line] and len(rows[line]) != width:
            uneven.append(line)
            rows[line] = rows[line][:1]
        elif not is_data[line] and len(rows[line]) != width:
            rows[line] = _headings(text, width) if any(is_data[line + 1 : line + 2]) else [text]
    advice = f"This line does not have {width - 1} figures like the others, so it is left out. Load the PDF itself."
    notes += [Note("problem", f"{name}, line {line + 1}", advice) for line in uneven[:MOST_NOTES]]
    return rows


def _label_and_figures(text: str) -> list[str]:
    words = [box.text for box in with_symbols(_words(text, 0))]
    start = len(words)
    while start and (parse_number(words[start - 1]) or NO_VALUE.fullmatch(words[start - 1])):
        start -= 1
    if start < len(words) and (not start or _ends_date(words[: start + 1])):
        start += 1
    label, figures = words[:start], words[start:]
    for cut in range(max(start - _MOST_WORDS_IN_A_DATE, 0), start):
        if parse_date(" ".join(label[cut:])):
            return [*filter(None, [" ".join(label[:cut]), " ".join(label[cut:])]), *figures]
    return [" ".join(label), *figures]


def _ends_date(words: list[str]) -> bool:
    return not is_figure(words[-1]) and any(parse_date(" ".join(words[-count:])) for count in (2, 3))


def _headings(text: str, width: int) -> list[str]:
    """Split a line into headings if its words can be shared out in only one way. Otherwise it is a title."""
    words = re.findall(r"\S+(?: (?:19|20)\d\d\b)?", text)
    return [""] * (width - len(words)) + words if width - len(words) in (0, 1) else [text]
