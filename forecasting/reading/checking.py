"""Checks the figures read against the totals that a file prints, over time and over series.

A cell that is called a total need not be a sum: it may be an average, or last year's. So one that differs is reported
only where its label, or the matching of its neighbours, shows that it should have matched.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.reading.accounting import unused_notes
from forecasting.reading.dates.spellings import find_year
from forecasting.reading.grid import Grid, Use
from forecasting.reading.layout.naming import grouped
from forecasting.reading.layout.pieces import Piece
from forecasting.reading.limits import MOST_NOTES
from forecasting.reading.meaning.headings import LEVELS, TOTAL, identity
from forecasting.series.dataset import Note
from forecasting.series.series import LARGEST_VALUE

_SUM = re.compile(r"\b((grand |sub-?)?totals?|combined|statewide|all)\b:?", re.I)
_SLACK = 1e-4  # as a share: reports carry small resettlements in a total and not in its parts
_STEPS = 10.0 ** np.arange(-4, 10)  # to which figures may have been rounded
# These bound the time.
_NEAR = np.arange(-400, 401)  # rows from a total, at which the periods that it sums may begin or end
_MOST_TOTALS = 50  # among one set of series


class _Check(NamedTuple):
    piece: Piece
    row: int
    printed: float
    read: float
    matches: bool
    parts: str  # what was added up
    again: bool = False  # it follows a total that matched, and so may reach back beyond the file

    @property
    def note(self) -> Note:
        printed = f"The report has {self.printed:,.12g} for “{LEVELS.join(self.piece.name)}”"
        text = f"{printed}, but the {self.parts} read add up to {self.read:,.12g}."
        return Note("problem", self.piece.grid.at(self.row, self.piece.column), f"{text} Compare them with the file.")


def check_totals(files: list[list[Piece]], grids: list[Grid]) -> list[Note]:
    """Return the verdict on the totals, those that differ, and what was left unused once the totals were known."""
    checks = [check for pieces in files for check in (*_over_time(pieces), *_over_series(pieces))]
    unused = unused_notes(grids)
    return [*_verdict(checks, is_whole=all(note.kind != "problem" for note in unused)), *unused]


def _verdict(checks: list[_Check], is_whole: bool) -> list[Note]:
    if not checks:
        return []
    wrong, names = [check for check in checks if not check.matches], {check.piece.grid.file for check in checks}
    place = names.pop() if len(names) == 1 else f"{len(names)} files"
    if not wrong:
        subject = "Matches the report's totals" if is_whole else "The part that was read matches its own totals"
        return [Note("checked", place, f"{subject} ({len(checks):,} checked).")]
    verdict = Note("problem", place, f"Does not match the report's totals ({len(wrong):,} of {len(checks):,}).")
    return [verdict, *(check.note for check in wrong[:MOST_NOTES])]


def _rounding(figures: Floats) -> float:
    """Return half a unit of the figures' last digit. Zeros at the end are rounding only after two other digits."""
    steps = _STEPS[max(np.abs(figures).max() / 10, 1) >= _STEPS]
    units = figures.reshape(-1, 1)[: len(_NEAR)] / steps
    return float(steps[(np.abs(units - units.round()) < 1e-4).all(axis=0)].max(initial=0)) / 2


def _over_time(pieces: list[Piece]) -> Iterator[_Check]:
    for table in grouped((piece for piece in pieces if piece.block.totals), lambda piece: piece.block.axis):
        checks = [check for column in grouped(table, lambda piece: piece.column) for check in _column_checks(column)]
        for line in grouped(checks, lambda check: check.row):
            is_sum = 2 * sum(check.matches for check in line) >= len(line) or _says_sum(line[0])
            yield from (check for check in line if check.matches or (is_sum and not check.again))


def _says_sum(check: _Check) -> bool:
    """Whether the row is labelled "Total" and no more, or with the year of the periods beside it."""
    year, rest = find_year(check.piece.block.totals[check.row])
    last = pd.Timestamp(check.piece.dates[np.abs(check.piece.rows - check.row).argmin()]).year
    return bool(_SUM.fullmatch(rest)) and (year is None or year.number in (last, last + year.fiscal))


