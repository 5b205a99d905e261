"""The tables of a web page as a browser shows them, with the text before each. Nothing is fetched or run."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

Span = tuple[tuple[int, int], tuple[int, int]]  # its first and last cell
Table = tuple[list[str], list[list[str]], list[Span]]  # the lines above it, its rows, and its spanning cells

_UNSEEN = {"head", "script", "style", "template", "noscript", "nav", "select", "svg", "sup"}
_HIDDEN = re.compile(r"display\s*:\s*none", re.I)
_INLINE = {"a", "abbr", "b", "big", "code", "em", "font", "i", "nobr", "small", "span", "strong", "sub", "time", "u"}
_BREAK = "\f"
_WIDEST_SPAN = 1000  # as in browsers


def parse(content: bytes, most_cells: int) -> Iterator[str | Table]:
    """Yield a web page's tables. A page with none gives one without rows, under its preformatted text."""
    page = LexborHTMLParser(content, encoding=True)
    if page.css_first("workbook") and not page.css_first("tr"):
        yield "is an XML spreadsheet. Open it and save it as .xlsx."
        return
    above, room = list[str](), most_cells
    try:
        for part in _flow(page.root):
            if isinstance(part, str):
                above.append(part)
                continue
            rows, spans = _rows(part, room)
            room -= sum(map(len, rows))
            above += [_BREAK + _text(caption) + _BREAK for caption in _children(part, "caption")]
            yield [line for text in "".join(above).split(_BREAK) if (line := " ".join(text.split()))], rows, spans
            above = []
    except RecursionError:
        yield "has tags that are nested beyond the limit of about 1,000 deep."
    except OverflowError:
        yield f"spans more than the limit of {most_cells:,} cells. Split it."
    yield [block.text() for block in page.css("pre")], [], []


def _is_seen(element: LexborNode) -> bool:
    attributes = element.attributes
    return not (element.tag in _UNSEEN or "hidden" in attributes or _HIDDEN.search(attributes.get("style") or ""))


def _children(element: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in element.iter() if child.tag in tags and _is_seen(child)]


def _is_data(table: LexborNode) -> bool:
    """Whether a table holds data. One of a single row is a banner, and one around a longer table is layout."""
    longer = [inner for inner in table.css("table") if len(inner.css("tr")) > 1]
    return len(longer) == 1 and longer[0].mem_id == table.mem_id


def _flow(node: LexborNode | None, in_row: bool = False) -> Iterator[str | LexborNode]:
    """Yield a node's text and its tables of data, in reading order."""
    if node is not None and node.is_text_node:
        yield node.text_content or ""
    elif node is not None and node.is_element_node and _is_seen(node):
        if node.tag == "table" and not in_row and _is_data(node):
            yield node
            return
        edge = "" if node.tag in _INLINE else " " if node.tag in ("td", "th") else _BREAK
        yield edge
        for child in node.iter(include_text=True):
            yield from _flow(child, in_row)
        yield edge


def _text(element: LexborNode) -> str:
    return " ".join("".join(map(str, _flow(element, in_row=True))).split())


def _rows(table: LexborNode, room: int) -> tuple[list[list[str]], list[Span]]:
    """Return a table's rows and spans. A span stays within its section, and one of 0 reaches the section's end."""
    rows, spans = list[list[str | None]](), list[Span]()  # None where no cell has been put yet
    for section in sorted(_children(table, "thead", "tbody", "tfoot"), key=lambda section: section.tag == "tfoot"):
        lines = _children(section, "tr")
        first = len(rows)
        rows += [[] for _ in lines]
        for top, line in enumerate(lines, first):
            left = 0
            for cell in _children(line, "td", "th"):
                while left < len(rows[top]) and rows[top][left] is not None:
                    left += 1
                right = left + min(_span(cell, "colspan") or 1, _WIDEST_SPAN)
                if right * len(rows) > room:
                    raise OverflowError
                covered = rows[top : top + (_span(cell, "rowspan") or len(rows))]
                for row in covered:
                    row += [None] * (right - len(row))
                    row[left:right] = [""] * (right - left)
                rows[top][left] = _text(cell)
                if len(covered) > 1 or right - left > 1:
                    spans.append(((top, left), (top + len(covered) - 1, right - 1)))
                left = right
    return [[cell or "" for cell in row] for row in rows], spans


def _span(cell: LexborNode, attribute: str) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", cell.attributes.get(attribute) or "")
    return int(digits[1]) if digits else 1
