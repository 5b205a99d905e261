"""Exponential smoothing of the seasonally adjusted series: ETS and Theta."""

import warnings
from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.polynomial.polynomial import polyfit

from forecasting.core.arrays import ROUNDING, Floats, interpolate, root_mean_square
from forecasting.core.lazy import ets, linalg, theta
from forecasting.models.base import Fit, Model
from forecasting.models.forecast import normal_errors
from forecasting.series import Series
from forecasting.structural.cleaning import recent_seasons
from forecasting.structural.seasonal import SeasonalIndices

LEVEL_DECIMALS = 9  # levels are rounded, so that units cannot steer an optimiser
_FLAT = 1e-7  # a range of levels that is little more than that rounding
_OPENING_VALUES = 10  # as in Hyndman's heuristic for the initial state
_RECENT_LEVELS = 3  # their mean sizes the errors to come


class Extrapolation(Protocol):
    def run(self, levels: Floats, horizon: int) -> Floats:
        """The one-step forecast of each level, and then `horizon` forecasts from the last."""

    def carry(self, horizon: int) -> Floats:
        """The share of a shock that is left 0, 1, 2... periods later."""


class Smoother(NamedTuple):
    """A level and a damped trend in error-correction form, with their values before the first period."""

    level: float
    alpha: float
    trend: float = 0.0
    beta: float = 0.0
    phi: float = 1.0

    def run(self, levels: Floats, horizon: int) -> Floats:
        level, trend, forecasts = self.level, self.trend, []
        for value in levels.tolist():
            forecasts.append(level + self.phi * trend)
            error = value - forecasts[-1]
            level, trend = forecasts[-1] + self.alpha * error, self.phi * trend + self.beta * error
        return np.append(forecasts, level + trend * self._trend_sums(horizon))

    def carry(self, horizon: int) -> Floats:
        return np.append(1, self.alpha + self.beta * self._trend_sums(horizon - 1))

    def _trend_sums(self, horizon: int) -> Floats:
        return np.cumsum(self.phi ** np.arange(1, horizon + 1))


@dataclass(frozen=True, eq=False)
class SmoothingFit(Fit):
    seasons: SeasonalIndices
    size: float
    rule: Extrapolation
    words: str

    @property
    def description(self) -> str:
        return self.words + (", seasonally adjusted" if np.ptp(self.seasons.indices) else "")

    def simulate(self, history: Series, shocks: Floats) -> Floats:
        levels, horizon = _levels(history, self.seasons, self.size), shocks.shape[1]
        expected = self.rule.run(levels, horizon)
        paths = expected[None, -horizon:]
        if shocks.any():
            # The errors of a positive series grow with its level.
            scales = levels if self.series.is_positive else np.ones(len(levels))
            errors = (levels - expected[:-horizon]) / np.where(
                np.isnan(history.observed) | (scales <= 0), np.nan, scales
            )
            sigma = root_mean_square(errors[1 : len(self.series)]) * np.mean(scales[-_RECENT_LEVELS:])
            paths = paths + sigma * normal_errors(shocks, np.triu(linalg.toeplitz(self.rule.carry(horizon))))
        return self.seasons.restore(paths * self.size, len(history))


def _levels(series: Series, seasons: SeasonalIndices, size: float) -> Floats:
    return (interpolate(seasons.remove(series.observed)) / size).round(LEVEL_DECIMALS)


class Smoothing(Model[SmoothingFit]):
    """A method without seasons of its own, run on the seasonally adjusted series."""

    @abstractmethod
    def _rule(self, levels: Floats, series: Series) -> tuple[Extrapolation, str]:
        """The fitted rule, and a few words for it. `levels` are of the order of 1."""

    def _fit(self, series: Series) -> SmoothingFit:
        seasons, size = recent_seasons(series), float(np.nanmean(np.abs(series.observed))) or 1.0
        levels = _levels(series, seasons, size)
        if np.ptp(levels) < _FLAT:
            return SmoothingFit(series, seasons, size, Smoother(levels[0], 1.0), "A constant")
        with warnings.catch_warnings(action="ignore"):
            return SmoothingFit(series, seasons, size, *self._rule(levels, series))


def opening_line(levels: Floats) -> tuple[float, float]:
    """The level before the first period and the slope, from the first values."""
    opening = levels[:_OPENING_VALUES]
    intercept, slope = polyfit(np.arange(1, len(opening) + 1), opening, 1)
    return float(intercept), float(slope)


def fit_smoother(levels: Floats, trend: bool = False, damped: bool = False) -> Smoother:
    """By statsmodels' ETS. The initial state is given, since estimating it takes ten times as long."""
    level, slope = opening_line(levels)
    trending = {"trend": "add", "damped_trend": damped, "initial_trend": slope} if trend else {}
    model = ets.ETSModel(levels, initialization_method="known", initial_level=level, **trending)
    alpha, *beta_and_phi = model.fit(disp=False, return_params=True).tolist()
    return Smoother(level, alpha, slope if trend else 0.0, *beta_and_phi)


class Ets(Smoothing):
    """With a damped trend or with none, whichever has the lower AICc."""

    name = "ets"
    title = "ETS"

    def minimum_length(self, season: int) -> int:
        return _OPENING_VALUES

    def _rule(self, levels: Floats, series: Series) -> tuple[Smoother, str]:
        def aicc(smoother: Smoother, parameters: int) -> float:
            error, count = root_mean_square(levels - smoother.run(levels, 0)), len(levels)
            return 2 * count * np.log(error + ROUNDING) + 2 * parameters * count / (count - parameters - 1)

        flat, damped = fit_smoother(levels), fit_smoother(levels, trend=True, damped=True)
        if aicc(flat, parameters=2) <= aicc(damped, parameters=4):
            return flat, f"No trend, α = {flat.alpha:.2f}"
        return damped, f"Damped trend, α = {damped.alpha:.2f}, φ = {damped.phi:.2f}"


class Theta(Smoothing):
    """Simple smoothing that drifts at half the slope of the whole series."""

    name = "theta"
    title = "Theta"

    def minimum_length(self, season: int) -> int:
        return 4

    def _rule(self, levels: Floats, series: Series) -> tuple[Smoother, str]:
        slope, alpha = theta.ThetaModel(levels, period=1, deseasonalize=False).fit().params[["b0", "alpha"]]
        return Smoother(levels[0] - slope / 2, alpha, slope / 2), f"Half the linear trend, α = {alpha:.2f}"
