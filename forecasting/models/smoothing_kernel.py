"""The recursions of exponential smoothing, compiled by Numba."""

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.core.compiling import compiled

_LEAST_LEVEL = 1e-6  # keeps seasonal ratios finite


@compiled
def smooth(values: Floats, horizon: int, start: Floats, rates: Floats, season: int, ratios: bool) -> Floats:
    """Give the one-step forecast of each value, and then `horizon` forecasts from the last.

    `start` is the level and trend before the first value. `rates` is α, β*, γ* and φ in the component form of Hyndman
    and Athanasopoulos. The seasonal indices start neutral.
    """
    level, trend = start[0], start[1]
    alpha, beta, gamma, phi = rates[0], rates[1], rates[2], rates[3]
    indices, forecasts = np.zeros(season), np.zeros(len(values) + horizon)
    for position in range(season):
        indices[position] = 1.0 if ratios else 0.0
    position = 0
    for t in range(len(forecasts)):
        index, trend = indices[position], phi * trend
        level += trend
        forecasts[t] = level * index if ratios else level + index
        if t < len(values):
            step = alpha * ((values[t] / index if ratios else values[t] - index) - level)
            level, trend = level + step, trend + beta * step
            seen = max(values[t], _LEAST_LEVEL) / max(level, _LEAST_LEVEL) if ratios else values[t] - level
            indices[position] += gamma * (seen - index)
        position = position + 1 if position + 1 < season else 0
    return forecasts
