"""Totals by fiscal year and quarter: actuals to date plus forecast, with ranges from summed paths."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.arrays import Floats, Ints
from forecasting.errors import InputError
from forecasting.periods import frequency_of
from forecasting.planning.ledger import Ledger


@lru_cache(maxsize=256)
def fiscal_quarters(first: pd.Period, length: int, fiscal_start: int) -> Ints:
    """4 × the fiscal year + the quarter from 0, for each period. A year is named by the year that it ends in."""
    per_year = frequency_of(first).per_year
    if per_year == 4 and fiscal_start % 3 != 1:
        raise InputError("With quarterly data the fiscal year must start in January, April, July or October.")
    days = pd.period_range(first, periods=length).asfreq("D", how="end")
    return ((days.year * 12 + days.month - 1 + (0 if per_year == 1 else (13 - fiscal_start) % 12)) // 3).to_numpy(
        np.int64
    )


class Total(NamedTuple):
    """Of one fiscal year or quarter; a mean for a count or a rate. NaN if an actual value is missing."""

    fiscal_year: int
    quarter: int | None
    actual_to_date: float
    total: float
    paths: Floats
    year_before: float
    periods_left: int
    periods: int

    @property
    def label(self) -> str:
        return f"FY{self.fiscal_year}" + (f" Q{self.quarter}" if self.quarter else "")

    @property
    def range_80(self) -> tuple[float, float]:
        low, high = np.quantile(self.paths, [0.1, 0.9])
        return min(low, self.total), max(high, self.total)

    @property
    def growth(self) -> float:
        return self.total / self.year_before - 1 if self.year_before > 0 else np.nan


def totals(ledger: Ledger, fiscal_start: int, by_quarter: bool = False) -> Iterator[Total]:
    """Each year or quarter, from the year of the first forecast on, that ends within the horizon."""
    history, known = ledger.history, len(ledger.history)
    # One period more at each end shows whether the first and last groups are whole.
    keys = fiscal_quarters(history.start - 1, known + ledger.horizon + 2, fiscal_start) // (1 if by_quarter else 4)
    inside, values = keys[1:-1], ledger.values

    def amount(key: int, weight: float) -> float:
        return values[inside == key].sum() * weight if key > keys[0] else np.nan

    # The current year's finished quarters are listed too, so that the quarters add up to the year.
    for key in np.unique(inside[inside >= inside[known] - by_quarter * (inside[known] % 4)]).tolist():
        if key == keys[-1]:
            return
        own, earlier = inside == key, key - (4 if by_quarter else 1)
        weight, earlier_weight = (
            (1.0, 1.0) if history.unit.adds_up else (1 / own.sum(), 1 / max((inside == earlier).sum(), 1))
        )
        actual = history.values[own[:known]].sum() * weight if key > keys[0] else np.nan
        yield Total(
            key // 4 if by_quarter else key,
            key % 4 + 1 if by_quarter else None,
            actual,
            amount(key, weight),
            actual + ledger.paths[:, own[known:]].sum(axis=1) * weight,
            amount(earlier, earlier_weight),
            int(own[known:].sum()),
            int(own.sum()),
        )
