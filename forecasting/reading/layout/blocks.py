"""Cuts the rows along an axis into blocks of data, each with its column headings and the titles above it."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from forecasting.core.arrays import Floats, Index, Ints, Mask
from forecasting.reading.dates.axes import Axis
from forecasting.reading.dates.spellings import Grain
from forecasting.reading.grid import BLANK, DATE, NUMBER, TEXT, Grid, Use
from forecasting.reading.layout.headers import Heading, column_headings, header_rows
from forecasting.reading.meaning.headings import TOTAL, plain, undated
from forecasting.series.dataset import Note, NoteKind

# Rules of thumb.
_MOST_LINES_ABOVE = 40  # searched for a block's headings and titles
_MOST_LINES_TO_TOTAL = 8  # searched below it for a total row
_DATED_TITLE_LINES = 3  # kept from a run of dates without figures
_TITLE_CELLS = 6  # kept from one line
_LABEL_SHARE = 0.9  # of a column's dated rows hold text, if it is one of labels
_MOST_UNDATED = 5000  # rows that are looked at one by one, to bound the time


@dataclass(frozen=True, eq=False)
class Block:
    axis: Axis
    rows: Ints
    headings: dict[int, Heading]
    titles: list[str]  # nearest first
    outline: list[str]  # the nearest two, the outer of which holds from an earlier block if this one has none
    own_header: bool
    totals: dict[int, str]  # the label of each row, anywhere along the axis, that may sum up periods

    @property
    def grid(self) -> Grid:
        return self.axis.grid

    def figures(self, column: int) -> Floats:
        return self.grid.numbers["point"][self.grid.codes[self.rows, column]]

    def note(self, kind: NoteKind, row: int, text: str) -> Note:
        """Make a note about a row's date, which takes the place of any {} in the text."""
        return Note(kind, self.grid.at(row, self.axis.column), text.format(self.grid.text(row, self.axis.column)))

    @property
    def totalled(self) -> bool:
        return any(self.totals.get(self.rows[-1] + 1 + step) for step in range(_MOST_LINES_TO_TOTAL))


class _RowKinds(NamedTuple):
    """What each row along an axis is. An empty row is none of these."""

    dated: Mask
    header: Mask
    title: Mask
    undated: Mask  # figures without a period


def find_blocks(axis: Axis, notes: list[Note]) -> list[Block]:
    axis = _repeat_dates(axis)
    columns = np.setdiff1d(np.arange(axis.first, axis.stop), axis.column)
    values = columns[(axis.grid.kinds[axis.stamps["grain"] > 0][:, columns] == NUMBER).any(axis=0)]
    if not len(values):
        return []
    rows = _classify_rows(axis, values)
    totals = {} if axis.is_from_titles else _note_undated(axis, rows, values, notes)
    has_numbers, has_words = (axis.grid.kinds[:, values] == NUMBER).any(axis=1), rows.header | rows.title
    dated = np.flatnonzero(rows.dated)
    breaks = np.flatnonzero(np.diff(np.cumsum(has_words)[dated])) + 1

    blocks: list[Block] = []
    end, titles = 0, list[str]()
    for block_rows in np.split(dated, breaks):
        above = np.arange(max(end, block_rows[0] - _MOST_LINES_ABOVE), block_rows[0])[::-1]
        if axis.is_from_titles:  # the words above a table for no period are its own
            above = above[above > above[rows.undated[above]].max(initial=-1)]
        end = block_rows[-1] + 1
        header = header_rows(axis, above[rows.header[above]], values, known=bool(blocks))
        if axis.grid.transposed and not rows.header[:end].any():  # the labels may follow the figures
            header = [row for row in range(len(rows.header))[end : end + 1] if rows.header[row]]
        titles = [_line(axis, row) for row in above if has_words[row] and row not in header] + titles
        if not header and not has_numbers[block_rows].any():  # a date on a title line
            titles = [_line(axis, row) for row in block_rows[-_DATED_TITLE_LINES:]] + titles
            continue
        headings = column_headings(axis, header, values) if header or not blocks else blocks[-1].headings
        outline = _outline(axis, headings, titles, blocks[-1].outline if blocks else [])
        if axis.is_from_titles:
            outline = _report_outline(titles, blocks[-1].outline if blocks else ["", ""], bool(header))
        axis.grid.mark(above[has_words[above]], range(axis.first, axis.stop), Use.HEADING)
        axis.grid.mark(header, range(axis.first, axis.stop), Use.HEADING)
        axis.grid.mark(block_rows, [axis.column], Use.DATE)
        blocks.append(Block(axis, block_rows, headings, titles, outline, bool(header), totals))
        titles = []
    return blocks


def _outline(axis: Axis, headings: dict[int, Heading], titles: list[str], earlier: list[str]) -> list[str]:
    """Return a block's two nearest titles. With periods across, those are the headings of the columns before."""
    before = [*range(axis.column - 1, axis.first - 1, -1), axis.column] if axis.grid.transposed else []
    lines = [headings[column].text for column in before if headings[column].text][:1] + titles
    return (lines + earlier[len(lines) :] if lines else [])[:2]


