"""Lines of positioned cells into rows and columns. The figures make the columns, and headings are fitted to them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any

from forecasting.reading.dates.spellings import find_period
from forecasting.reading.formats.cells import RawTable, Rows, is_figure, merged
from forecasting.reading.formats.lines import Box, Line, has_figures
from forecasting.reading.limits import check_cells
from forecasting.reading.numbers import NO_VALUE, parse_number

_LINES_COMPARED = 12  # on each side of a page break
_BLANK_LINE = 1.9  # heights of a line from one to the next, if they stand apart


@dataclass
class _Column:
    box: Box
    figures: bool = False
    rows: set[int] = field(default_factory=set)


@dataclass
class _Table:
    head: list[Line]
    body: list[Line]


def tables(pages: Iterable[list[Line]], name: str) -> Iterator[RawTable]:
    """Find the tables on pages. A line of several words starts one; other lines go on in the columns above."""
    found: list[_Table] = []
    words: list[Line] = []
    for page in pages:
        for stretch, (is_body, group) in enumerate(groupby(page, key=_is_body)):
            lines = list(group)
            if not is_body:
                words += lines
                continue
            if not found or any(map(_is_heading, words)) or (stretch < 2 and _has_moved(found[-1].body, lines)):
                found.append(_Table(words, lines))
            else:
                found[-1].body += words + lines
            words = []
    if found:
        found[-1].body += words
    return (_in_columns(table, name) for table in found)


def _is_body(line: Line) -> bool:
    return has_figures(line) or (len(line) > 1 and all(NO_VALUE.fullmatch(box.text) for box in line[1:]))


def _is_heading(line: Line) -> bool:
    return len(line) > 1 and not any(NO_VALUE.fullmatch(box.text) for box in line)


def _has_moved(earlier: list[Line], lines: list[Line]) -> bool:
    """Whether a new page has the same columns in other places, as facing pages do."""
    earlier, lines = earlier[-_LINES_COMPARED:], lines[:_LINES_COMPARED]
    return len(_columns(earlier)) == len(_columns(lines)) != len(_columns(earlier + lines))


def _under(columns: list[_Column], box: Box) -> range:
    """Return the columns that the box overlaps. If none, the range is empty and starts at the next."""
    first = bisect_right(columns, box.left, key=lambda column: column.box.right)
    return range(first, max(first, bisect_left(columns, box.right, key=lambda column: column.box.left)))


def _columns(lines: list[Line]) -> list[_Column]:
    """Narrow cells go first, so that one which runs over several columns does not make them one."""
    cells = [(not is_figure(box.text), box, row) for row, line in enumerate(lines) if _is_body(line) for box in line]
    columns: list[_Column] = []
    for is_word, box, row in sorted(cells, key=lambda cell: (cell[0], cell[1].right - cell[1].left)):
        if NO_VALUE.fullmatch(box.text):
            continue  # often centred where figures are not
        span = _under(columns, box)
        met = columns[span.start : span.stop]
        if len(met) == 1 and row not in met[0].rows and (met[0].figures != is_word or parse_number(box.text)):
            if box.left < met[0].box.left or box.right > met[0].box.right:
                met[0].box = met[0].box.joined(box)._replace(text="")
            met[0].rows.add(row)
        elif not any(is_word and column.figures for column in met):
            rows = {row}.union(*(column.rows for column in met))
            if len(rows) > sum(len(column.rows) for column in met):  # no row has a cell in two of them
                for column in met:
                    box = box.joined(column.box, "")
                columns[span.start : span.stop] = [_Column(box, not is_word, rows)]
    return columns


def _in_columns(table: _Table, name: str) -> RawTable:
    columns = _columns(table.body)
    lines = _with_whole_headings(table.head, columns)
    heading = next((line for line in reversed(lines) if len(line) > 1), [])
    for box, place in reversed(list(zip(heading, _fitted(heading, columns), strict=True))):
        if place is None and not (empty := _under(columns, box)):
            columns.insert(empty.start, _Column(box, figures=empty.start > 0))
    columns = columns or [_Column(table.body[0][0])]
    check_cells(len(columns) * (len(table.head) + len(table.body)), name)
    head: Rows = []
    lower = table.body[0]
    headings: list[Any] = []  # the lowest over figures, while the lines down to them are all headings
    for line in reversed(lines):
        apart = not 0 < lower[0].top - line[0].top < _BLANK_LINE * line[0].height
        if len(line) > 1 or (headings and not apart and _is_over_figures(line[0], lower, columns)):
            head.append(_heading_row(line, columns, headings))
            if not headings and any(text and column.figures for text, column in zip(head[-1], columns, strict=True)):
                headings = head[-1]
        else:
            head.append([line[0].text])
            headings = []
        lower = line
    rows = head[::-1] + [_row(line, columns) for line in table.body]
    return RawTable(rows, [line[0].page for line in lines + table.body])


def _with_whole_headings(head: list[Line], columns: list[_Column]) -> list[Line]:
    """Join a heading to a text that is alone on its line, close under it."""
    lines: list[Line] = []
    for line in head:
        box, above = line[0], lines[-1] if lines else []
        over = [index for index, upper in enumerate(above) if upper.overlap(box) > 0]
        under = _under(columns, box)
        is_rest = (
            len(line) == len(over) == 1 < len(above)
            and len(under) <= 1
            and len(columns) > 1
            and _nearest(columns, box) > 0
        )
        if is_rest and 0 < box.bottom - above[over[0]].bottom < _BLANK_LINE * box.height:
            whole = above[over[0]].joined(box)._replace(bottom=box.bottom)
            lines[-1] = [*above[: over[0]], whole, *above[over[0] + 1 :]]
        else:
            lines.append(line)
    return lines


def _is_over_figures(box: Box, lower: Line, columns: list[_Column]) -> bool:
    """Whether a text alone on its line is the top of one column's heading, and not a title."""
    span = _under(columns, box)
    if len(span) != 1 or not columns[span[0]].figures or find_period(box.text)[0]:
        return False
    below = [other for other in lower if other.overlap(box) > 0]
    offsets = [
        abs(edge)
        for other in below
        for edge in (other.left - box.left, other.centre - box.centre, other.right - box.right)
    ]
    is_in_line = min(offsets, default=0) <= box.height / 2
    return is_in_line and abs(box.centre - (columns[0].box.left + columns[-1].box.right) / 2) > box.height


