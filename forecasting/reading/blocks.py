"""Cuts the rows along an axis into blocks of data, each with its column headings and the titles above it."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from forecasting.arrays import Index, Ints, Mask
from forecasting.dataset import Note
from forecasting.reading.axes import Axis
from forecasting.reading.dates import Grain
from forecasting.reading.grid import BLANK, DATE, NUMBER, TEXT
from forecasting.reading.headings import TOTAL, identity, plain

_MOST_LINES_ABOVE = 40


class Heading(NamedTuple):
    own: str = ""
    over: str = ""  # from a heading that spans several columns
    section: str = ""  # in a turned grid, from a title line between the rows


@dataclass(frozen=True, eq=False)
class Block:
    axis: Axis
    rows: Ints
    headings: dict[int, Heading]
    titles: list[str]  # nearest first
    own_header: bool
    totalled: bool  # a total row follows


def find_blocks(axis: Axis, notes: list[Note]) -> list[Block]:
    axis = _repeat_dates(axis)
    grid, dated = axis.grid, axis.stamps["grain"] > 0
    columns = np.setdiff1d(np.arange(axis.first, axis.stop), axis.column)
    kinds = grid.kinds[:, columns]
    numeric = (kinds[dated] == NUMBER).any(axis=0)
    if not numeric.any():
        return []
    values = columns[numeric]
    numbers, texts = (kinds[:, numeric] == NUMBER).sum(axis=1), (kinds[:, numeric] >= DATE).sum(axis=1)
    years = ((kinds[:, numeric] == NUMBER) & (grid.stamps["grain"][grid.codes[:, values]] == Grain.YEAR)).sum(axis=1)
    first_value = int(np.argmax(dated & (numbers > 0)))
    dated &= (numbers > 0) | (texts == 0) | (np.arange(len(dated)) > first_value)  # a date in a header's corner
    yearless = not axis.stamps["year"][dated].all()
    is_header = ~dated & ((texts > numbers) | (yearless & (years > 0) & (2 * years >= numbers)))
    if not is_header[:first_value].any():  # columns headed by numbers, such as machine ids
        above = np.flatnonzero(~dated[:first_value] & (numbers[:first_value] > 0))
        is_header[[row for row in above[-1:] if not re.search(r"\d", grid.text(row, axis.column))]] = True
    is_figures = ~dated & ~is_header & (numbers > 0)
    is_title = ~dated & ~is_header & ~is_figures & (grid.kinds[:, axis.first : axis.stop] != BLANK).any(axis=1)
    totals = _note_undated(axis, is_figures, dated, values, notes)

    blocks: list[Block] = []
    rows = np.flatnonzero(dated)
    breaks = np.cumsum(is_header | is_title)[rows]
    previous_end, titles = 0, list[str]()
    for block_rows in np.split(rows, np.flatnonzero(np.diff(breaks)) + 1):
        above = np.arange(max(previous_end, block_rows[0] - _MOST_LINES_ABOVE), block_rows[0])[::-1]
        header_rows = _header_rows(axis, above[is_header[above]], values, known=bool(blocks))
        title_rows = [row for row in above if (is_title[row] or is_header[row]) and row not in header_rows]
        titles = [_line(axis, row) for row in title_rows] + (titles if not blocks else [])
        previous_end = block_rows[-1] + 1
        if not numbers[block_rows].any() and not header_rows:
            titles = [_line(axis, row) for row in block_rows[-3:]] + titles  # a date on a title line
            continue
        headings = _headings(axis, header_rows, values) if header_rows or not blocks else blocks[-1].headings
        totalled = bool(totals[previous_end : previous_end + 8].any())
        blocks.append(Block(axis, block_rows, headings, titles, bool(header_rows), totalled))
    return blocks


def _repeat_dates(axis: Axis) -> Axis:
    """A pivot table writes each date once, beside the first of its labelled rows."""
    kinds, dated = axis.grid.kinds[:, axis.first : axis.stop], axis.stamps["grain"] > 0
    labels = (kinds[dated] == TEXT).mean(axis=0) > 0.9
    bare = (
        (axis.grid.kinds[:, axis.column] == BLANK)
        & (kinds == NUMBER).any(axis=1)
        & (kinds[:, labels] == TEXT).any(axis=1)
    )
    if axis.grid.transposed or 2 * bare.sum() < dated.sum():
        return axis
    source = np.maximum.accumulate(np.where(bare, 0, np.arange(len(bare))))
    return replace(axis, stamps=axis.stamps[source])


def _line(axis: Axis, row: Index) -> str:
    filled = axis.first + np.flatnonzero(axis.grid.kinds[row, axis.first : axis.stop] != BLANK)
    return " ".join(axis.grid.text(row, column) for column in filled[:6])


def _note_undated(axis: Axis, is_figures: Mask, dated: Mask, values: Ints, notes: list[Note]) -> Mask:
    """Reports each row that has figures and no period, and returns those that are totals."""
    grid, totals = axis.grid, np.zeros(len(dated), bool)
    for row in np.flatnonzero(is_figures)[:5000]:
        place, cell = grid.at(row, axis.column), grid.text(row, axis.column)
        label = " ".join(grid.text(row, column) for column in range(axis.first, values[0])).strip() or cell
        within = dated[row - 1] and dated[row + 1 : row + 2].any()
        coarser = grid.stamps["grain"][grid.codes[row, axis.column]] >= Grain.QUARTER
        if TOTAL.search(label) or coarser:
            totals[row] = True
            notes.append(Note("skipped", place, f"“{label}” is a total or summary, not a period."))
        elif cell and (within or re.search(r"\d", cell)):
            notes.append(Note("problem", place, f"“{cell}” is not a date, so its figures are left out. Correct it."))
        elif within:
            notes.append(Note("problem", place, "These figures have no date, so they are left out. Add the date."))
        else:
            notes.append(Note("skipped", place, "These figures have no date."))
    return totals


def _header_rows(axis: Axis, candidates: Ints, values: Ints, known: bool) -> list[int]:
    """The unbroken run of heading rows nearest the data, top first. `candidates` is nearest first."""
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


def _headings(axis: Axis, rows: list[int], values: Ints) -> dict[int, Heading]:
    grid, columns = axis.grid, range(axis.first, axis.stop)
    lines = [{column: grid.text(row, column) for column in columns} for row in rows]
    sections = _sections(axis, lines, values) if grid.transposed else {}
    spanning = []
    # A sparse line that starts over the first values spans; any other is a piece of a wrapped heading.
    while len(lines) > 1 and lines[0][values[0]] and 3 * sum(bool(lines[0][at]) for at in values) <= 2 * len(values):
        line, carried = lines.pop(0), ""
        for column in range(values[0], axis.stop):
            carried = line[column] or (carried if any(below[column] for below in lines) else "")
            line[column] = carried
        spanning.append(line)

    def joined(parts: list[dict[int, str]], column: int) -> str:
        return " ".join(part[column] for part in parts if part[column])

    if len(values) > 1:  # a heading over every column tells none apart
        lines[:-1] = [line for line in lines[:-1] if len({line[column] for column in values}) > 1]
    own = {column: joined(lines, column) for column in columns}
    uses = Counter(map(plain, set(own.values())))  # "Pit (1)" and "Pit (2)" are not footnotes
    return {
        column: Heading(
            plain(name) if uses[plain(name)] == 1 else name, joined(spanning, column), sections.get(column, "")
        )
        for column, name in own.items()
    }


def _sections(axis: Axis, lines: list[dict[int, str]], values: Ints) -> dict[int, str]:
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
            and (leads or _repeats_after(lines, column, values))
        ):
            title = text
        sections[column] = title
    return sections


def _repeats_after(lines: list[dict[int, str]], column: int, values: Ints) -> bool:
    """Whether the labels start over below this one."""
    following = lines[-1].get(column + 1)
    return bool(following) and any(lines[-1][earlier] == following for earlier in values[values < column])
