"""The two benchmarks: the last observed value, and the last observed value of the same season."""

from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Floats, Ints, by_season, root_mean_square
from forecasting.models.base import Model
from forecasting.models.normal import NormalFit
from forecasting.series import Series


@dataclass(frozen=True, eq=False)
class NaiveFit(NormalFit):
    lag: int

    @property
    def description(self) -> str:
        return "The last observed value" + (" of the same season" if self.lag > 1 else "")

    def _sources(self, history: Series, horizon: int) -> Ints:
        """Return the position of the value that each forecast repeats."""
        positions = np.where(np.isnan(history.observed), -1, np.arange(len(history)))
        latest = np.nan_to_num(by_season(positions, self.lag), nan=-1).max(axis=0).astype(int)
        latest[latest < 0] = latest.max()  # a season never observed
        return latest[(len(history) + np.arange(horizon)) % self.lag]

    def mean(self, history: Series, horizon: int) -> Floats:
        return history.observed[self._sources(history, horizon)]

    def error_factor(self, history: Series, horizon: int) -> Floats:
        # Each season walks at random from its last observed value.
        steps, known = len(history) + np.arange(horizon), self.series.observed
        walked = np.ceil((steps - self._sources(history, horizon)) / self.lag)
        covariance = np.minimum.outer(walked, walked) * np.equal.outer(steps % self.lag, steps % self.lag)
        sigma = root_mean_square(known[self.lag :] - known[: -self.lag]) or np.nanstd(known)
        return sigma * np.linalg.cholesky(covariance).T


class Naive(Model[NaiveFit]):
    name = "naive"
    title = "Naive"

    adjust: bool = False  # a benchmark takes the values as they are

    def _fit(self, series: Series) -> NaiveFit:
        return NaiveFit(series, 1)


class SeasonalNaive(Model[NaiveFit]):
    name = "seasonal_naive"
    title = "Seasonal naive"

    adjust: bool = False

    def minimum_length(self, season: int) -> int:
        return season

    def _fit(self, series: Series) -> NaiveFit:
        return NaiveFit(series, series.season)
