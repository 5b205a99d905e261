"""What the networks know of a series. No feature depends on its units."""

import numpy as np
from numpy.polynomial.polynomial import polyfit, polyval

from forecasting.core.arrays import Floats, interpolate
from forecasting.series import Series
from forecasting.structural.cleaning import recent_seasons
from forecasting.structural.seasonal import seasonal_strength

SHAPE_FEATURES = (
    "Length",
    "Periods in a season",
    "Strength of the seasons",
    "Straightness of the trend",
    "Growth against noise",
    "Recent growth against noise",
    "Agreement of recent and overall growth",
    "Bend in the trend",
    "Noise against level",
    "Momentum of changes",
    "Share of turning points",
    "Distance from the trend line",
)
# Conventions, which the shipped networks were trained with: run `make advisor` after changing one.
_TINY = 1e-7  # against levels of the order of 1; it keeps ratios and logarithms finite
_LEAST_NOISE = 1e-3
_FEWEST_RECENT = 4
_FURTHEST_LOG_RATIO = 2  # about 7 times the median, or a seventh


def _ratio(top: float, bottom: float) -> float:
    return float(top / (bottom + _TINY))


def shape_features(series: Series, horizon: int) -> Floats:
    levels = interpolate(recent_seasons(series).remove(series.observed))
    levels = levels / (np.abs(levels).mean() or 1)
    time, changes = np.linspace(-1, 1, len(levels)), np.diff(levels)
    line, curve = (levels - polyval(time, polyfit(time, levels, degree)) for degree in (1, 2))
    noise, centred, recent = changes.std(), changes - changes.mean(), levels[-max(horizon, _FEWEST_RECENT) :]
    growth = np.arcsinh(_ratio(changes.mean() * horizon**0.5, noise))
    recent_growth = np.arcsinh(_ratio(polyfit(np.arange(len(recent)), recent, 1)[1] * horizon**0.5, noise))
    return np.array(
        [
            np.log(len(levels) / horizon),
            np.log(series.season),
            seasonal_strength(series.observed, series.season),
            1 - _ratio(line.std(), levels.std()) ** 2,
            growth,
            recent_growth,
            np.tanh(growth) * np.tanh(recent_growth),
            1 - _ratio(curve.std(), line.std()) ** 2,
            np.log(noise + _LEAST_NOISE),
            _ratio(centred[1:] @ centred[:-1], centred @ centred),
            np.mean(changes[1:] * changes[:-1] < -(_TINY**2)),
            _ratio(line[-1], line.std()),
        ]
    )


def against_the_rest(amounts: Floats, size: float) -> Floats:
    """Give each method's amount as a logarithm of its ratio to the methods' median, kept within bounds."""
    logs = np.log(amounts / size + _TINY)
    return (logs - np.median(logs)).clip(-_FURTHEST_LOG_RATIO, _FURTHEST_LOG_RATIO)
