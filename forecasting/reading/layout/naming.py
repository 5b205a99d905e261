"""Decides which pieces are the same series, by adding a title, sheet name or heading only where it is needed."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import numpy as np

from forecasting.reading.grid import Use
from forecasting.reading.layout.pieces import Piece
from forecasting.reading.meaning.headings import LEVELS, identity, is_running, undated, without_unit
from forecasting.series.dataset import Dataset, Note

Item = TypeVar("Item")
Text = Callable[[Piece], str]
_CLASHING_SHARE = 0.25  # a rule of thumb: fewer clashes than this are faults in one table, not a sign of several
_SAME_SCALE = 30  # times: about halfway, as a ratio, to the thousand that an unstated scale would make


def grouped(items: Iterable[Item], by: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[by(item)].append(item)
    return list(groups.values())


def series_key(piece: Piece) -> tuple[str, ...]:
    return tuple(map(identity, piece.key))


def _side_by_side(pieces: list[Piece]) -> bool:
    """Whether many pieces that share a name with another cover the same dates with other figures."""
    clashes = []
    for same in grouped(pieces, series_key):
        for earlier, later in pairwise(sorted(same, key=lambda piece: piece.dates.min())):
            _, left, right = np.intersect1d(earlier.dates, later.dates, return_indices=True)
            differing = np.count_nonzero(np.abs(earlier.values[left] - later.values[right]) > 0)
            if differing or not len(left):
                clashes.append(2 * differing > min(len(earlier.dates), len(later.dates)))
    return bool(sum(clashes) > _CLASHING_SHARE * len(clashes))


def _prefixed(pieces: list[Piece], prefix: Text) -> list[Piece]:
    """Put a prefix before the pieces' names. With one column to each prefix, the prefix is the whole name."""
    alone = len(grouped(pieces, series_key)) == 1 and len(pieces[0].name) == 1

    def renamed(piece: Piece, text: str) -> Piece:
        if alone:
            return replace(piece, name=(text,), key=(text,), measure=piece.measure or piece.name[0])
        return replace(piece, name=(text, *piece.name), key=(text, *piece.key))

    return [
        renamed(piece, text) if (text := prefix(piece)) not in ("", *piece.name[:-1]) else piece for piece in pieces
    ]


def _distinct(pieces: list[Piece], text: Text) -> bool:
    return len({identity(text(piece)) for piece in pieces}) > 1


def _title(piece: Piece) -> str:
    return piece.title


def _outer_title(piece: Piece) -> str:
    return piece.titles[1]


def _corner(piece: Piece) -> str:
    return undated(piece.block.headings[piece.block.axis.column].text)


def _place(piece: Piece) -> str:
    return f"Table at {piece.grid.address(piece.block.rows[0], piece.block.axis.column)}"


def _sheet(piece: Piece) -> str:
    return piece.grid.sheet


def _undated_sheet(piece: Piece) -> str:
    return undated(piece.grid.sheet)


def _by_block(pieces: list[Piece]) -> list[Piece]:
    """Add level after level to the names of one sheet's pieces, for as long as they clash."""
    if pieces[0].block.axis.is_from_titles:
        return _by_report(pieces)
    levels = [text for text in (_title, _outer_title, _corner) if all(map(text, pieces))]
    are_tables = pieces[0].grid.transposed or all(piece.block.own_header for piece in pieces)
    # One table with a remark in it is not told apart by place: its repeated dates are reported as such.
    for text in dict.fromkeys([*levels, _title, *([_place] if are_tables else [])]):
        if _distinct(pieces, text) and _side_by_side(pieces):
            pieces = _prefixed(pieces, text)
    return pieces


def _by_report(pieces: list[Piece]) -> list[Piece]:
    """Name tables for one period each by the fewest titles that leave no two figures for one series."""
    if not (count := _clashes(pieces)):
        return pieces
    left = {text: _clashes(pieces, text) for text in (_outer_title, _title, _corner)}
    best = min(left, key=left.__getitem__)
    named = _prefixed(pieces, best) if left[best] < count else pieces
    return _by_report(named) if 0 < left[best] < count and _clashes(named) < count else named


