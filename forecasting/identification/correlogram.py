"""Autocorrelations of a series that may have gaps, and the Ljung-Box test. Without gaps, they are the textbook's."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forecasting.core.arrays import Floats, Ints, present, runs
from forecasting.core.caching import remembered
from forecasting.core.errors import InputError
from forecasting.core.lazy import signal, special
from forecasting.series.units import p_value_words

SIGNIFICANT = 0.05
_Z_95 = 1.96
_FEWEST_VALUES = 4  # for two lags
_USUAL_LAGS = 36  # as in the study
_ROUNDING = 1e-11  # transformed values are of the order of 1, so a smaller range is no variation
_LAGS_WITHOUT_SEASON, _VALUES_A_LAG, _SPARE_LAGS = 10, 5, 3  # as in R's checkresiduals
_FEW_GAPS, _SCATTERED = 6, 0.02  # up to so many gaps, or so many a period, the usual formulas hold
_SIMULATIONS = 200  # fixes a 95% limit to within about 7%


@dataclass(frozen=True, eq=False)
class Correlogram:
    """The ACF and PACF from lag 1 on, with 95% limits. A value is NaN where gaps leave it unknown."""

    acf: Floats
    pacf: Floats
    acf_band: Floats  # Bartlett's
    pacf_band: Floats
    noise_band: Floats  # of the ACF of white noise

    @property
    def lags(self) -> Ints:
        return np.arange(1, len(self.acf) + 1)


def _lagged_sums(early: Floats, late: Floats, lags: int) -> Floats:
    return np.array([late[lag:] @ early[: max(len(early) - lag, 0)] for lag in range(lags + 1)])


def _pairs(values: Floats, lags: int) -> Floats:
    known = np.isfinite(values).astype(float)
    return _lagged_sums(known, known, lags)


def autocorrelations(values: Floats, lags: int) -> Floats:
    """Give the ACF from lag 0. A value whose partner falls in a gap is left out of that lag's divisor too.

    Otherwise gaps would pull every correlation toward zero, and unevenly, which the PACF shows as false spikes.
    """
    if np.ptp(present(values)) < _ROUNDING:
        return np.eye(1, lags + 1)[0]
    centred, gaps = np.nan_to_num(values - np.nanmean(values)), np.isnan(values).astype(float)
    squares = centred**2
    unpaired = (_lagged_sums(squares, gaps, lags) + _lagged_sums(gaps, squares, lags)) / 2 if gaps.any() else 0
    return _lagged_sums(centred, centred, lags) / np.maximum(squares.sum() - unpaired, _ROUNDING**2)


def partial_autocorrelations(correlations: Floats) -> Floats:
    """Give the PACF from lag 1, by Durbin and Levinson. It stops where gaps make the correlations contradict."""
    partials, predictor, unexplained = np.full(len(correlations) - 1, np.nan), np.zeros(0), 1.0
    for lag in range(1, len(correlations)):
        partial = (correlations[lag] - predictor @ correlations[lag - 1 : 0 : -1]) / unexplained
        if not abs(partial) < 1:
            break
        partials[lag - 1] = partial
        predictor = np.append(predictor - partial * predictor[::-1], partial)
        unexplained *= 1 - partial**2
    return partials


@remembered(32)
def _band_across_gaps(gaps: bytes, memory: float, lags: int) -> Floats:
    """Return the PACF's 95% limits, from seeded AR(1) series with the same gaps, for which no formula serves."""
    hidden = np.frombuffer(gaps, bool)
    noise = np.random.default_rng(0).standard_normal((_SIMULATIONS, len(hidden)))
    made_up = np.where(hidden, np.nan, signal.lfilter([1], [1, -memory], noise))
    partials = np.array([partial_autocorrelations(autocorrelations(row, lags)) for row in made_up])
    misses = np.nan_to_num(partials - memory * np.eye(1, lags), nan=1)
    return np.quantile(np.abs(misses), 1 - SIGNIFICANT, axis=0)


def correlogram(values: Floats, season: int) -> Correlogram:
    """Correlate to lag 36 or two seasons, but never past half the values, where too few pairs are left."""
    count = len(present(values))
    if count < _FEWEST_VALUES:
        raise InputError(
            f"Only {count} values are left to correlate, and at least {_FEWEST_VALUES} are needed. "
            "Lower d or D, shorten the holdout, or load a longer series."
        )
    lags = min(max(_USUAL_LAGS, 2 * season), count // 2)
    gaps = np.isnan(values)
    if len(runs(gaps)) <= max(_FEW_GAPS, _SCATTERED * len(values)):
        # Judged by its own pairs, one lag can contradict another, which sends the PACF toward ±1.
        correlations = autocorrelations(np.where(gaps, np.nanmean(values), values), lags)
        noise = pacf_band = np.full(lags, _Z_95 / np.sqrt(count))
    else:
        correlations, pairs = autocorrelations(values, lags), _pairs(values, lags)
        noise = (_Z_95 / np.sqrt(pairs + np.arange(lags + 1)))[1:]
        memory = np.tanh(np.arctanh(np.clip(correlations[1], -0.99, 0.99)).round(1))  # so that nearby γ share the work
        pacf_band = np.maximum(noise, _band_across_gaps(gaps.tobytes(), memory, lags))
        correlations = np.where(pairs > 0, correlations, np.nan)
    bartlett = noise * np.sqrt(1 + 2 * np.nancumsum(np.r_[0, correlations[1:-1] ** 2]))
    return Correlogram(correlations[1:], partial_autocorrelations(correlations), bartlett, pacf_band, noise)


class LjungBox(NamedTuple):
    statistic: float
    lag: int
    degrees_of_freedom: int
    p_value: float

    def __str__(self) -> str:
        if np.isnan(self.p_value):
            return "There are too few residuals to test."
        found = "show no pattern" if self.p_value >= SIGNIFICANT else "show a pattern, so other orders may do better"
        return (
            f"The residuals {found} (Ljung-Box {p_value_words(self.p_value)} at lag {self.lag}, "
            f"{self.degrees_of_freedom} degrees of freedom)."
        )


def ljung_box(residuals: Floats, season: int, fitted: int) -> LjungBox:
    """Test at the lag of R's checkresiduals: two seasons (10 without one), at most n/5, at least `fitted` + 3."""
    count = len(present(residuals))
    usual = 2 * season if season > 1 else _LAGS_WITHOUT_SEASON
    lag = max(min(usual, round(count / _VALUES_A_LAG)), fitted + _SPARE_LAGS)
    pairs = _pairs(residuals, lag)
    lags = np.flatnonzero(pairs)[1:]
    freedom = len(lags) - fitted
    if lag >= count or freedom < 1:
        return LjungBox(np.nan, lag, lag - fitted, np.nan)
    divisors = pairs[lags] + lags
    statistic = float(np.sum(divisors * (divisors + 2) * autocorrelations(residuals, lag)[lags] ** 2 / pairs[lags]))
    return LjungBox(statistic, lag, freedom, float(special.chdtrc(freedom, statistic)))
