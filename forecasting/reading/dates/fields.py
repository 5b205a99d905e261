"""The head of a form, where a report's month and year stand in separate fields. They become one title.

Month:   January   Year:   2024      is read as      January 2024
"""

import re
from calendar import month_name

import numpy as np

from forecasting.reading.dates.spellings import MONTHS
from forecasting.reading.grid import BLANK, NUMBER, TEXT, Grid, Use

_LABEL = re.compile(r"\b(?:month|year)\s*(?::|$)", re.I)
_MONTH = re.compile(rf"\bmonth:? ?({'|'.join(MONTHS)}|1[0-2]|0?[1-9])\.?(?!\S)", re.I)
_YEAR = re.compile(r"\byear:? ?((?:19|20)\d\d)(?!\S)", re.I)
_MOST_LINES = 5000  # that are looked at one by one, to bound the time
_MOST_CELLS = 12  # in a line of fields


def with_fields_joined(grid: Grid) -> Grid:
    texts = np.flatnonzero(grid.numbers["kind"] == TEXT)
    labels = [code for code in texts if _LABEL.search(str(grid.cells[code]))]
    rows = np.flatnonzero(np.isin(grid.codes, labels).any(axis=1))[:_MOST_LINES]
    lines = {row: line for row in rows.tolist() if (line := _fields(grid, row))}
    titles: dict[int, str] = {}
    for run in np.split(list(lines), np.flatnonzero(np.diff(list(lines)) > 1) + 1):
        if title := _title(" ".join(lines[row] for row in run), bool(len(run) and NUMBER in grid.kinds[run])):
            titles |= dict.fromkeys(run.tolist(), "") | {int(run[0]): title}
    grid.mark(list(titles), range(grid.codes.shape[1]), Use.DATE)
    return grid.with_titles(titles) if titles else grid


def _fields(grid: Grid, row: int) -> str:
    """Return the line as text, if it gives a month or a year, and has no other number or period."""
    columns = np.flatnonzero(grid.kinds[row] != BLANK)
    if len(columns) > _MOST_CELLS:
        return ""
    line = " ".join(grid.text(row, column) for column in columns)
    values = [*_MONTH.findall(line), *_YEAR.findall(line)]
    others = [grid.text(row, column).rstrip(".") for column in columns if grid.kinds[row, column] != TEXT]
    return line if values and len(others) <= len(values) and set(others) <= set(values) else ""


def _title(text: str, has_number: bool) -> str:
    months, years = _MONTH.findall(text), _YEAR.findall(text)
    if len(years) != 1 or len(months) > 1:
        return ""
    if not months:  # as a number in a cell of its own, it would head the column below
        return text if has_number and "year:" in text.lower() else ""
    if "fiscal" in text.lower():  # which leaves the calendar year in doubt
        return ""
    month = MONTHS.get(months[0].lower()) or int(months[0])
    return " ".join([month_name[month], years[0], *_YEAR.sub("", _MONTH.sub("", text)).split()])
