"""Finds the axis of periods, and turns the grid so that it runs down."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecasting.core.arrays import Ints
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.reading.dates.spellings import Grain
from forecasting.reading.dates.stamps import HEADING_ROWS, column_stamps, headed, regularity, to_days
from forecasting.reading.grid import BLANK, DATE, NUMBER, TEXT, Grid, Records
from forecasting.reading.limits import column_number
from forecasting.reading.options import ReadOptions
from forecasting.series.dataset import Note

# These two bound the columns that are tried as the axis.
_CANDIDATES = 12
_LEADING_COLUMNS = 5
_FEWEST_TO_MEND = 6  # dates that two tables must have before one corrects the other; a rule of thumb
_CENTURY_IN_DOUBT = range(1900, 1950)
_ONE_DATE, _YEARS, _FINER_THAN_YEARS = 1, 2, 3  # ranks
_NO_MERIT = (0, 0)


@dataclass(frozen=True, eq=False)
class Axis:
    """A column of dates, and the columns `first` to `stop` that it dates."""

    grid: Grid
    column: int
    stamps: Records  # one a row; the grain is NONE where the row is not one of the periods
    first: int
    stop: int

    @property
    def yearly(self) -> bool:
        return bool(self.stamps["grain"].max() == Grain.YEAR)

    @property
    def is_from_titles(self) -> bool:
        """Whether its tables are reports for one period each, so that the file has no such column."""
        return self.grid.is_added(self.column)

    @cached_property
    def heading(self) -> str:
        above = range(int(np.argmax(self.stamps["grain"] > 0)) - 1, -1, -1)
        return next((text for row in above if (text := self.grid.text(row, self.column))), "")


def _is_title(axis: Axis) -> bool:
    """Whether the axis is only a date alone on its line, with a heading between it and the figures below."""
    kinds = axis.grid.kinds
    filled = np.flatnonzero(kinds[:, axis.column] != BLANK)
    if not axis.grid.transposed or len(filled) != 1:
        return False
    below = kinds[filled[0], axis.column + 1 :]
    return bool(below[below != BLANK][:1].tolist() == [TEXT])


def _merit(axis: Axis) -> tuple[int, int]:
    """Score an axis by rank, then regularity. Periods finer than years rank first, then years, then a single date."""
    grid, column, stamps = axis.grid, axis.column, axis.stamps
    other_numbers = (grid.kinds == NUMBER).sum(axis=1) - (grid.kinds[:, column] == NUMBER)
    rows = (stamps["grain"] > 0) & (other_numbers > 0)
    if not rows.any() or _is_title(axis):
        return _NO_MERIT
    score = max(regularity(to_days(stamps[rows], swap)) for swap in {False, bool(stamps["either_order"].any())})
    distinct = len(pd.unique(grid.codes[rows, column]))
    if axis.yearly and rows.sum() == 1 and headed(grid, column, "year"):
        return _ONE_DATE, 0
    may_be_amounts = stamps["year"][rows].any() and not (grid.kinds[rows, column] == DATE).any()
    if may_be_amounts and 2 * score < max(distinct - 1, 1):
        return _NO_MERIT  # plain numbers pass for dates only if they are evenly spaced
    if score:
        return _YEARS if axis.yearly else _FINER_THAN_YEARS, score
    return _NO_MERIT if axis.yearly else (_ONE_DATE, 0)


def _candidates(grid: Grid) -> Ints:
    """Return the columns with the most dates, and the first few, where dates written as plain numbers stand."""
    counts = (grid.stamps["grain"][grid.codes] > 0).sum(axis=0)
    most = np.argsort(-counts, kind="stable")[:_CANDIDATES]
    return np.union1d(most[counts[most] > 0], np.flatnonzero((grid.kinds != BLANK).any(axis=0))[:_LEADING_COLUMNS])


def _named_column(grid: Grid, name: str) -> int | None:
    for row, column in np.argwhere(grid.kinds[:HEADING_ROWS] == TEXT):
        if grid.text(row, column).casefold() == name.casefold().strip():
            return int(column)
    if re.fullmatch("[A-Za-z]{1,2}", name) and column_number(name.upper()) <= grid.codes.shape[1]:
        return column_number(name.upper()) - 1
    return None


def find_axes(grid: Grid, options: ReadOptions, notes: list[Note]) -> list[Axis]:
    """Find an axis of periods for each table that stands beside another, and none if the sheet has no periods."""
    if options.header_row:
        grid = grid.from_row(options.header_row - 1)
    if options.date_column:
        column = _named_column(grid, options.date_column)
        if column is None:
            raise InputError(f"There is no column {options.date_column}. Give the date column's heading or letter.")
        choices = [(grid, column)]
    else:
        choices = [(view, int(column)) for view in (grid, grid.turned()) for column in _candidates(view)]
    axes = [Axis(view, column, column_stamps(view, column), 0, view.codes.shape[1]) for view, column in choices]
    merits = [_merit(axis) for axis in axes]
    if not merits or max(merits) == _NO_MERIT:
        return []
    best = axes[merits.index(max(merits))]
    tables = [best] if options.date_column else [_mended(axis, best, notes) for axis in _side_by_side(best)]
    return [_in_titles_century(_within_its_table(axis), notes) for axis in tables]


def _within_its_table(axis: Axis) -> Axis:
    """Narrow an axis to leave out neighbouring tables with labels of their own, which may not borrow its dates."""
    grid = axis.grid
    dated = (axis.stamps["grain"] > 0) | ((grid.kinds[:, axis.column] == BLANK) & (grid.kinds == NUMBER).any(axis=1))
    codes, kinds = grid.codes[dated], grid.kinds[dated]
    words, filled = (kinds >= DATE).sum(axis=0), (kinds != BLANK).sum(axis=0)
    figures = np.flatnonzero((kinds == NUMBER).any(axis=0))
    before, after = figures[figures < axis.column], figures[figures > axis.column]
    is_printed = grid.transposed and bool(grid.pages)  # a PDF's grid has no empty rows
    for column in np.flatnonzero((words > 1) & (2 * words > filled)).tolist() if len(after) else ():
        if not axis.first <= column < axis.stop or len(np.unique(codes[kinds[:, column] >= DATE, column])) < 2:
            continue
        if column < before.max(initial=0):
            are_years = grid.stamps["grain"][codes[:, before[-1]]].any()
            if not are_years and (is_printed or not filled[before[-1] : axis.column].all()):
                axis = replace(axis, first=int(before[-1]) + 1)
        elif axis.column < column < after[-1] and (is_printed or not filled[column - 1]):
            is_repeat = (codes[:, axis.first : column] == codes[:, [column]]).all(axis=0).any()
            if not is_repeat and (after[0] < column or grid.page(0, column) != grid.page(0, axis.column)):
                return replace(axis, stop=column)
    return axis


def _in_titles_century(axis: Axis, notes: list[Note]) -> Axis:
    """Move dates to their title's century. A spreadsheet may take Jan-22 for 1922, and still show it as typed."""
    grid, stamps = axis.grid, axis.stamps.copy()
    last = int(stamps["year"][stamps["grain"] > 0].max())
    if last not in _CENTURY_IN_DOUBT or not any(
        str(last + 100) in cell for cell in grid.cells if isinstance(cell, str)
    ):
        return axis
    notes.append(Note("assumed", grid.place, f"Dates that end in {last} are moved to {last + 100}, as in the title."))
    stamps["year"] += 100
    return replace(axis, stamps=stamps)


