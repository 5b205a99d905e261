"""Decides which pieces are the same series, by adding a title, sheet name or heading only where it is needed."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import numpy as np

from forecasting.reading.headings import identity, undated
from forecasting.reading.pieces import Piece

Item = TypeVar("Item")
Text = Callable[[Piece], str]
_CLASHING_SHARE = 0.25  # a rule of thumb: fewer clashes than this are faults in one table, not a sign of several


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
    """With one column to each prefix, the prefix is the whole name, as a group's label is in a long table."""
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


def _second_title(piece: Piece) -> str:
    return undated("".join(piece.block.titles[1:2]))


def _corner(piece: Piece) -> str:
    return undated(piece.block.headings[piece.block.axis.column].own)


def _place(piece: Piece) -> str:
    return f"Table at {piece.grid.address(piece.block.rows[0], piece.block.axis.column)}"


def _sheet(piece: Piece) -> str:
    return piece.grid.sheet


def _undated_sheet(piece: Piece) -> str:
    return undated(piece.grid.sheet)


def _block_prefix(pieces: list[Piece]) -> Text | None:
    """What tells one sheet's blocks apart, if they hold different things."""
    if not _side_by_side(pieces):
        return None
    for text in (_title, _second_title, _corner):
        if _distinct(pieces, text) and all(map(text, pieces)):
            return text
    if _distinct(pieces, _title):
        return _title
    if pieces[0].grid.transposed or all(piece.block.own_header for piece in pieces):
        return _place
    return None  # one table with a remark in it: its repeated dates are reported as such


def qualify(pieces: list[Piece]) -> list[Piece]:
    """Names one file's pieces after their blocks and sheets, where those are properties and not years."""
    sheets = [(within, _block_prefix(within)) for within in grouped(pieces, _sheet)]
    titles = {piece.title for within, prefix in sheets if prefix is _title for piece in within}
    named: list[Piece] = []
    for within, prefix in sheets:
        if prefix is None and any(piece.title in titles for piece in within):
            prefix = _title  # a property that stands alone on this sheet and among others on the next
        named += _prefixed(within, prefix) if prefix else within
    shared = any(_distinct(same, _sheet) for same in grouped(named, series_key))
    by_period = all(piece.frequency is None or _undated_sheet(piece) != _sheet(piece).strip() for piece in named)
    if shared and (not by_period or _side_by_side(named)):
        return _prefixed(named, next((text for text in (_undated_sheet, _title) if _distinct(named, text)), _sheet))
    return named


def with_measures(pieces: list[Piece]) -> list[Piece]:
    """Puts the heading back in a name where another table has other figures for the same group."""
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
