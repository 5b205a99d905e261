"""Shocks that move together as the series have, drawn for each series on its own.

A series' shock is a blend of one shared set of draws, a set for each past period, weighted by its own surprise
in that period. Two series' shocks then correlate exactly as their surprises did, with no matrix to build or share.
"""

import numpy as np
from numpy.typing import NDArray

from forecasting.core.arrays import Floats, present
from forecasting.core.caching import remembered
from forecasting.models.forecast import PATHS
from forecasting.series import Series
from forecasting.structural.model.fit import structure_of

_WINDOW = 60  # periods, by convention: five years of months
_PATHS_OF_LONG_HORIZONS = 400  # days and weeks: two years of paths for each of a thousand series must fit in memory
_FEWEST_SURPRISES = 6  # a rule of thumb; with fewer, a series' shocks are independent of the others'


@remembered(2)
def _shared_draws(horizon: int, paths: int) -> NDArray[np.float32]:
    """Draw by step, path and past period. A period's place is its ordinal modulo the window."""
    return np.random.default_rng(1).standard_normal((horizon, paths, _WINDOW), np.float32)


def correlated_shocks(series: Series, horizon: int) -> Floats:
    """Give standard normal shocks, a row a path. The second half of the paths mirrors the first."""
    paths = PATHS if series.frequency.per_year <= 12 else _PATHS_OF_LONG_HORIZONS
    surprises, per_year = structure_of(series).surprises, series.frequency.per_year
    # Seasons that are still being learnt surprise all series alike, so a first year counts only for want of more.
    surprises = surprises[np.clip(len(surprises) - per_year, 0, per_year) :][-_WINDOW:]
    known = present(surprises)
    if len(known) < _FEWEST_SURPRISES or known.min() == known.max():
        return np.random.default_rng(series.seed).standard_normal((horizon, paths)).T
    weights = np.zeros(_WINDOW, np.float32)
    places = (series.end.ordinal - np.arange(len(surprises))[::-1]) % _WINDOW
    weights[places[~np.isnan(surprises)]] = (known - known.mean()) / np.linalg.norm(known - known.mean())
    half = _shared_draws(horizon, paths // 2) @ weights
    return np.concatenate([half, -half], axis=1, dtype=float).T
