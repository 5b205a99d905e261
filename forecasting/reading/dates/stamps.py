"""Reads one column of a grid as dates, and measures how evenly they are spaced."""

import re

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Mask
from forecasting.reading.dates.spellings import Grain
from forecasting.reading.grid import NUMBER, TEXT, Grid, Records
from forecasting.reading.meaning.headings import CALENDAR, IDENTIFIER, words
from forecasting.series.periods import MONTH_DAYS

_LEAP_YEAR = 2000
_FIRST_SERIAL, _LAST_SERIAL = 10_000, 80_000  # Excel's day numbers, 1927 to 2119
# Rules of thumb.
HEADING_ROWS = 60  # how far down a heading is looked for
_DATE_SHARE = 0.8  # of a column's numbers must read as dates for any to count
_MOST_DATES_A_MONTH = 3  # on average, for days to stand for their months


def _top_texts(grid: Grid, column: int) -> list[str]:
    rows = np.flatnonzero(grid.kinds[:HEADING_ROWS, column] == TEXT)
    return [words(grid.text(row, column)).lower().strip(".: ") for row in rows]


def headed(grid: Grid, column: int, what: str) -> str:
    """Return the heading near the top of a column that names it as a year, a month and so on, if there is one."""
    return next((text for text in _top_texts(grid, column) if CALENDAR[what].fullmatch(text)), "")


def to_days(stamps: Records, swap: bool = False) -> Records:
    """Turn stamps into days, with NaT for one that does not exist. A stamp without a year gets a leap year."""
    swapped = stamps["either_order"] & swap
    month, day = np.where(swapped, stamps["day"], stamps["month"]), np.where(swapped, stamps["month"], stamps["day"])
    months = ((np.where(stamps["year"] > 0, stamps["year"], _LEAP_YEAR) - 1970) * 12 + month - 1).astype("M8[M]")
    days = months.astype("M8[D]") + (day - 1)
    return np.where((month >= 1) & (month <= 12) & (days.astype("M8[M]") == months), days, np.datetime64("NaT"))


def regularity(days: Records) -> int:
    """Count how many distinct dates lie one usual step (a day, week, month, quarter or year) after another."""
    days = np.unique(days[~np.isnat(days)])
    gaps, months = np.diff(days).astype(int), np.diff(days.astype("M8[M]")).astype(int)
    by_month = [(months == step) & (gaps > MONTH_DAYS) for step in (1, 3, 12)]
    return max(int(np.count_nonzero(steps)) for steps in (gaps == 1, gaps == 7, *by_month))


def month_count(days: Records) -> int:
    return len(np.unique(days[~np.isnat(days)].astype("M8[M]")))


def column_stamps(grid: Grid, column: int) -> Records:
    """Read a stamp for each row. Its grain is NONE where the row is not one of the column's periods."""
    stamps = grid.stamps[grid.codes[:, column]]
    numeric = grid.kinds[:, column] == NUMBER
    if numeric.any():
        stamps[numeric] = _number_stamps(grid, column, numeric)
    _read_fiscal_years(stamps)
    stamps["grain"][_subtotals(stamps)] = Grain.NONE
    return stamps


def _number_stamps(grid: Grid, column: int, rows: Mask) -> Records:
    """Whether a number is a date depends on the rest of its column, and on the heading."""
    codes = grid.codes[rows, column]
    stamps, numbers = grid.stamps[codes], grid.numbers["point"][codes]
    heading = headed(grid, column, "date")
    names_dates = bool(heading) and not re.search(r"\b(per|to date|win|revenue)\b", heading)
    is_serial = (numbers > _FIRST_SERIAL) & (numbers < _LAST_SERIAL)
    if _are_months(grid, column, rows, numbers):
        stamps["grain"], stamps["month"], stamps["day"] = Grain.MONTH, numbers, 1
    elif np.isin(numbers, np.arange(1, 5)).all() and headed(grid, column, "quarter"):
        stamps["grain"], stamps["month"], stamps["day"] = Grain.QUARTER, 3 * numbers - 2, 1
    elif names_dates and is_serial.mean() > _DATE_SHARE:
        dates = pd.to_datetime(numbers[is_serial], unit="D", origin="1899-12-30")
        for field, part in (("grain", Grain.DAY), ("year", dates.year), ("month", dates.month), ("day", dates.day)):
            stamps[field][is_serial] = part
    elif np.mean(stamps["grain"] > 0) < _DATE_SHARE or (not names_dates and _holds_ids(grid, column, rows)):
        stamps["grain"] = Grain.NONE  # amounts or ids that happen to look like dates
    return stamps


def _are_months(grid: Grid, column: int, rows: Mask, numbers: Floats) -> bool:
    """Whether the numbers are headed as months, or are twelve in a row with a line of years before them."""
    if not np.isin(numbers, np.arange(1, 13)).all():
        return False
    above = grid.stamps[grid.codes[max(int(rows.argmax()) - 1, 0)]]
    whole_year = len(numbers) == 12 and bool((np.diff(numbers) % 12 == 1).all())
    return bool(headed(grid, column, "month")) or (whole_year and int((above["grain"] == Grain.YEAR).sum()) >= 2)


def _holds_ids(grid: Grid, column: int, rows: Mask) -> bool:
    """Whether the column is headed "Machine no" or the like. A turned grid's corner heads labels, not numbers."""
    heading = words(grid.text(max(int(rows.argmax()) - 1, 0), column))
    return not grid.transposed and bool(IDENTIFIER.search(heading)) and not re.search("year|yr|fy", heading, re.I)


def _read_fiscal_years(stamps: Records) -> None:
    """Read 2005-06 as the year that ends in 2006 if years like 2006-07 follow it. Alone, it is June."""
    months = stamps["grain"] == Grain.MONTH
    years = stamps["year"][months]
    names_next_year = years.all() and (stamps["month"][months] == (years + 1) % 100).all()
    if names_next_year and len(np.unique(stamps["year"][stamps["grain"] > 0])) > 1:
        stamps["grain"][months], stamps["year"][months], stamps["month"][months] = Grain.YEAR, years + 1, 1


def _subtotals(stamps: Records) -> Mask:
    """Mark the rows of another grain than most. Days count as months unless there are several to a month."""
    grains = stamps["grain"].copy()
    is_day = grains == Grain.DAY
    if is_day.any() and (grains == Grain.MONTH).any():
        days = np.unique(stamps[is_day])
        if len(days) <= _MOST_DATES_A_MONTH * max(month_count(to_days(days, swap)) for swap in (False, True)):
            grains[is_day] = Grain.MONTH
    return grains != np.bincount(grains[grains > 0], minlength=1).argmax()
