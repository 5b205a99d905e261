"""Reads series from files as regulators publish them and analysts save them.

Bytes become grids (`sources`). A grid's periods are found (`axes`) and its rows cut into blocks (`blocks`). Each
block gives dated pieces (`pieces`), which are named (`naming`), put on a calendar (`runs`) and joined into series
(`joining`). Periods that stand only within headings or titles are first given cells of their own (`embedded`).
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from forecasting.core.errors import InputError
from forecasting.reading.axes import find_axes
from forecasting.reading.blocks import Block, find_blocks
from forecasting.reading.checking import check_totals
from forecasting.reading.dating import fiscal_start, is_day_first
from forecasting.reading.embedded import split_headings, title_axes
from forecasting.reading.fields import with_fields_joined
from forecasting.reading.grid import BLANK, NUMBER, Grid
from forecasting.reading.joining import join
from forecasting.reading.limits import MAX_BYTES
from forecasting.reading.naming import qualify, shortened
from forecasting.reading.options import ReadOptions
from forecasting.reading.pieces import Piece, block_pieces
from forecasting.reading.running_totals import without_running_totals
from forecasting.reading.sources import load_grids
from forecasting.reading.sources.archive import unpacked
from forecasting.series.dataset import Dataset, Note

File = tuple[str, bytes]  # a name and the content
_NOTES_QUOTED = 3  # in a refusal


def read(*paths: str | PathLike[str], **options: Any) -> Dataset:
    """The series in the files, by name. The options are those of `ReadOptions`; `.notes` says what was skipped."""
    return read_files([load(Path(path)) for path in paths], ReadOptions(**options))


def load(path: Path) -> File:
    try:
        with path.open("rb") as file:
            return path.name, file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None


def read_files(
    files: Sequence[File], options: ReadOptions, lone_frequency: str | None = None, known: Dataset | None = None
) -> Dataset:
    """A fault that costs only part of the input is a note; if nothing is left, it is raised.

    To add to `known` data, give that and the kind of period that a report for one period is to have.
    """
    notes: list[Note] = []
    pieces: list[Piece] = []
    for name, content in unpacked(files, notes):
        with _noting(notes):
            pieces += _file_pieces(name, content, options, notes)
    by_title = pieces and all(piece.block.axis.column in piece.grid.added.columns for piece in pieces)
    if by_title and not lone_frequency and len({day for piece in pieces for day in piece.dates}) == 1:
        raise InputError(_no_dates(pieces[0].grid.file))  # its lesser faults would only hide the cause
    named = qualify(pieces)
    dataset = join(named, options.monthly, notes, lone_frequency, known.series if known else ())
    if not dataset:
        nothing = " ".join(["No figures were found.", *map(str, notes[:_NOTES_QUOTED])])
        raise InputError(next((str(note) for note in notes if note.kind == "problem"), nothing))
    notes += check_totals(named)
    dataset = replace(dataset, notes=tuple(dict.fromkeys(notes)), title=", ".join(name for name, _ in files))
    return shortened(dataset, known)


@contextmanager
def _noting(notes: list[Note]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        notes.append(Note("problem", "", str(error)))


def _file_pieces(name: str, content: bytes, options: ReadOptions, notes: list[Note]) -> list[Piece]:
    grids = [grid for grid in load_grids(name, content, options.sheet, notes) if (grid.kinds != BLANK).any()]
    blocks = _file_blocks(list(map(with_fields_joined, grids)), options, notes)
    if not blocks:
        raise InputError(_why_no_series(name, grids, options))
    used = {block.axis.grid.sheet for block in blocks}
    notes += [Note("skipped", grid.place, "No periods with figures.") for grid in grids if grid.sheet not in used]
    if options.day_first is None:
        options = options.replace(day_first=is_day_first(list(dict.fromkeys(block.axis for block in blocks))))
    first_month = fiscal_start(blocks)
    pieces: list[Piece] = []
    for block in blocks:
        with _noting(notes):
            pieces += list(block_pieces(block, options, first_month, notes))
    return without_running_totals(pieces, notes)


def _file_blocks(grids: list[Grid], options: ReadOptions, notes: list[Note]) -> list[Block]:
    axes = [axis for grid in grids for axis in find_axes(grid, options, notes)]
    if not axes:  # only then: beside a real table, a sheet for one month is a summary of it
        axes = [axis for split in map(split_headings, grids) if split for axis in find_axes(split, options, notes)]
        axes = axes or title_axes(grids, options, notes)
    return [block for axis in axes for block in find_blocks(axis, notes)]


def _why_no_series(name: str, grids: list[Grid], options: ReadOptions) -> str:
    if not grids:
        return f"{name} is empty."
    if not any((grid.kinds == NUMBER).any() for grid in grids):
        return f"{name} has no figures. A series needs a row or column of dates with numbers beside it."
    if options.date_column:
        return f"{name} has no dates in column {options.date_column}. Choose another date column."
    return _no_dates(name)


def _no_dates(name: str) -> str:
    return (
        f"{name} has figures but no row or column of dates. It may be a report for one month, not a series: "
        "load several months together, each with its month in its title or name, or use dates such as 2024-03."
    )
