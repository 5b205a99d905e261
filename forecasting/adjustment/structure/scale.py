"""The scale that the model works on: a logarithm where values are well above their noise, and linear through zero."""

from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import Floats, median, present, robust_deviation
from forecasting.series.periods import Frequency

_FEWEST_RECENT = 6  # values to judge the recent size by, where a year has fewer
_FEWEST_CHANGES = 3  # to judge the noise by
_LEAST_KNEE = 0.05  # of the size
_KNEE_DEVIATIONS = 3  # the knee of a noisy series, in its usual changes
_FURTHEST = 40  # on the scale, so that no path overflows
_USUAL_NOISE, _ITS_WEIGHT = 0.12, 2  # what is expected of a series with few values, and how many changes that counts as
_LEAST_NOISE = 0.002


class Scale(NamedTuple):
    """At the series' recent size the scale is 0, and a small difference on it is a proportion."""

    size: float
    knee: float  # under this the scale is close to linear

    @classmethod
    def of(cls, values: Floats, frequency: Frequency) -> Self:
        known, recent = np.abs(present(values)), max(frequency.per_year, _FEWEST_RECENT)
        size = median(known[-recent:]) or float(known.mean()) or 1.0
        changes = (present(values[lag:] - values[:-lag])[-3 * recent :] for lag in (1, frequency.season))
        change = min((median(np.abs(each)) for each in changes if len(each) >= _FEWEST_CHANGES), default=0.0)
        noise = _KNEE_DEVIATIONS * change / size
        return cls(size, size * (_LEAST_KNEE + noise * min(noise, 1)))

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
        return self.invert(self.apply(values) + change) if change.any() else values


def noise_of(scaled: Floats, season: int) -> float:
    """A first guess at the noise, from the changes between periods or, if smaller, their changes over a season."""
    changes = np.diff(scaled)
    guesses = [
        robust_deviation(each) / np.sqrt(terms)
        for each, terms in ((changes, 2), (changes[season:] - changes[:-season], 4))
        if len(present(each)) >= _FEWEST_CHANGES * terms // 2
    ]
    trust = bool(guesses) * (1 - _ITS_WEIGHT / (len(present(changes)) + _ITS_WEIGHT))
    return float(max(min(guesses, default=0), _LEAST_NOISE) ** trust * _USUAL_NOISE ** (1 - trust))
