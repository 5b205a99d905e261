"""Gives each row of a block its date: settles day and month order, and finds the year of a bare month."""

import numpy as np
import pandas as pd

from forecasting.core.arrays import Ints
from forecasting.core.errors import InputError
from forecasting.reading.dates.axes import Axis
from forecasting.reading.dates.spellings import Grain, Year, full_year, parse_date, title_year
from forecasting.reading.dates.stamps import headed, month_count, regularity, to_days
from forecasting.reading.grid import BLANK, Records, Use
from forecasting.reading.layout.blocks import Block
from forecasting.reading.meaning.headings import ASIDE, CALENDAR
from forecasting.series.dataset import Note
from forecasting.series.periods import DAYS_IN_YEAR, MAX_YEARS

FISCAL_QUARTERS = "Fiscal quarters keep their own numbers and the year that they end in."
_MOST_BAD_DATES = 100  # that get a note each
_JULY = 7  # a part of a fiscal year that is listed from here on is taken to begin with its first month
# Rules of thumb.
_COLUMNS_AFTER = 2  # a column of years or days stands no further to the right of the months
_YEAR_SHARE = 0.8  # of an unheaded column's cells must be years
_STRAY_YEARS = 8  # the least gap that makes a first or last date a stray
_FEWEST_FOR_STRAY = 4  # distinct dates


def is_day_first(axes: list[Axis]) -> bool:
    """Whether days come before months: the order under which more of a file's dates exist, or are evenly spaced."""
    stamps = np.concatenate([axis.stamps[axis.stamps["grain"] > 0] for axis in axes])
    if not (stamps["either_order"] & (stamps["month"] != stamps["day"])).any():
        return False
    by_month = all(headed(axis.grid, axis.column, "month") for axis in axes)  # then 1/2 and 1/3 are not two days
    month_first, day_first = (
        (np.count_nonzero(~np.isnat(days)), regularity(days), by_month and month_count(days))
        for days in (to_days(stamps), to_days(stamps, swap=True))
    )
    if month_first == day_first:
        axis = next(axis for axis in axes if axis.stamps["either_order"].any())
        row = int(np.argmax(axis.stamps["either_order"] & (axis.stamps["month"] != axis.stamps["day"])))
        raise InputError(
            f"{axis.grid.at(row, axis.column)}: "
            f"“{axis.grid.text(row, axis.column)}” could be day first or month first, "
            "and no other date settles it. Choose the date order (--day-first or --month-first)."
        )
    return day_first > month_first


def _oldest_first(months: Ints) -> Ints:
    steps = np.diff(months) % 12
    return months[::-1] if np.isin(steps, (11, 9)).sum() > np.isin(steps, (1, 3)).sum() else months


def fiscal_start(blocks: list[Block]) -> int | None:
    """Return the first month of the file's years, if some year is listed whole."""
    for block in blocks:
        stamps = block.axis.stamps[block.rows]
        if not stamps["year"].any():
            years = _year_column(block)
            for _, months in pd.Series(stamps["month"].astype(int)).groupby(
                years[0] if years else np.zeros(len(stamps)), sort=False
            ):
                if months.nunique() == (4 if stamps["grain"][0] == Grain.QUARTER else 12):
                    ordered = _oldest_first(months.unique())
                    return int(ordered[0]) if (np.diff(ordered) < 0).sum() <= 1 else 1
    return None


def _year_column(block: Block) -> tuple[Ints, bool] | None:
    """Return each row's year, carried down from where it is written, and whether the years are fiscal."""
    grid, axis, rows = block.grid, block.axis, block.rows
    upto = np.arange(max(rows[0] - 1, 0), rows[-1] + 1)
    nearby = range(axis.first, min(axis.column + _COLUMNS_AFTER + 1, axis.stop))
    named = [column for column, heading in block.headings.items() if CALENDAR["year"].fullmatch(heading.text.lower())]
    for column in sorted(sorted({*nearby, *named}), key=lambda column: abs(column - axis.column)):
        stamps = grid.stamps[grid.codes[upto, column]]
        years = np.where((stamps["grain"] == Grain.YEAR) | (column == axis.column), stamps["year"], 0)
        filled = grid.kinds[upto, column] != BLANK
        heading = headed(grid, column, "year")
        if heading and not years.any():  # 23 for 2023
            numbers = grid.numbers["point"][grid.codes[upto, column]]
            years = np.array(
                [full_year(f"{number:02.0f}") if number in range(100) else 0 for number in numbers.tolist()]
            )
        likely = (
            column == axis.column
            or heading
            or (column < axis.column and np.count_nonzero(years) >= _YEAR_SHARE * filled.sum())
        )
        if years[:2].any() and likely:
            carried = years[np.maximum.accumulate(np.where(years > 0, np.arange(len(years)), 0))]
            grid.mark(upto[years > 0], [column], Use.DATE)
            written = title_year(grid.text(upto[np.argmax(years > 0)], column))
            return carried[rows - upto[0]], heading.startswith("f") or bool(written and written.fiscal)
    return None


def _title_year(block: Block, notes: list[Note]) -> Year | None:
    """Find the titles' fiscal year, or else their nearest year. A print date or a footnote is the last resort."""
    grid = block.grid
    # With periods across, the lines above them have become the headings of the columns before.
    columns = range(block.axis.column, block.axis.first - 1, -1) if grid.transposed else [block.axis.column]
    texts = [*(block.headings[column].text for column in columns), *block.titles, grid.sheet]
    if not any(map(title_year, texts)):
        texts += grid.cover
    subjects = [ASIDE.sub("", text) for text in texts if not _is_day(text)]
    years = [year for text in subjects if (year := title_year(text))]
    if years and parse_date(grid.sheet) and (sheet_year := title_year(grid.sheet)):
        years = [year for year in years if abs(year.number - sheet_year.number) <= 1]  # not "Gaming Act of 2004"
    printed = (year for text in texts if (year := title_year(text)))
    chosen = max(years, key=lambda year: year.fiscal) if years else next(printed, None)
    rivals = {year.number for year in years if chosen and year.fiscal == chosen.fiscal}
    if chosen and len(rivals) != 1:
        notes.append(block.note("assumed", block.rows[0], f"The year is in doubt; it is taken to be {chosen.number}."))
    return chosen


