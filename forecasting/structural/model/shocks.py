"""Shocks: a value out of line, a jump of the level, and a lasting change in one period of the season.

Each is weighed against there being none, as in de Jong and Penzer (1998), and taken in part while it is uncertain.
"""

from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import Floats, Ints, Mask

ONE_OFF, SHIFT, RECURRING = range(3)
LIKELY = 0.5  # the chance from which a shock is shown as an event
CERTAIN_SHIFT = 1.0  # the variance of one that the user has marked

# Rules of thumb.
_LOG_ODDS = np.array([[-3.5], [-4.5], [-6.0]])  # of each kind in a month: about 3%, 1% and 0.2%
_USUAL_SIZE, _USUAL_DEVIATIONS = 0.3, 4  # of a shock: a proportion, and a multiple of the noise
_LEAST_ERROR = 0.025  # so that even in a very smooth series a shock is a tenth or more
_NEGLIGIBLE = -2.5  # log odds
_SURE, _PLAINLY_LESS = 30, 5  # the same
_MOST_PRECISE = 100  # a sure shock's variance, as a multiple of its square
_TINY = 1e-9


def _log_odds(per_year: int) -> Floats:
    """Shifts are no more frequent for being looked for in shorter periods."""
    return _LOG_ODDS - np.log([1.0, max(per_year / 12, 1.0), 1.0])[:, None]


def chance_of_lasting(size: float, per_year: int) -> float:
    """Give the chance that a shock in the last period is a shift. One of many times is far more often an error."""
    odds = _log_odds(per_year)[:, 0]
    return float(1 / (1 + np.exp(odds[ONE_OFF] - odds[SHIFT]) * (1 + size**4)))


class Shocks(NamedTuple):
    """A row for each kind, and a column a period."""

    variances: Floats
    chances: Floats
    allowed: Mask

    @classmethod
    def none(cls, allowed: Mask) -> Self:
        return cls(np.zeros(allowed.shape), np.zeros(allowed.shape), allowed)

    def likely(self, kind: int) -> Mask:
        return self.chances[kind] > LIKELY

    def log_prior(self, per_year: int) -> float:
        return float(self.chances.sum(axis=1) @ _log_odds(per_year)[:, 0])

    @property
    def usual_variances(self) -> Floats:
        """No larger than a shock is expected to be."""
        return np.minimum(self.variances, _USUAL_SIZE**2)

    def weighed(self, scores: Floats, information: Floats, noise: float, per_year: int) -> Self:
        """Those that are taken are weighed again, and the plainest of the others join them."""
        information = np.maximum(information, _TINY)
        sizes = scores / information
        errors = np.maximum(1 / information - self.variances, _TINY)  # the sizes' variances, had there been no shock
        doubts = errors + _LEAST_ERROR**2
        spreads = np.maximum(sizes**2, _USUAL_SIZE**2 + (_USUAL_DEVIATIONS * noise) ** 2) / doubts
        odds = _log_odds(per_year) + (sizes**2 / doubts * spreads / (spreads + 1) - np.log1p(spreads)) / 2
        odds[~self.allowed | (odds < _NEGLIGIBLE)] = -np.inf
        taken = self.variances > 0
        chances = (taken | _plainest(np.where(taken, -np.inf, odds))) / (1 + np.exp(-odds.clip(-_SURE, _SURE)))
        chances[np.isinf(odds)] = 0
        # The variance at which the filter takes this share of a shock's size.
        shares = chances * (1 - 1 / (1 + _MOST_PRECISE * spreads))
        return type(self)(errors * shares / np.maximum(1 - shares, _TINY**2), chances, self.allowed)

    def without_refuted(self, places: Ints) -> Self:
        """A change has not lasted if the same period of a later season would have to be a one-off."""
        allowed = self.allowed.copy()
        for at in np.flatnonzero(self.likely(RECURRING)):
            allowed[RECURRING, at] &= not (self.likely(ONE_OFF) & (places == places[at]))[at + 1 :].any()
        return self._replace(allowed=allowed)


def _plainest(odds: Floats) -> Mask:
    """One large shock makes its neighbours look odd too, so only the best of each neighbourhood and size is taken."""
    best = odds.max(axis=0)
    around = np.concatenate([[-np.inf] * 2, best, [-np.inf] * 2])
    peaks = (best > np.maximum(around[:-4], around[1:-3])) & (best >= np.maximum(around[3:-1], around[4:]))
    return (odds == best) & peaks & (best >= min(best.max() / 2, best.max() - _PLAINLY_LESS))
