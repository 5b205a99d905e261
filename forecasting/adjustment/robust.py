"""Seasonal indices that a closure, a spike or a level shift does not move."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forecasting.adjustment.seasonal import SeasonalIndices, centred_average
from forecasting.core.arrays import TINY, Floats, by_season, interpolate, median_along, present, robust_deviation
from forecasting.series import Series

# Rules of thumb.
MEMORY = 3  # cycles, over which a cycle's weight halves
_FEWEST_CYCLES = 1.5
_ROUNDS = 2  # of finding the trend from the indices, and the indices from the trend
_TREND_DEVIATIONS = 3  # a value pulls the trend as if it lay no further out
_HUBER_DEVIATIONS = 1.5  # beyond this, a value's weight in an index falls with its distance

_SIGMA_PER_MEAN_MISS = 1.25  # of a normal distribution: √(π / 2)


def running_median(values: Floats, reach: int) -> Floats:
    """Over `reach` periods on each side, or as many as there are."""
    padded = np.concatenate([np.full(reach, np.nan), values, np.full(reach, np.nan)])
    return median_along(sliding_window_view(padded, 2 * reach + 1))


def robust_seasons(values: Floats, season: int, memory: float = np.inf) -> Floats:
    """Additive indices by position. Each cycle's weight halves over `memory` cycles of age.

    They are shrunk toward zero by as much as noise could explain them.
    """
    indices = np.zeros(season)
    if season == 1 or len(present(values)) < _FEWEST_CYCLES * season:
        return indices
    position = np.arange(len(values)) % season
    effects = by_season(values - running_median(values, season // 2), season)
    indices = np.nan_to_num(median_along(effects.T))
    ages = by_season(np.arange(len(values))[::-1] / season, season)
    for _ in range(_ROUNDS):
        level = running_median(values - indices[position], max(2, season // 4))
        misses = values - indices[position] - level
        bound = _TREND_DEVIATIONS * robust_deviation(misses[misses != 0])
        tamed = interpolate(level + misses.clip(-bound, bound))
        trend = centred_average(np.pad(tamed, season // 2, "mean", stat_length=max(1, season // 3)), season)
        effects = by_season(values - trend[season // 2 :][: len(values)], season)
        centre = median_along(effects.T)
        spread = _SIGMA_PER_MEAN_MISS * np.nanmean(np.abs(effects - centre))
        weights = np.nan_to_num(
            0.5 ** (ages / memory) * np.minimum(1, _HUBER_DEVIATIONS * spread / (np.abs(effects - centre) + TINY))
        )
        totals = np.maximum(weights.sum(axis=0), TINY)
        indices = (weights * np.nan_to_num(effects)).sum(axis=0) / totals
        indices -= indices.mean()
    cycles = len(present(values)) / season
    noise = np.nansum(weights * (effects - indices) ** 2) / totals.sum() * cycles / (cycles - 1)
    error = noise * np.mean(((weights / totals) ** 2).sum(axis=0))
    return indices * max(0.0, 1 - error / max(indices.var(), TINY))


def recent_seasons(series: Series) -> SeasonalIndices:
    """Robust indices in which recent cycles count most: ratios for a positive series, differences for any other."""
    memory = max(MEMORY, series.frequency.per_year / series.season / 4)  # a quarter's worth of weekdays
    if not series.is_positive:
        return SeasonalIndices(robust_seasons(series.observed, series.season, memory), additive=True)
    return SeasonalIndices(np.exp(robust_seasons(np.log(series.observed), series.season, memory)), additive=False)
