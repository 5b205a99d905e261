"""Turns a block into pieces: one dated column of one group each, to be joined into series."""

import re
from calendar import month_name
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Ints, Mask
from forecasting.core.errors import InputError
from forecasting.reading.dates.crossed import column_days, column_years
from forecasting.reading.dates.dating import dates_of, in_fiscal_quarters
from forecasting.reading.dates.spellings import Grain
from forecasting.reading.grid import BLANK, NUMBER, Grid, Records
from forecasting.reading.layout.blocks import Block
from forecasting.reading.layout.columns import column_names, column_values, overflowing_rows, value_columns
from forecasting.reading.layout.groups import find_groups
from forecasting.reading.layout.running_totals import differenced, is_month_so_far
from forecasting.reading.limits import MAX_SERIES
from forecasting.reading.meaning.headings import (
    ASIDE,
    CALENDAR,
    COMPARISON,
    LEVELS,
    RUNNING_TOTAL,
    WITHIN_YEAR_TOTAL,
    guess_unit,
    is_running,
    undated,
    words,
)
from forecasting.reading.options import ReadOptions
from forecasting.series.dataset import Note
from forecasting.series.periods import infer_frequency
from forecasting.series.units import Unit

_DAYS = re.compile(r"\bdays\b", re.I)
_WHOLE_YEAR = re.compile(r"\b(years? (end\w+|to)|annual|fiscal|fy|ytd|months)\b", re.I)
_YEAR_ON_YEAR = re.compile(r"\byear[- ](over|on)[- ]year\b", re.I)
_YEAR_ENDS = (6, 12)  # the months to which a form for several years is usually printed
_MOST_DAYS = 366  # in any period; a column with more holds amounts, whatever its heading


@dataclass(frozen=True, eq=False)
class Piece:
    block: Block
    column: int
    titles: tuple[str, ...]  # that may tell it from others of its name, innermost first and without dates
    name: tuple[str, ...]
    key: tuple[str, ...]  # the parts of the name that must match for a join
    measure: str  # the heading, where the name leaves it out because the table has no other figures
    rows: Ints
    dates: Records
    values: Floats
    unfilled: Mask  # zeros that the file shows to be not yet reported
    frequency: str | None  # None for a single date
    unit: Unit
    divisor: float  # a heading such as "$000" describes what a number format shows, and not what is stored

    @property
    def grid(self) -> Grid:
        return self.block.grid

    @property
    def title(self) -> str:
        return self.titles[0]

    def at(self, position: int) -> str:
        return self.grid.at(self.rows[position], self.column)


def block_pieces(block: Block, options: ReadOptions, first_month: int | None, notes: list[Note]) -> Iterator[Piece]:
    axis, grid, day_first = block.axis, block.grid, bool(options.day_first)
    years = column_years(block)
    dates = dates_of(block, day_first, first_month, notes, next(iter(years.values()))[0] if years else None)
    dates[overflowing_rows(block, notes)] = np.datetime64("NaT")
    label_columns, groups = find_groups(block, dates, notes)
    if axis.yearly:
        _refuse_numbered_periods(block, label_columns)
    columns = value_columns(block, label_columns, notes)
    crossed = column_days(block, dates) or {
        column: dates_of(block, day_first, first_month, notes, year) for column, (year, _) in years.items()
    }
    if crossed:
        text = f"is not one {'year' if years else 'day'}'s figures, unlike its neighbours."
        notes += [
            Note("skipped", grid.place, f"{grid.line(column)} {text}") for column in columns if column not in crossed
        ]
        columns = [column for column in columns if column in crossed]
    if not columns or np.isnat(dates).all():
        return
    if len(groups) * len(columns) > MAX_SERIES:
        raise InputError(f"{axis.grid.place} has more than the limit of {MAX_SERIES:,} series. Split it.")
    names = column_names(block, columns)
    read = {column: column_values(block, column, options.decimal, notes) for column in columns}
    frequency = "D" if crossed and not years else _frequency(block, dates)
    trade = [values for column, (values, symbol) in read.items() if _shows_trade(names[column][0], values, symbol)]
    unfilled = _unfilled(block, columns, dates, trade or [values for values, _ in read.values()], len(groups))
    fiscal = in_fiscal_quarters(block, next(iter(years.values()))[0] if years else None, notes)
    for column, (values, symbol) in read.items():
        name, key = names[column]
        if crossed:
            name = key = (years[column][1] if years else block.headings[column].over) or "value"
            dates, unfilled = crossed[column], _after_last_figure(crossed[column], [values])
            for row in block.rows[np.isnat(dates) & (np.abs(values) > 0) & (not years)]:
                text = f"This month has no day {block.headings[column].text}, so the figure is left out."
                notes.append(Note("problem", grid.at(row, column), text))
        outline = [*filter(None, [block.headings[column].section]), *block.outline, "", ""]
        titles = tuple(LEVELS.join(filter(None, map(undated, title.split(LEVELS)))) for title in outline[:2])
        shown, divisor = grid.shown(block.rows, column)
        # The format's currency goes last, as a $ format is often used for other money.
        column_unit = guess_unit((name,), (outline[0], *block.titles, axis.heading, shown), symbol, fiscal)
        is_monthly = is_month_so_far(name, dates)
        if is_cumulative := is_monthly or is_running(name):
            text = f"“{name}” is a running total, so each period's figure is worked out from it."
            notes.append(Note("assumed", grid.place, text))
            mark = WITHIN_YEAR_TOTAL if is_monthly else RUNNING_TOTAL
            name = key = " ".join(mark.sub("", words(name)).split()).strip(" ()-,") or "value"
        for labels, members in groups:
            members = members[~np.isnat(dates[members])]
            if np.isnan(values[members]).all():
                continue
            alone = bool(labels) and (len(columns) == 1 or name == "value")
            # With periods across or in titles, the labels may be what is measured and the headings the properties.
            by_labels = alone or (bool(labels) and (grid.transposed or axis.is_from_titles))
            unit = column_unit
            if by_labels:
                symbols = grid.numbers["symbol"][grid.codes[block.rows[members], column]] if symbol else ()
                sign = next(filter(None, symbols), "")
                unit = guess_unit((name, *labels[::-1]), (*block.titles, shown), sign, fiscal)
            figures = differenced(dates[members], values[members], is_monthly) if is_cumulative else values[members]
            yield Piece(
                block=block,
                column=column,
                titles=titles,
                name=labels if alone else (*labels, name),
                key=labels if alone else (*labels, key),
                measure=name if alone else "",
                rows=block.rows[members],
                dates=dates[members],
                values=(100 * figures).round(12) if unit.suffix else figures,  # 7.5% was read as 0.075
                unfilled=unfilled[members],
                frequency=frequency,
                unit=unit,
                divisor=divisor if unit.scale > 1 else 1.0,
            )


