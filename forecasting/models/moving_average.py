"""The mean of the last n seasonally adjusted values, with the seasons put back."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from forecasting.core.arrays import Floats, interpolate, root_mean_square
from forecasting.models.base import Model
from forecasting.models.normal import NormalFit
from forecasting.models.smoothing import seasonal_errors
from forecasting.series import Series
from forecasting.structural.seasonal import SeasonalIndices

LONGEST_WINDOW = 24  # two years of months
_VALUES_A_WINDOW = 3  # so that most of the series is left to score each n on
_TIE = 1e-9  # the shorter window wins a difference that is only rounding


@dataclass(frozen=True, eq=False)
class MovingAverageFit(NormalFit):
    seasons: SeasonalIndices
    n: int
    errors: Floats  # one-step RMSE of the adjusted series for n = 1, 2, ...

    @property
    def best_n(self) -> int:
        return _best_window(self.errors)

    @property
    def description(self) -> str:
        adjusted = ", seasonally adjusted" if np.ptp(self.seasons.indices) else ""
        return f"Mean of the last {self.series.frequency.count(self.n)}{adjusted}"

    def mean(self, history: Series, horizon: int) -> Floats:
        level = interpolate(self.seasons.remove(history.observed))[-self.n :].mean()
        return self.seasons.restore(np.full(horizon, level), len(history))

    def error_factor(self, history: Series, horizon: int) -> Floats:
        # Errors spread as for the exponential smoothing whose data is as old on average.
        factor = np.eye(horizon) + 2 / (self.n + 1) * np.triu(np.ones((horizon, horizon)), 1)
        return seasonal_errors(self.errors[self.n - 1] * factor, self.seasons, len(history))


def _best_window(errors: Floats) -> int:
    return int(np.argmax(errors <= errors.min() * (1 + _TIE))) + 1


class MovingAverage(Model[MovingAverageFit]):
    """The mean of the last `n` adjusted values. None takes the `n` with the least in-sample error."""

    name = "sma"
    title = "Moving average"

    n: int | None = Field(None, ge=1, le=LONGEST_WINDOW)
    additive: bool = False

    def minimum_length(self, season: int) -> int:
        return (self.n or 1) + 1

    def _fit(self, series: Series) -> MovingAverageFit:
        seasons = SeasonalIndices.of(series.observed, series.season, self.additive)
        adjusted = seasons.remove(series.observed)
        longest = max(min(LONGEST_WINDOW, series.observed_count // _VALUES_A_WINDOW), self.n or 1)
        sums = np.cumsum(np.r_[0, interpolate(adjusted)])
        scored = np.arange(longest, len(series))  # the same periods for every n
        errors = np.array(
            [root_mean_square(adjusted[scored] - (sums[scored] - sums[scored - n]) / n) for n in range(1, longest + 1)]
        )
        return MovingAverageFit(series, seasons, self.n or _best_window(errors), errors)
