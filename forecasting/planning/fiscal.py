"""Totals by fiscal year and quarter: actuals to date plus forecast, with ranges from summed paths."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Ints
from forecasting.core.errors import InputError
from forecasting.models.forecast import range_80
from forecasting.planning.ledger import Ledger
from forecasting.series.periods import frequency_of


@lru_cache(maxsize=256)
def fiscal_quarters(first: pd.Period, length: int, fiscal_start: int) -> Ints:
    """4 × the fiscal year + the quarter from 0, for each period. A year is named by the year that it ends in."""
    per_year = frequency_of(first).per_year
    if per_year == 4 and fiscal_start % 3 != 1:
        raise InputError("With quarterly data the fiscal year must start in January, April, July or October.")
    days = pd.period_range(first, periods=length).asfreq("D", how="end")
    months_early = 0 if per_year == 1 else (13 - fiscal_start) % 12
    return ((days.year * 12 + days.month - 1 + months_early) // 3).to_numpy(np.int64)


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
        return range_80(self.paths, self.total)

    @property
    def growth(self) -> float:
        return self.total / self.year_before - 1 if self.year_before > 0 else np.nan


def totals(ledger: Ledger, fiscal_start: int, by_quarter: bool = False) -> Iterator[Total]:
    """Each year or quarter, from the year of the first forecast on, that ends within the horizon."""
    history, known = ledger.history, len(ledger.history)
    # One period more at each end shows whether the first and last groups are whole.
    keys = fiscal_quarters(history.start - 1, known + ledger.horizon + 2, fiscal_start) // (1 if by_quarter else 4)
    inside, values = keys[1:-1], ledger.values

    def amount(part: Floats, key: int) -> Any:
        """What some of a group's periods add to its total."""
        if key <= keys[0]:
            return np.nan
        return part.sum(axis=-1) / (1 if history.unit.adds_up else np.count_nonzero(inside == key))

    # The current year's finished quarters are listed too, so that the quarters add up to the year.
    for key in np.unique(inside[inside >= inside[known] - by_quarter * (inside[known] % 4)]).tolist():
        if key == keys[-1]:
            return
        own, earlier = inside == key, key - (4 if by_quarter else 1)
        actual = amount(history.values[own[:known]], key)
        yield Total(
            key // 4 if by_quarter else key,
            key % 4 + 1 if by_quarter else None,
            actual,
            amount(values[own], key),
            np.full(len(ledger.paths), actual) + amount(ledger.paths[:, own[known:]], key),
            amount(values[inside == earlier], earlier),
            int(own[known:].sum()),
            int(own.sum()),
        )
