"""Shocks: a value out of line, a jump of the level, and a lasting change in one period of the season.

Each is weighed against there being none, and taken in part while it is uncertain.
"""

from functools import cache
from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import Floats, Ints, Mask
from forecasting.core.lazy import weighing

ONE_OFF, SHIFT, RECURRING = range(3)
LIKELY = 0.5  # the chance from which a shock is shown as an event
CERTAIN_SHIFT = 1.0  # the variance of one that the user has marked

# Rules of thumb.
_LOG_ODDS = np.array([-3.5, -4.5, -6.0])  # of each kind in a month: about 3%, 1% and 0.2%
_USUAL_SIZE, _USUAL_DEVIATIONS = 0.3, 4  # of a shock: a proportion, and a multiple of the noise


@cache
def _log_odds(per_year: int) -> Floats:
    """Give each kind's prior odds in a period. Shifts are no more frequent for being sought in shorter ones."""
    return _LOG_ODDS - np.log([1.0, max(per_year / 12, 1.0), 1.0])


def chance_of_lasting(size: float, per_year: int) -> float:
    """Give the chance that a shock in the last period is a shift. One of many times is far more often an error."""
    odds = _log_odds(per_year)
    return float(1 / (1 + np.exp(odds[ONE_OFF] - odds[SHIFT]) * (1 + size**4)))


class Shocks(NamedTuple):
    """The shocks found so far. Arrays have a row for each kind, and a column for each period."""

    variances: Floats
    chances: Floats
    allowed: Mask

    @classmethod
    def none(cls, allowed: Mask) -> Self:
        return cls(np.zeros(allowed.shape), np.zeros(allowed.shape), allowed)

    def likely(self, kind: int) -> Mask:
        return self.chances[kind] > LIKELY

    def log_prior(self, per_year: int) -> float:
        return float(self.chances.sum(axis=1) @ _log_odds(per_year))

    @property
    def usual_variances(self) -> Floats:
        """The variances, capped at what a shock is expected to be."""
        return np.minimum(self.variances, _USUAL_SIZE**2)

    def weighed(self, evidence: Floats, entries: Ints, noise: float, per_year: int) -> Self:
        """Weigh again those that are taken, and let the plainest of the others join them."""
        usual = _USUAL_SIZE**2 + (_USUAL_DEVIATIONS * noise) ** 2
        return type(self)(*weighing.weighed(*self, evidence, entries, _log_odds(per_year), usual))
