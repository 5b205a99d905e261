"""Finds the rows that head a block, and gives each column its heading."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from forecasting.core.arrays import Ints
from forecasting.reading.axes import Axis
from forecasting.reading.grid import BLANK, DATE
from forecasting.reading.headings import RUNNING_TOTAL, identity, plain

Line = dict[int, str]  # one row's texts, by column
_MOST_SPANNING = 2 / 3  # a rule of thumb: a line with texts over more of the columns than this does not span them


class Heading(NamedTuple):
    own: str = ""
    over: str = ""  # from a heading that spans several columns
    section: str = ""  # in a turned grid, from a title line between the rows


def header_rows(axis: Axis, candidates: Ints, values: Ints, known: bool) -> list[int]:
    """The unbroken run of heading rows nearest the data, top first.

    `candidates` is nearest first, `values` are the columns with figures, and `known` is whether a block above has
    headings that this one can share.
    """
    rows: list[int] = []
    for row in candidates:
        filled = axis.first + np.flatnonzero(axis.grid.kinds[row, axis.first : axis.stop] != BLANK)
        lone = len(filled) == 1 and not axis.grid.transposed
        if lone and not rows and (len(values) > 1 or known):
            continue  # a title or a remark
        remark = (
            len(filled) == 2
            and not axis.grid.transposed
            and (axis.grid.kinds[row, filled[1]] == DATE or axis.grid.text(row, filled[0]).endswith(":"))
        )
        if rows and (row != rows[0] - 1 or remark or (lone and filled[0] <= values[0])):
            break
        rows.insert(0, int(row))
    return rows


def column_headings(axis: Axis, rows: list[int], values: Ints) -> dict[int, Heading]:
    grid, columns = axis.grid, range(axis.first, axis.stop)
    lines = [{column: grid.text(row, column) for column in columns} for row in rows]
    sections = _sections(axis, lines, values) if grid.transposed else {}
    spanning = []
    while len(lines) > 1 and _spans(lines, values):
        spanning.append(_spread(lines.pop(0), lines, values[0]))
    if len(values) > 1:  # a heading over every column tells none apart
        lines[:-1] = [line for line in lines[:-1] if len({line[column] for column in values}) > 1]
    own = {column: _joined(lines, column) for column in columns}
    uses = Counter(map(plain, set(own.values())))  # "Pit (1)" and "Pit (2)" are not footnotes
    return {
        column: Heading(
            plain(name) if uses[plain(name)] == 1 else name, _joined(spanning, column), sections.get(column, "")
        )
        for column, name in own.items()
    }


def _joined(lines: list[Line], column: int) -> str:
    return " ".join(line[column] for line in lines if line[column])


def _spans(lines: list[Line], values: Ints) -> bool:
    """Whether the top line's texts each cover several columns, rather than being the start of wrapped headings."""
    starts = [at for at, column in enumerate(values) if lines[0][column]]
    if not starts or len(starts) / len(values) > _MOST_SPANNING:
        return False
    below = [_joined(lines[1:], column) for column in values]
    # Further to the right, the line spans only if the same headings recur under its texts.
    groups = [below[start:stop] for start, stop in pairwise([*starts, len(values)])]
    return starts[0] == 0 or (len(groups) > 1 and len(groups[0]) > 1 and groups[0] == groups[1][: len(groups[0])])


def _spread(line: Line, below: list[Line], first: int) -> Line:
    """Each text repeated to its right, as far as there are headings below it."""
    spread, carried = dict(line), ""
    for column in range(first, max(line) + 1):
        carried = spread[column] = line[column] or (carried if _joined(below, column) else "")
    return spread


def _sections(axis: Axis, lines: list[Line], values: Ints) -> dict[int, str]:
    """With periods across, a label with no figures beside it is the title of the rows below it."""
    with_values = {identity(line[column]) for line in lines for column in values}
    sections, title, has_values = {}, "", set(values)
    for column in range(axis.first, axis.stop):
        text = next((line[column] for line in lines if line[column]), "")
        leads = column <= axis.column + 1 or not any(line[column - 1] for line in lines)
        if column == axis.column:
            title = title or text
        elif (
            text
            and column not in has_values
            and identity(text) not in with_values
            and (leads or RUNNING_TOTAL.search(text) or _repeats_after(lines, column, values))
        ):
            title = text
        sections[column] = title
    return sections


def _repeats_after(lines: list[Line], column: int, values: Ints) -> bool:
    """Whether the labels start over below this one."""
    following = lines[-1].get(column + 1)
    return bool(following) and any(lines[-1][earlier] == following for earlier in values[values < column])
