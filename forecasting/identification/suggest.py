"""Suggested γ, d and D, and the stationarity tests behind them."""

import warnings
from typing import NamedTuple

import numpy as np

from forecasting.core.arrays import ROUNDING, Floats, difference
from forecasting.core.lazy import stattools
from forecasting.identification.boxcox import BoxCox
from forecasting.identification.spread import guerrero
from forecasting.series import Series
from forecasting.series.units import p_value_words
from forecasting.structural.seasonal import STRONG_SEASON, fill, seasonal_strength

# Rules of thumb.
_FEWEST_TO_TEST = 12
_FEWEST_SEASONS = 2.5  # to spend one on a seasonal difference
_FLAT = 1e-3  # a range, in standard deviations of the series before differencing

_SIGNIFICANCE = 0.05  # the convention
_KPSS_LIMIT = 0.347  # at 10%: looser, as one difference too few costs more than one too many
_KPSS_LOWEST, _KPSS_HIGHEST = 0.01, 0.1  # the ends of its table of p-values


class Choice(NamedTuple):
    gamma: float
    d: int
    seasonal_d: int


def suggest(
    series: Series,
    gamma: float | None = None,
    d: int | None = None,
    seasonal_d: int | None = None,
    shift: float | None = None,
) -> Choice:
    """Suggest whichever of γ, d and D is None, given the rest."""
    series.require(1, "A suggestion")
    season = series.season
    if shift is not None and np.nanmin(series.observed) + shift <= 0:
        shift = None  # the transform will refuse it, but the controls still need values to show
    if gamma is None:
        gamma = guerrero(series.observed, season, shift)
    if season == 1:
        seasonal_d = 0
    if d is None or seasonal_d is None:
        values = for_testing(series, BoxCox.of(series.observed, gamma, shift))
        if seasonal_d is None:
            long_enough = series.observed_count >= _FEWEST_SEASONS * season
            seasonal_d = int(long_enough and _testable(values) and seasonal_strength(values, season) > STRONG_SEASON)
        if d is None:
            d = _differences(difference(values, 0, seasonal_d, season), most=2 - seasonal_d)
    return Choice(gamma, d, seasonal_d)


def for_testing(series: Series, transform: BoxCox) -> Floats:
    """Transform, fill and standardise the values, since the tests refuse gaps."""
    values = fill(transform.apply(series.observed), series.season)
    return (values - values.mean()) / max(values.std(), ROUNDING)


def _testable(values: Floats) -> bool:
    return len(values) >= _FEWEST_TO_TEST and bool(np.ptp(values) > _FLAT)


def kpss_statistic(values: Floats) -> float:
    """Compute KPSS's statistic for a steady level. statsmodels has it too, but is slow to import."""
    count, centred = len(values), values - values.mean()
    lags = int(4 * (count / 100) ** 0.25)  # R's short truncation
    covariances = [(1 - lag / (lags + 1)) * centred[lag:] @ centred[:-lag] for lag in range(1, lags + 1)]
    return float(np.sum(centred.cumsum() ** 2) / count / (centred @ centred + 2 * sum(covariances)))


def _differences(values: Floats, most: int) -> int:
    if not _testable(values):
        return int(len(values) > 1 and np.ptp(values) > _FLAT)  # too short to test: the latest level is the safest
    for d in range(most):
        differenced = np.diff(values, d)
        if np.ptp(differenced) < _FLAT or kpss_statistic(differenced) <= _KPSS_LIMIT:
            return d
    return most


class Stationarity(NamedTuple):
    """The p-values of two tests. ADF's null is a unit root, and KPSS's is stationarity."""

    adf: float
    kpss: float

    @property
    def verdict(self) -> str:
        if np.isnan(self.adf):
            return "too short or too even to test"
        by_adf, by_kpss = self.adf < _SIGNIFICANCE, self.kpss > _SIGNIFICANCE
        if by_adf != by_kpss:
            return "the tests disagree"
        return "stationary" if by_adf else "not stationary"

    def __str__(self) -> str:
        if np.isnan(self.adf):
            return self.verdict
        bound = "≥" if self.kpss >= _KPSS_HIGHEST else "≤" if self.kpss <= _KPSS_LOWEST else "="
        return f"{self.verdict} (ADF {p_value_words(self.adf)}; KPSS p {bound} {self.kpss:.2f})"


def stationarity(values: Floats) -> Stationarity:
    if not _testable(values):
        return Stationarity(np.nan, np.nan)
    tests = stattools.adfuller, stattools.kpss  # imported first, as statsmodels then turns its warnings on
    with warnings.catch_warnings(action="ignore"):
        return Stationarity(*(float(test(values, result_object=True).pvalue) for test in tests))
