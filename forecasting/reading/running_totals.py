"""Leaves out year-to-date figures that are marked by a section's title or a row's label, not by their heading."""

from forecasting.reading.headings import is_running
from forecasting.reading.naming import grouped, series_key
from forecasting.reading.pieces import Piece
from forecasting.series.dataset import Note


def without_running_totals(pieces: list[Piece], notes: list[Note]) -> list[Piece]:
    """A report of this year's months may be titled "year to date" too, so only a second set of figures counts."""
    kept = []
    for sheet in grouped(pieces, lambda piece: piece.grid.sheet):
        others = [piece for piece in sheet if not is_running(piece.title)]
        dates = {day for piece in others for day in piece.dates} if len(others) < len(sheet) else set()
        keys = set(map(series_key, others))
        for piece in sheet:
            is_second = not dates.isdisjoint(piece.dates) and (
                piece.title != sheet[0].title or series_key(piece) in keys
            )
            if mark := next(filter(is_running, [*piece.name, piece.title if is_second else ""]), ""):
                notes.append(Note("skipped", piece.grid.place, f"The figures for “{mark}” are running totals."))
            else:
                kept.append(piece)
    return kept
