"""The one splitter and the one scoring loop: a series cut at past origins, and what was forecast from each.

The holdout, the backtest, tuning, calibration, the advisor and the portfolio differ only in their `Split`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from forecasting.core.arrays import Floats, present
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.models.forecast import Forecast
from forecasting.series import Series
from forecasting.series.periods import label

_STRIDES = {12: 3, 52: 4, 365: 14}  # by periods in a year: a quarter of months, a month of weeks, a fortnight of days
STRIDES_AHEAD = 4
EIGHT_WEEKS = {365: 56, 52: 8}  # by periods in a year; what rosters and promotions are planned over
_USUAL_HORIZON = 12


def stride(series: Series) -> int:
    """Give the step that backtests and calibration both go back by multiples of, so that they share their fits."""
    return _STRIDES.get(series.frequency.per_year, 1)


def usual_horizon(series: Series) -> int:
    """Give the horizon of a forecast for which none is asked."""
    return max(EIGHT_WEEKS.get(series.frequency.per_year, 0), _USUAL_HORIZON)


def calibration_horizon(series: Series) -> int:
    return STRIDES_AHEAD * stride(series)


@dataclass(frozen=True)
class Split:
    series: Series
    cutoffs: tuple[int, ...]  # how many periods are known at each origin, earliest first
    horizon: int

    @classmethod
    def rolling(
        cls, series: Series, horizon: int, step: int, count: int, back: int | None = None, shortest: int = 1
    ) -> Self:
        """Space origins up to `back` periods (or a horizon) before the end. Each has half the series before it."""
        latest = len(series) - (horizon if back is None else back)
        cutoffs = range(latest - (count - 1) * step, latest + 1, step)
        return cls(
            series, tuple(cutoff for cutoff in cutoffs if cutoff >= shortest and 2 * cutoff >= len(series)), horizon
        )

    @property
    def overlap(self) -> int:
        """How many forecasts share a period."""
        return -(-self.horizon // (self.cutoffs[1] - self.cutoffs[0])) if len(self.cutoffs) > 1 else 1

    def ahead(self, values: Floats) -> Floats:
        """Return the values that follow each origin, a row each; NaN past the end."""
        padded = np.append(values, np.full(self.horizon, np.nan))
        return padded[np.array(self.cutoffs, int)[:, None] + np.arange(self.horizon)]

    @cached_property
    def actual(self) -> Floats:
        return self.ahead(self.series.observed)

    @cached_property
    def in_percent(self) -> bool:
        """Whether errors are in percent of the actual. If any actual is not positive, they are in the series' units."""
        return bool((present(self.actual) > 0).all())


@dataclass(frozen=True, eq=False)
class Replay:
    """What was forecast from each origin: a row an origin and a column a step, with NaN where there is nothing."""

    split: Split
    forecasts: dict[int, Forecast]  # by cutoff
    failures: dict[int, str]

    def _rows(self, part: Callable[[Forecast], Floats]) -> Floats:
        rows = np.full(self.split.actual.shape, np.nan)
        for row, cutoff in zip(rows, self.split.cutoffs, strict=True):
            if cutoff in self.forecasts:
                row[:] = part(self.forecasts[cutoff])
        return rows

    @cached_property
    def points(self) -> Floats:
        return self._rows(lambda forecast: forecast.point)

    def bound(self, name: str) -> Floats:
        return self._rows(lambda forecast: forecast.bounds[name])

    @cached_property
    def errors(self) -> Floats:
        """The errors, which are positive where the forecast was too high."""
        actual = self.split.actual
        return (self.points - actual) / (actual / 100 if self.split.in_percent else 1)

    @property
    def miss(self) -> float:
        """The backtest error, wherever one is shown. NaN unless the method ran at every origin."""
        errors = present(self.errors)
        return float(np.abs(errors).mean()) if len(errors) and not self.failures else np.nan

    @property
    def failure(self) -> str:
        """Why the method did not run at every origin, if it did not."""
        if not self.failures:
            return ""
        cutoff, reason = next(iter(self.failures.items()))
        return f"With data to {label(self.split.series.head(cutoff).end)}: {reason}"


def replay(split: Split, forecast: Callable[[Series, int], Forecast]) -> Replay:
    """Forecast from each origin. `forecast` gets only a history and the horizon, so it sees nothing later."""
    forecasts, failures = {}, {}
    for cutoff in split.cutoffs:
        try:
            forecasts[cutoff] = forecast(split.series.head(cutoff), split.horizon)
        except InputError as error:
            failures[cutoff] = str(error)
    return Replay(split, forecasts, failures)
