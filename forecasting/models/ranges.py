"""Paths around a forecast, from the structural model's own uncertainty."""

import numpy as np

from forecasting.core.arrays import TINY, Floats
from forecasting.models.forecast import margin_scores, ranked_like
from forecasting.models.limits import lowest_value
from forecasting.structural.model.prospect import Prospect

_TAILS = 0.05  # an error of z deviations is 1 + 0.05 z² times as large; tuned across many series
_LEAST_SHARE = 0.5  # or a forecast that nears zero would lose its range


def at_scores(prospect: Prospect, centre: Floats, scores: Floats) -> Floats:
    """Give each period's value at each of a column of rising, equally likely normal scores."""
    factor, ordinary = prospect.error_factor, centre - prospect.allowance
    whole = np.sqrt(np.einsum("ij,ij->j", factor, factor)) + TINY
    luck = prospect.luck**2 / whole  # its part of the error, which is an amount and may take the win under zero
    heavy = scores * (1 + _TAILS * scores**2)
    values = prospect.structure.scale.moved(ordinary, heavy * (whole - luck)) + heavy * (luck * prospect.sizes)
    # The forecast is to be the mean, which errors in proportion and a floor at zero would lift.
    mean = np.maximum(values, lowest_value(prospect.structure.series)).mean(axis=0)
    share = np.divide(ordinary, mean, out=np.ones(len(mean)), where=(ordinary > 0) & (mean > ordinary))
    return values * np.maximum(share, _LEAST_SHARE) + prospect.allowance


def paths(prospect: Prospect, centre: Floats, shocks: Floats) -> Floats:
    if not shocks.any():
        return np.tile(centre, (len(shocks), 1))
    values = ranked_like(shocks @ prospect.error_factor, at_scores(prospect, centre, margin_scores()[0]))
    if not (recovery := prospect.structure.learnt.recovery).moves:
        return values
    change = recovery.ahead(shocks) - prospect.recovered
    return prospect.structure.scale.moved(values - prospect.allowance, change) + prospect.allowance