def _column_checks(pieces: list[Piece]) -> Iterator[_Check]:
    """Check each total row against the sum of one series, or of a run of rows that ends or begins beside it."""
    parts = [(piece.rows, piece.values, np.full(len(piece.rows), owner)) for owner, piece in enumerate(pieces)]
    rows, values, owners = map(np.concatenate, zip(*parts, strict=True))
    rows, values, owners = (column[np.argsort(rows)] for column in (rows, np.nan_to_num(values), owners))
    grid, totals = pieces[0].grid, list(pieces[0].block.totals)
    running, rounding = np.r_[0, values.cumsum()], _rounding(values)
    edges = np.unique([0, *np.searchsorted(rows, totals), len(rows)])
    settled = set()
    for row, position in zip(totals, np.searchsorted(rows, totals), strict=True):
        cell = grid.numbers[grid.codes[row, pieces[0].column]]
        readings = np.array([value for value in (cell["point"], cell["comma"]) if abs(value) <= LARGEST_VALUE])
        if not len(readings):
            continue
        ends = np.r_[edges, (position + _NEAR).clip(0, len(rows))]
        sums = np.r_[(running[position] - running[ends]) * np.sign(position - ends), np.bincount(owners, values)]
        counts = np.r_[np.abs(position - ends), np.bincount(owners)]
        allowed = counts * rounding + _rounding(readings) + _SLACK * np.abs(sums)
        section = slice(edges[edges < position][-1], position) if position else slice(0, edges[1])
        piece, figures = pieces[owners[section][-1]], values[section]
        matches = bool((np.abs(sums - readings[:, None]) <= allowed)[:, counts >= min(len(figures), 2)].any())
        may_be_average = abs(readings[0].clip(figures.min(), figures.max()) - readings[0]) <= abs(readings[0]) / 10
        if piece.unit.adds_up and readings[0] and (matches or not may_be_average):
            yield _Check(piece, row, readings[0], figures.sum(), matches, "periods", position in settled)
        if matches:
            settled.add(position)
            grid.mark([row], [piece.column], Use.TOTAL)


def _over_series(pieces: list[Piece]) -> Iterator[_Check]:
    """Check each series named "Total" against those whose names differ from it at that level only."""
    families = defaultdict[tuple[object, ...], dict[str, list[Piece]]](dict)
    for piece in (piece for piece in pieces if piece.unit.adds_up):
        levels = LEVELS.join(piece.name).split(LEVELS)
        for depth, level in enumerate(levels):
            families[(depth, *map(identity, levels[:depth] + levels[depth + 1 :]))].setdefault(level, []).append(piece)
    for family in families.values():
        totals = list(filter(_SUM.search, family))[:_MOST_TOTALS]
        if totals and len(family) > 2:
            dates = np.unique(np.concatenate([piece.dates for same in family.values() for piece in same]))
            table = np.zeros((len(family), len(dates)))
            for row, same in enumerate(family.values()):
                for piece in same:
                    table[row, np.searchsorted(dates, piece.dates)] = np.nan_to_num(piece.values)
            for total in totals:
                for piece in family[total]:
                    yield from _total_checks(piece, total, family, table[:, np.searchsorted(dates, piece.dates)])


def _total_checks(piece: Piece, total: str, family: dict[str, list[Piece]], table: Floats) -> Iterator[_Check]:
    """Compare a total with the series that share the rest of its name, or else all: together, or a run next to it."""
    names, words = list(family), set(_SUM.sub("", total).lower().split())
    others = [row for row, name in enumerate(names) if name != total and not TOTAL.search(name) and table[row].any()]
    alike = np.array([row for row in others if words <= set(names[row].lower().split())] or others, int)
    printed = np.flatnonzero(np.nan_to_num(piece.values))
    if len(alike) < 2 or not len(printed):
        return
    totals, table = piece.values[printed], table[:, printed]
    runs = alike[alike < names.index(total)][::-1], alike[alike > names.index(total)]
    sums = np.vstack([table[alike].sum(axis=0), *(table[run].cumsum(axis=0)[1:] for run in runs)])
    counts = np.r_[len(alike), *(np.arange(2, len(run) + 1) for run in runs)]
    allowed = counts[:, None] * _rounding(table[alike]) + _rounding(totals) + _SLACK * np.abs(totals)
    matches = np.abs(sums - totals) <= allowed
    best = matches.sum(axis=1).argmax()
    one_measure = all(family[names[row]][0].unit.kind == piece.unit.kind for row in alike)
    may_be_net = len(totals) > 1 and (totals < table[alike].max(axis=0)).all()
    if matches[best].mean() > 0.5 or (_SUM.fullmatch(total) and TOTAL.search(total) and one_measure and not may_be_net):
        for position, value, read, match in zip(printed, totals, sums[best], matches[best], strict=True):
            yield _Check(piece, int(piece.rows[position]), value, read, bool(match), "series")
