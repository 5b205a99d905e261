"""Exponential smoothing of the seasonally adjusted series: ETS and Theta."""

from abc import abstractmethod
from dataclasses import dataclass
from math import log
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.polynomial.polynomial import polyfit

from forecasting.core.arrays import ROUNDING, Floats, interpolate, root_mean_square
from forecasting.core.lazy import linalg, optimize, smoothing_kernel
from forecasting.models.base import Model
from forecasting.models.normal import NormalFit
from forecasting.series import Series
from forecasting.structural.cleaning import recent_seasons
from forecasting.structural.seasonal import SeasonalIndices

LEVEL_DECIMALS = 9  # levels are rounded, so that units cannot steer an optimiser
_FLAT = 1e-7  # a range of levels that is little more than that rounding
_OPENING_VALUES = 10  # as in Hyndman's heuristic for the initial state
_RECENT_LEVELS = 3  # their mean sizes the errors to come
# The limits and starting values of α, β*, γ* and φ are those of statsmodels and R.
_RATE_LIMITS = {"alpha": (1e-4, 0.9999), "beta": (1e-4, 0.9999), "gamma": (1e-4, 0.9999), "phi": (0.8, 0.98)}
_FIRST_RATES = {"alpha": 0.1, "beta": 0.1, "gamma": 0.01, "phi": 0.98}
_RATE_STEP = 1e-8  # for slopes by forward differences


class Extrapolation(Protocol):
    def run(self, levels: Floats, horizon: int) -> Floats:
        """Return the one-step forecast of each level, and then `horizon` forecasts from the last."""

    def carry(self, horizon: int) -> Floats:
        """Return the share of a shock that is left 0, 1, 2... periods later."""


class Smoother(NamedTuple):
    """Exponential smoothing in component form, with its level and trend before the first period."""

    level: float
    alpha: float
    trend: float = 0.0
    beta: float = 0.0  # the share of a change of level that goes into the trend
    phi: float = 1.0
    gamma: float = 0.0
    season: int = 1
    ratios: bool = False

    def run(self, levels: Floats, horizon: int) -> Floats:
        start, rates = np.array([self.level, self.trend]), np.array([self.alpha, self.beta, self.gamma, self.phi])
        return smoothing_kernel.smooth(levels, horizon, start, rates, self.season, self.ratios)

    def carry(self, horizon: int) -> Floats:
        later = np.arange(1, horizon)
        seasonal = np.where(later % self.season == 0, (1 - self.alpha) * self.gamma, 0)
        return np.append(1, self.alpha * (1 + self.beta * np.cumsum(self.phi**later)) + seasonal)

    def fitted_to(self, levels: Floats, *rates: str) -> Self:
        """Choose the named rates by least squares, which is the greatest likelihood under additive errors."""

        def loss(point: Floats) -> float:
            errors = levels - self._replace(**dict(zip(rates, point, strict=True))).run(levels, 0)
            return log(errors @ errors + ROUNDING**2)

        def loss_and_slopes(point: Floats) -> tuple[float, Floats]:
            here = loss(point)
            rises = [loss(moved) - here for moved in point + _RATE_STEP * np.eye(len(point))]
            return here, np.array(rises) / _RATE_STEP

        start, limits = [_FIRST_RATES[rate] for rate in rates], [_RATE_LIMITS[rate] for rate in rates]
        best = optimize.fmin_l_bfgs_b(loss_and_slopes, start, bounds=limits)[0]
        return self._replace(**dict(zip(rates, best.tolist(), strict=True)))


@dataclass(frozen=True, eq=False)
class SmoothingFit(NormalFit):
    seasons: SeasonalIndices
    size: float
    rule: Extrapolation
    words: str

    @property
    def description(self) -> str:
        return self.words + (", seasonally adjusted" if np.ptp(self.seasons.indices) else "")

    def mean(self, history: Series, horizon: int) -> Floats:
        expected = self.rule.run(_levels(history, self.seasons, self.size), horizon)[-horizon:]
        return self.seasons.restore(expected * self.size, len(history))

    def error_factor(self, history: Series, horizon: int) -> Floats:
        levels = _levels(history, self.seasons, self.size)
        scales = levels if self.series.is_positive else np.ones(len(levels))  # a positive series' errors grow with it
        unscored = np.isnan(history.observed) | (scales <= 0)
        errors = (levels - self.rule.run(levels, 0)) / np.where(unscored, np.nan, scales)
        sigma = root_mean_square(errors[1 : len(self.series)]) * np.mean(scales[-_RECENT_LEVELS:]) * self.size
        return seasonal_errors(sigma * np.triu(linalg.toeplitz(self.rule.carry(horizon))), self.seasons, len(history))


def seasonal_errors(errors: Floats, seasons: SeasonalIndices, first: int) -> Floats:
    """Turn errors of seasonally adjusted values into those of the values themselves."""
    return errors if seasons.additive else seasons.restore(errors, first)


def _levels(series: Series, seasons: SeasonalIndices, size: float) -> Floats:
    return (interpolate(seasons.remove(series.observed)) / size).round(LEVEL_DECIMALS)


class Smoothing(Model[SmoothingFit]):
    """A method without seasons of its own, run on the seasonally adjusted series."""

    @abstractmethod
    def _rule(self, levels: Floats, series: Series) -> tuple[Extrapolation, str]:
        """Return the fitted rule, and a few words for it. `levels` are of the order of 1."""

    def _fit(self, series: Series) -> SmoothingFit:
        seasons, size = recent_seasons(series), float(np.nanmean(np.abs(series.observed))) or 1.0
        levels = _levels(series, seasons, size)
        if np.ptp(levels) < _FLAT:
            return SmoothingFit(series, seasons, size, Smoother(levels[0], 1.0), "A constant")
        return SmoothingFit(series, seasons, size, *self._rule(levels, series))


def opening_line(levels: Floats) -> tuple[float, float]:
    """Return the level before the first period and the slope, from the first values."""
    opening = levels[:_OPENING_VALUES]
    intercept, slope = polyfit(np.arange(1, len(opening) + 1), opening, 1)
    return float(intercept), float(slope)


def fit_smoother(levels: Floats, trend: bool = False, damped: bool = False) -> Smoother:
    """Fit a smoother from the opening line, since estimating the initial state takes ten times as long."""
    level, slope = opening_line(levels)
    if not trend:
        return Smoother(level, 1.0).fitted_to(levels, "alpha")
    rates = ("alpha", "beta", "phi") if damped else ("alpha", "beta")
    return Smoother(level, 1.0, slope).fitted_to(levels, *rates)


class Ets(Smoothing):
    """Exponential smoothing with a damped trend or with none, whichever has the lower AICc."""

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
        slope = polyfit(np.arange(len(levels)), levels, 1)[1]
        alpha = Smoother(levels[0], 1.0).fitted_to(levels, "alpha").alpha
        return Smoother(levels[0] - slope / 2, alpha, slope / 2), f"Half the linear trend, α = {alpha:.2f}"
