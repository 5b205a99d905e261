"""The models that an analysis' settings specify, and the training data that completes what is left automatic."""

from functools import lru_cache
from typing import TypeVar

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.settings import SarimaSettings
from forecasting.evaluation.holdout import holdout_length
from forecasting.identification.suggest import Choice, suggest
from forecasting.models import COMPARED, METHODS, STUDY_METHODS, AutoSarima, MovingAverage, NeuralNetwork, Sarima
from forecasting.models.base import Fit, Model, fitted
from forecasting.models.lineup import free_key
from forecasting.models.sarima.model import specification_of
from forecasting.series import Series
from forecasting.structural.cleaning import Cleaning

ModelType = TypeVar("ModelType", bound=Model[Fit])
_suggested = lru_cache(maxsize=256)(suggest)


def holdout(analysis: Analysis) -> int:
    return holdout_length(analysis.series, analysis.tuning.holdout)


def training(analysis: Analysis) -> Series:
    return _head(analysis.series, len(analysis.series) - holdout(analysis))


_head = lru_cache(maxsize=32)(Series.head)  # so that its statuses are detected once


def cleaning(analysis: Analysis) -> Cleaning | None:
    """Of the training data for SARIMA, if it is adjusted."""
    return AutoSarima(adjust=analysis.tuning.adjust).cleaning_of(training(analysis))


def identified(analysis: Analysis) -> Series:
    """The training data as SARIMA sees it."""
    return cleaned.series if (cleaned := cleaning(analysis)) else training(analysis)


def choice(analysis: Analysis) -> Choice:
    """γ, d and D as set, with the rest suggested from the training data."""
    given = analysis.tuning.sarima
    return _suggested(identified(analysis), given.gamma, given.d, given.seasonal_d, given.shift)


def suggestion(analysis: Analysis) -> Choice:
    return _suggested(identified(analysis), None, None, None, analysis.tuning.sarima.shift)


def as_set(analysis: Analysis, model: ModelType) -> ModelType:
    return model if analysis.tuning.adjust else model.replace(adjust=False)


def can_drift(analysis: Analysis) -> bool:
    """One difference turns a steady trend into a constant. With none there is a mean, and two remove it."""
    _, d, seasonal_d = choice(analysis)
    return d + seasonal_d == 1


def sarima(analysis: Analysis) -> Sarima | AutoSarima:
    given, adjust = analysis.tuning.sarima, analysis.tuning.adjust
    if given.orders is None:
        return AutoSarima(gamma=given.gamma, shift=given.shift, d=given.d, seasonal_d=given.seasonal_d, adjust=adjust)
    (p, q, seasonal_p, seasonal_q), (gamma, d, seasonal_d) = given.orders, choice(analysis)
    return Sarima(
        order=(p, d, q),
        seasonal_order=(seasonal_p, seasonal_d, seasonal_q) if analysis.series.season > 1 else (0, 0, 0),
        gamma=gamma,
        shift=given.shift,
        drift=given.drift and can_drift(analysis),
        window=given.window,
        adjust=adjust,
        calibrate=True,
    )


def sarima_as_fitted(analysis: Analysis) -> Sarima:
    """The current model with nothing left to search, so that it stays the same when settings move."""
    return specification_of(fitted(sarima(analysis), training(analysis)))


def with_sarima(analysis: Analysis, model: Sarima) -> Analysis:
    """With that very model as the current one, set by hand."""
    adjust = analysis.tuning.adjust if model.adjust == bool(cleaning(analysis)) else model.adjust
    return analysis.replace(tuning=analysis.tuning.replace(sarima=SarimaSettings.of(model), adjust=adjust))


def pinned(analysis: Analysis) -> dict[str, Sarima]:
    """By label."""
    found: dict[str, Sarima] = {}
    for model in analysis.rivals.pinned:
        found[free_key(model.label, found)] = model
    return found


def named(analysis: Analysis, method: str) -> Model[Fit]:
    if method == Sarima.name:
        return sarima(analysis)
    tuned: dict[str, Model[Fit]] = {
        NeuralNetwork.name: analysis.tuning.network,
        MovingAverage.name: analysis.tuning.average,
    }
    return as_set(analysis, tuned.get(method, METHODS[method]))


def chosen(analysis: Analysis) -> Model[Fit]:
    """The one that makes the forecast."""
    return named(analysis, analysis.method)


def compared(analysis: Analysis) -> dict[str, Model[Fit]]:
    """The study's four, and then, unless the study is in force, the pinned models and the other methods."""
    four = {name: named(analysis, name) for name in STUDY_METHODS}
    if analysis.study:
        return four
    wanted = {model.name for model in COMPARED} | set(analysis.rivals.added)
    pins = {label: model.replace(calibrate=True) for label, model in pinned(analysis).items()}
    return four | pins | {name: named(analysis, name) for name in METHODS if name in wanted}