def _nearest(columns: list[_Column], box: Box) -> int:
    span = _under(columns, box)
    if span and not columns[span[0]].figures and not is_figure(box.text):
        return span[0]  # a long label runs on to the right
    near = range(max(span.start - 1, 0), min(span.stop + 1, len(columns)))
    return max(near, key=lambda index: columns[index].box.overlap(box))


def _fitted(line: Line, columns: list[_Column]) -> list[int | None]:
    """Choose each cell's column: the one under it, or else a free one beside it, as when figures are set right."""
    spans = [_under(columns, box) for box in line]
    for count in (len(columns), sum(column.figures for column in columns)):
        wanted = range(len(columns) - count, len(columns))
        if len(line) == count and all(
            index in span or (not span and span.start - index in (0, 1))
            for index, span in zip(wanted, spans, strict=True)
        ):
            return list(wanted)
    fitted = [_nearest(columns, box) if span else None for box, span in zip(line, spans, strict=True)]
    taken = set(fitted)
    for place, (box, span) in enumerate(zip(line, spans, strict=True)):
        free = [index for index in (span.start - 1, span.start) if 0 <= index < len(columns) and index not in taken]
        if not span and free:
            fitted[place] = max(free, key=lambda index: (columns[index].figures, columns[index].box.overlap(box)))
            taken.add(fitted[place])
    return fitted


def _put(row: list[str], column: int, text: str) -> None:
    """Add text to a cell, with a bar before a figure, so that two figures do not read as one number."""
    row[column] = f"{row[column]}{' | ' if parse_number(text) else ' '}{text}" if row[column] else text


