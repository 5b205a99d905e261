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
    """Return the year of each column that has one, and the rest of its heading."""
    if block.axis.stamps["year"][block.rows].any():
        return {}
    found = {
        column: find_year(f"{heading.over} {heading.text}")
        for column, heading in block.headings.items()
        if column > block.axis.column
    }
    return {column: (year, rest) for column, (year, rest) in found.items() if year and not COMPARISON.search(rest)}


def column_days(block: Block, months: Records) -> dict[int, Records]:
    """Date the columns headed 1 to 31, unless they are machines: headed as such, or earning on 30 February."""
    matches = {column: _DAY.fullmatch(heading.text) for column, heading in block.headings.items()}
    days = {column: int(match[1]) for column, match in matches.items() if match}
    months, corner = months.astype("M8[M]"), block.axis.heading
    by_month = block.axis.stamps["grain"].max() == Grain.MONTH or len(set(months)) == len(months)
    if len(set(days.values())) < _SHORTEST_MONTH or not by_month:
        return {}
    dates = {}
    for column, day in days.items():
        counted = months.astype("M8[D]") + (day - 1)
        dates[column] = np.where(counted.astype("M8[M]") == months, counted, np.datetime64("NaT"))
    impossible = any(np.nan_to_num(block.figures(column)[np.isnat(dates[column])]).any() for column in dates)
    are_ids = impossible or GROUP.search(corner) or IDENTIFIER.search(corner)
    return dates if re.search(r"\b(days?|date)\b", corner, re.I) or not are_ids else {}
