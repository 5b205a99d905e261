"""Finds the rows that head a block, and gives each column its heading."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from forecasting.core.arrays import Ints
from forecasting.reading.dates.axes import Axis
from forecasting.reading.grid import BLANK, DATE, TEXT, Grid
from forecasting.reading.meaning.headings import LEVELS, identity, is_running, plain

Line = dict[int, str]  # one row's texts, by column
_CODE = re.compile(r"[A-Z]+\d[A-Z\d]+")
_MOST_SPANNING = 2 / 3  # a rule of thumb: a line with texts over more of the columns than this does not span them


class Heading(NamedTuple):
    text: str = ""  # directly above the column
    over: str = ""  # from a heading that spans several columns
    section: str = ""  # in a turned grid, from the title lines between the rows, outermost first


def header_rows(axis: Axis, candidates: Ints, values: Ints, known: bool) -> list[int]:
    """Return the unbroken run of heading rows nearest the data, top first.

    `candidates` is nearest first, `values` are the columns with figures, and `known` is whether a block above has
    headings that this one can share.
    """
    rows: list[int] = []
    for row in candidates:
        filled = axis.first + np.flatnonzero(axis.grid.kinds[row, axis.first : axis.stop] != BLANK)
        over_all = len(filled) >= len(values) and len(set(axis.grid.codes[row, filled])) == 1
        lone = (len(filled) == 1 or (over_all and axis.grid.is_merged(row, filled[0]))) and not axis.grid.transposed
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
    return _description(axis, rows, candidates, values) or rows


def _description(axis: Axis, rows: list[int], candidates: Ints, values: Ints) -> list[int]:
    """Find the row that describes columns headed by codes, as statistical offices write it above the unit."""
    grid = axis.grid
    if not rows or not all(_CODE.fullmatch(grid.text(rows[-1], column)) for column in values):
        return []
    unlabelled = [int(row) for row in candidates if not grid.text(row, axis.column)][:1]
    return [row for row in unlabelled if row < rows[-1] - 1 and (grid.kinds[row, values] == TEXT).all()]


def column_headings(axis: Axis, rows: list[int], values: Ints) -> dict[int, Heading]:
    grid, columns = axis.grid, range(axis.first, axis.stop)
    lines = [{column: grid.text(row, column) for column in columns} for row in rows]
    sections = _sections(axis, lines, values) if grid.transposed and lines else {}
    spanning = []
    _clear_repeats(grid, rows, lines)
    for row in rows[:-1]:
        if any(lines[0][column] and grid.is_merged(row, column) for column in values):
            spanning.append(lines.pop(0))  # it covers exactly its own columns
        elif _spans(lines, values):
            spanning.append(_spread(lines.pop(0), lines, values[0]))
        else:
            break
    if len(values) > 1:  # a heading over every column tells none apart
        lines[:-1] = [line for line in lines[:-1] if len({line[column] for column in values}) > 1]
    texts = {column: _joined(lines, column) for column in columns}
    short = _without_marks(set(texts.values()), grid)
    return {
        column: Heading(short[text], _joined(spanning, column), sections.get(column, ""))
        for column, text in texts.items()
    }


def _clear_repeats(grid: Grid, rows: list[int], lines: list[Line]) -> None:
    """Clear a merged heading's repeats: those below it, and those over the spacers among its columns."""
    for depth, (row, line) in enumerate(zip(rows[:-1], lines, strict=False)):
        below = {column: _joined(lines[depth + 1 :], column) for column in line if grid.is_merged(row, column)}
        over_headings = {line[column] for column in below if below[column]}
        for column in below:
            if line[column] == lines[depth + 1][column] or (not below[column] and line[column] in over_headings):
                line[column] = ""


def _without_marks(names: set[str], grid: Grid) -> dict[str, str]:
    """Drop footnote marks, but not from "Pit (1)" beside "Pit (2)", nor from "SUM(1)" if no line begins with "(1)"."""
    uses, attached = Counter(map(plain, names)), {name for name in names if re.search(r"\S\(\w\)$", name)}
    explained = {cell[:3] for cell in grid.cells if isinstance(cell, str)} if attached else set()
    whole = {name for name in names if uses[plain(name)] > 1 or (name in attached and name[-3:] not in explained)}
    return {name: (name if name in whole else plain(name)).strip(" ;").replace(" ; ", LEVELS) for name in names}


def _joined(lines: list[Line], column: int) -> str:
    return " ".join(line[column] for line in lines if line[column])


def _spans(lines: list[Line], values: Ints) -> bool:
    """Whether the top line's texts each cover several columns, rather than being the start of wrapped headings."""
    starts = [index for index, column in enumerate(values) if lines[0][column]]
    if not starts or len(starts) / len(values) > _MOST_SPANNING:
        return False
    below = [_joined(lines[1:], column) for column in values]
    # Further to the right, the line spans only if the same headings recur under its texts.
    groups = [below[start:stop] for start, stop in pairwise([*starts, len(values)])]
    return starts[0] == 0 or (len(groups) > 1 and len(groups[0]) > 1 and groups[0] == groups[1][: len(groups[0])])


def _spread(line: Line, below: list[Line], first: int) -> Line:
    """Repeat each text to its right, as far as there are headings below it."""
    spread, carried = dict(line), ""
    for column in range(first, max(line) + 1):
        carried = spread[column] = line[column] or (carried if _joined(below, column) else "")
    return spread


def _sections(axis: Axis, lines: list[Line], values: Ints) -> dict[int, str]:
    """Find each row's section where periods run across, from the labels that have no figures beside them.

    A run of such titles takes the place of as many inner levels, or more, up to one that is spaced as it is.
    """
    columns = range(axis.column + 1, axis.stop)
    texts = {column: next((line[column] for line in lines if line[column]), "") for column in columns}
    with_values = Counter(identity(line[column]) for line in lines for column in values)
    sections, levels, run, spaced = {}, list[tuple[str, bool]](), list[tuple[str, bool]](), True
    for column, text in texts.items():
        heads_a_repeat = with_values[identity(lines[-1].get(column + 1, ""))] > 1
        if text and identity(text) not in with_values and (spaced or run or heads_a_repeat or is_running(text)):
            run.append((text, spaced))
        elif text and run:
            deepest = max(len(levels) - len(run), 0)
            alike = [depth for depth, level in enumerate(levels[: deepest + 1]) if level[1] == run[0][1]]
            levels, run = levels[: max(alike, default=deepest)] + run, []
        sections[column], spaced = LEVELS.join(title for title, _ in levels), not text
    return sections
