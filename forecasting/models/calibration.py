"""Fits the width of a method's ranges to its own recent errors on the same series."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from forecasting.adjustment.cleaning import clean
from forecasting.core.arrays import Floats, present
from forecasting.core.errors import InputError
from forecasting.series import Series

Ranges = tuple[Floats, Floats, Floats]  # the lower 80% bound, the point and the upper
_STRIDES = {12: 3, 52: 4, 365: 7}  # by periods in a year
_CUTOFFS = 4
_PRIOR_HORIZONS = 2.0  # the model's own width counts as this many horizons of errors
_MEAN_MISS = 0.7979 / 1.2816  # a normal error's mean size, in half-widths of its 80% range


def stride(series: Series) -> int:
    """Backtests and calibration both step back by multiples of this, and so share their fits."""
    return _STRIDES.get(series.frequency.per_year, 1)


def backtest_horizon(series: Series) -> int:
    return 4 * stride(series)


def calibration_cutoffs(series: Series) -> list[int]:
    """Latest first, each with at least half the series before it."""
    cutoffs = (len(series) - 2 * back * stride(series) for back in range(1, _CUTOFFS + 1))
    return [cutoff for cutoff in cutoffs if 2 * cutoff >= len(series)]


def widening(series: Series, own_ranges: Callable[[Series], Ranges]) -> float:
    """Uses only `series`, so a forecast from any cutoff is calibrated on errors already known by then."""
    horizon, cleaning = backtest_horizon(series), clean(series)
    ordinary = np.where(cleaning.disruptions.left_out, np.nan, series.observed)
    steps = cleaning.disruptions.steps
    misses: list[float] = []
    for cutoff in calibration_cutoffs(series):
        if np.isnan(ordinary[cutoff - 1]):
            continue
        with suppress(InputError):
            ahead = slice(cutoff, cutoff + horizon)
            actual = ordinary[ahead] * np.exp(steps[ahead] - steps[cutoff - 1])  # as if no level shift had followed
            lower, point, upper = (values[: len(actual)] for values in own_ranges(series.head(cutoff)))
            half_width = np.where(actual > point, upper - point, point - lower)
            misses += present(
                np.abs(actual - point) / np.where(half_width > 1e-9 * np.abs(point), half_width, np.nan)
            ).tolist()
    if not misses:
        return 1.0
    trust = len(misses) / (len(misses) + _PRIOR_HORIZONS * horizon)
    return float(np.clip(np.mean(misses) / _MEAN_MISS, 0.25, 4) ** trust)
