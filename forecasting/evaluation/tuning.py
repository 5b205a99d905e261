"""A quick backtest inside the training data, to tell whether a change of settings helped."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from forecasting.core.errors import InputError
from forecasting.evaluation.metrics import score
from forecasting.models.base import Fit, Model, fitted
from forecasting.series import Series

_FOLDS = 3


class TuningError(NamedTuple):
    error: float
    in_percent: bool  # MAPE or, where an actual of 0 leaves that undefined, MAE
    folds: int
    horizon: int


@lru_cache(maxsize=256)
def tuning_error(model: Model[Fit], training: Series) -> TuningError:
    """Refits at up to three cutoffs, half a horizon apart, which are the same for every model."""
    horizon = max(1, min(training.season if training.season > 1 else 3, len(training) // 6))
    cutoffs = [len(training) - horizon - fold * max(1, horizon // 2) for fold in range(_FOLDS)]
    cutoffs = [cutoff for cutoff in cutoffs if 2 * cutoff >= len(training)]
    actual = np.ravel([training.observed[cutoff : cutoff + horizon] for cutoff in cutoffs])
    if np.isnan(actual).all():
        raise InputError("The end of the training data has no observed values to test on. Change the holdout.")
    try:
        forecast = np.ravel([fitted(model, training.head(cutoff)).forecast(horizon).point for cutoff in cutoffs])
    except InputError:
        raise InputError("There is too little training data for a backtest. Load a longer series.") from None
    errors = score(actual, forecast)
    in_percent = not np.isnan(errors["mape"])
    return TuningError(errors["mape" if in_percent else "mae"], in_percent, len(cutoffs), horizon)
