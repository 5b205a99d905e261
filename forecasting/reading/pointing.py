"""The analyst's corrections: made from a selection of cells, and applied to any edition that has the same headings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from forecasting.core.arrays import Ints
from forecasting.core.errors import InputError
from forecasting.reading.dates.axes import Axis
from forecasting.reading.dates.spellings import MONTHS, find_period, full_year, parse_date
from forecasting.reading.dates.stamps import column_stamps
from forecasting.reading.grid import DATE, NUMBER, Grid, Label, Use
from forecasting.reading.layout.naming import grouped
from forecasting.reading.layout.pieces import Piece
from forecasting.reading.layout.regions import Region, regions, timeless
from forecasting.series.corrections import Action, Correction

_YEAR_AND_MONTH = re.compile(r"(?P<year>(?:19|20)\d\d|\d\d(?=\d\d$)) ?(?P<month>\d\d?)")
_MONTH_AND_YEAR = re.compile(r"(?P<month>\d\d?) (?P<year>(?:19|20)?\d\d)")


def pointed_date(text: str) -> str:
    """Return the period in a text that is known to give one, such as "P03-25" or "2503". Empty if it gives none."""
    if parse_date(text) and not re.fullmatch(r"2[1-9]\d\d", text):
        return text
    if written := find_period(text, days=True)[0]:
        return written
    parts = re.findall(r"\d+|[^\W\d_]+", text.casefold())
    numbers = " ".join(str(MONTHS.get(part, part)) for part in parts if part.isdigit() or part in MONTHS)
    found = _MONTH_AND_YEAR.fullmatch(numbers) or _YEAR_AND_MONTH.fullmatch(numbers)
    counts_other_periods = {"q", "qtr", "quarter", "w", "wk", "week", "fy"}.intersection(parts)
    if not found or counts_other_periods or not 1 <= int(found["month"]) <= 12:
        return ""
    return f"{full_year(found['year'])}-{int(found['month']):02}"


def pointed(grid: Grid, rows: range, columns: range, action: Action, text: str = "") -> list[Correction]:
    """Make a correction for each table that the selection touches."""
    if action == "date" and not ((stamp := parse_date(text := text.strip())) and stamp.year):
        raise InputError(f"“{text}” is not a period. Write it like 2025-03.")
    if action == "name" and not text.strip():
        raise InputError("Type the name first.")
    tables = regions(grid)
    touched = [table for table in tables if table.rows[0] < rows.stop and rows.start <= table.rows[-1]]
    if action not in ("dates", "headings"):
        touched = [table for table in touched if np.isin(table.figure_rows, rows).any()] or touched
    if not touched:
        raise InputError("There are no figures here to correct.")
    return [_correction(table, tables, rows, columns, action, text.strip()) for table in touched]


def _correction(
    table: Region, tables: list[Region], rows: range, columns: range, action: Action, text: str
) -> Correction:
    is_selected = np.isin(table.rows, rows)
    row_keys = tuple(key for key, selected in zip(table.row_keys, is_selected, strict=True) if selected)
    column_keys = tuple(table.column_keys[column] for column in columns)
    among_figures = is_selected[table.has_figures]
    if action in ("dates", "headings"):
        cells = [table.grid.text(row, column) for row in table.rows[is_selected] for column in columns]
        if action == "dates" and not any(map(pointed_date, cells)):
            raise InputError("None of these cells gives a period. Select the figures, and type their date instead.")
        if among_figures.any() and len(row_keys) >= len(columns):
            row_keys = ()
        elif action == "dates" and len(cells) == 1:
            action, text, column_keys = "dated by", timeless(cells[0]), ()
        else:
            column_keys = ()
    else:
        row_keys = () if among_figures.all() or not among_figures.any() else row_keys
        is_every_column = np.isin(table.figure_columns, columns).all()
        column_keys = () if is_every_column or not np.isin(table.figure_columns, columns).any() else column_keys
    correction = Correction(
        action,
        timeless(table.grid.sheet),
        table.title_words,
        tuple(sorted(table.headings)),
        row_keys,
        column_keys,
        text,
    )
    alike = _alike(tables, correction)
    twins = [other for other in alike if other.titles == table.titles]
    # A typed date holds for this edition alone. So does skipping one month's table among others like it.
    is_once = action == "date" or (action == "skip" and not row_keys + column_keys and len(alike) > len(twins))
    return correction._replace(twin=twins.index(table), checksum=table.checksum if is_once else None)


def _alike(tables: list[Region], correction: Correction) -> list[Region]:
    """Find the tables with a correction's titles and most of its headings, as editions gain titles and columns."""
    found = [
        table
        for table in tables
        if timeless(table.grid.sheet) == correction.sheet
        and set(table.title_words).issuperset(correction.titles)
        and 2 * len(table.headings.intersection(correction.headings))
        >= max(len(table.headings), len(correction.headings))
    ]
    return [table for table in found if table.title_words == correction.titles] or found


def _targets(tables: list[Region], correction: Correction) -> list[Region]:
    twins = grouped(_alike(tables, correction), lambda table: table.titles)
    found = (table for same in twins for table in same[correction.twin : correction.twin + 1])
    return [table for table in found if correction.checksum is None or correction.checksum == table.checksum]


class _Selection(NamedTuple):
    correction: Correction
    rows: Ints
    columns: Ints


