"""Finds the axis of periods, and turns the grid so that it runs down."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecasting.arrays import Ints, Mask
from forecasting.dataset import Note
from forecasting.errors import InputError
from forecasting.reading.dates import Grain
from forecasting.reading.grid import BLANK, DATE, NUMBER, TEXT, Grid, Records
from forecasting.reading.limits import column_number
from forecasting.reading.options import ReadOptions

HEADINGS = {
    "year": re.compile(r"(calendar |fiscal )?(year|yr)|[cf]y|yyyy|año|ano|année|jahr"),
    "month": re.compile(r"(calendar )?(month|mon?|mm|mth)( ?(no|num|number|#))?|mes|mês|mois|monat"),
    "quarter": re.compile(r"(fiscal )?(quarter|qtr|q)"),
    "day": re.compile(r"day( of month)?|dd"),
    "date": re.compile(r".*\b(date|month|period|week|day)\b.*"),
}
_HEADING_ROWS = 60
_CANDIDATES = 12


@dataclass(frozen=True, eq=False)
class Axis:
    """A column of dates, and the columns `first` to `stop` that it dates."""

    grid: Grid
    column: int
    stamps: Records  # one a row; the grain is NONE where the row is not one of the periods
    first: int
    stop: int

    @property
    def heading(self) -> str:
        above = range(int(np.argmax(self.stamps["grain"] > 0)) - 1, -1, -1)
        return next((text for row in above if (text := self.grid.text(row, self.column))), "")


def headed(grid: Grid, column: int, what: str) -> str:
    """The heading near the top of a column that names it as a year, a month and so on, if there is one."""
    rows = np.flatnonzero(grid.kinds[:_HEADING_ROWS, column] == TEXT)
    texts = (grid.text(row, column).lower().replace("_", " ").strip(".: ") for row in rows)
    return next((text for text in texts if HEADINGS[what].fullmatch(text)), "")


def to_days(stamps: Records, swap: bool = False) -> Records:
    """NaT for a date that does not exist. A stamp without a year gets a leap year."""
    swapped = stamps["either_order"] & swap
    month, day = np.where(swapped, stamps["day"], stamps["month"]), np.where(swapped, stamps["month"], stamps["day"])
    months = ((np.where(stamps["year"] > 0, stamps["year"], 2000) - 1970) * 12 + month - 1).astype("M8[M]")
    days = months.astype("M8[D]") + (day - 1)
    return np.where((month >= 1) & (month <= 12) & (days.astype("M8[M]") == months), days, np.datetime64("NaT"))


def regularity(days: Records) -> int:
    """How many distinct dates lie one usual step (a day, week, month, quarter or year) after another."""
    days = np.unique(days[~np.isnat(days)])
    gaps, months = np.diff(days).astype(int), np.diff(days.astype("M8[M]")).astype(int)
    by_month = [(months == step) & (gaps > 20) for step in (1, 3, 12)]
    return max(int(np.count_nonzero(steps)) for steps in (gaps == 1, gaps == 7, *by_month))


def _column_stamps(grid: Grid, column: int) -> Records:
    stamps = grid.stamps[grid.codes[:, column]]
    numeric = grid.kinds[:, column] == NUMBER
    value = grid.numbers["point"][grid.codes[:, column]]
    if numeric.any():
        numbers = value[numeric]
        in_order = np.array_equal(numbers, np.arange(1, 13)) and not headed(grid, column, "year")
        if np.isin(numbers, np.arange(1, 13)).all() and (
            headed(grid, column, "month") or (in_order and _years_beside(grid, numeric))
        ):
            stamps["grain"][numeric], stamps["month"][numeric], stamps["day"][numeric] = Grain.MONTH, numbers, 1
        elif np.isin(numbers, np.arange(1, 5)).all() and headed(grid, column, "quarter"):
            stamps["grain"][numeric], stamps["month"][numeric], stamps["day"][numeric] = (
                Grain.QUARTER,
                3 * numbers - 2,
                1,
            )
        elif (serial := (value > 10_000) & (value < 80_000)).sum() > 0.8 * len(numbers) and _dates_heading(
            grid, column
        ):
            dates = pd.to_datetime(value[serial], unit="D", origin="1899-12-30")  # Excel's day numbers
            stamps["grain"][serial] = Grain.DAY
            stamps["year"][serial], stamps["month"][serial], stamps["day"][serial] = dates.year, dates.month, dates.day
        elif np.count_nonzero(stamps["grain"][numeric]) < 0.8 * len(numbers):
            stamps["grain"][numeric] = Grain.NONE  # amounts that happen to look like dates
    # Days and months may be mixed; rows of another grain are subtotals.
    grain = np.where(stamps["grain"] == Grain.DAY, Grain.MONTH, stamps["grain"])
    stamps["grain"][grain != np.bincount(grain[grain > 0], minlength=1).argmax()] = Grain.NONE
    return stamps


def _dates_heading(grid: Grid, column: int) -> bool:
    return bool(heading := headed(grid, column, "date")) and not re.search(r"\b(per|to date|win|revenue)\b", heading)


def _years_beside(grid: Grid, rows: Mask) -> bool:
    above = grid.codes[max(int(rows.argmax()) - 1, 0)]
    return bool(np.count_nonzero(grid.stamps["grain"][above] == Grain.YEAR) >= 2)


def _merit(grid: Grid, column: int, stamps: Records) -> tuple[int, int]:
    """A rank (anything finer than years first; a single date last; 0 for none) and then the regularity."""
    numbers = (grid.kinds == NUMBER).sum(axis=1) - (grid.kinds[:, column] == NUMBER)
    rows = (stamps["grain"] > 0) & (numbers > 0)
    if not rows.any():
        return 0, 0
    score = max(regularity(to_days(stamps[rows], swap)) for swap in {False, bool(stamps["either_order"].any())})
    distinct = len(pd.unique(grid.codes[rows, column]))
    if not (grid.kinds[rows, column] == DATE).any() and 2 * score < max(distinct - 1, 1):
        return 0, 0
    yearly = stamps["grain"][rows][0] == Grain.YEAR
    return (3 if score and not yearly else 2 if score else int(not yearly)), score


def _candidates(grid: Grid) -> Ints:
    """The columns with the most dates, and the first few, where dates written as plain numbers stand."""
    counts = (grid.stamps["grain"][grid.codes] > 0).sum(axis=0)
    most = np.argsort(-counts, kind="stable")[:_CANDIDATES]
    return np.union1d(most[counts[most] > 0], np.flatnonzero((grid.kinds != BLANK).any(axis=0))[:5])


def _named_column(grid: Grid, name: str) -> int | None:
    for row, column in np.argwhere(grid.kinds[:_HEADING_ROWS] == TEXT):
        if grid.text(row, column).casefold() == name.casefold().strip():
            return int(column)
    if re.fullmatch("[A-Za-z]{1,2}", name) and column_number(name.upper()) <= grid.codes.shape[1]:
        return column_number(name.upper()) - 1
    return None


def find_axes(grid: Grid, options: ReadOptions, notes: list[Note]) -> list[Axis]:
    """One axis for each table that stands beside another; none if the sheet has no periods."""
    if options.header_row:
        grid = grid.from_row(options.header_row - 1)
    if options.date_column:
        column = _named_column(grid, options.date_column)
        if column is None:
            raise InputError(f"There is no column {options.date_column}. Give the date column's heading or letter.")
        choices = [(grid, column)]
    else:
        choices = [(view, int(column)) for view in (grid, grid.turned()) for column in _candidates(view)]
    axes = [Axis(view, column, _column_stamps(view, column), 0, view.codes.shape[1]) for view, column in choices]
    merits = [_merit(axis.grid, axis.column, axis.stamps) for axis in axes]
    if not merits or max(merits) == (0, 0):
        return []
    best = axes[merits.index(max(merits))]
    return [best] if options.date_column else [_mended(axis, best, notes) for axis in _side_by_side(best)]


def _mended(axis: Axis, best: Axis, notes: list[Note]) -> Axis:
    """A date that a table repeats, where the table beside it has the missing one, is a slip."""
    dated = best.stamps["grain"] > 0
    slips = np.flatnonzero(dated & (axis.stamps != best.stamps))
    if len(slips) != 1 or dated.sum() < 6 or np.count_nonzero(axis.stamps == axis.stamps[slips[0]]) != 2:
        return axis
    written, meant = (axis.grid.text(slips[0], column) for column in (axis.column, best.column))
    if not axis.stamps["grain"][slips[0]]:
        return axis
    text = f"“{written}” is repeated. It is read as “{meant}”, as in the other tables; check it."
    notes.append(Note("problem", axis.grid.at(slips[0], axis.column), text))
    return replace(axis, stamps=np.where(dated, best.stamps, axis.stamps))


def _side_by_side(best: Axis) -> list[Axis]:
    grid = best.grid
    dated = grid.kinds[best.stamps["grain"] > 0]
    alike = (dated == DATE) | np.isin(grid.codes[best.stamps["grain"] > 0], grid.codes[:, best.column]) & (
        dated == NUMBER
    ) & (best.stamps["year"].any())
    filled, has_numbers = (dated != BLANK).sum(axis=0), (dated == NUMBER).any(axis=0)
    axes: list[Axis] = []
    for column in np.flatnonzero(
        (alike.sum(axis=0) > np.maximum(0.5 * filled, 1)) | (np.arange(len(filled)) == best.column)
    ):
        axis = (
            best
            if column == best.column
            else replace(best, column=int(column), stamps=_column_stamps(grid, int(column)))
        )
        if not axis.stamps["grain"].any() or (axis.stamps["grain"].max() == Grain.YEAR) != (
            best.stamps["grain"].max() == Grain.YEAR
        ):
            continue
        values_between = bool(axes) and has_numbers[axes[-1].column + 1 : column].any()
        if values_between and (grid.transposed or not filled[column - 1] or axis.heading == axes[-1].heading):
            # What stands between the last values and these dates (a title, labels) belongs to the new table.
            first = int(np.flatnonzero(has_numbers[:column])[-1]) + 1
            axes[-1:] = [replace(axes[-1], stop=first), replace(axis, first=first)]
        elif not axes:
            axes = [axis]
        elif axis is best:
            axes[-1] = replace(best, first=axes[-1].first)
    return axes
