"""Autocorrelations of a series that may have gaps, and the Ljung-Box test."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forecasting.core.arrays import Floats, Ints, present
from forecasting.core.errors import InputError
from forecasting.core.lazy import special, stattools
from forecasting.series.units import p_value_words

_FEWEST_VALUES = 4


@dataclass(frozen=True, eq=False)
class Correlogram:
    """From lag 1 on. The bands are 95% limits: Bartlett's for the ACF, white noise's for the PACF."""

    acf: Floats
    pacf: Floats
    count: int

    @property
    def lags(self) -> Ints:
        return np.arange(1, len(self.acf) + 1)

    @property
    def noise_band(self) -> float:
        return float(1.96 / np.sqrt(self.count))

    @property
    def acf_band(self) -> Floats:
        return self.noise_band * np.sqrt(1 + 2 * np.cumsum(np.r_[0, self.acf[:-1] ** 2]))


def autocorrelations(values: Floats, lags: int) -> Floats:
    """From lag 0, over the pairs available. One divisor for all lags keeps the PACF within ±1."""
    if np.ptp(present(values)) < 1e-11:  # constant, but for rounding
        return np.eye(1, lags + 1)[0]
    return stattools.acf(values, nlags=lags, missing="conservative")


def correlogram(values: Floats, season: int) -> Correlogram:
    """To lag 36 or two seasons, but never past half the values, where too few pairs are left."""
    count = len(present(values))
    if count < _FEWEST_VALUES:
        raise InputError(
            f"Only {count} values are left to correlate, and at least {_FEWEST_VALUES} are needed. "
            "Lower d or D, shorten the holdout, or load a longer series."
        )
    lags = min(max(36, 2 * season), count // 2)
    correlations = autocorrelations(values, lags)
    return Correlogram(correlations[1:], stattools.levinson_durbin(correlations, lags, isacov=True)[2][1:], count)


class LjungBox(NamedTuple):
    statistic: float
    lag: int
    degrees_of_freedom: int
    p_value: float

    def __str__(self) -> str:
        if np.isnan(self.p_value):
            return "There are too few residuals to test."
        found = "show no pattern" if self.p_value >= 0.05 else "show a pattern, so other orders may do better"
        return (
            f"The residuals {found} (Ljung-Box {p_value_words(self.p_value)} at lag {self.lag}, "
            f"{self.degrees_of_freedom} degrees of freedom)."
        )


def ljung_box(residuals: Floats, season: int, fitted: int) -> LjungBox:
    """At the lag of R's checkresiduals: two seasons (10 without one), at most n/5, at least `fitted` + 3."""
    count = len(present(residuals))
    lag = max(min(2 * season if season > 1 else 10, round(count / 5)), fitted + 3)
    if lag >= count:
        return LjungBox(np.nan, lag, lag - fitted, np.nan)
    statistic = float(stattools.q_stat(autocorrelations(residuals, lag)[1:], count)[0][-1])
    return LjungBox(statistic, lag, lag - fitted, float(special.chdtrc(lag - fitted, statistic)))
