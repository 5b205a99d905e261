"""Reads series from files as regulators publish them and analysts save them.

Bytes become grids (`formats`), in which the analyst's corrections are made (`pointing`). A grid's periods are found
(`dates`) and its rows cut into blocks and named pieces (`layout`). These are joined into series (`joining`), whose keys
are guessed (`meaning`). Each stage marks the cells that it uses, so that the rest can be reported (`accounting`).
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from forecasting.core.errors import InputError
from forecasting.reading import limits
from forecasting.reading.accounting import SheetAsRead
from forecasting.reading.checking import check_totals
from forecasting.reading.dates.axes import Axis, find_axes
from forecasting.reading.dates.dating import fiscal_start, is_day_first
from forecasting.reading.dates.embedded import split_headings, title_axes
from forecasting.reading.dates.fields import with_fields_joined
from forecasting.reading.formats import load_grids
from forecasting.reading.formats.archive import unpacked
from forecasting.reading.grid import BLANK, NUMBER, Grid, Use
from forecasting.reading.joining import join
from forecasting.reading.layout.blocks import find_blocks
from forecasting.reading.layout.naming import qualify, shortened, without_running_totals
from forecasting.reading.layout.pieces import Piece, block_pieces
from forecasting.reading.meaning.headings import LEVELS
from forecasting.reading.options import ReadOptions
from forecasting.reading.pointing import Corrected, corrected
from forecasting.reading.runs import Run
from forecasting.series.corrections import Correction
from forecasting.series.dataset import Dataset, Note

File = tuple[str, bytes]  # a name and the content
_NOTES_QUOTED = 3  # in a refusal


class Reading(NamedTuple):
    """The files' sheets with what was made of each cell, and their series or else why there are none."""

    sheets: list[SheetAsRead]
    dataset: Dataset
    refusal: str = ""


def read(*paths: str | PathLike[str], **options: Any) -> Dataset:
    """Read the files' series, by name. The options are those of `ReadOptions`; `.notes` says what was skipped."""
    return read_files([load(Path(path)) for path in paths], ReadOptions(**options))


def load(path: Path) -> File:
    try:
        with path.open("rb") as file:
            return path.name, file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None


def read_files(
    files: Sequence[File], options: ReadOptions, lone_frequency: str | None = None, known: Dataset | None = None
) -> Dataset:
    """Read the files. A fault that costs only part of the input is a note; if nothing is left, it is raised.

    A report for one period is read only if it has a `lone_frequency`. Files that add to `known` data take its
    frequency for that, and are read with its corrections.
    """
    reading = examine(files, options, lone_frequency, known)
    if reading.refusal:
        raise InputError(reading.refusal)
    return reading.dataset


def examine(
    files: Sequence[File], options: ReadOptions, lone_frequency: str | None = None, known: Dataset | None = None
) -> Reading:
    if known:
        lone_frequency = (known.unrolled or known.series)[0].start.freqstr
    notes, grids, pieces, applied = list[Note](), list[Grid](), list[Piece](), list[Correction]()
    corrections = (*(known.corrections if known else ()), *options.corrections)
    deadline = monotonic() + limits.MAX_SECONDS
    try:
        for name, content in unpacked(files, notes):
            limits.check_together(sum(grid.codes.size for grid in grids), monotonic() > deadline)
            with _noting(notes):
                file_grids = _grids(name, content, options, notes)
                grids += file_grids
                changed = corrected(file_grids, corrections)
                applied += changed.applied
                pieces += _file_pieces(name, changed, options, notes)
        dataset, runs = _dataset(pieces, grids, options, lone_frequency, known, notes)
    except InputError as error:
        return Reading([SheetAsRead(grid, ()) for grid in grids], Dataset(()), str(error))
    dataset = replace(dataset, title=", ".join(name for name, _ in files), corrections=tuple(dict.fromkeys(applied)))
    placed = {grid.source: list[tuple[str, Run]]() for grid in grids}
    for name, series_runs in zip(dataset, runs, strict=True):
        for run in series_runs:
            placed[run.piece.grid.source].append((name, run))
    return Reading([SheetAsRead(grid, placed[grid.source]) for grid in grids], dataset)


def _dataset(
    pieces: list[Piece],
    grids: list[Grid],
    options: ReadOptions,
    lone_frequency: str | None,
    known: Dataset | None,
    notes: list[Note],
) -> tuple[Dataset, list[list[Run]]]:
    by_title = pieces and all(piece.block.axis.is_from_titles for piece in pieces)
    if by_title and not lone_frequency and len({day for piece in pieces for day in piece.dates}) == 1:
        raise InputError(_no_dates(pieces[0].grid.file))  # its lesser faults would only hide the cause
    named = qualify(pieces)
    dataset, runs = join(named, options.monthly, notes, lone_frequency, known.series if known else ())
    if not dataset:
        nothing = " ".join(["No figures were found.", *map(str, notes[:_NOTES_QUOTED])])
        raise InputError(next((str(note) for note in notes if note.kind == "problem"), nothing))
    notes += check_totals(named, grids)
    dataset = replace(dataset, notes=tuple(dict.fromkeys(notes)))
    is_named_whole = any(piece.measure and len(piece.name) == 1 and LEVELS in piece.name[0] for piece in pieces)
    return dataset if is_named_whole else shortened(dataset, known), runs


@contextmanager
def _noting(notes: list[Note]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        notes.append(Note("problem", "", str(error)))


def _grids(name: str, content: bytes, options: ReadOptions, notes: list[Note]) -> list[Grid]:
    filled = (grid for grid in load_grids(name, content, options.sheet, notes) if (grid.kinds != BLANK).any())
    return [replace(grid, uses=np.full(grid.codes.shape, Use.NONE, np.int8)) for grid in filled]


def _file_pieces(name: str, changed: Corrected, options: ReadOptions, notes: list[Note]) -> list[Piece]:
    axes = changed.axes + _axes(list(map(with_fields_joined, changed.grids)), options, notes)
    blocks = [block for axis in axes for block in find_blocks(axis, notes)]
    if not blocks:
        raise InputError(_why_no_series(name, changed.grids, options))
    used = {block.axis.grid.sheet for block in blocks}
    notes += [
        Note("skipped", grid.place, "No periods with figures.") for grid in changed.grids if grid.sheet not in used
    ]
    if options.day_first is None:
        options = options.replace(day_first=is_day_first(list(dict.fromkeys(block.axis for block in blocks))))
    first_month = fiscal_start(blocks)
    pieces: list[Piece] = []
    for block in blocks:
        with _noting(notes):
            pieces += list(block_pieces(block, options, first_month, notes))
    return without_running_totals(list(map(changed.named, pieces)), notes)


def _axes(grids: list[Grid], options: ReadOptions, notes: list[Note]) -> list[Axis]:
    """Find rows or columns of dates, or else dates within headings. Tables with neither are dated by their titles."""
    found = {grid: find_axes(grid, options, notes) for grid in grids}
    if not any(found.values()):
        found = {grid: find_axes(split, options, notes) if (split := split_headings(grid)) else [] for grid in grids}
    axes = [axis for grid_axes in found.values() for axis in grid_axes]
    titled = title_axes(grids, {grid for grid in grids if not found[grid]}, options, [] if axes else notes)
    periods = {stamp for axis in titled for stamp in axis.stamps[axis.stamps["grain"] > 0].tolist()}
    is_summary = axes and (len(periods) < 2 or any(axis.yearly for axis in titled))  # of the real tables beside it
    return axes if is_summary else axes + titled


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
