"""Turns a block into pieces: one dated column of one group each, to be joined into series."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from forecasting.arrays import Floats, Ints, Mask
from forecasting.dataset import Note
from forecasting.errors import InputError
from forecasting.periods import infer_frequency
from forecasting.reading.blocks import Block
from forecasting.reading.columns import column_names, column_values, overflowing_rows, value_columns
from forecasting.reading.dates import Grain, find_year
from forecasting.reading.dating import dates_of
from forecasting.reading.grid import BLANK, Records
from forecasting.reading.groups import find_groups
from forecasting.reading.headings import guess_unit, undated
from forecasting.reading.limits import MAX_SERIES
from forecasting.reading.options import ReadOptions
from forecasting.units import Unit


@dataclass(frozen=True, eq=False)
class Piece:
    block: Block
    column: int
    title: str
    name: tuple[str, ...]
    key: tuple[str, ...]  # the parts of the name that must match for a join
    rows: Ints
    dates: Records
    values: Floats
    unfilled: Mask  # zeros that the file shows to be not yet reported
    frequency: str | None  # None for a single date
    unit: Unit

    def at(self, position: int) -> str:
        return self.block.axis.grid.at(self.rows[position], self.column)


def block_pieces(block: Block, options: ReadOptions, first_month: int | None, notes: list[Note]) -> Iterator[Piece]:
    axis, day_first = block.axis, bool(options.day_first)
    yearless = not axis.stamps["year"][block.rows].any()
    years = (
        {column: find_year(f"{heading.over} {heading.own}") for column, heading in block.headings.items()}
        if yearless
        else {}
    )
    years = {column: found for column, found in years.items() if found[0] and column > axis.column}
    dates = dates_of(block, day_first, first_month, notes, next(iter(years.values()))[0] if years else None)
    dates[overflowing_rows(block, notes)] = np.datetime64("NaT")
    label_columns, groups = find_groups(block, dates)
    columns = value_columns(block, label_columns, notes)
    if years:
        text = "names no year, unlike its neighbours."
        notes += [Note("skipped", axis.grid.place, f"{axis.grid.line(at)} {text}") for at in columns if at not in years]
        columns = [column for column in columns if column in years]
    if not columns or np.isnat(dates).all():
        return
    if len(groups) * len(columns) > MAX_SERIES:
        raise InputError(f"{axis.grid.place} has more than the limit of {MAX_SERIES:,} series. Split it.")
    names = column_names(block, columns)
    read = {column: column_values(block, column, options.decimal, notes) for column in columns}
    idle = ~np.any([np.nan_to_num(values) != 0 for values, _ in read.values()], axis=0)
    gappy = (axis.grid.kinds[block.rows][:, columns] == BLANK).any(axis=1)
    frequency = _frequency(block, dates)
    for column, (values, symbol) in read.items():
        name, key = names[column]
        if years:
            dates = dates_of(block, day_first, first_month, notes, years[column][0])
            name = key = years[column][1] or "value"
        title = block.headings[column].section or next(iter(block.titles), "")
        unit = guess_unit([name], [title, *block.titles, axis.heading], symbol)
        for labels, members in groups:
            members = members[~np.isnat(dates[members])]
            if np.isnan(values[members]).all():
                continue
            alone = bool(labels) and (len(columns) == 1 or name == "value")
            unreported = values == 0 if years else idle
            yield Piece(
                block,
                column,
                undated(title),
                labels if alone else (*labels, name),
                labels if alone else (*labels, key),
                block.rows[members],
                dates[members],
                values[members],
                _unfilled(
                    dates[members], unreported[members], gappy[members], block.totalled or bool(years), frequency
                ),
                frequency,
                guess_unit([name, *labels[::-1]], block.titles, symbol) if alone else unit,
            )


def _frequency(block: Block, dates: Records) -> str | None:
    distinct = pd.DatetimeIndex(pd.unique(dates)).dropna()
    axis = block.axis
    if len(distinct) < 2:
        return None
    place, first = axis.grid.at(block.rows[0], axis.column), axis.grid.text(block.rows[0], axis.column)
    written_as_months = axis.stamps["grain"][block.rows].min() == Grain.MONTH
    if (
        written_as_months
        and not re.search(r"\d{4}", first)
        and len(distinct) > 2
        and np.mean(np.diff(distinct.month) == 0) > 0.5
    ):
        raise InputError(f"{place}: dates such as “{first}” have no year. Write them in full, as in 2024-03-09.")
    try:
        return infer_frequency(distinct)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _unfilled(dates: Records, idle: Mask, gappy: Mask, is_report: bool, frequency: str | None) -> Mask:
    """The latest rows, with no figure but 0, if they lie in the future or are the rest of a report's year."""
    trailing = idle & (dates > dates[~idle].max()) if not idle.all() else idle
    if not trailing.any():
        return trailing
    one_year = frequency == "M" and len(dates) == 12
    if is_report or one_year or gappy[trailing].all() or dates.max() >= np.datetime64(date.today(), "M"):
        return trailing
    return np.zeros_like(trailing)