def _report_outline(titles: list[str], earlier: list[str], has_header: bool) -> list[str]:
    """Return a report's nearest title below the one that dates it, and then that one, which lasts as its date."""
    dating = next((index for index, title in enumerate(titles) if undated(title) != plain(title)), None)
    if dating is None:
        return [titles[0] if titles else "" if has_header else earlier[0], earlier[1]]
    caption = next(filter(undated, titles[dating:]), "")
    return [titles[0] if dating else "", caption]


def _classify_rows(axis: Axis, values: Ints) -> _RowKinds:
    grid, dated = axis.grid, axis.stamps["grain"] > 0
    kinds = grid.kinds[:, values]
    numbers, texts = (kinds == NUMBER).sum(axis=1), (kinds >= DATE).sum(axis=1)
    first = int(np.argmax(dated & (numbers > 0)))
    # Above the first figures, a date beside words is a header's corner, unless a whole header came before it.
    whole_header = ~dated & (texts == len(values)) & (grid.kinds[:, axis.column] == TEXT)
    dated[:first] &= ((texts == 0) | (np.cumsum(whole_header) > 0))[:first]
    header = ~dated & (texts > numbers)
    if not axis.stamps["year"][dated].all():  # columns headed by years
        years = ((kinds == NUMBER) & (grid.stamps["grain"][grid.codes[:, values]] == Grain.YEAR)).sum(axis=1)
        header |= ~dated & (years > 0) & (2 * years >= numbers)
    if not header[:first].any():  # columns headed by other numbers, such as machine ids
        above = np.flatnonzero(~dated[:first] & (numbers[:first] > 0))
        header[[row for row in above[-1:] if not re.search(r"\d", grid.text(row, axis.column))]] = True
    other = ~dated & ~header & (grid.kinds[:, axis.first : axis.stop] != BLANK).any(axis=1)
    return _RowKinds(dated, header, title=other & (numbers == 0), undated=other & (numbers > 0))


def _repeat_dates(axis: Axis) -> Axis:
    """Copy a date down to its labelled rows, as a pivot table or a merged cell gives it only once."""
    kinds, dated = axis.grid.kinds[:, axis.first : axis.stop], axis.stamps["grain"] > 0
    labels = (kinds[dated] == TEXT).mean(axis=0) > _LABEL_SHARE
    bare = (
        (axis.grid.kinds[:, axis.column] == BLANK)
        & (kinds == NUMBER).any(axis=1)
        & (kinds[:, labels] == TEXT).any(axis=1)
    )
    if 2 * bare.sum() < dated.sum():
        return axis
    # A date that is centred on its rows has as many before it as the first date has.
    first = int(dated.argmax())
    lead = first - int(np.flatnonzero(~bare[:first]).max(initial=-1)) - 1
    starts = np.flatnonzero(dated) - lead
    stamps = axis.stamps.copy()
    if lead and bare[starts].all():
        stamps[starts], bare[starts], bare[starts + lead] = axis.stamps[starts + lead], False, True
    return replace(axis, stamps=stamps[np.maximum.accumulate(np.where(bare, 0, np.arange(len(bare))))])


def _line(axis: Axis, row: Index) -> str:
    filled = axis.first + np.flatnonzero(axis.grid.kinds[row, axis.first : axis.stop] != BLANK)
    return " ".join(list(dict.fromkeys(axis.grid.text(row, column) for column in filled))[:_TITLE_CELLS])


def _note_undated(axis: Axis, rows: _RowKinds, values: Ints, notes: list[Note]) -> dict[int, str]:
    """Note each row that has figures and no period, and return those that are totals or have no label."""
    grid, dated, totals = axis.grid, rows.dated, {}
    grain = axis.stamps["grain"].max()
    for row in np.flatnonzero(rows.undated)[:_MOST_UNDATED].tolist():
        place, cell = grid.at(row, axis.column), grid.text(row, axis.column)
        label = " ".join(grid.text(row, column) for column in range(axis.first, values[0])).strip() or cell
        within = dated[row - 1] and dated[row + 1 : row + 2].any()
        coarser = grid.stamps["grain"][grid.codes[row, axis.column]] > grain
        if TOTAL.search(label) or coarser:
            totals[row] = label
            notes.append(Note("skipped", place, f"“{label}” is a total or summary, not a period."))
        elif cell and (within or re.search(r"\d", cell)):
            notes.append(Note("problem", place, f"“{cell}” is not a date, so its figures are left out. Correct it."))
        elif within:
            notes.append(Note("problem", place, "These figures have no date, so they are left out. Add the date."))
        else:
            totals |= {} if label else {row: ""}
            notes.append(Note("skipped", place, "These figures have no date."))
    grid.mark([row for row, label in totals.items() if label], range(axis.first, axis.stop), Use.TOTAL)
    return totals
