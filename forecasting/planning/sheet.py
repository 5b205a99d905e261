"""A property's budget sheet: each game's volume, hold and win by month, and their variance from a budget.

Amounts are in currency, whatever the file's scale. NaN is a figure that is not known.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Mask
from forecasting.series.units import Unit


def share(amounts: Floats | float, base: Floats | float) -> Floats:
    """NaN where the base is 0."""
    return np.asarray(amounts / np.where(base == 0, np.nan, base))


class Figures(NamedTuple):
    """Of twelve months."""

    volume: Floats
    win: Floats

    @property
    def hold(self) -> Floats:
        return share(self.win, self.volume)


class Split(NamedTuple):
    """Of each month: the three parts add up to actual less budget."""

    budget: Floats
    actual: Floats
    from_volume: Floats  # at the budget's hold
    from_hold: Floats  # on the actual volume
    other: Floats  # where volume is not known


@dataclass(frozen=True, eq=False)
class Line:
    """A game, or the rest of the total."""

    title: str
    key: str  # the series under which its hold is typed; empty for the rest
    has_volume: bool
    now: Figures  # actuals, then the forecast
    last_year: Figures
    budget: Figures
    is_actual: Mask
    typed: Floats  # hold, as a share

    @property
    def hold(self) -> Floats:
        return np.where(np.isnan(self.typed), self.now.hold, self.typed)

    def with_hold(self, typed: Floats) -> Self:
        """An actual month keeps its own."""
        typed = np.where(self.is_actual | (not self.has_volume), np.nan, typed)
        win = np.where(np.isnan(typed), self.now.win, self.now.volume * typed)
        return replace(self, now=Figures(self.now.volume, win), typed=typed)

    @property
    def split(self) -> Split:
        """NaN in a month that lacks its actual or its budget."""
        variance = np.where(self.is_actual, self.now.win - self.budget.win, np.nan)
        by_volume = (self.now.volume - self.budget.volume) * self.budget.hold
        known, none = np.isfinite(by_volume), 0 * variance
        return Split(
            self.budget.win + none,
            self.now.win + none,
            np.where(known, by_volume, 0) + none,
            np.where(known, variance - by_volume, none),
            np.where(known, none, variance),
        )


@dataclass(frozen=True, eq=False)
class Sheet:
    fiscal_year: int
    months: pd.PeriodIndex
    unit: Unit
    lines: tuple[Line, ...]
    budget: Floats  # of the total
    last_year_left: int  # how many of last year's months are still forecast
    scenario: str  # the one that it follows

    @property
    def label(self) -> str:
        return f"FY{self.fiscal_year}"

    @property
    def win(self) -> Floats:
        return np.sum([line.now.win for line in self.lines], axis=0)

    @property
    def last_year(self) -> Floats:
        return np.sum([line.last_year.win for line in self.lines], axis=0)

    @property
    def is_actual(self) -> Mask:
        return np.all([line.is_actual for line in self.lines], axis=0)

    @property
    def has_budget(self) -> bool:
        return bool(np.isfinite(self.budget).any())

    @property
    def without_hold(self) -> list[Line]:
        return [line for line in self.lines if np.isnan(line.hold[~line.is_actual & (line.now.volume > 0)]).any()]

    def splits(self) -> Iterator[tuple[Line, Split]]:
        """Of the lines that have an actual to set against a budget."""
        return ((line, split) for line in self.lines if np.isfinite((split := line.split).actual).any())
