"""Merges figures that are read together: the source that runs later wins, and each change is reported."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Ints, Mask
from forecasting.series.dataset import Note
from forecasting.series.periods import label

LARGEST_REVISION = 0.05  # as a share; regulators' corrections are far smaller
ROUNDING = 1e-9  # what a change of scale does to a figure, which is no revision
_NONE = -1


class Edition(NamedTuple):
    """One source's figures for a series, oldest first. All editions of a merge share one scale."""

    ordinals: Ints  # of the periods that have a value
    values: Floats
    unreported: Mask  # placeholders, which fill a blank but never replace a figure
    incomplete: Sequence[pd.Period]

    @property
    def reach(self) -> float:
        """The last period that it reports."""
        return max(self.ordinals[~self.unreported][-1:].tolist(), default=-np.inf)


class RevisedValue(NamedTuple):
    position: int  # among the merged periods
    old: float
    new: float
    old_source: int  # among the editions
    new_source: int


class MergedEditions(NamedTuple):
    periods: pd.PeriodIndex
    values: Floats
    sources: Ints  # the edition that reported each value, or -1
    incomplete: tuple[pd.Period, ...]
    revisions: list[RevisedValue]

    def note(self, name: str, revision: RevisedValue, place: str = "") -> Note:
        return revision_note(name, label(self.periods[revision.position]), revision.old, revision.new, place)


def revision_note(name: str, period: str, old: float, new: float, place: str = "") -> Note:
    return Note("revision", place, f"{name}, {period}: {old:,.15g} is revised to {new:,.15g}.")


def merge(editions: Sequence[Edition], frequency: str) -> MergedEditions:
    """Merge editions, the one that reaches furthest winning. If several reach equally far, the last given wins."""
    first, last = min(edition.ordinals[0] for edition in editions), max(edition.ordinals[-1] for edition in editions)
    periods = pd.PeriodIndex.from_ordinals(np.arange(first, last + 1), freq=frequency)
    values, sources = np.full(len(periods), np.nan), np.full(len(periods), _NONE)
    revisions: list[RevisedValue] = []
    for number, edition in sorted(enumerate(editions), key=lambda pair: pair[1].reach):
        positions, new, reported = edition.ordinals - first, edition.values, ~edition.unreported
        revised = (sources[positions] != _NONE) & reported & ~np.isclose(values[positions], new, rtol=ROUNDING, atol=0)
        changes = (column[revised].tolist() for column in (positions, values[positions], new, sources[positions]))
        revisions += [
            RevisedValue(position, old, now, old_source, number)
            for position, old, now, old_source in zip(*changes, strict=True)
        ]
        written = reported | np.isnan(values[positions])
        values[positions[written]], sources[positions[reported]] = new[written], number
    incomplete = tuple(
        period
        for number, edition in enumerate(editions)
        for period in edition.incomplete
        if first <= period.ordinal <= last and sources[period.ordinal - first] == number
    )
    return MergedEditions(periods, values, sources, incomplete, revisions)
