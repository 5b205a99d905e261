"""Accounts for every number in the files: read as a figure, known for a date, heading or total, or left unused."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.arrays import Mask
from forecasting.reading.grid import NUMBER, Grid, Use
from forecasting.reading.naming import grouped
from forecasting.reading.runs import Run
from forecasting.series.dataset import Note
from forecasting.series.periods import label

_PLACES_LISTED = 6
# Rules of thumb: more unused amounts than these may be a table. Fewer, or smaller figures, are remarks and rates.
_FEW_FIGURES, _SMALL_SHARE, _LARGEST_RATE = 3, 0.05, 100


class Figure(NamedTuple):
    series: str
    period: str
    value: float


@dataclass(frozen=True, eq=False)
class Sheet:
    """One grid of a file as it was read."""

    grid: Grid
    runs: Sequence[tuple[str, Run]]  # with the name of the series that each went into

    def figure_at(self, row: int, column: int) -> Figure | None:
        for name, run in self.runs:
            rows, columns = run.piece.grid.in_file(run.rows, np.array([run.piece.column]))
            if (
                len(found := np.flatnonzero((rows == row) & (columns == column)))
                and self.grid.uses[row, column] == Use.FIGURE
            ):
                at = run.places[found[0]]
                return Figure(name, label(pd.Period(ordinal=run.ordinals[at], freq=run.frequency)), run.values[at])
        return None


def unused(grid: Grid) -> Mask:
    return (grid.kinds == NUMBER) & (grid.uses == Use.NONE)


def unused_notes(grids: Iterable[Grid]) -> list[Note]:
    """For each file with unused figures: how many were read, and where the others are."""
    notes = []
    for own in grouped(grids, lambda grid: grid.file):
        left = {grid: cells for grid in own if (cells := unused(grid)).any()}
        read = sum(int(np.count_nonzero(grid.uses == Use.FIGURE)) for grid in own)
        if left and read:
            count = sum(int(cells.sum()) for cells in left.values())
            amounts = {
                grid: np.sum(abs(grid.numbers["point"][grid.codes[cells]]) > _LARGEST_RATE)
                for grid, cells in left.items()
            }
            is_much = sum(amounts.values()) > max(_FEW_FIGURES, _SMALL_SHARE * read) or any(
                count > _FEW_FIGURES and Use.FIGURE not in grid.uses for grid, count in amounts.items()
            )
            text = f"{read:,} of {read + count:,} figures were read. The others are {_places(left)}."
            notes.append(Note("problem" if is_much else "skipped", own[0].file, text))
    return notes


def _places(left: dict[Grid, Mask]) -> str:
    rows = {grid: np.flatnonzero(cells.any(axis=1)).tolist() for grid, cells in left.items()}
    first = next(iter(rows))
    if first.pages:
        return "on " + _listed("page", _ranges({grid.pages[row] for grid in rows for row in rows[grid]}))
    if len(rows) > 1:
        return "in " + _listed(
            "sheet" if first.sheet else "table", [grid.sheet or str(grid.number + 1) for grid in rows]
        )
    return (
        "in "
        + _listed("row", _ranges({row + 1 for row in rows[first]}))
        + (f" of sheet {first.sheet}" if first.sheet else "")
    )


def _ranges(numbers: set[int]) -> list[str]:
    steps = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    unbroken = [[number for _, number in pairs] for _, pairs in steps]
    return [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in unbroken]


def _listed(noun: str, places: list[str]) -> str:
    plural = "s" if len(places) > 1 or " to " in places[0] else ""
    more = f" and {len(places) - _PLACES_LISTED:,} more places" if len(places) > _PLACES_LISTED else ""
    return f"{noun}{plural} {', '.join(places[:_PLACES_LISTED])}{more}"
