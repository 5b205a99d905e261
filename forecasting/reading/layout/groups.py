"""In a long table, finds the columns that say which series a row belongs to.

    Casino   Month   Win      January appears twice, so the rows are not one series.
    Borgata  Jan-24  55.1     Split by Casino, no group has a date twice,
    Caesars  Jan-24  17.2     so Casino is the label column and Win is the figures.

Dates, labels and groups are all held as codes: one whole number a row, counted from 0.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.arrays import Ints, Mask
from forecasting.core.errors import InputError
from forecasting.reading.grid import BLANK, NUMBER, TEXT, Records
from forecasting.reading.layout.blocks import Block
from forecasting.reading.limits import MAX_SERIES
from forecasting.reading.meaning.headings import FILE_NAME, GROUP, IDENTIFIER, SOURCE, identity, words
from forecasting.series.dataset import Note

_ENDS_AS_ID = re.compile(r"\b(id|no\.?|number|code)$|\w ?#$", re.I)
_NO_LABEL = "(no label)"
# Rules of thumb that tell labels from figures and remarks.
_ROWS_PER_LABEL = 2  # at least, on average
_IDS_COME_AND_GO = 3  # a column headed as ids may hold this many times as many as any one date has
_REPEATS_THROUGHOUT = 1 / 3  # the share of rows that repeat a date


class Group(NamedTuple):
    labels: tuple[str, ...]  # one for each label column
    members: Ints  # positions among the block's rows


class _Labels(NamedTuple):
    """One column, read as labels."""

    codes: Ints  # each row's index into `names`
    names: list[str]  # empty if there are more than the limit
    textual: bool  # words, rather than ids


def find_groups(block: Block, dates: Records, notes: list[Note]) -> tuple[list[int], list[Group]]:
    """Return the fewest label columns that stop dates repeating, and the groups that they make."""
    days = pd.factorize(dates.view(np.int64))[0]
    candidates = _candidates(block, days)
    names = {column: labels for column, labels in candidates.items() if not _is_source(block, column, labels)}
    chosen, still_repeating = _separating_columns(block, days, names)
    if still_repeating >= _REPEATS_THROUGHOUT * len(days):  # nothing else tells the rows apart
        chosen, still_repeating = _separating_columns(block, days, candidates)
    chosen = chosen or _naming_column(block, names)
    if chosen and still_repeating:
        chosen = _with_unlabelled_apart(block, days, chosen, notes)
    if not days.any() and (licensed := _names_with_ids(block, names)):
        return licensed
    columns = sorted(chosen)
    return columns, [
        Group(tuple(chosen[column].names[chosen[column].codes[members[0]]] for column in columns), members)
        for members in _members(_grouped_by(chosen.values(), len(days)))
    ]


def _names_with_ids(block: Block, candidates: dict[int, _Labels]) -> tuple[list[int], list[Group]] | None:
    """Label the rows of a report for one period by name and id, whether or not two share a name this time."""
    grid, rows = block.grid, block.rows
    names = [column for column, labels in candidates.items() if labels.textual]
    headed = (column for column, heading in block.headings.items() if _ENDS_AS_ID.search(words(heading.text)))
    distinct = (column for column in headed if column not in names and len({*grid.codes[rows, column]}) == len(rows))
    ids = [column for column in distinct if not (block.figures(column) % 1).any()]
    if len(names) != 1 or len(ids) != 1:
        return None
    codes, texts, _ = candidates[names[0]]
    labelled = (f"{texts[code]} {grid.text(row, ids[0])}" for code, row in zip(codes, rows, strict=True))
    return [*names, *ids], [Group((label,), np.array([member])) for member, label in enumerate(labelled)]


def _candidates(block: Block, days: Ints) -> dict[int, _Labels]:
    """Return each column that may name series: words or whole numbers, with few distinct values."""
    axis, grid = block.axis, block.grid
    kinds = grid.kinds[block.rows]
    textual = (kinds == TEXT).sum(axis=0) > (kinds == NUMBER).sum(axis=0)
    rows_by_date = np.bincount(days)
    repeats, busiest = len(days) - len(rows_by_date), rows_by_date.max()
    candidates = {}
    for column in range(axis.first, axis.stop):
        if column == axis.column or not grid.text(block.rows[0], column):
            continue
        headed = _names_groups(block, column) or bool(IDENTIFIER.search(words(block.headings[column].text)))
        # Without a telling heading, numbers are ids only if they stand by the dates and those repeat throughout.
        by_the_dates = column <= axis.column + 1
        may_be_ids = repeats > 0 if headed else by_the_dates and repeats / len(days) >= _REPEATS_THROUGHOUT
        if not (textual[column] or may_be_ids):
            continue
        labels = _Labels(*_read_labels(block, column), bool(textual[column]))
        if labels.textual and not labels.names and repeats:
            raise InputError(f"{grid.place} has more than the limit of {MAX_SERIES:,} series. Split it.")
        are_few = _ROWS_PER_LABEL * len(labels.names) <= len(days) or len(rows_by_date) == 1
        if labels.textual:
            plausible = are_few or headed
        else:
            most_ids = busiest * (_IDS_COME_AND_GO if headed else 1)
            plausible = are_few and len(labels.names) <= most_ids and all(name.isdigit() for name in labels.names)
        if labels.names and plausible:
            candidates[column] = labels
    return candidates


def _separating_columns(block: Block, days: Ints, candidates: dict[int, _Labels]) -> tuple[dict[int, _Labels], int]:
    """Choose the columns that remove the most repeated dates, until none helps, and count the repeats left."""
    chosen: dict[int, _Labels] = {}
    slots = days  # rows share a slot if they have the same date and the same labels so far
    while _repeats(slots) and len(chosen) < len(candidates):
        trials = {column: _split(slots, labels.codes) for column, labels in candidates.items() if column not in chosen}
        # A tie goes to words over ids, then to a heading such as "Casino", then to the leftmost.
        left, _, _, best = min(
            (_repeats(trial), not candidates[column].textual, not _has_group_heading(block, column), column)
            for column, trial in trials.items()
        )
        if left == _repeats(slots):
            break
        slots, chosen[best] = trials[best], candidates[best]
    return chosen, _repeats(slots)


def _naming_column(block: Block, candidates: dict[int, _Labels]) -> dict[int, _Labels]:
    """Find a column that names a lone property, or some in succession, though no column has to separate rows."""
    one_line_report = len(block.rows) == 1 and block.axis.is_from_titles
    for column, labels in candidates.items():
        if labels.textual and (one_line_report or _names_groups(block, column)):
            return {column: labels}
    return {}


def _with_unlabelled_apart(
    block: Block, days: Ints, chosen: dict[int, _Labels], notes: list[Note]
) -> dict[int, _Labels]:
    """Name the rows with a blank label apart, where the label above has a row of its own for the date."""
    innermost = max(chosen)
    written, slots = _written(block, innermost), _split(_grouped_by(chosen.values(), len(days)), days)
    unlabelled = ~written & np.isin(slots, slots[written])
    if not unlabelled.any():
        return chosen
    if written.mean() > 0.5:  # where names are written on most rows, the other blanks are of the same sort
        unlabelled = ~written
    text = f"Rows without a label, which may be totals, are kept apart as “{_NO_LABEL}”."
    notes.append(Note("assumed", block.grid.at(block.rows[unlabelled.argmax()], innermost), text))
    return {
        column: labels._replace(
            codes=np.where(unlabelled & ~_written(block, column), len(labels.names), labels.codes),
            names=[*labels.names, _NO_LABEL],
        )
        for column, labels in chosen.items()
    }


def _is_source(block: Block, column: int, labels: _Labels) -> bool:
    """Whether the column says where a row came from, and not what it is about."""
    return bool(SOURCE.search(words(block.headings[column].text)) or FILE_NAME.search(labels.names[0]))


def _has_group_heading(block: Block, column: int) -> bool:
    return bool(GROUP.search(words(block.headings[column].text)))


def _names_groups(block: Block, column: int) -> bool:
    """Whether the column is headed "Casino" or the like, or is what was left of headings such as "Win Jan 2024"."""
    return block.grid.is_added(column) or _has_group_heading(block, column)


def _written(block: Block, column: int) -> Mask:
    grid = block.grid
    cells = grid.codes[block.rows, column]
    blanks = np.unique(cells[grid.kinds[block.rows, column] == BLANK])
    return ~np.isin(cells, [cell for cell in blanks if not grid.spell(cell).isalpha()])  # NA may be a name


def _read_labels(block: Block, column: int) -> tuple[Ints, list[str]]:
    """Read a column's labels. A name holds until the next, and its spellings all take the first of them."""
    grid = block.grid
    last_written = np.maximum.accumulate(np.where(_written(block, column), np.arange(len(block.rows)), 0))
    spelling_of_row, cells = pd.factorize(grid.codes[block.rows[last_written], column])
    if len(cells) > MAX_SERIES:
        return spelling_of_row, []
    spellings = [grid.spell(cell).rstrip("*†‡ ") for cell in cells]
    name_of_spelling, _ = pd.factorize(np.array([identity(text) for text in spellings], object))
    _, first_spellings = np.unique(name_of_spelling, return_index=True)
    return name_of_spelling[spelling_of_row], [spellings[first] for first in first_spellings]


def _split(codes: Ints, by: Ints) -> Ints:
    """Return a code for each distinct pair, in order of first appearance."""
    return pd.factorize(codes * (by.max() + 1) + by)[0]


def _repeats(codes: Ints) -> int:
    """Count how many rows have the code of an earlier row."""
    return len(codes) - (int(codes.max()) + 1)


def _grouped_by(columns: Iterable[_Labels], rows: int) -> Ints:
    groups = np.zeros(rows, np.int64)
    for labels in columns:
        groups = _split(groups, labels.codes)
    return groups


def _members(groups: Ints) -> list[Ints]:
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
