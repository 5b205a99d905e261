"""The scale that the model works on: a logarithm where values are well above their noise, and linear through zero."""

from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import TINY, Floats, median, present, robust_deviation, root_mean_square
from forecasting.series.periods import Frequency

_FEWEST_RECENT = 6  # values to judge the recent size by, where a year has fewer
_FEWEST_CHANGES = 3  # to judge the noise by
_COLLAPSED = 20  # the size is at most this many times the last few values
_LEAST_KNEE = 0.05  # of the size
_KNEE_DEVIATIONS = 3  # the knee of a noisy series, in its usual changes
_FURTHEST = 40  # on the scale, so that no path overflows
_USUAL_NOISE, _ITS_WEIGHT = 0.12, 2  # what is expected of a series with few values, and how many changes that counts as
_CAUTION = 40  # with n changes to go by, chance alone can make the noise look 1 + 40 / n times too small in variance
_LEAST_NOISE = 0.002


def _relative_changes(values: Floats, lag: int) -> Floats:
    sizes = (np.abs(values[lag:]) + np.abs(values[:-lag])) / 2
    return present(np.abs(values[lag:] - values[:-lag]) / (sizes + TINY))


class Scale(NamedTuple):
    """At the series' recent size the scale is 0, and a small difference on it is a proportion."""

    size: float
    knee: float  # under this the scale is close to linear

    @classmethod
    def of(cls, values: Floats, frequency: Frequency) -> Self:
        known, recent = np.abs(present(values)), max(frequency.per_year, _FEWEST_RECENT)
        size = median(known[-recent:]) or float(known.mean()) or 1.0
        size = min(size, _COLLAPSED * median(known[-_FEWEST_CHANGES:]) or size)
        changes = (_relative_changes(values, lag)[-3 * recent :] for lag in (1, frequency.season))
        noise = _KNEE_DEVIATIONS * min((median(each) for each in changes if len(each) >= _FEWEST_CHANGES), default=0.0)
        lately = known[-3 * recent :]
        sparse = _KNEE_DEVIATIONS * np.mean(lately == 0) ** 2 * lately.max()  # its mean matters, not its usual value
        return cls(size, size * (_LEAST_KNEE + noise * min(noise, 1)) + sparse)

    @property
    def _stretch(self) -> float:
        return float(np.hypot(1, self.knee / self.size))

    def apply(self, values: Floats) -> Floats:
        return (np.arcsinh(values / self.knee) - np.arcsinh(self.size / self.knee)) * self._stretch

    def invert(self, scaled: Floats) -> Floats:
        return self.knee * np.sinh(
            np.clip(scaled / self._stretch + np.arcsinh(self.size / self.knee), -_FURTHEST, _FURTHEST)
        )

    def moved(self, values: Floats, change: Floats) -> Floats:
        """Much as if multiplied by exp(change), where the values are far from zero."""
        return self.invert(self.apply(values) + change) if change.any() else values + change


def _size(changes: Floats, terms: int) -> float:
    """Of the noise that would make changes of so many terms vary as these do. Few of them say little."""
    count = len(present(changes))
    trust = count / (count + _ITS_WEIGHT) if count >= _FEWEST_CHANGES else 0
    deviation = robust_deviation(changes) or root_mean_square(changes)  # most of a sparse series' are 0
    return float(max(deviation / np.sqrt(terms), _LEAST_NOISE) ** trust * _USUAL_NOISE ** (1 - trust))


def first_guesses(scaled: Floats, season: int) -> tuple[float, float]:
    """At the noise and at the size of the seasons, by how much of each change was there a season earlier."""
    changes = np.diff(scaled)
    renewed, whole = changes[season:] - changes[:-season], _size(changes, 2)
    if (count := len(present(renewed))) < _FEWEST_CHANGES:
        return whole, 0.0
    noise = min(whole, _size(renewed, 4))
    return noise, max(0.0, whole**2 - (1 + _CAUTION / count) * noise**2) ** 0.5
