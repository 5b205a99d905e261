"""Puts a PDF's cells of several lines, and those that span rows, on one line with their row."""

from bisect import bisect
from itertools import pairwise
from statistics import median
from typing import NamedTuple, Self

from forecasting.reading.dates.spellings import parse_date
from forecasting.reading.formats.cells import is_figure
from forecasting.reading.formats.lines import Box, Line, has_figures, into_lines

_LEADING = 1.45  # heights of a line, at most, from one line of a wrapped cell to the next
_LABELS = 3  # the most that span rows side by side


class _Page(NamedTuple):
    pitch: float  # from one row of figures to the next
    first_figure: float  # its left edge
    inner_headings: set[Box]  # on a line without figures, and not the first there

    @classmethod
    def of(cls, boxes: list[Box]) -> Self:
        lines = into_lines(boxes)
        rows = [line for line in lines if has_figures(line)]
        return cls(
            median([lower[0].top - upper[0].top for upper, lower in pairwise(rows)] or [0]),
            min((box.left for line in rows for box in line if is_figure(box.text)), default=0),
            {box for line in lines if not has_figures(line) for box in line[1:]},
        )


def unwrapped(boxes: list[Box]) -> list[Box]:
    """Join the lines of a wrapped cell, and set each cell level with the first line of the rest of its row.

    Tables are drawn cell by cell, so a cell's lines follow one another, and then comes the cell to its right.
    """
    page = _Page.of(boxes)
    cells: list[Line] = []
    for box, following in zip(boxes, [*boxes[1:], None], strict=False):
        if cells and _continues(cells[-1], box, cells[-2] if len(cells) > 1 else None, following, page):
            cells[-1].append(box)
        else:
            cells.append([box])
    drawn_rows: list[Line] = []
    for lines in cells:
        cell = lines[0]
        for line in lines[1:]:
            cell = cell.joined(line, "" if cell.text.endswith("-") and cell.text[-2:] != " -" else " ")._replace(
                bottom=line.bottom
            )
        if drawn_rows and _is_beside(drawn_rows[-1], cell):
            drawn_rows[-1].append(cell)
        else:
            drawn_rows.append([cell])
    downwards = sorted(boxes, key=_middle)
    return [box for row in drawn_rows for box in _levelled(row, downwards)]


def _continues(cell: Line, box: Box, before: Line | None, following: Box | None, page: _Page) -> bool:
    last = cell[-1]
    drop = box.top - last.top
    if not (0.6 * last.height < drop < _LEADING * last.height and last.overlap(box) > 0):
        return False
    dates = parse_date(last.text) and parse_date(box.text) and not parse_date(f"{last.text} {box.text}")
    if is_figure(last.text) or is_figure(box.text) or dates or abs(box.height - last.height) > 0.1 * last.height:
        return False
    if box in page.inner_headings:
        return True  # a new row would start at the left
    if before and before[-1].right < last.left and before[-1].bottom > cell[0].top + 0.3 * last.height:
        return True  # within a row
    if following and following.overlap(box) > 0 and following.top > box.top:  # a third line, or a block of titles
        return drop < 0.9 * page.pitch and last.right < page.first_figure
    if not following or following.left < max(box.right, last.right):
        return False
    return following.top < box.top - 0.3 * box.height or drop < 0.9 * page.pitch


def _is_beside(row: Line, cell: Box) -> bool:
    """Whether the cell goes on with the row. A label centred on several rows is drawn before the first of them."""
    last = row[-1]
    if cell.left < last.right:
        return False
    if cell.is_level_with(last) or has_figures(row):
        return cell.is_level_with(last)
    return cell.top < last.bottom and (len(row) <= _LABELS or cell.bottom > last.top)


def _middle(box: Box) -> float:
    return (box.top + box.bottom) / 2


def _levelled(row: Line, downwards: list[Box]) -> Line:
    """Set a row's cells at the height of its figures, or else of the cell that ends highest."""
    anchor = next((box for box in row if is_figure(box.text)), min(row, key=lambda box: box.bottom))
    height = min(box.height for box in row)
    top, bottom = anchor.bottom - height, anchor.bottom

    if not is_figure(anchor.text):  # headings that are only drawn one after another keep their own lines
        apart = [box for box in row if box.top >= anchor.bottom]
        if apart and anchor not in apart:
            return [
                box for part in (apart, [box for box in row if box not in apart]) for box in _levelled(part, downwards)
            ]

    def is_free(box: Box) -> bool:
        between = range(bisect(downwards, top, key=_middle), bisect(downwards, box.top, key=_middle))
        return not any(downwards[index].overlap(box) > 0 for index in between)

    return [box._replace(top=top, bottom=bottom) if box.top < bottom or is_free(box) else box for box in row]
