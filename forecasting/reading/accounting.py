"""Accounts for every number in the files: read as a figure, known for a date, heading or total, or left unused."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd
from xlsxwriter.utility import xl_col_to_name

from forecasting.core.arrays import Mask
from forecasting.core.caching import cached_property
from forecasting.reading.grid import BLANK, NUMBER, Grid, Use
from forecasting.reading.layout.naming import grouped
from forecasting.reading.runs import Run
from forecasting.series.dataset import Note
from forecasting.series.periods import label

_SAID = {
    "date": "is a date",
    "heading": "is a heading or title",
    "total": "is a total",
    "unused": "was not read",
    "skipped": "is skipped, as you asked",
}
_PLACES_LISTED = 6
# Rules of thumb: more unused amounts than these may be a table. Fewer, or smaller figures, are remarks and rates.
_FEW_FIGURES, _SMALL_SHARE, _LARGEST_RATE = 3, 0.05, 100


@dataclass(frozen=True, eq=False)
class SheetAsRead:
    """One grid of a file as it was read."""

    grid: Grid
    runs: Sequence[tuple[str, Run]]  # with the name of the series that each went into

    @cached_property
    def title(self) -> str:
        grid, left = self.grid, int(unused(self.grid).sum())
        part = f"table {grid.number + 1}" if grid.number else ""
        if grid.pages:
            part = _listed("page", _ranges(set(grid.pages)))
        return ", ".join(filter(None, [grid.place, part])) + (f" ({left:,} unused)" if left else "")

    @staticmethod
    def letters(columns: range) -> list[str]:
        return list(map(xl_col_to_name, columns))

    def cells(self, rows: range, columns: range) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the texts of a block, and what each cell was taken for, labelled as a spreadsheet labels them."""
        grid, block = self.grid, np.ix_(rows, columns)
        texts = [[grid.spell(code).removesuffix(" 00:00:00") for code in row] for row in grid.codes[block]]
        uses = np.array(["", *(use.name.lower() for use in Use if use)])[grid.uses[block]].astype(object)
        uses[(grid.kinds[block] == NUMBER) & (uses == "")] = "unused"
        uses[grid.kinds[block] == BLANK] = ""
        labels = [row + 1 for row in rows], self.letters(columns)
        return pd.DataFrame(texts, *labels), pd.DataFrame(uses, *labels)

    def about(self, rows: range, columns: range) -> str:
        """Describe a selection by its address and, for one cell, by its use or its series and period."""
        first, last = (self.grid.address(rows[end], columns[end]) for end in (0, -1))
        if first != last:
            return f"{first} to {last} are selected."
        use = self.cells(rows, columns)[1].iat[0, 0]
        for name, run in self.runs if use == "figure" else ():
            down, across = run.piece.grid.in_file(run.rows, np.array([run.piece.column]))
            for position in run.places[(down == rows[0]) & (across == columns[0])]:
                return f"{first} is {name} for {label(pd.Period(ordinal=run.ordinals[position], freq=run.frequency))}."
        return f"{first} {_SAID.get(use, 'is not a figure')}."


def unused(grid: Grid) -> Mask:
    return (grid.kinds == NUMBER) & (grid.uses == Use.NONE)


def unused_notes(grids: Iterable[Grid]) -> list[Note]:
    """Say, for each file with unused figures, how many were read and where the others are."""
    notes = []
    for file_grids in grouped(grids, lambda grid: grid.file):
        left = {grid: cells for grid in file_grids if (cells := unused(grid)).any()}
        read = sum(int(np.count_nonzero(grid.uses == Use.FIGURE)) for grid in file_grids)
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
            notes.append(Note("problem" if is_much else "skipped", file_grids[0].file, text))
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
