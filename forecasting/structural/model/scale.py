"""The scale that the model works on: a logarithm where values are well above their noise, and linear through zero."""

from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import (
    TINY,
    Floats,
    by_season,
    median,
    median_along,
    present,
    robust_deviation,
    root_mean_square,
)
from forecasting.series.periods import Frequency

_FEWEST_RECENT = 6  # values to judge the recent size by, where a year has fewer
_FEWEST_CHANGES = 3  # to judge the noise by
_COLLAPSED = 20  # the size is at most this many times the last few values
_LEAST_KNEE = 0.05  # of the size
_KNEE_DEVIATIONS = 3  # the knee of a noisy series, in its usual changes
_OFTEN_NEGATIVE = 0.05  # the share of negative values at which the knee is as high as the size
_FURTHEST = 40  # on the scale, so that no path overflows
_USUAL_NOISE, _ITS_WEIGHT = 0.12, 2  # what is expected of a series with few values, and how many changes that counts as
_CAUTION = 40  # with n changes to go by, chance alone can make the noise look 1 + 40 / n times too small in variance
_GROWTH_QUARTERS, _CONVINCING_QUARTERS = 12, 8  # four quarters of growth on a year before may be a single step
_OFTEN_UNCHANGED = 0.2  # with more changes of 0 than this, their median says nothing of the noise
_LEAST_NOISE = 0.002


def _relative_changes(values: Floats, lag: int) -> Floats:
    sizes = (np.abs(values[lag:]) + np.abs(values[:-lag])) / 2
    return present(np.abs(values[lag:] - values[:-lag]) / (sizes + TINY))


def _steady_fall(values: Floats, frequency: Frequency) -> float:
    """Give the amount by which a year has been under the one before, in three quarters of the last two years."""
    lag = frequency.year_lag
    falls = np.sort(present(values[:-lag] - values[lag:])[-max(2 * lag, _FEWEST_RECENT) :])
    return max(float(falls[len(falls) // 4]), 0.0) if len(falls) >= max(2 * lag, _FEWEST_RECENT) else 0.0


class Scale(NamedTuple):
    """The model's scale. It is 0 at the series' recent size, and a small difference on it is a proportion."""

    size: float
    knee: float  # under this the scale is close to linear

    @classmethod
    def of(cls, values: Floats, frequency: Frequency) -> Self:
        known, recent = np.abs(present(values)), max(frequency.per_year, _FEWEST_RECENT)
        size = median(known[-recent:]) or float(known.mean()) or 1.0
        size = min(size, _COLLAPSED * median(known[-_FEWEST_CHANGES:]) or size)
        changes = (_relative_changes(values, lag)[-3 * recent :] for lag in (1, frequency.season))
        noise = _KNEE_DEVIATIONS * min((median(row) for row in changes if len(row) >= _FEWEST_CHANGES), default=0.0)
        lately, longer = known[-3 * recent :], values[-10 * recent :]
        # Each of these brings a series near zero, where a logarithm would make too much of it.
        sparse = _KNEE_DEVIATIONS * (1 - np.count_nonzero(lately) / len(lately)) ** 2 * lately.max()
        losses = min(max(int(np.count_nonzero(longer < 0)) - 2, 0) / len(longer) / _OFTEN_NEGATIVE, 1)
        fall = _steady_fall(values, frequency)
        falling = _KNEE_DEVIATIONS * fall * min(fall / size, 1) ** 2
        return cls(size, size * (_LEAST_KNEE + noise * min(noise, 1) + losses) + sparse + falling)

    @property
    def _stretch(self) -> float:
        return float(np.hypot(1, self.knee / self.size))

    def apply(self, values: Floats) -> Floats:
        return (np.arcsinh(values / self.knee) - np.arcsinh(self.size / self.knee)) * self._stretch

    def invert(self, scaled: Floats) -> Floats:
        return self.knee * np.sinh(
            np.clip(scaled / self._stretch + np.arcsinh(self.size / self.knee), -_FURTHEST, _FURTHEST)
        )

    def slope_at(self, values: Floats | float) -> Floats:
        """Give the amount that a small step on the scale stands for at each value: far from zero, the value itself."""
        return np.hypot(values, self.knee) / self._stretch

    def moved(self, values: Floats, change: Floats) -> Floats:
        """Move values along the scale. Far from zero, that is much like multiplying them by exp(change)."""
        return self.invert(self.apply(values) + change) if change.any() else values + change


def _is_often_unchanged(changes: Floats) -> bool:
    return bool(np.count_nonzero(changes == 0) > _OFTEN_UNCHANGED * np.count_nonzero(~np.isnan(changes)))


def _size(changes: Floats, terms: int) -> float:
    """Estimate the noise that would make changes of so many terms vary as these do. Few of them say little."""
    count = len(present(changes))
    trust = count / (count + _ITS_WEIGHT) if count >= _FEWEST_CHANGES else 0
    deviation = 0.0 if _is_often_unchanged(changes) else robust_deviation(changes)
    deviation = deviation or root_mean_square(changes)
    return float(max(deviation / np.sqrt(terms), _LEAST_NOISE) ** trust * _USUAL_NOISE ** (1 - trust))


def first_guesses(scaled: Floats, season: int) -> tuple[float, float]:
    """Guess at the noise and the size of the seasons, by how much of each change was there a season earlier."""
    changes = np.diff(scaled)
    renewed, whole = changes[season:] - changes[:-season], _size(changes, 2)
    if (count := len(present(renewed))) < _FEWEST_CHANGES:
        return whole, 0.0
    if _is_often_unchanged(changes) and np.count_nonzero(renewed == 0) < count * (1 - _OFTEN_UNCHANGED):
        return whole, 0.0  # a few amounts among zeros meet in the same period by chance
    noise = min(whole, _size(renewed, 4))
    return noise, max(0.0, whole**2 - (1 + _CAUTION / count) * noise**2) ** 0.5


def steady_growth(scaled: Floats, frequency: Frequency) -> float:
    """Give the size of the last years' yearly growth, the less the more it has differed from quarter to quarter."""
    lag, quarter = frequency.year_lag, max(frequency.per_year // 4, 1)
    changes = (scaled[lag:] - scaled[:-lag])[-_GROWTH_QUARTERS * quarter :]
    by_quarter = present(median_along(by_season(changes[::-1], quarter)))
    if not len(by_quarter):
        return 0.0
    growth = median(by_quarter)
    spread = np.sqrt((np.sum((by_quarter - growth) ** 2) + _USUAL_NOISE**2) / len(by_quarter))
    seen = min(len(by_quarter) / _CONVINCING_QUARTERS, 1)
    return float(seen * abs(growth) * (abs(growth) / np.hypot(growth, spread)) ** 3)
