"""An effect as the actuals show it, against what would have happened without it. See docs/reference/effects.md."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Ints
from forecasting.core.caching import cached_property
from forecasting.models.forecast import range_80
from forecasting.series import Series
from forecasting.series.periods import labels

_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Measured:
    """The actuals against what would have happened, in the series' own scale."""

    name: str
    series: Series
    counted: Ints  # the positions of the periods that it is measured over
    without: Floats  # what each of those would have been
    paths: Floats  # what else they might have been, a row a path
    lasts: int | None = None  # periods; None if it goes on
    driver: str = ""
    rise: float = 0.0  # of a driver that is never 0: it is the effect of this many percent more
    whose: str = ""  # where that is only part of a total, such as "the other 7"
    notes: tuple[str, ...] = ()  # what the figure includes and presumes
    is_trend: bool = False  # a driver that has moved so steadily that its effect and the trend cannot be told apart

    @property
    def cause(self) -> str:
        return f"{self.rise:g}% more {self.name}" if self.rise else self.name

    @property
    def periods(self) -> pd.PeriodIndex:
        return self.series.periods[self.counted]

    @property
    def actuals(self) -> Floats:
        return self.series.amounts[self.counted]

    @property
    def actual(self) -> float:
        return float(self.series.unit.combined(self.actuals))

    @property
    def expected(self) -> float:
        return float(self.series.unit.combined(self.without))

    @property
    def amount(self) -> float:
        return self.actual - self.expected

    @cached_property
    def _expected_paths(self) -> Floats:
        return self.series.unit.combined(self.paths)

    def _percent(self, expected: Floats | float) -> Floats:
        return 100 * (self.actual - expected) / np.maximum(np.abs(expected), _TINY)

    @property
    def percent(self) -> float:
        return float(self._percent(self.expected))

    @cached_property
    def range_80(self) -> tuple[float, float]:
        """The effect's 80% range, in percent."""
        return range_80(self._percent(self._expected_paths), self.percent)

    @property
    def amount_range_80(self) -> tuple[float, float]:
        return range_80(self.actual - self._expected_paths, self.amount)

    @property
    def is_clear(self) -> bool:
        """Whether the range leaves out 0, by more than rounding could."""
        low, high = np.round(self.range_80, 6)
        return bool(low > 0 or high < 0)

    def to_frame(self) -> pd.DataFrame:
        """Return the result as one row, whose bounds are in percent."""
        first, last = labels(self.periods[[0, -1]])
        amounts = {"actual": self.actual, "expected": self.expected, "effect": self.amount, "percent": self.percent}
        low, high = self.range_80
        return pd.DataFrame([{"from": first, "to": last, **amounts, "lower_80": low, "upper_80": high}])
