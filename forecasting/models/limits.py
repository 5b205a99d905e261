"""What no forecast may pass: zero, unless the series has been under it, and the whole, if it is a share."""

import numpy as np

from forecasting.core.arrays import ROUNDING, Floats, median, present
from forecasting.series import Series

_SHARPNESS = 4  # of the bend toward the whole, which is hardly felt until two thirds of the way there


def _whole(series: Series, known: Floats) -> float:
    is_share = series.unit.share and series.unit.kind in ("hold", "rate")
    return next((whole for whole in (1.0, 100.0) if is_share and known.max() <= whole), np.inf)


def within_limits(series: Series, paths: Floats) -> Floats:
    """A share bends toward the whole instead of hitting it, so that its range keeps a width."""
    known = present(series.observed)
    if known.min() < 0:
        return paths
    if (whole := _whole(series, known)) < np.inf:
        usual = median(known[-series.frequency.per_year :])
        used = np.maximum(paths - usual, 0) / max(whole - usual, ROUNDING)
        paths = np.minimum(paths, usual) + (whole - usual) * used / (1 + used**_SHARPNESS) ** (1 / _SHARPNESS)
    return np.maximum(paths, 0)
