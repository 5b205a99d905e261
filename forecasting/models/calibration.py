"""Fits the width of a method's ranges to its own recent errors on the same series."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from forecasting.core.arrays import present
from forecasting.models.rolling import Replay, Split, calibration_horizon, stride
from forecasting.series import Series
from forecasting.structural.disruptions import find_disruptions
from forecasting.structural.model.fit import structure_of

_CUTOFFS = 4
_PRIOR_HORIZONS = 2.0  # the model's own width counts as this many horizons of errors
_MEAN_MISS = 0.7979 / 1.2816  # a normal error's mean size, in half-widths of its 80% range
_MOST_CHANGE = 4  # either way, so that one wild year cannot make a range useless
_NO_WIDTH = 1e-9  # as a share of the forecast: rounding, not a range


def calibration_split(series: Series) -> Split:
    step = 2 * stride(series)
    return Split.rolling(series, calibration_horizon(series), step, _CUTOFFS, back=step)


def widening(series: Series, record_of: Callable[[Split], Replay]) -> float:
    """Give the factor for a range's width. It uses only `series`, and so only errors already known at a cutoff."""
    disruptions, split = find_disruptions(series), calibration_split(series)
    ordinary, steps = np.where(disruptions.left_out, np.nan, series.observed), disruptions.steps
    split = replace(split, cutoffs=tuple(cutoff for cutoff in split.cutoffs if not np.isnan(ordinary[cutoff - 1])))
    later_shifts = split.ahead(steps) - steps[np.array(split.cutoffs, int) - 1, None]
    actual = structure_of(series).scale.moved(split.ahead(ordinary), later_shifts)  # as if no level shift had followed
    record = record_of(split)
    point = record.points
    half_width = np.where(actual > point, record.bound("upper_80") - point, point - record.bound("lower_80"))
    misses = present(np.abs(actual - point) / np.where(half_width > _NO_WIDTH * np.abs(point), half_width, np.nan))
    if not len(misses):
        return 1.0
    trust = len(misses) / (len(misses) + _PRIOR_HORIZONS * split.horizon)
    return float(np.clip(misses.mean() / _MEAN_MISS, 1 / _MOST_CHANGE, _MOST_CHANGE) ** trust)
