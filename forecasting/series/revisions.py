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
    at: int  # among the merged periods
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
        return revision_note(name, label(self.periods[revision.at]), revision.old, revision.new, place)


def revision_note(name: str, period: str, old: float, new: float, place: str = "") -> Note:
    return Note("revision", place, f"{name}, {period}: {old:,.15g} is revised to {new:,.15g}.")


def merge(editions: Sequence[Edition], frequency: str) -> MergedEditions:
    """Of editions that reach equally far, the one given last wins."""
    first, last = min(each.ordinals[0] for each in editions), max(each.ordinals[-1] for each in editions)
    periods = pd.PeriodIndex.from_ordinals(np.arange(first, last + 1), freq=frequency)
    values, sources = np.full(len(periods), np.nan), np.full(len(periods), _NONE)
    revisions: list[RevisedValue] = []
    for number, edition in sorted(enumerate(editions), key=lambda pair: pair[1].reach):
        at, new, reported = edition.ordinals - first, edition.values, ~edition.unreported
        revised = (sources[at] != _NONE) & reported & ~np.isclose(values[at], new, rtol=ROUNDING, atol=0)
        changes = (each[revised].tolist() for each in (at, values[at], new, sources[at]))
        revisions += [RevisedValue(where, old, now, was, number) for where, old, now, was in zip(*changes, strict=True)]
        written = reported | np.isnan(values[at])
        values[at[written]], sources[at[reported]] = new[written], number
    incomplete = tuple(
        period
        for number, edition in enumerate(editions)
        for period in edition.incomplete
        if first <= period.ordinal <= last and sources[period.ordinal - first] == number
    )
    return MergedEditions(periods, values, sources, incomplete, revisions)
