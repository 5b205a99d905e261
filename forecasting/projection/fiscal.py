"""Totals by fiscal year and quarter: actuals to date plus forecast, with ranges from summed paths."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from forecasting.core.arrays import Floats, Ints
from forecasting.market.ledger import Ledger
from forecasting.models.forecast import range_80
from forecasting.series.fiscal import fiscal_quarters, year_start


@dataclass(frozen=True, eq=False)
class Outturn:
    """What a span of periods comes to; a mean for a count or a rate. NaN if an actual value is missing."""

    actual_to_date: float
    total: float
    paths: Floats
    year_before: float

    @property
    def range_80(self) -> tuple[float, float]:
        return range_80(self.paths, self.total)

    def chance(self, budget: float) -> float:
        return np.nan if np.isnan(self.total + budget) else float(np.mean(self.paths >= budget))

    @property
    def growth(self) -> float:
        return self.total / self.year_before - 1 if self.year_before > 0 else np.nan


@dataclass(frozen=True, eq=False)
class FiscalTotal(Outturn):
    """The outturn of one fiscal year or quarter."""

    fiscal_year: int
    quarter: int | None
    periods_left: int
    periods: int

    @property
    def label(self) -> str:
        return f"FY{self.fiscal_year}" + (f" Q{self.quarter}" if self.quarter else "")


def totals(ledger: Ledger, fiscal_start: int, by_quarter: bool = False) -> Iterator[FiscalTotal]:
    """Total each year or quarter that ends within the horizon, from the year of the first forecast on."""
    known = len(ledger.history)
    # One period more at each end shows whether the ledger holds all of its first and last year or quarter.
    quarters = fiscal_quarters(
        ledger.history.start - 1, known + ledger.horizon + 2, year_start(ledger.history, fiscal_start)
    )
    padded, per_year = (quarters, 4) if by_quarter else (quarters // 4, 1)
    before, keys, after = padded[0], padded[1:-1], padded[-1]
    spans = _Spans(ledger, keys, per_year, first_whole=before + 1)
    # The current year's finished quarters are listed too, so that the quarters add up to the year.
    start_of_year = keys[known] - keys[known] % per_year
    for key in np.unique(keys[(keys >= start_of_year) & (keys < after)]).tolist():
        yield spans.total(key)


@dataclass(frozen=True, eq=False)
class _Spans:
    """A ledger cut into fiscal years or quarters. Each span has a running number, its key."""

    ledger: Ledger
    keys: Ints  # of each period, actual and forecast
    per_year: int
    first_whole: int  # a span with a lower key began before the ledger did, and has no total

    def total(self, key: int) -> FiscalTotal:
        ledger, known = self.ledger, len(self.ledger.history)
        in_span, year_before = self.keys == key, key - self.per_year
        past, future = in_span[:known], in_span[known:]
        year, quarter = divmod(key, self.per_year)
        actual = self._amount(ledger.history.values[past], key)
        return FiscalTotal(
            fiscal_year=year,
            quarter=quarter + 1 if self.per_year > 1 else None,
            actual_to_date=self._amount(ledger.reported(*ledger.span)[in_span], key),
            total=self._amount(ledger.values[in_span], key),
            paths=np.full(len(ledger.paths), actual) + self._amount(ledger.paths[:, future], key),
            year_before=self._amount(ledger.values[self.keys == year_before], year_before),
            periods_left=int(future.sum()),
            periods=int(in_span.sum()),
        )

    def _amount(self, values: Floats, key: int) -> Any:
        """Return what some of a span's periods (the last axis) add to its sum or, for a count or rate, its mean."""
        if key < self.first_whole:
            return np.nan
        return values.sum(axis=-1, dtype=float) / (1 if self.ledger.history.unit.adds_up else np.sum(self.keys == key))
