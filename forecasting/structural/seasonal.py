"""Classical seasonal indices, and the one season-aware fill for methods that cannot skip a gap."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from forecasting.core.arrays import Floats, by_season, interpolate, present

STRONG_SEASON = 0.64  # the seasonal strength at which R's nsdiffs takes a difference
_ROUNDS = 4  # across a gap the trend needs the indices, and they need the trend: a few rounds settle both
_FLAT = 1e-9  # variation around the trend that is this small a share of the whole is rounding error


def centred_average(values: Floats, season: int) -> Floats:
    """Take the 2×season moving average (a plain one for an odd season), with NaN where it runs off an end."""
    weights = np.ones(season) if season % 2 else np.r_[0.5, np.ones(season - 1), 0.5]
    average = np.full(len(values), np.nan)
    if len(values) >= len(weights):
        average[season // 2 : len(values) - season // 2] = np.convolve(values, weights / season, "valid")
    return average


@dataclass(frozen=True, eq=False)
class SeasonalIndices:
    """One index for each position in the season, counted from the series' first period."""

    indices: Floats
    additive: bool

    @classmethod
    def of(cls, observed: Floats, season: int, additive: bool = False) -> Self:
        """Take ratios to the centred average, or differences if asked or if a value is not positive.

        With under two seasons of values the indices are neutral.
        """
        known = present(observed)
        additive = additive or bool(known.min() <= 0)
        found = cls(np.full(season, 0.0 if additive else 1.0), additive)
        if season == 1 or len(known) < 2 * season:
            return found
        for _ in range(1 if len(known) == len(observed) else _ROUNDS):
            trend = centred_average(found.fill(observed), season)
            effects = by_season(observed - trend if additive else observed / trend, season)
            counts = (~np.isnan(effects)).sum(axis=0)
            means = np.where(counts > 0, np.nansum(effects, axis=0) / np.maximum(counts, 1), found.indices)
            found = cls(means - means.mean() if additive else means / means.mean(), additive)
        return found

    def at(self, first: int, length: int) -> Floats:
        return self.indices[np.arange(first, first + length) % len(self.indices)]

    def remove(self, values: Floats) -> Floats:
        indices = self.at(0, len(values))
        return values - indices if self.additive else values / indices

    def restore(self, adjusted: Floats, first: int = 0) -> Floats:
        indices = self.at(first, adjusted.shape[-1])
        return adjusted + indices if self.additive else adjusted * indices

    def fill(self, observed: Floats) -> Floats:
        return np.where(np.isnan(observed), self.restore(interpolate(self.remove(observed))), observed)


def fill(observed: Floats, season: int) -> Floats:
    """Fill gaps along a straight line in the seasonally adjusted series."""
    return SeasonalIndices.of(observed, season).fill(observed) if np.isnan(observed).any() else observed


def seasonal_strength(values: Floats, season: int) -> float:
    """Return the share, from 0 to 1, of the variance around the trend that the seasons explain, adjusted as R² is."""
    detrended = values - centred_average(fill(values, season), season)
    count = len(present(detrended))
    if season == 1 or count <= season or np.nanstd(detrended) <= _FLAT * np.nanstd(values):
        return 0.0
    remainder = SeasonalIndices.of(values, season, additive=True).remove(detrended)
    return max(0.0, float(1 - np.nanvar(remainder) / np.nanvar(detrended) * (count - 1) / (count - season)))
