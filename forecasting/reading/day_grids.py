"""Reads a grid of months by days of the month as daily series."""

import re
from dataclasses import replace

import numpy as np

from forecasting.core.arrays import Mask
from forecasting.reading.dates import Grain
from forecasting.reading.grid import Records
from forecasting.reading.headings import GROUP, IDENTIFIER, TOTAL
from forecasting.reading.naming import grouped
from forecasting.reading.pieces import Piece
from forecasting.series.dataset import Note

_DAY = re.compile(r"(?:day )?(0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?\.?", re.I)
_SHORTEST_MONTH = 28


def join_days(pieces: list[Piece], notes: list[Note]) -> list[Piece]:
    """One block's pieces, with those that are headed 1 to 31 made into one."""
    joined: list[Piece] = []
    for table in grouped(pieces, lambda piece: (piece.title, piece.name[:-1])):
        days = {piece: int(found[1]) for piece in table if (found := _DAY.fullmatch(_heading(piece)))}
        if not _are_days(days):
            continue
        joined.append(_daily(days, notes))
        totals = [piece for piece in table if TOTAL.search(_heading(piece))]
        notes += [Note("skipped", at.grid.place, f"{at.grid.line(at.column)} sums up the days.") for at in totals]
        pieces = [piece for piece in pieces if piece not in days and piece not in totals]
    return joined + pieces


def _heading(piece: Piece) -> str:
    return piece.block.headings[piece.column].own


def _are_days(days: dict[Piece, int]) -> bool:
    """Machines may be numbered 1 to 31 too, but they are headed as such, or go on earning on 30 February."""
    if len(set(days.values())) < max(len(days), _SHORTEST_MONTH):
        return False
    first = next(iter(days))
    if first.frequency not in ("M", None) or first.block.axis.stamps["grain"].max() > Grain.MONTH:
        return False
    corner = first.block.axis.heading
    if re.search(r"\b(days?|date)\b", corner, re.I):
        return True
    impossible = any(np.nan_to_num(piece.values[~_exists(piece, day)]).any() for piece, day in days.items())
    return not (impossible or GROUP.search(corner) or IDENTIFIER.search(corner))


def _dates(piece: Piece, day: int) -> Records:
    return piece.dates.astype("M8[M]").astype("M8[D]") + (day - 1)


def _exists(piece: Piece, day: int) -> Mask:
    return np.asarray(_dates(piece, day).astype("M8[M]") == piece.dates.astype("M8[M]"))


def _daily(days: dict[Piece, int], notes: list[Note]) -> Piece:
    parts = []
    for piece, day in days.items():
        exists = _exists(piece, day)
        for position in np.flatnonzero(~exists & (np.nan_to_num(piece.values) != 0)).tolist():
            notes.append(
                Note("problem", piece.at(position), f"This month has no day {day}, so the figure is left out.")
            )
        parts.append((piece.rows[exists], _dates(piece, day)[exists], piece.values[exists]))
    rows, dates, values = map(np.concatenate, zip(*parts, strict=True))
    first, reported = next(iter(days)), dates[np.nan_to_num(values) != 0]
    name = first.name[:-1] or ("value",)
    unfilled = dates > reported.max() if len(reported) else np.ones(len(dates), bool)  # the rest of the printed grid
    return replace(first, name=name, key=name, rows=rows, dates=dates, values=values, unfilled=unfilled, frequency="D")
