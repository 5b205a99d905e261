"""Gives cells of their own to periods that are written only within headings, titles or the name of a sheet or file."""

import re
from calendar import month_abbr, month_name
from collections.abc import Callable
from pathlib import PurePath

import numpy as np

from forecasting.reading.dates.axes import Axis
from forecasting.reading.dates.spellings import MONTHS, Grain, find_period, parse_date, title_year
from forecasting.reading.dates.stamps import HEADING_ROWS, column_stamps, headed
from forecasting.reading.grid import DATE, NUMBER, TEXT, Grid
from forecasting.reading.meaning.headings import ASIDE, COMPARISON
from forecasting.reading.options import ReadOptions
from forecasting.series.dataset import Note

_MONTH_END = 28  # or later
_MOST_ROWS = 20_000  # a longer sheet is no month's report, and searching its words would be slow


def split_headings(grid: Grid) -> Grid | None:
    """Split headings such as "Win Jan 2024" into a row of periods over a row of labels, or return None."""
    is_number = grid.kinds == NUMBER
    over_figures = (grid.kinds == TEXT) & is_number.any(axis=0) & ~is_number.any(axis=1)[:, None]
    turned = grid.turned()
    for row in np.flatnonzero(over_figures.sum(axis=1) > 1)[:HEADING_ROWS].tolist():
        texts = [grid.text(row, column) if over else "" for column, over in enumerate(over_figures[row])]
        found = [("", "") if COMPARISON.search(text) else find_period(text) for text in texts]
        if len({pair for pair in found if pair[0]}) > 1:  # a merged title is one
            place = row + turned.codes.shape[1] - len(grid.codes)  # past the columns inserted so far
            turned = turned.with_column(place, [period for period, _ in found])
            turned = turned.with_column(place + 1, [rest if period else "" for period, rest in found], insert=True)
    return turned.turned() if turned.codes.shape[1] > len(grid.codes) else None


def title_axes(grids: list[Grid], undated: set[Grid], options: ReadOptions, notes: list[Note]) -> list[Axis]:
    """Date the rows of the `undated` grids, as reports for one period each, by the surest sign that the file has."""
    reports = {grid for grid in undated if len(grid.codes) <= _MOST_ROWS and _has_labels(grid)}
    for sign, doubt in _SIGNS if reports else ():
        axes, period = [], ""
        for grid in grids:
            # A PDF's or a web page's table goes on under the title of the one before.
            periods = _periods(grid, sign, period if grid.number else "") if grid in reports else [""]
            period = periods[-1]
            if any(
                periods := [text if NUMBER in kinds else "" for text, kinds in zip(periods, grid.kinds, strict=False)]
            ):
                dated = grid.with_column(0, periods, insert=True).from_row((options.header_row or 1) - 1)
                axes.append(Axis(dated, 0, column_stamps(dated, 0), 0, dated.codes.shape[1]))
        if axes:
            notes += [Note("assumed", "", f"Reports are dated by {doubt}.")] if doubt else []
            return axes
    return []


def _has_labels(grid: Grid) -> bool:
    return bool((grid.kinds[(grid.kinds == NUMBER).any(axis=1)] == TEXT).any() or headed(grid, 0, "day"))


def _periods(grid: Grid, sign: Callable[[Grid, str], str], earlier: str) -> list[str]:
    """Date each row by the nearest line above that gives a period, until a later title names another time."""
    period, periods, has_figures = earlier or sign(grid, ""), [], bool(earlier)
    for row, kinds in enumerate(grid.kinds):
        if NUMBER in kinds:
            has_figures = True
        elif texts := list(dict.fromkeys(grid.text(row, column) for column in np.flatnonzero(kinds >= DATE))):
            if found := sign(grid, " ".join(texts)):
                period, has_figures = found, False
            elif has_figures and len(texts) == 1 and _names_a_time(ASIDE.sub("", texts[0])):
                period = ""
        periods.append(period)
    return periods


def _names_a_time(title: str) -> bool:
    return bool(title_year(title)) or any(word.title() in month_name for word in title.split())


def _title(grid: Grid, line: str) -> str:
    title = ASIDE.sub("", line) if line else grid.sheet
    return find_period(title)[0] or _with_year(grid.sheet.strip().lower(), title)


def _with_year(month: str, title: str) -> str:
    """Add a title's year to a sheet's or a file's month. A fiscal year would leave the calendar year in doubt."""
    year = title_year(title) if month in MONTHS else None
    return f"{month} {year.number}" if year and not year.fiscal else ""


def _as_of(grid: Grid, line: str) -> str:
    return find_period(found[1], days=True)[0] if (found := re.search(r"\bas (?:of|at)\b(.*)", line, re.I)) else ""


def _as_of_month_end(grid: Grid, line: str) -> str:
    """Take an "as of" day only if it ends a month. Any other may be that of printing, in the month after."""
    stamp = parse_date(period := _as_of(grid, line))
    return period if stamp and (stamp.grain != Grain.DAY or max(stamp.day, stamp.month) >= _MONTH_END) else ""


def _file_name(grid: Grid, line: str) -> str:
    name = _file_words(grid)
    month = next((word for word in name.split() if word.title() in (*month_name, *month_abbr)), "")
    return find_period(name, days=True)[0] or _with_year(month, ASIDE.sub("", line))


def _year(grid: Grid, line: str) -> str:
    year = title_year(ASIDE.sub("", line) if line else f"{grid.sheet} {_file_words(grid)}")
    return f"CY{year.number}" if year else ""


def _file_words(grid: Grid) -> str:
    """Spell a file's name as words, so that win_2024_03 and win202403 are both "win 2024-03"."""
    stem = re.sub(r"(?<!\d)(20\d\d)(\d\d)(\d\d)?(?!\d)", r"\1-\2-\3", PurePath(grid.file).stem)
    return " ".join(re.findall(r"q[1-4]|[^\W\d_]+|\d+(?:-\d+)*", re.sub(r"[_.]", "-", stem.lower())))


_SIGNS = (
    (_title, ""),
    (_as_of_month_end, ""),
    (_file_name, "their files' names"),
    (_as_of, "their “as of” lines"),
    (_year, "the years in their titles or names"),
)
