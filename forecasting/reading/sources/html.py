"""The tables of a web page, under the text that precedes each. The page is only parsed: nothing is fetched or run."""

import re
from collections.abc import Iterator

from lxml import etree

from forecasting.core.errors import InputError
from forecasting.reading.grid import Grid
from forecasting.reading.limits import MAX_HTML_TAGS, check_cells
from forecasting.reading.sources import spaced
from forecasting.reading.sources.cells import FORMATS, Place, Rows, fill_merged, stacked
from forecasting.series.dataset import Note

_UNSEEN = {"head", "script", "style", "template", "noscript", "nav", "select", "button", "svg", "sup"}
_HIDDEN = re.compile(r"display\s*:\s*none", re.I)
_INLINE = {"a", "abbr", "b", "big", "code", "em", "font", "i", "nobr", "small", "span", "strong", "sub", "time", "u"}
_BREAK = "\f"
_TITLE_LINES = 4  # kept from the text above a table
_WIDEST_SPAN = 1000  # as in browsers


def grids(name: str, text: str, notes: list[Note]) -> Iterator[Grid]:
    if text.count("<") > MAX_HTML_TAGS:
        raise InputError(f"{name} has more than the limit of {MAX_HTML_TAGS:,} tags. Save its table as CSV.")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    page = etree.fromstring(text.encode(errors="replace"), parser)
    if page is None or parser.error_log.filter_from_fatals():
        raise InputError(f"{name} is damaged, or its tags are nested beyond the limit of 256 deep.")
    if page.find(".//workbook") is not None and page.find(".//tr") is None:
        raise InputError(f"{name} is an XML spreadsheet. Open it and save it as .xlsx.")
    if tables := list(_tables(name, page)):
        return stacked(tables, name)
    if preformatted := "\n".join("".join(block.itertext()) for block in page.iter("pre")):
        return spaced.grids(name, preformatted, notes)
    raise InputError(f"{name} is a page with no table. If a script draws one, copy it and paste it. {FORMATS}")


def _is_seen(element: etree._Element) -> bool:
    return not (element.tag in _UNSEEN or "hidden" in element.attrib or _HIDDEN.search(element.get("style", "")))


def _flow(element: etree._Element) -> Iterator[str | etree._Element]:
    """Text and innermost tables, in reading order. A table around another only lays the page out."""
    if not _is_seen(element):
        return
    if element.tag == "table" and element.find(".//table") is None:
        yield element
        return
    edge = "" if element.tag in _INLINE else _BREAK
    yield edge + (element.text or "")
    for child in element:
        yield from _flow(child)
        yield child.tail or ""
    yield edge


def _text(element: etree._Element) -> str:
    return " ".join("".join(part for part in _flow(element) if isinstance(part, str)).split())


def _tables(name: str, page: etree._Element) -> Iterator[Rows]:
    above, cells = list[str](), 0
    for part in _flow(page):
        if isinstance(part, str):
            above.append(part)
            continue
        rows = _rows(name, part, cells)
        cells += sum(map(len, rows))
        above += [_BREAK + _text(caption) + _BREAK for caption in part.iter("caption")]
        if len(rows) < 2:  # a banner
            above += [_BREAK + " ".join(map(str, dict.fromkeys(row))) + _BREAK for row in rows]
            continue
        titles = [[title] for line in "".join(above).split(_BREAK) if (title := " ".join(line.split()))]
        yield [*titles[-_TITLE_LINES:], *rows, []]
        above = []


def _rows(name: str, table: etree._Element, cells: int) -> Rows:
    lines = [line for line in table.iter("tr") if _is_seen(line) and _is_seen(line.getparent())]
    lines.sort(key=lambda line: line.getparent().tag == "tfoot")
    rows: Rows = [[] for _ in lines]  # None where no cell has been put yet
    merged: list[tuple[Place, Place]] = []
    for top, line in enumerate(lines):
        left = 0
        for cell in filter(_is_seen, line.iter("td", "th")):
            while left < len(rows[top]) and rows[top][left] is not None:
                left += 1
            right = left + min(_span(cell, "colspan"), _WIDEST_SPAN)
            covered = rows[top : top + _span(cell, "rowspan")]
            check_cells(cells + right * len(rows), name)
            for row in covered:
                row += [None] * (right - len(row))
                row[left:right] = [""] * (right - left)
            rows[top][left] = _text(cell)
            if len(covered) > 1 or right - left > 1:
                merged.append(((top, left), (top + len(covered) - 1, right - 1)))
            left = right
    rows = [[cell or "" for cell in row] for row in rows]
    fill_merged(rows, merged)
    return rows


def _span(cell: etree._Element, attribute: str) -> int:
    digits = re.match(r"\s*([1-9][0-9]{0,5})", cell.get(attribute, ""))
    return int(digits[1]) if digits else 1