def _mended(axis: Axis, best: Axis, notes: list[Note]) -> Axis:
    """Mend a date that a table repeats, where the table beside it has the missing one."""
    dated = best.stamps["grain"] > 0
    slips = np.flatnonzero(dated & (axis.stamps != best.stamps))
    if len(slips) != 1 or dated.sum() < _FEWEST_TO_MEND or np.count_nonzero(axis.stamps == axis.stamps[slips[0]]) != 2:
        return axis
    written, meant = (axis.grid.text(slips[0], column) for column in (axis.column, best.column))
    if not axis.stamps["grain"][slips[0]]:
        return axis
    text = f"“{written}” is repeated. It is read as “{meant}”, as in the other tables; check it."
    notes.append(Note("problem", axis.grid.at(slips[0], axis.column), text))
    return replace(axis, stamps=np.where(dated, best.stamps, axis.stamps))


def _repeats_of_heading(best: Axis) -> list[int]:
    """Return the columns under the same heading as its own, or else as blank there and after an empty one."""
    grid, top = best.grid, max(int(np.argmax(best.stamps["grain"] > 0)) - 1, 0)
    is_filled = (grid.kinds[best.stamps["grain"] > 0] != BLANK).any(axis=0)
    same = np.flatnonzero(grid.codes[top] == grid.codes[top, best.column]).tolist()
    return [column for column in same if grid.text(top, column) or (column and not is_filled[column - 1])]


def _date_columns(best: Axis) -> list[Axis]:
    """Return every column that holds periods like those of `best` in the same rows, from left to right."""
    grid, rows = best.grid, best.stamps["grain"] > 0
    kinds = grid.kinds[rows]
    alike = kinds == DATE
    if best.stamps["year"].any():  # dates written as numbers, such as 202403
        alike |= (kinds == NUMBER) & np.isin(grid.codes[rows], grid.codes[:, best.column])
        for column in _repeats_of_heading(best):
            alike[:, column] = grid.stamps["grain"][grid.codes[rows, column]] == best.stamps["grain"][rows]
    mostly_dates = alike.sum(axis=0) > np.maximum(0.5 * (kinds != BLANK).sum(axis=0), 1)
    axes = [
        best if column == best.column else replace(best, column=column, stamps=column_stamps(grid, column))
        for column in sorted({best.column, *np.flatnonzero(mostly_dates).tolist()})
    ]
    return [axis for axis in axes if axis.stamps["grain"].any() and axis.yearly == best.yearly]


def _side_by_side(best: Axis) -> list[Axis]:
    """Split a sheet into tables. A second column of dates starts one after a gap or under the same heading."""
    kinds = best.grid.kinds[best.stamps["grain"] > 0]
    filled, has_numbers = (kinds != BLANK).any(axis=0), (kinds == NUMBER).any(axis=0)
    leftmost, *others = _date_columns(best)
    tables = [leftmost]
    for axis in others:
        previous = tables[-1]
        stands_apart = best.grid.transposed or not filled[axis.column - 1] or axis.heading == previous.heading
        if stands_apart and has_numbers[previous.column + 1 : axis.column].any():
            # What stands between the last values and these dates (a title, labels) belongs to the new table.
            first = int(np.flatnonzero(has_numbers[: axis.column])[-1]) + 1
            tables[-1:] = [replace(previous, stop=first), replace(axis, first=first)]
        elif axis is best:
            tables[-1] = replace(best, first=previous.first)
    return tables