def _is_day(text: str) -> bool:
    return (stamp := parse_date(text)) is not None and stamp.grain == Grain.DAY


def dates_of(
    block: Block, day_first: bool, first_month: int | None, notes: list[Note], year: Year | None = None
) -> Records:
    """Date each row, with NaT and a note where it cannot be right. `year` is a column's, in a year-by-month grid."""
    axis = block.axis
    stamps = axis.stamps[block.rows]
    if stamps["year"].any() and not stamps["year"].all():
        stamps["year"] = _counted_on(stamps)
    if not stamps["year"].all():
        stamps["year"] = np.where(stamps["year"] > 0, stamps["year"], _years(block, stamps, first_month, year, notes))
    if (stamps["grain"] == Grain.MONTH).all():
        for column in range(axis.first, min(axis.column + _COLUMNS_AFTER + 1, axis.stop)):
            if headed(axis.grid, column, "day") and np.isin(days := block.figures(column), np.arange(1, 32)).all():
                stamps["grain"], stamps["day"] = Grain.DAY, days
    dates = to_days(stamps, day_first)
    text = "“{}” is not a date, so its figures are left out. Correct it."
    notes += [block.note("problem", row, text) for row in block.rows[np.isnat(dates)][:_MOST_BAD_DATES]]
    return _without_strays(block, dates, notes)


def _counted_on(stamps: Records) -> Ints:
    """Work out each month's year from the few that give one, where the months run on unbroken."""
    months, given = stamps["month"].astype(int), stamps["year"] > 0
    for step in (1, -1):
        counted = (
            stamps["year"][given][0] * 12 + months[given][0] - 1 + step * (np.arange(len(months)) - given.argmax())
        )
        if (counted % 12 + 1 == months).all() and (counted // 12 == stamps["year"])[given].all():
            return counted // 12
    return stamps["year"]


def in_fiscal_quarters(block: Block, year: Year | None, notes: list[Note]) -> bool:
    """Whether the rows are fiscal quarters. Those keep the file's calendar, since its first month is not given."""
    axis, row = block.axis, block.rows[0]
    if axis.stamps["grain"][row] != Grain.QUARTER:
        return False
    text = axis.grid.text(row, axis.column).lower()
    # Jan-Mar is a real date, whatever its heading.
    if "fy" in text or ("q" in text and "fiscal" in axis.heading.lower()):
        fiscal = True
    elif axis.stamps["year"][row]:
        fiscal = False
    elif year is None and (found := _year_column(block)):
        fiscal = found[1]
    else:
        fiscal = bool((year := year or _title_year(block, [])) and year.fiscal)
    if fiscal:
        notes.append(Note("assumed", axis.grid.at(row, axis.column), FISCAL_QUARTERS))
    return fiscal


def _years(block: Block, stamps: Records, first_month: int | None, year: Year | None, notes: list[Note]) -> Ints:
    axis = block.axis
    place = axis.grid.at(block.rows[0], axis.column)
    if year is None and (found := _year_column(block)):
        years, fiscal = found
    elif year := year or _title_year(block, notes):
        years, fiscal = np.full(len(stamps), year.number), year.fiscal
    else:
        raise InputError(f"{place}: these periods have no year. Add a year column, or put the year in a title above.")
    months = stamps["month"].astype(int)
    if fiscal and stamps["grain"][0] == Grain.QUARTER:
        return years
    if first_month is None:
        ordered = _oldest_first(pd.unique(months[years == years[0]]))
        wraps = (np.diff(ordered) < 0).sum() == 1
        if fiscal and not wraps and 1 < ordered[0] < _JULY:
            raise InputError(
                f"{place}: it is not clear in which month this fiscal year starts. Write the year with each month."
            )
        first_month = int(ordered[0]) if fiscal or wraps else 1
    if first_month > 1 and not stamps["year"].any():
        text = f"Years start in month {first_month} and are named by the year that they end in."
        notes.append(Note("assumed", axis.grid.place, text))
        return years - (months >= first_month)
    return years + (months < first_month) if first_month > 1 else years


def _without_strays(block: Block, dates: Records, notes: list[Note]) -> Records:
    """Drop a lone date decades from the others as a slip of the keyboard, and refuse one past the limit."""
    years = np.unique(pd.unique(dates[~np.isnat(dates)]))
    if len(years) < 2:
        return dates
    offsets = (years - years[0]).astype(int) / DAYS_IN_YEAR
    for end, gap in ((0, offsets[1]), (-1, offsets[-1] - offsets[-2])):
        row = block.rows[np.argmax(dates == years[end])]
        if offsets[-1] > MAX_YEARS and gap >= max(offsets[1], offsets[-1] - offsets[-2]):
            text = f"“{{}}” makes the dates span more than the limit of {MAX_YEARS} years. Correct it."
            raise InputError(str(block.note("problem", row, text)))
        if len(years) >= _FEWEST_FOR_STRAY and gap > max(_STRAY_YEARS, offsets[-1] - gap):
            text = f"“{{}}” is {gap:.0f} years from the other dates, so it is left out. Correct it."
            notes.append(block.note("problem", row, text))
            dates = np.where(dates == years[end], np.datetime64("NaT"), dates)
    return dates
