"""Paths around a forecast, from the structural model's own uncertainty."""

from typing import NamedTuple

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.models.forecast import normal_scores
from forecasting.series import Series
from forecasting.structural.model.fit import Structure

# Tuned across many series.
_WIDTH = 0.95
_TAILS = 0.05  # shocks that are yet to come make an error of z deviations 1 + 0.05 z² times as large
_HALF_LIFE_YEARS = 0.5  # of a surprise's weight in the recent size of surprises
_USUAL_WEIGHT = 6  # how many surprises of the usual size are counted besides
_LARGEST_SURPRISE = 3  # deviations; a shock counts as this


def _recent_size(structure: Structure) -> float:
    """Of the model's surprises, against what it expects: over 1 if the series has lately been wilder than of old."""
    surprises, shocked = structure.learnt.surprises, structure.learnt.shocks.chances.max(axis=0)
    known = ~np.isnan(surprises)
    squares = np.maximum(np.minimum(surprises**2, _LARGEST_SURPRISE**2), shocked * _LARGEST_SURPRISE**2)[known]
    half_life = max(_HALF_LIFE_YEARS * structure.series.frequency.per_year, _USUAL_WEIGHT)
    weights = 0.5 ** (np.arange(len(squares))[::-1] / half_life)
    return float(np.sqrt((weights @ squares + _USUAL_WEIGHT) / (weights.sum() + _USUAL_WEIGHT)))


def _heavy(scores: Floats) -> Floats:
    return scores * (1 + _TAILS * scores**2)


class Spread(NamedTuple):
    structure: Structure
    history: Series
    centre: Floats

    def _factor(self) -> Floats:
        width = 0 if self.structure.is_constant else _WIDTH * _recent_size(self.structure)
        return width * self.structure.error_factor(self.history, len(self.centre))

    def at_scores(self, scores: Floats) -> Floats:
        return self.structure.scale.moved(self.centre, _heavy(scores) * np.linalg.norm(self._factor(), axis=0))

    def paths(self, shocks: Floats) -> Floats:
        if not shocks.any():
            return np.tile(self.centre, (len(shocks), 1))
        factor, recovery = self._factor(), self.structure.learnt.recovery
        errors = normal_scores(shocks @ factor, _heavy) * np.linalg.norm(factor, axis=0)
        if recovery.moves:
            errors += recovery.ahead(shocks) - recovery.expected(len(self.centre))
        return self.structure.scale.moved(self.centre, errors)
