"""Grids whose columns complete the date: years over a list of months, or the days of each month."""

import re

import numpy as np

from forecasting.reading.dates.spellings import Grain, Year, find_year
from forecasting.reading.grid import Records
from forecasting.reading.layout.blocks import Block
from forecasting.reading.meaning.headings import COMPARISON, GROUP, IDENTIFIER

_DAY = re.compile(r"(?:day )?(0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?\.?", re.I)
_SHORTEST_MONTH = 28


def column_years(block: Block) -> dict[int, tuple[Year, str]]:
    """The year of each column that has one, and the rest of its heading."""
    if block.axis.stamps["year"][block.rows].any():
        return {}
    found = {
        at: find_year(f"{heading.over} {heading.own}")
        for at, heading in block.headings.items()
        if at > block.axis.column
    }
    return {at: (year, rest) for at, (year, rest) in found.items() if year and not COMPARISON.search(rest)}


def column_days(block: Block, months: Records) -> dict[int, Records]:
    """Machines may be numbered 1 to 31 too, but they are headed as such, or go on earning on 30 February."""
    days = {at: int(found[1]) for at, heading in block.headings.items() if (found := _DAY.fullmatch(heading.own))}
    months, corner = months.astype("M8[M]"), block.axis.heading
    by_month = block.axis.stamps["grain"].max() == Grain.MONTH or len(set(months)) == len(months)
    if len(set(days.values())) < _SHORTEST_MONTH or not by_month:
        return {}
    dates = {at: months.astype("M8[D]") + (day - 1) for at, day in days.items()}
    dates = {
        at: np.where(column.astype("M8[M]") == months, column, np.datetime64("NaT")) for at, column in dates.items()
    }
    impossible = any(np.nan_to_num(block.figures(at)[np.isnat(column)]).any() for at, column in dates.items())
    are_ids = impossible or GROUP.search(corner) or IDENTIFIER.search(corner)
    return dates if re.search(r"\b(days?|date)\b", corner, re.I) or not are_ids else {}
