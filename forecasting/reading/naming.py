"""Decides which pieces of one file are the same series, by adding a title or sheet name only where it is needed."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import numpy as np

from forecasting.reading.headings import identity, undated
from forecasting.reading.pieces import Piece

Item = TypeVar("Item")


def grouped(items: Iterable[Item], by: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[by(item)].append(item)
    return list(groups.values())


def series_key(piece: Piece) -> tuple[str, ...]:
    return tuple(map(identity, piece.key))


def _side_by_side(pieces: list[Piece]) -> bool:
    """Whether most pieces that share a name with another cover the same dates with other figures."""
    clashes = []
    for same in grouped(pieces, series_key):
        for earlier, later in pairwise(sorted(same, key=lambda piece: piece.dates.min())):
            _, left, right = np.intersect1d(earlier.dates, later.dates, return_indices=True)
            differing = np.count_nonzero(np.abs(earlier.values[left] - later.values[right]) > 0)
            if differing or not len(left):
                clashes.append(2 * differing > min(len(earlier.dates), len(later.dates)))
    return bool(4 * sum(clashes) > len(clashes))


def _prefixed(pieces: list[Piece], prefix: Callable[[Piece], str]) -> list[Piece]:
    """With one column to each prefix, the prefix is the whole name, as a group's label is in a long table."""
    alone = len(grouped(pieces, series_key)) == 1 and len(pieces[0].name) == 1
    return [
        replace(piece, name=(text, *piece.name[alone:]), key=(text, *piece.key[alone:]))
        if (text := prefix(piece))
        else piece
        for piece in pieces
    ]


def _distinct(pieces: list[Piece], text: Callable[[Piece], str]) -> bool:
    return len({identity(text(piece)) for piece in pieces}) > 1


def _place(piece: Piece) -> str:
    return f"Table at {piece.block.axis.grid.address(piece.block.rows[0], piece.block.axis.column)}"


def qualify(pieces: list[Piece]) -> list[Piece]:
    def sheet(piece: Piece) -> str:
        return piece.block.axis.grid.sheet

    named = []
    for within in grouped(pieces, sheet):
        if _side_by_side(within):
            if _distinct(within, lambda piece: piece.title):
                within = _prefixed(within, lambda piece: piece.title)
            elif not within[0].block.axis.grid.transposed and not all(piece.block.own_header for piece in within):
                pass  # one table with a remark in it: its repeated dates are reported as such
            else:
                within = _prefixed(within, _place)
        named += within
    shared = any(_distinct(same, sheet) for same in grouped(named, series_key))
    by_period = all(undated(sheet(piece)) != sheet(piece).strip() for piece in named)
    if shared and (not by_period or _side_by_side(named)):
        for prefix in (lambda piece: undated(sheet(piece)), lambda piece: piece.title, sheet):
            if _distinct(named, prefix):
                return _prefixed(named, prefix)
    return named