@dataclass
class Corrected:
    """A file's grids with the corrections made."""

    grids: list[Grid] = field(default_factory=list)  # whose periods are still to be found
    axes: list[Axis] = field(default_factory=list)  # of the tables whose periods were pointed at
    names: list[tuple[Grid, _Selection]] = field(default_factory=list)
    applied: list[Correction] = field(default_factory=list)

    def named(self, piece: Piece) -> Piece:
        """Put the name given to a block before its series' names, in place of one that the reader made up."""
        for grid, (correction, rows, columns) in self.names:
            down, across = piece.grid.in_file(piece.rows, np.array([piece.column]))
            if grid.source == piece.grid.source and (np.isin(down, rows) & np.isin(across, columns)).any():
                is_made_up = piece.name[-1] == "value" or (
                    piece.name[-1] == piece.grid.line(piece.column) and len(columns) == 1
                )
                name, key = (parts[:-1] if is_made_up else parts for parts in (piece.name, piece.key))
                piece = replace(piece, name=(correction.text, *name), key=(correction.text, *key))
        return piece


def corrected(grids: Sequence[Grid], corrections: Sequence[Correction]) -> Corrected:
    result = Corrected()
    for grid in grids:
        tables = regions(grid) if corrections else []
        targets = {correction: _targets(tables, correction) for correction in corrections}
        cut_out = np.zeros(len(grid.codes), bool)
        for table in tables:
            relevant = (correction for correction in targets if table in targets[correction])
            selections = list(_selections(table, relevant))
            result.applied += [selection.correction for selection in selections]
            for selection in selections:
                grid = _with_cells_changed(grid, table, selection, result)
            if any(selection.correction.action not in ("skip", "name") for selection in selections):
                cut_out[table.rows] = True
                _cut_out(grid, table, selections, result)
        result.grids.append(grid.without(cut_out[:, None]) if cut_out.any() else grid)
    return result


def _selections(table: Region, corrections: Iterable[Correction]) -> Iterator[_Selection]:
    for correction in corrections:
        rows = table.rows[np.isin(table.row_keys, correction.rows)] if correction.rows else table.figure_rows
        columns = np.flatnonzero(np.isin(table.column_keys, correction.columns or table.column_keys))
        if len(rows) and len(columns):
            yield _Selection(correction, rows, columns)


def _with_cells_changed(grid: Grid, table: Region, selection: _Selection, result: Corrected) -> Grid:
    correction, rows, columns = selection
    if correction.action == "skip":
        cells = np.zeros(grid.codes.shape, bool)
        cells[np.ix_(rows, columns)] = True
        grid.mark(rows, columns, Use.SKIPPED)
        return grid.without(cells)
    if correction.action == "headings":
        places = [(row, column) for row in rows for column in columns if grid.kinds[row, column] in (NUMBER, DATE)]
        grid.mark(rows, columns, Use.HEADING)
        return grid.with_cells({place: Label(grid.text(*place)) for place in places})
    if correction.action == "name":
        labels = np.flatnonzero(grid.kinds[rows[0]] > DATE)
        if len(correction.columns) == 1 and not correction.rows and table.heading_rows:
            return grid.with_cells({(table.heading_rows[-1], columns[0]): Label(correction.text)})
        if len(correction.rows) == 1 and not correction.columns and len(labels):
            return grid.with_cells({(rows[0], labels[0]): Label(correction.text)})
        result.names.append((grid, selection))
    return grid


def _cut_out(grid: Grid, table: Region, selections: list[_Selection], result: Corrected) -> None:
    """Make the table a grid of its own, under the headings and with the periods that were pointed at."""
    order, periods, dates = table.rows, dict[int, str](), None
    for selection in selections:
        correction, rows, _ = selection
        cells = [grid.text(rows[0], column) for column in range(grid.codes.shape[1])]
        if correction.action == "headings" and correction.rows:
            rest = order[~np.isin(order, [*rows, *table.heading_rows])]
            order = np.insert(rest, np.count_nonzero(rest < min(rows[0], table.figure_rows[0])), rows)
        elif correction.action == "date":
            periods |= dict.fromkeys(rows.tolist(), correction.text)
        elif correction.action == "dated by":
            found = (pointed_date(cell) for cell in cells if timeless(cell) == correction.text)
            periods |= dict.fromkeys(table.figure_rows.tolist(), next(filter(None, found), ""))
            grid.mark(rows, np.flatnonzero([timeless(cell) == correction.text for cell in cells]), Use.DATE)
        elif correction.action == "dates":
            dates = selection
    if dates and dates.correction.rows and dates.rows[0] not in order:
        order = np.r_[dates.rows[0], order]
    cut = grid.with_rows(order)
    if dates:
        is_across = bool(dates.correction.rows)
        cut, column = (cut.turned(), order.tolist().index(dates.rows[0])) if is_across else (cut, int(dates.columns[0]))
        cut = cut.with_column(column, [pointed_date(cut.text(row, column)) for row in range(len(cut.codes))])
    elif periods:
        has_figures = (cut.kinds == NUMBER).any(axis=1)
        texts = [
            periods.get(row, "") if figures else "" for row, figures in zip(order.tolist(), has_figures, strict=True)
        ]
        cut, column = cut.with_column(0, texts, insert=True), 0
    else:
        result.grids.append(cut)
        return
    if (stamps := column_stamps(cut, column))["grain"].any():
        result.axes.append(Axis(cut, column, stamps, 0, cut.codes.shape[1]))
