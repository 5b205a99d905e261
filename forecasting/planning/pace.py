"""The month in progress of a ledger of days: where it will finish, and what the days left must bring."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, present
from forecasting.core.caching import cached_property
from forecasting.models.forecast import range_80
from forecasting.planning.ledger import Ledger

LONGEST_MONTH = 31
WEEKS_FOR_A_GAP = 8  # a missing day is like its weekday in so many weeks before the last day


@dataclass(frozen=True, eq=False)
class Pace:
    """Once a month is over, it is the next one. A count or a rate is averaged instead of added."""

    ledger: Ledger  # with at least a month of forecast

    @property
    def month(self) -> pd.Period:
        return (self.ledger.history.end + 1).asfreq("M")

    @cached_property
    def days(self) -> pd.PeriodIndex:
        """The month's, from the series' first on."""
        first = max(self.month.asfreq("D", how="start"), self.ledger.history.start)
        return pd.period_range(first, self.month.asfreq("D", how="end"))

    @cached_property
    def actual(self) -> Floats:
        """Of each day so far; NaN for a missing one."""
        return self.ledger.history.values[self.ledger.history.position(self.days[0]) :]

    @property
    def days_left(self) -> int:
        return len(self.days) - len(self.actual)

    @property
    def missing(self) -> pd.PeriodIndex:
        return self.days[np.flatnonzero(np.isnan(self.actual))]

    def _like(self, day: pd.Period) -> Floats:
        """A weekday that is never reported is one on which the doors are shut."""
        history = self.ledger.history
        alike = present(history.values[history.position(day) % 7 :: 7][-WEEKS_FOR_A_GAP:])
        return alike if len(alike) else np.zeros(1)

    @cached_property
    def values(self) -> Floats:
        """Of every day: actual, estimated if it is missing, or forecast."""
        past = self.actual.copy()
        past[np.isnan(past)] = [self._like(day).mean() for day in self.missing]
        return np.append(past, self.ledger.point[: self.days_left])

    @cached_property
    def paths(self) -> Floats:
        """Of every day, one possible month a row."""
        ahead, random = self.ledger.paths[:, : self.days_left], np.random.default_rng(self.ledger.history.seed)
        past = np.tile(self.actual, (len(ahead), 1))
        for day in self.missing:
            past[:, self.days.get_loc(day)] = random.choice(self._like(day), len(ahead))
        return np.hstack([past, ahead])

    def _combined(self, values: Floats) -> Floats:
        return self.ledger.history.unit.combined(values)

    @property
    def to_date(self) -> float:
        """Only what was reported."""
        return float(self._combined(reported)) if len(reported := present(self.actual)) else 0.0

    @property
    def total(self) -> float:
        return float(self._combined(self.values))

    @cached_property
    def finishes(self) -> Floats:
        """Of each path."""
        return self._combined(self.paths)

    @cached_property
    def range_80(self) -> tuple[float, float]:
        return range_80(self.finishes, self.total)

    def chance(self, budget: float) -> float:
        return float(np.mean(self.finishes >= budget))

    def shortfall(self, budget: float) -> float:
        """What the days left must add up to."""
        whole = budget * (1 if self.ledger.history.unit.adds_up else len(self.days))
        return whole - float(self.values[: -self.days_left].sum())

    def needed(self, budget: float) -> Floats:
        """The shortfall, shared among the days left as their forecasts are. NaN if all of them are shut."""
        weights = np.maximum(self.values[-self.days_left :], 0)
        return max(self.shortfall(budget), 0) * weights / (weights.sum() or np.nan)
