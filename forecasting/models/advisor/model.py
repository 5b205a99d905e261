"""The advisor as a forecasting method: nine classical methods, blended by the selector's probabilities."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.core.errors import InputError
from forecasting.models import classical
from forecasting.models.advisor.features import against_the_rest, shape_features
from forecasting.models.advisor.networks import shipped
from forecasting.models.base import Fit, Model
from forecasting.models.forecast import Forecast
from forecasting.models.moving_average import MovingAverage
from forecasting.models.normal import NormalFit
from forecasting.models.rolling import Split, replay
from forecasting.series import Series

GROUPS: dict[str, tuple[Model[NormalFit], ...]] = {
    "flexible trend": (classical.Holt(), classical.Winters(), classical.BrownTriple()),
    "linear trend": (classical.BrownDouble(), classical.Regression(), classical.Drift()),
    "level": (classical.AdjustedNaive(), MovingAverage(), classical.SimpleSmoothing()),
}
NINE = [model for models in GROUPS.values() for model in models]
_HORIZONS, _USUAL_HORIZON = {1: 6, 4: 8}, 18  # by season, as in the M-competition
_TESTED_PART = 4  # at most one value in this many is held back to test the methods
_LEAST_GAP = 0.2  # of the usual error, so that a gap far below the noise does not count as agreement
_FEWEST_VALUES = 8  # leaves each method enough once some are held back


class Evidence(NamedTuple):
    fits: list[NormalFit]
    features: Floats  # the shape's, then each method's backtest error, then how far it strays from the others
    forecasts: Floats  # a row a method


def _forecast(model: Model[Fit], history: Series, horizon: int) -> Forecast:
    return model.fit(history).forecast(horizon, history)


def gather_evidence(series: Series) -> Evidence:
    """Fit and test the nine methods on a series that is already cleaned."""
    horizon, size = _HORIZONS.get(series.season, _USUAL_HORIZON), float(np.nanmean(np.abs(series.observed))) or 1.0

    models = [model.replace(adjust=False) for model in NINE]
    tested = min(horizon, series.observed_count // _TESTED_PART)
    cutoff = int(np.flatnonzero(series.status == 0)[-tested])
    split = Split(series, (cutoff,), len(series) - cutoff)
    records = [replay(split, partial(_forecast, model)) for model in models]
    if failure := max(record.failure for record in records):
        raise InputError(failure)
    errors = np.array([np.nanmean(np.abs(record.points - split.actual)) for record in records])
    fits = [model.fit(series) for model in models]
    ahead = np.array([fit.forecast(horizon).point for fit in fits])
    gaps = np.abs(ahead - np.median(ahead, axis=0)).mean(axis=1) + _LEAST_GAP * np.median(errors)
    features = [shape_features(series, horizon), against_the_rest(errors, size), against_the_rest(gaps, size)]
    return Evidence(fits, np.concatenate(features), ahead)


@dataclass(frozen=True, eq=False)
class Advice(NormalFit):
    fits: list[NormalFit]  # of the nine
    weights: Floats
    features: Floats

    def mean(self, history: Series, horizon: int) -> Floats:
        return self.weights @ np.array([fit.mean(history, horizon) for fit in self.fits])

    def error_factor(self, history: Series, horizon: int) -> Floats:
        """Blend the nine methods' error factors. They get the same shocks, so their errors do not cancel."""
        return np.tensordot(self.weights, [fit.error_factor(history, horizon) for fit in self.fits], 1)

    @property
    def probabilities(self) -> pd.DataFrame:
        groups = [group for group, models in GROUPS.items() for _ in models]
        return pd.DataFrame({"group": groups, "method": [model.name for model in NINE], "probability": self.weights})

    @property
    def pick(self) -> Model[Fit]:
        return NINE[int(np.argmax(self.weights))]

    @property
    def description(self) -> str:
        return f"Nine methods weighted by probability, led by {self.pick.title}"


class Advisor(Model[Advice]):
    name = "advisor"
    title = "Advisor"

    def minimum_length(self, season: int) -> int:
        return _FEWEST_VALUES

    def _fit(self, series: Series) -> Advice:
        fits, features, forecasts = gather_evidence(series)
        return Advice(series, fits, shipped().selector.advise(features, forecasts), features)
