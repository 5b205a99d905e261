"""Leaves out year-to-date figures that are marked by a section's title or a row's label, not by their heading."""

import numpy as np

from forecasting.reading.headings import is_running
from forecasting.reading.naming import grouped, series_key
from forecasting.reading.pieces import Piece
from forecasting.series.dataset import Note


def without_running_totals(pieces: list[Piece], notes: list[Note]) -> list[Piece]:
    kept = []
    for sheet in grouped(pieces, lambda piece: piece.grid.sheet):
        sections = _running_sections(sheet)
        for piece in sheet:
            marks = [piece.title] if piece in sections else list(filter(is_running, piece.name))
            if marks:
                notes.append(Note("skipped", piece.grid.place, f"The figures for “{marks[0]}” are running totals."))
            else:
                kept.append(piece)
    return kept


def _running_sections(sheet: list[Piece]) -> set[Piece]:
    """A report of this year's months may be titled "year to date" too, so only a second set of figures counts."""
    titled = {piece for piece in sheet if is_running(piece.title)}
    others = [piece for piece in sheet if piece not in titled]
    if not titled or not others:
        return set()
    dates, keys = np.unique(np.concatenate([piece.dates for piece in others])), set(map(series_key, others))
    return {
        piece
        for piece in titled
        if np.isin(piece.dates, dates).any() and (piece.title != sheet[0].title or series_key(piece) in keys)
    }
