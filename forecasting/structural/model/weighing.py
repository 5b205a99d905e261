"""Weighs each possible shock against there being none, as in de Jong and Penzer (1998). Compiled by Numba.

Arrays have a row for each kind of shock, and a column a period.
"""

import numpy as np

from forecasting.core.arrays import Floats, Ints, Mask
from forecasting.core.compiling import compiled, inner
from forecasting.structural.model.shocks import LIKELY, ONE_OFF, RECURRING

# Rules of thumb.
_LEAST_ERROR = 0.025  # so that even in a very smooth series a shock is a tenth or more
_NEGLIGIBLE = -2.5  # log odds
_SURE, _PLAINLY_LESS = 30, 5  # the same
_MOST_PRECISE = 100  # a sure shock's variance, as a multiple of its square
_TINY = 1e-9


@inner
def _forbid_refuted(allowed: Mask, chances: Floats, places: Ints) -> None:
    """Forbid a change of season if the same period of a later season would then have to be a one-off."""
    for t in range(len(places)):
        if chances[RECURRING, t] > LIKELY:
            for later in range(t + 1, len(places)):
                if places[later] == places[t] and chances[ONE_OFF, later] > LIKELY:
                    allowed[RECURRING, t] = False


@compiled
def weighed(
    variances: Floats, chances: Floats, allowed: Mask, evidence: Floats, entries: Ints, prior_odds: Floats, usual: float
) -> tuple[Floats, Floats, Mask]:
    """Give the shocks' new variances and chances, and where they are still allowed. `usual` is a usual one's square."""
    kinds, count = variances.shape
    allowed = allowed.copy()
    _forbid_refuted(allowed, chances, entries[RECURRING])
    odds, errors, spreads = np.full((kinds, count), -np.inf), np.zeros((kinds, count)), np.zeros((kinds, count))
    best, best_of_all = np.full(count + 4, -np.inf), -np.inf  # of those not yet taken, with two more at each end
    for t in range(count):
        for kind in range(kinds):
            information = max(evidence[1, t, entries[kind, t]], _TINY)
            square = (evidence[0, t, entries[kind, t]] / information) ** 2
            errors[kind, t] = max(1 / information - variances[kind, t], _TINY)  # had there been no shock
            doubt = errors[kind, t] + _LEAST_ERROR**2
            spread = spreads[kind, t] = max(square, usual) / doubt
            if allowed[kind, t] and prior_odds[kind] + square / doubt / 2 >= _NEGLIGIBLE:
                log_odds = prior_odds[kind] + (square / doubt * spread / (spread + 1) - np.log1p(spread)) / 2
                odds[kind, t] = log_odds if log_odds >= _NEGLIGIBLE else -np.inf
            if variances[kind, t] == 0:
                best[t + 2] = max(best[t + 2], odds[kind, t])
        best_of_all = max(best_of_all, best[t + 2])

    # One large shock makes its neighbours look odd too, so only the best of each neighbourhood and size is taken.
    least = min(best_of_all / 2, best_of_all - _PLAINLY_LESS)
    new_variances, new_chances = np.zeros((kinds, count)), np.zeros((kinds, count))
    for t in range(count):
        log_odds = best[t + 2]
        is_plainest = log_odds > max(best[t], best[t + 1]) and log_odds >= max(best[t + 3], best[t + 4], least)
        for kind in range(kinds):
            if odds[kind, t] > -np.inf and (variances[kind, t] > 0 or (is_plainest and odds[kind, t] == log_odds)):
                new_chances[kind, t] = 1 / (1 + np.exp(-min(odds[kind, t], _SURE)))
                # The variance at which the filter takes this share of a shock's size.
                share = new_chances[kind, t] * (1 - 1 / (1 + _MOST_PRECISE * spreads[kind, t]))
                new_variances[kind, t] = errors[kind, t] * share / max(1 - share, _TINY**2)
    return new_variances, new_chances, allowed
