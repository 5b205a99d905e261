"""In a long table, finds the columns that say which series a row belongs to."""

import numpy as np
import pandas as pd

from forecasting.core.arrays import Ints, Mask
from forecasting.core.errors import InputError
from forecasting.reading.blocks import Block
from forecasting.reading.grid import BLANK, NUMBER, TEXT, Records
from forecasting.reading.headings import GROUP, IDENTIFIER, identity, words
from forecasting.reading.limits import MAX_SERIES
from forecasting.series.dataset import Note

_NO_LABEL = "(no label)"


def _written(block: Block, column: int) -> Mask:
    grid = block.axis.grid
    codes = grid.codes[block.rows, column]
    blanks = np.unique(codes[grid.kinds[block.rows, column] == BLANK])
    return ~np.isin(codes, [code for code in blanks if not grid.spell(code).isalpha()])  # NA may be a name


def _labels(block: Block, column: int) -> tuple[Ints, list[str]]:
    """Each row's label as an index into the names. A name written once holds until the next."""
    grid = block.axis.grid
    codes, written = grid.codes[block.rows, column], _written(block, column)
    codes, distinct = pd.factorize(codes[np.maximum.accumulate(np.where(written, np.arange(len(codes)), 0))])
    if len(distinct) > MAX_SERIES:
        return codes, []
    texts = [grid.spell(code).rstrip("*†‡ ") for code in distinct]
    same, _ = pd.factorize(np.array([identity(text) for text in texts], object))
    return same[codes], [texts[first] for first in np.unique(same, return_index=True)[1]]


def _refine(groups: Ints, by: Ints) -> Ints:
    return pd.factorize(groups * (by.max() + 1) + by)[0]


def _names_groups(block: Block, column: int) -> bool:
    """Headed "Casino" or the like, or made of what was left of headings such as "Win Jan 2024"."""
    return column in block.axis.grid.added[1] or bool(GROUP.search(words(block.headings[column].own)))


def _candidates(block: Block, days: Ints, textual: Mask) -> dict[int, tuple[Ints, list[str]]]:
    """The labels of each column that may name series: words or whole numbers, with few distinct values."""
    axis, count, busiest = block.axis, len(days), np.bincount(days).max()
    repeated = count - days.max() - 1
    candidates = {}
    for column in range(axis.first, axis.stop):
        heading = words(block.headings[column].own)
        named = _names_groups(block, column) or bool(IDENTIFIER.search(heading))
        # Without a telling heading, numbers are ids only if they stand by the dates and those repeat throughout.
        may_be_ids = repeated > 0 if named else column < axis.column + 2 and 3 * repeated >= count
        if column == axis.column or not axis.grid.text(block.rows[0], column) or not (textual[column] or may_be_ids):
            continue
        labels, names = _labels(block, column)
        if textual[column] and not names and repeated:
            raise InputError(f"{axis.grid.place} has more than the limit of {MAX_SERIES:,} series. Split it.")
        are_ids = all(name.isdigit() for name in names) and len(names) <= (3 if named else 1) * busiest
        are_few = 2 * len(names) <= count or days.max() == 0 or (named and textual[column])
        if names and are_few and (textual[column] or are_ids):
            candidates[column] = labels, names
    return candidates


def _unlabelled(written: Mask, slots: Ints) -> Mask:
    """Blank labels that cannot mean "as above", because that name has its own row for the date."""
    clashing = ~written & np.isin(slots, slots[written])
    # Where names are written on most rows, the other blanks are of the same sort.
    return ~written if clashing.any() and written.mean() > 0.5 else clashing


def find_groups(
    block: Block, dates: Records, notes: list[Note]
) -> tuple[list[int], list[tuple[tuple[str, ...], Ints]]]:
    """The fewest label columns that stop dates repeating, and each group's labels and positions in the block."""
    kinds = block.axis.grid.kinds[block.rows]
    days = pd.factorize(dates.view(np.int64))[0]

    def repeats(groups: Ints) -> int:
        return len(days) - int(_refine(groups, days).max()) - 1

    textual = (kinds == TEXT).sum(axis=0) > (kinds == NUMBER).sum(axis=0)
    candidates = _candidates(block, days, textual)
    groups, chosen = np.zeros(len(days), np.int64), {}
    remaining = repeats(groups)
    while remaining and candidates:
        trials = {column: _refine(groups, labels) for column, (labels, _) in candidates.items()}
        column = min(
            trials,
            key=lambda at: (repeats(trials[at]), not textual[at], not GROUP.search(words(block.headings[at].own))),
        )
        if repeats(trials[column]) == remaining:
            break
        groups, chosen[column] = trials[column], candidates.pop(column)
        remaining = repeats(groups)
    if not chosen:  # one property, or properties that never overlap
        lone_row = len(days) == 1 and block.axis.column in block.axis.grid.added[1]  # a month's report of one line
        named_columns = [at for at in candidates if textual[at] and (lone_row or _names_groups(block, at))]
        chosen = {column: candidates[column] for column in named_columns[:1]}
        groups = next((labels for labels, _ in chosen.values()), groups)
    columns = sorted(chosen)
    if remaining and columns and (loose := _unlabelled(_written(block, columns[-1]), _refine(groups, days))).any():
        text = f"Rows without a label, which may be totals, are kept apart as “{_NO_LABEL}”."
        notes.append(Note("assumed", block.axis.grid.at(block.rows[loose.argmax()], columns[-1]), text))
        groups = np.zeros_like(groups)
        for column, (labels, names) in chosen.items():
            chosen[column] = np.where(loose & ~_written(block, column), len(names), labels), [*names, _NO_LABEL]
            groups = _refine(groups, chosen[column][0])
    order = np.argsort(groups, kind="stable")
    return columns, [
        (tuple(chosen[column][1][chosen[column][0][members[0]]] for column in columns), members)
        for members in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
    ]
