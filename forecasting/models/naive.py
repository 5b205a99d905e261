"""The two benchmarks: the last observed value, and the last observed value of the same season."""

from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Floats, by_season, root_mean_square
from forecasting.models.base import Fit, Model
from forecasting.models.forecast import normal_errors
from forecasting.series import Series


@dataclass(frozen=True, eq=False)
class NaiveFit(Fit):
    lag: int

    @property
    def description(self) -> str:
        return "The last observed value" + (" of the same season" if self.lag > 1 else "")

    def simulate(self, history: Series, shocks: Floats) -> Floats:
        positions = np.where(np.isnan(history.observed), -1, np.arange(len(history)))
        latest = np.nan_to_num(by_season(positions, self.lag), nan=-1).max(axis=0).astype(int)
        latest[latest < 0] = latest.max()  # a season never observed
        steps = len(history) + np.arange(shocks.shape[1])
        season = steps % self.lag
        # Each season walks at random from its last observed value.
        walked = np.ceil((steps - latest[season]) / self.lag)
        covariance = np.minimum.outer(walked, walked) * np.equal.outer(season, season)
        known = self.series.observed
        sigma = root_mean_square(known[self.lag :] - known[: -self.lag]) or np.nanstd(known)
        return history.observed[latest[season]] + sigma * normal_errors(shocks, np.linalg.cholesky(covariance).T)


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
