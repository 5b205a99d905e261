"""A budget sheet: each source's volume, hold and win by month, and their variance from a budget.

Amounts are in currency, whatever the file's scale. NaN is a figure that is not known.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Mask
from forecasting.series.units import Unit

NOT_BY_GAME = "Not budgeted by game"
_ROUNDING = 1e-9  # of an amount


def share(amounts: Floats | float, base: Floats | float) -> Floats:
    """Divide, giving NaN where the base is 0."""
    return np.asarray(amounts / np.where(base == 0, np.nan, base))


def difference(amounts: Floats, base: Floats) -> Floats:
    """Subtract, giving 0 where the two differ only by rounding."""
    return np.where(np.abs(amounts - base) <= _ROUNDING * np.abs(base), 0, amounts - base)


class Takings(NamedTuple):
    """The volume and win of twelve months."""

    volume: Floats
    win: Floats

    @property
    def hold(self) -> Floats:
        return share(self.win, self.volume)


class Variance(NamedTuple):
    """Each month's actual less budget, in three parts. It is NaN in a month that lacks either."""

    budget: Floats
    actual: Floats
    from_volume: Floats  # at the budget's hold
    from_hold: Floats  # on the actual volume
    other: Floats  # where volume is not known

    @classmethod
    def of(cls, now: Takings, budget: Takings, is_actual: Mask) -> Self:
        variance = np.where(is_actual, difference(now.win, budget.win), np.nan)
        from_volume = difference(now.volume, budget.volume) * budget.hold
        has_volume, nothing = np.isfinite(from_volume), 0 * variance
        return cls(
            budget.win + nothing,
            now.win + nothing,
            np.where(has_volume, from_volume, 0) + nothing,
            np.where(has_volume, difference(variance, from_volume), nothing),
            np.where(has_volume, nothing, variance),
        )


@dataclass(frozen=True, eq=False)
class SheetLine:
    title: str
    source: str
    has_volume: bool
    now: Takings  # actuals, then the forecast
    last_year: Takings
    budget: Takings
    is_actual: Mask
    typed: Floats  # hold, as a share

    @property
    def hold(self) -> Floats:
        return np.where(np.isnan(self.typed), self.now.hold, self.typed)

    def with_hold(self, typed: Floats) -> Self:
        """Put a typed hold in place of the forecast's. An actual month keeps its own."""
        typed = np.where(self.is_actual | (not self.has_volume), np.nan, typed)
        win = np.where(np.isnan(typed), self.now.win, self.now.volume * typed)
        return replace(self, now=Takings(self.now.volume, win), typed=typed)


@dataclass(frozen=True, eq=False)
class Sheet:
    title: str  # whose it is
    fiscal_year: int
    months: pd.PeriodIndex
    unit: Unit
    lines: tuple[SheetLine, ...]
    budget: Floats  # of the total
    official: float  # the year's win before any hold that is typed on the sheet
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
    def has_typed_hold(self) -> bool:
        return any(np.isfinite(line.typed).any() for line in self.lines)

    @property
    def without_hold(self) -> list[SheetLine]:
        return [line for line in self.lines if np.isnan(line.hold[~line.is_actual & (line.now.volume > 0)]).any()]

    def _not_by_game(self) -> Variance:
        """Return what the total's budget has beyond its lines', against the win of the lines that have none."""
        budgets = np.array([line.budget.win for line in self.lines])
        unbudgeted = np.where(np.isnan(budgets), [line.now.win for line in self.lines], 0).sum(axis=0)
        rest, unknown = difference(self.budget, np.nansum(budgets, axis=0)), np.full(12, np.nan)
        matters = (rest != 0) | (unbudgeted != 0)
        return Variance.of(Takings(unknown, unbudgeted), Takings(unknown, rest), self.is_actual & matters)

    def variances(self) -> Iterator[tuple[str, Variance]]:
        """Give the title and variance of each line that has an actual to set against a budget."""
        found = [(line.title, Variance.of(line.now, line.budget, line.is_actual)) for line in self.lines]
        found.append((NOT_BY_GAME, self._not_by_game()))
        return ((title, variance) for title, variance in found if np.isfinite(variance.actual).any())
