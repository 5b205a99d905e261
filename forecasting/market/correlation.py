"""Shocks that move together as the series have, drawn for each series on its own.

A series' shock is a blend of one shared set of draws, a set for each past period, weighted by its own surprise
in that period. Two series' shocks then correlate exactly as their surprises did, with no matrix to build or share.
"""

from functools import lru_cache

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.models.forecast import PATHS
from forecasting.series import Series
from forecasting.structural.model.fit import structure_of

_WINDOW = 60  # periods, by convention: five years of months
_PATHS_OF_LONG_HORIZONS = 400  # days and weeks: two years of paths for each of a thousand series must fit in memory
_FEWEST_SURPRISES = 6  # a rule of thumb; with fewer, a series' shocks are independent of the others'


@lru_cache(maxsize=1)
def _shared_draws(horizon: int, paths: int) -> Floats:
    """By step, path and past period; a period's place is its ordinal modulo the window."""
    return np.random.default_rng(1).standard_normal((horizon, paths, _WINDOW), np.float32)  # type: ignore[return-value]


def correlated_shocks(series: Series, horizon: int) -> Floats:
    paths = PATHS if series.frequency.per_year <= 12 else _PATHS_OF_LONG_HORIZONS
    surprises = structure_of(series).learnt.surprises[-_WINDOW:]
    known = ~np.isnan(surprises)
    if known.sum() < _FEWEST_SURPRISES or not np.nanstd(surprises) > 0:
        return np.random.default_rng(series.seed).standard_normal((paths, horizon))
    weights = np.zeros(_WINDOW, np.float32)
    weights[(series.end.ordinal - np.arange(len(surprises))[::-1]) % _WINDOW] = np.nan_to_num(
        surprises - np.nanmean(surprises)
    ) / np.nanstd(surprises)
    return (_shared_draws(horizon, paths) @ (weights / np.linalg.norm(weights))).T.astype(float)
