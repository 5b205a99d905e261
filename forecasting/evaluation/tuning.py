"""A quick backtest inside the training data, to tell whether a change of settings helped."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from forecasting.core.caching import remembered
from forecasting.core.errors import InputError
from forecasting.models import Sarima
from forecasting.models.base import Fit, Model, refitted
from forecasting.models.rolling import Replay, Split
from forecasting.series import Series

_CUTOFFS = 3  # few enough to follow a control
_HORIZON_WITHOUT_SEASON = 3
_SHORTEST_IN_HORIZONS = 6  # a shorter series is tested on a shorter horizon


def tuning_split(training: Series) -> Split:
    """Split the training data to look a season ahead, from cutoffs half a horizon apart."""
    season = training.season if training.season > 1 else _HORIZON_WITHOUT_SEASON
    horizon = max(1, min(season, len(training) // _SHORTEST_IN_HORIZONS))
    return Split.rolling(training, horizon, max(1, horizon // 2), _CUTOFFS)


@remembered(256)
def tuning_record(model: Model[Fit], training: Series) -> Replay:
    split = tuning_split(training)
    if np.isnan(split.actual).all():
        raise InputError("The end of the training data has no observed values to test on. Change the holdout.")
    record = refitted(model, split)
    if record.failures:
        raise InputError(f"It cannot be backtested. {record.failure}")
    return record


def errors_by_gamma(model: Sarima, training: Series, gammas: Iterable[float]) -> Iterator[tuple[float, float]]:
    """Return the tuning error of the same orders at each γ that can be fitted."""
    for gamma in sorted(gammas):
        with suppress(InputError):
            yield gamma, tuning_record(model.replace(gamma=gamma), training).miss