def _clashes(pieces: list[Piece], text: Text = lambda piece: "") -> int:
    """Count how many figures would be a second one for their series and period, were the text part of each name."""
    figures = {((text(piece), *series_key(piece)), piece.dates.item(0), piece.values.item(0)) for piece in pieces}
    return len(figures) - len({figure[:2] for figure in figures})


def _by_sheet(pieces: list[Piece]) -> list[Piece]:
    """Name one file's pieces after their sheets, where those are properties and not years."""
    shared = any(_distinct(same, _sheet) for same in grouped(pieces, series_key))
    by_period = all(piece.frequency is None or _undated_sheet(piece) != _sheet(piece).strip() for piece in pieces)
    if shared and (not by_period or _side_by_side(pieces)):
        return _prefixed(pieces, next((text for text in (_undated_sheet, _title) if _distinct(pieces, text)), _sheet))
    return pieces


def qualify(pieces: list[Piece]) -> list[list[Piece]]:
    """Return each file's pieces, with names that tell its series apart."""
    sheets = [
        _by_block(sheet) for sheet in grouped(pieces, lambda piece: (piece.grid.place, piece.block.axis.is_from_titles))
    ]
    titles = {piece.title for sheet in sheets for piece in sheet if piece.title in piece.name}
    named: list[Piece] = []
    for sheet in sheets:  # a property may stand alone in one year, and among others in the next
        stands_alone = any(piece.title in titles for piece in sheet) and not any(
            piece.title in piece.name for piece in sheet
        )
        named += _prefixed(sheet, _title) if stands_alone else sheet
    return [_by_sheet(file) for file in grouped(named, lambda piece: piece.grid.file)]


def shortened(dataset: Dataset, known: Dataset | None) -> Dataset:
    """Drop the parts of names that all share, unless the `known` data has no such names for the same property."""
    parts = {name: name.split(LEVELS) for name in dataset}
    shared = set.intersection(*map(set, parts.values()))
    short = {name: LEVELS.join(part for part in parts[name] if part not in shared) for name in parts}
    fits = known is None or any(
        (name := short[series.name]) in known
        and identity(known.bare(name).keys.property) in ("", identity(series.keys.property))
        for series in dataset.series
    )
    return dataset.renamed(short) if shared and fits and len(set(short.values()) - {""}) == len(short) else dataset


def with_measures(pieces: list[Piece]) -> list[Piece]:
    """Put the heading back in a name where another table has other figures for the same group."""
    renamed = []
    by_key = {series_key(same[0]): same for same in grouped(pieces, series_key)}
    for key, same in by_key.items():
        measures = {identity(piece.measure) for piece in same} - {"", "value"}
        needed = len(measures) > 1 or any((*key, measure) in by_key for measure in measures)
        renamed += [
            replace(piece, name=(*piece.name, piece.measure), key=(*piece.key, piece.measure))
            if needed and piece.measure
            else piece
            for piece in same
        ]
    return renamed


def across_units(pieces: list[Piece]) -> list[Piece]:
    """Give one key to headings that differ from file to file only by a note of their unit, such as "($000)"."""
    keys: dict[Piece, tuple[str, ...]] = {}
    for same in grouped(pieces, lambda piece: tuple(identity(without_unit(level)) for level in piece.key)):
        if len(grouped(same, series_key)) > 1 and _are_one_series(same):
            keys |= dict.fromkeys(same, same[0].key)
    return [replace(piece, key=keys[piece]) if piece in keys else piece for piece in pieces]


def _are_one_series(pieces: list[Piece]) -> bool:
    """Whether no file has two of the pieces' headings, and their currencies and sizes agree."""
    if any(len(grouped(file, series_key)) > 1 for file in grouped(pieces, lambda piece: piece.grid.file)):
        return False
    currencies = {piece.unit.currency for piece in pieces} - {""}
    peaks = [
        max(np.nanmax(np.abs(piece.values), initial=0) * piece.unit.scale for piece in same)
        for same in grouped(pieces, series_key)
    ]
    return len(currencies) <= 1 and bool(max(peaks) <= _SAME_SCALE * min(peaks))


def without_running_totals(pieces: list[Piece], notes: list[Note]) -> list[Piece]:
    """Drop "year to date" figures where the sheet has a second set. Alone, they may be this year's months."""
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
                piece.grid.mark(piece.rows, [piece.column], Use.TOTAL)
            else:
                kept.append(piece)
    return kept
