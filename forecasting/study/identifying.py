"""What the Identify page sets beside its plots: the model that the choice leads to, and its error at other γ."""

from collections.abc import Callable
from typing import NamedTuple

from forecasting.analysis.analysis import Analysis
from forecasting.evaluation.tuning import errors_by_gamma, tuning_record
from forecasting.identification.view import View, view_of
from forecasting.models import Sarima
from forecasting.models.base import fitted
from forecasting.models.rolling import Replay
from forecasting.models.sarima.fit import SarimaFit
from forecasting.study import methods

_CURVE = (-0.5, -0.25, 0.0, 0.33, 0.5, 0.75, 1.0, 1.25, 1.5)  # the error bends gently, so a few points draw it


def view(analysis: Analysis) -> View:
    return view_of(methods.identified(analysis), methods.choice(analysis), analysis.tuning.sarima.shift)


class Outcome(NamedTuple):
    model: Sarima
    fit: SarimaFit
    record: Replay
    curve: dict[float, float]  # the backtest error by γ, at the model's orders


def outcome(analysis: Analysis, between_fits: Callable[[], object] = lambda: None) -> Outcome:
    training, model, curve = methods.training(analysis), methods.sarima_as_fitted(analysis), {}
    record = tuning_record(model, training)
    for gamma, miss in errors_by_gamma(model, training, {*_CURVE, model.gamma, methods.suggestion(analysis).gamma}):
        curve[gamma] = miss
        between_fits()
    return Outcome(model, fitted(model, training), record, curve)