def _refuse_numbered_periods(block: Block, label_columns: list[int]) -> None:
    """Refuse periods that are only numbered, since week 1 and fiscal month 1 differ between calendars."""
    for column in label_columns:
        grid, heading = block.grid, block.headings[column].text
        if CALENDAR["date"].fullmatch(words(heading).lower()) and grid.kinds[block.rows[0], column] == NUMBER:
            raise InputError(
                f"{grid.at(block.rows[0], column)}: “{heading}” numbers the periods of each year but does not date "
                "them. Add a column of dates such as 2024-03 or 2024-03-09."
            )


def _frequency(block: Block, dates: Records) -> str | None:
    distinct = pd.DatetimeIndex(pd.unique(dates)).dropna()
    axis = block.axis
    if len(distinct) < 2:
        return None
    place, first = axis.grid.at(block.rows[0], axis.column), axis.grid.text(block.rows[0], axis.column)
    written_as_months = axis.stamps["grain"][block.rows].min() == Grain.MONTH and (distinct.day == 1).all()
    month_steps = np.diff(distinct.month) % 12
    if written_as_months and not re.search(r"\d{4}", first) and len(distinct) > 2 and np.mean(month_steps == 0) > 0.5:
        raise InputError(f"{place}: dates such as “{first}” have no year. Write them in full, as in 2024-03-09.")
    if not month_steps.any() and ((written_as_months and len(distinct) == 2) or _is_one_month(block, distinct)):
        raise InputError(f"{place}: this compares one month with an earlier year. It is not a series; add the others.")
    if len(distinct) > 4 and np.mean(np.diff(distinct.sort_values()) == np.timedelta64(28, "D")) > 0.9:
        raise InputError(
            f"{place}: these are periods of four weeks, 13 to a year, which are not months. "
            "Load the weeks or days that they are made of."
        )
    if len(distinct) > 12 and distinct.year.nunique() == 1 and np.isin(month_steps, (1, 11)).all():
        raise InputError(
            f"{place}: the months run on but the year stays {distinct.year[0]}. A spreadsheet may have taken Jan-24 "
            "for 24 January. Write the dates as 2024-01."
        )
    try:
        return infer_frequency(distinct)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _is_one_month(block: Block, years: pd.DatetimeIndex) -> bool:
    """Whether years are those of one month: "August, year over year", or "April 2025" over 2025 and 2024."""
    before = range(block.axis.first, block.axis.column + 1) if block.grid.transposed else ()
    for title in (*block.titles[:3], *(block.headings[column].text for column in before)):
        title = ASIDE.sub("", title)
        months = [word for word in re.findall(r"\w+", title.title()) if word in month_name]
        if len(months) == 1 and not _WHOLE_YEAR.search(title):
            is_latest = len(years) == 2 and str(years.year.max()) in title
            if is_latest or _YEAR_ON_YEAR.search(title):
                return True
    return False


def _shows_trade(name: str, values: Floats, symbol: str) -> bool:
    """Whether a column's figures show trade. Days are filled in ahead, and a change on last year reads -100%."""
    counts_days = _DAYS.search(words(name)) and not (values > _MOST_DAYS).any()
    return not (counts_days or symbol == "%" or "%" in name or COMPARISON.search(name))


def _after_last_figure(dates: Records, columns: list[Floats]) -> Mask:
    active = np.nan_to_num(columns).any(axis=0) & ~np.isnat(dates)
    return dates > dates[active].max() if active.any() else ~active


def _unfilled(block: Block, columns: list[int], dates: Records, trade: list[Floats], groups: int) -> Mask:
    """Find the latest periods that are all 0 or blank, if they lie in the future or fill out a report's year."""
    trailing, days = _after_last_figure(dates, trade), np.unique(dates[~np.isnat(dates)])
    if not trailing.any():
        return trailing
    months = days.astype("M8[M]").astype(int)
    whole_years = len(months) % 12 == 0 and bool((np.diff(months) == 1).all())
    all_stop = groups * len(trade) > 1 and months[-1] % 12 + 1 in _YEAR_ENDS and dates[trailing].min() > days[-12:][0]
    beside_blanks = (block.grid.kinds[block.rows[trailing]][:, columns] == BLANK).any(axis=1).all()
    is_ahead = days[-1] >= np.datetime64(date.today(), "M")
    return trailing & bool(
        block.totalled or beside_blanks or is_ahead or (whole_years and (len(months) == 12 or all_stop))
    )