def _row(line: Line, columns: list[_Column]) -> list[str]:
    row = [""] * len(columns)
    sign = ""
    for box in line:
        place = _nearest(columns, box)
        if NO_VALUE.fullmatch(box.text) and not _under(columns, box):
            sign = "-" if box.text in ("-", "−") else ""
            continue
        # The accounting format sets a minus at the far left of its cell. With no empty cell before, it is no blank.
        if sign and place and row[place - 1] and is_figure(box.text):
            box = box._replace(text=sign + box.text)
        sign = ""
        _put(row, 0 if len(line) == 1 and not is_figure(box.text) and columns[place].figures else place, box.text)
    return row


def _heading_row(line: Line, columns: list[_Column], below: list[Any]) -> list[Any]:
    row: list[Any] = [""] * len(columns)
    if below and (groups := _groups(line, columns, below)):
        for box, group in groups:
            row[group.start : group.stop] = [merged(box.text) if len(group) > 1 else box.text] * len(group)
        return row
    for box, place in zip(line, _fitted(line, columns), strict=True):
        _put(row, _nearest(columns, box) if place is None else place, box.text)
    return row


def _groups(line: Line, columns: list[_Column], below: list[str]) -> list[tuple[Box, range]]:
    """Return the columns that each cell spans, if the line is one of headings over headings."""
    figures = [index for index, column in enumerate(columns) if column.figures and below[index]]
    over = [box for box in line if _spans_some(box, figures, columns)]
    labels = [(box, range(place := _nearest(columns, box), place + 1)) for box in line if box not in over]
    if len(over) >= len(figures) or len({box.text for box in over}) < 2:
        return []
    # Lower headings that start over show the groups. So does a column of labels between figures.
    starts = [index for index in figures if below[index] and below[index] == below[figures[0]]]
    if len(starts) != len(over):
        starts = [index for index in figures if index == figures[0] or not columns[index - 1].figures]
    if len(starts) == len(over):
        ends = [max(index for index in figures if index < stop) + 1 for stop in [*starts[1:], len(columns)]]
        if below[starts[0] : ends[0]] == below[starts[-1] : (end := starts[-1] + ends[0] - starts[0])]:
            ends[-1] = end  # what follows the last repeat is under no group
        groups = list(map(range, starts, ends))
        if all(_centred(box, group, columns) for box, group in zip(over, groups, strict=True)):
            return labels + list(zip(over, groups, strict=True))
    if all(len(_under(columns, box)) == 1 for box in over):
        return []
    middles = [-1e9, *((box.right + following.left) / 2 for box, following in pairwise(over)), 1e9]
    nearest = [
        [index for index in figures if low < columns[index].box.centre <= high] for low, high in pairwise(middles)
    ]
    return labels + [(box, _balanced(box, near, columns)) for box, near in zip(over, nearest, strict=True)]


def _spans_some(box: Box, figures: list[int], columns: list[_Column]) -> bool:
    """Whether it is over or between the figures that have lower headings."""
    return _nearest(columns, box) in figures or any(index in figures for index in _under(columns, box))


def _centred(box: Box, group: range, columns: list[_Column]) -> bool:
    """Whether the box stands over the group's columns, or over the labels just before them."""
    before = columns[group.start - 1].box.left if group.start else -1e9
    return before < box.centre < columns[group.stop - 1].box.right + box.height


def _balanced(box: Box, near: list[int], columns: list[_Column]) -> range:
    """Return the widest run of the near columns that has the box in its middle, to within half a column."""
    first, last = (near[0], near[-1]) if near else (_nearest(columns, box),) * 2
    while first < last:
        left, right = columns[max(first - 1, 0)].box.right, columns[last].box.right
        lean = (left + right) / 2 - box.centre
        if abs(lean) < (right - left) / (last - first + 1) / 3:
            break
        first, last = (first, last - 1) if lean > 0 else (first + 1, last)
    return range(first, last + 1)
