"""Gives cells of their own to periods that are written only within headings, titles or a sheet's name."""

import numpy as np

from forecasting.reading.axes import Axis
from forecasting.reading.dates import MONTHS, find_period, title_year
from forecasting.reading.grid import DATE, NUMBER, TEXT, Grid
from forecasting.reading.headings import ASIDE, COMPARISON
from forecasting.reading.options import ReadOptions
from forecasting.reading.stamps import HEADING_ROWS, column_stamps, headed

_MOST_ROWS = 20_000  # a longer sheet is no month's report, and searching its words would be slow


def split_headings(grid: Grid) -> Grid | None:
    """Headings such as "Win Jan 2024" become a row of periods over a row of labels. None if there are none."""
    is_number = grid.kinds == NUMBER
    over_figures = (grid.kinds == TEXT) & is_number.any(axis=0) & ~is_number.any(axis=1)[:, None]
    turned = grid.turned()
    for row in np.flatnonzero(over_figures.sum(axis=1) > 1)[:HEADING_ROWS].tolist():
        texts = [grid.text(row, column) if over else "" for column, over in enumerate(over_figures[row])]
        found = [("", "") if COMPARISON.search(text) else find_period(text) for text in texts]
        if sum(bool(period) for period, _ in found) > 1:
            at = row + len(turned.added.columns)
            turned = turned.with_column(at, [period for period, _ in found])
            turned = turned.with_column(at + 1, [rest if period else "" for period, rest in found], insert=True)
    return turned.turned() if turned.added.columns else None


def title_axes(grid: Grid, options: ReadOptions) -> list[Axis]:
    """Dates each row of figures by the nearest title above it that names a period, or else by the sheet's name."""
    has_figures, has_words = (grid.kinds == NUMBER).any(axis=1), grid.kinds >= DATE
    named = (grid.kinds[has_figures] == TEXT).any() or headed(grid, 0, "day")
    if not named or len(has_figures) > _MOST_ROWS:
        return []
    period, periods = find_period(grid.sheet)[0], []
    for row in range(len(has_figures)):
        if not has_figures[row]:
            line = " ".join(grid.text(row, column) for column in np.flatnonzero(has_words[row]))
            title = ASIDE.sub("", line)
            period = find_period(title)[0] or period or _sheet_month(grid.sheet, title)
        periods.append(period if has_figures[row] else "")
    if not any(periods):
        return []
    dated = grid.with_column(0, periods, insert=True).from_row((options.header_row or 1) - 1)
    return [Axis(dated, 0, column_stamps(dated, 0), 0, dated.codes.shape[1])]


def _sheet_month(sheet: str, title: str) -> str:
    """A sheet named "Jan" takes its year from a title. A fiscal year would leave the calendar year in doubt."""
    year = title_year(title) if sheet.strip().lower() in MONTHS else None
    return f"{sheet} {year.number}" if year and not year.fiscal else ""
