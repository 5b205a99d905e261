"""The sheets of xlsx, xls and ods files."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from io import BytesIO

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from forecasting.core.errors import InputError
from forecasting.reading.formats.archive import ZIP
from forecasting.reading.formats.cells import FORMATS, Rows, fill_merged, note_cells
from forecasting.reading.formats.sheet_xml import CellFormats, survey, without_durations
from forecasting.reading.grid import Grid, Percent
from forecasting.reading.limits import check_cells
from forecasting.series.dataset import Note

_UNCALCULATED = "This formula has no stored result, so it counts as missing. Open the workbook and save it again."


def grids(name: str, content: bytes, only: str | None, notes: list[Note]) -> Iterator[Grid]:
    marks = defaultdict[str, CellFormats](CellFormats)
    if content.startswith(ZIP):
        marks, content = survey(name, content), without_durations(name, content)
    try:
        book, cells = CalamineWorkbook.from_filelike(BytesIO(content)), 0
        for title in _chosen(name, book, only, notes):
            try:
                sheet = book.get_sheet_by_name(title, load_merged_cells=True)
                marks[title].merged = sheet.merged_cell_ranges
            except MergedCellsNotSupported:
                sheet = book.get_sheet_by_name(title, load_merged_cells=False)
            cells += (sheet.total_height + 1) * (sheet.total_width + 1)
            check_cells(cells, name)
            rows = _as_shown(sheet.to_python(skip_empty_area=False, preserve_errors=True), marks[title])
            grid = replace(Grid.from_rows(rows, name, title), formats=marks[title].formats)
            note_cells(grid, marks[title].uncalculated, _UNCALCULATED, notes)
            yield grid
    except PasswordError:
        raise InputError(f"{name} is encrypted. Save a copy without the password.") from None
    except OverflowError:  # in xls, whose formats cannot be taken out
        raise InputError(f"{name} has an amount in a format for time, such as [h]:mm. Format it as a number.") from None
    except CalamineError:
        raise InputError(f"{name} is damaged, encrypted or not a workbook. {FORMATS}") from None


def _chosen(name: str, book: CalamineWorkbook, only: str | None, notes: list[Note]) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    titles = [sheet.name for sheet in sheets]
    if only is None:
        hidden = [sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible]
        text = "This sheet is hidden. To read it, give its name (--sheet)."
        notes += [Note("skipped", f"{name}, sheet {title}", text) for title in hidden]
        return [title for title in titles if title not in hidden]
    if chosen := [title for title in titles if title.casefold().strip() == only.casefold().strip()]:
        return chosen
    raise InputError(f"{name} has no sheet named {only}. Its sheets are: {', '.join(titles)}.")


def _as_shown(rows: Rows, marks: CellFormats) -> Rows:
    for row in rows:
        if not {bool, CellError, timedelta}.isdisjoint(map(type, row)):
            row[:] = map(_spelled, row)
    if marks.merged:
        fill_merged(rows, marks.merged)
    for down, across in marks.percents:
        with suppress(IndexError):  # a format beyond the last value
            if type(rows[down][across]) in (int, float):
                rows[down][across] = Percent(rows[down][across])
    return rows


def _spelled(cell: object) -> object:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, timedelta):  # a number in a format such as [h]:mm
        return cell / timedelta(days=1)
    return str(cell).upper() if isinstance(cell, bool) else cell  # Python takes True and 1 for the same cell
