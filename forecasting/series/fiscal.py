"""Fiscal years and quarters. A year is named by the year that it ends in, and a period counts in that of its date."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Ints
from forecasting.core.caching import remembered
from forecasting.core.errors import InputError
from forecasting.series.periods import frequency_of
from forecasting.series.series import Series


def fiscal_starts(period: pd.Period) -> range:
    """Give the months that a year can start in without splitting a period of this length."""
    return range(1, 13, 3 if frequency_of(period).per_year == 4 else 1)


def year_start(series: Series, fiscal_start: int) -> int:
    """Give the month that the series' years start in, by its own periods. Fiscal quarters are not shifted again."""
    return 1 if series.unit.fiscal_quarters else fiscal_start


def months_to_january(fiscal_start: int) -> int:
    """Return how far to move a month so that its fiscal year lies on the calendar year of the same name."""
    return (13 - fiscal_start) % 12


@remembered(256)
def fiscal_quarters(first: pd.Period, length: int, fiscal_start: int) -> Ints:
    """Return each period's fiscal quarter as a running number: 4 × the fiscal year + the quarter, counted from 0.

    If the year starts in July, August 2023 is in FY2024 Q1, or 4 × 2024 + 0.
    """
    if fiscal_start not in fiscal_starts(first):
        raise InputError("With quarterly data the fiscal year must start in January, April, July or October.")
    months = pd.period_range(first, periods=length).asfreq("M", how="end").asi8 + 12 * 1970
    if frequency_of(first).per_year > 1:  # yearly data keeps its own years
        months = months + months_to_january(fiscal_start)
    return months // 3


def fiscal_year_of(period: pd.Period, fiscal_start: int) -> int:
    return int(fiscal_quarters(period, 1, fiscal_start)[0]) // 4


def months_of(fiscal_year: int, fiscal_start: int) -> pd.PeriodIndex:
    return pd.period_range(end=pd.Period(year=fiscal_year, month=(fiscal_start - 2) % 12 + 1, freq="M"), periods=12)


class Calendar(NamedTuple):
    """A run of periods, with their fiscal years and months."""

    first: pd.Period
    length: int
    fiscal_start: int
    is_fiscal: bool = False  # its quarters are numbered within fiscal years already

    @property
    def years(self) -> Ints:
        return fiscal_quarters(self.first, self.length, 1 if self.is_fiscal else self.fiscal_start) // 4

    @property
    def months_a_period(self) -> int:
        return max(12 // frequency_of(self.first).per_year, 1)

    @property
    def months(self) -> list[str]:
        """The months, several to a quarter or a year as the law can change within it. A week has its date's."""
        return _months(self)

    def span(self, year: int) -> slice:
        return slice(*np.searchsorted(self.years, [year, year + 1]).tolist())

    def by_year(self, values: Floats) -> Floats:
        """Add up each fiscal year along the first axis."""
        edges = [0, *(np.flatnonzero(np.diff(self.years)) + 1).tolist(), self.length]
        return np.array([values[begin:end].sum(axis=0) for begin, end in pairwise(edges)])

    def since(self, position: int) -> "Calendar":
        return self._replace(first=self.first + position, length=self.length - position)


@remembered(64)
def _months(calendar: Calendar) -> list[str]:
    count = calendar.months_a_period
    last = pd.period_range(calendar.first, periods=calendar.length).asfreq("M", how="end").asi8
    if calendar.is_fiscal or count == 12:
        last = last - months_to_january(calendar.fiscal_start)
    return np.datetime_as_string((last[:, None] + np.arange(1 - count, 1)).ravel().astype("M8[M]")).tolist()
