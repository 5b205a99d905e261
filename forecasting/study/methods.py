"""The models that an analysis' settings specify, and the training data that completes what is left automatic."""

from typing import TypeVar

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.methods import TunedSarima, model_of, sarima_of, training_of
from forecasting.analysis.settings import SarimaSettings
from forecasting.evaluation.holdout import holdout_length
from forecasting.identification.suggest import Choice
from forecasting.models import COMPARED, METHODS, STUDY_METHODS, Sarima
from forecasting.models.base import Fit, Model
from forecasting.models.lineup import free_key
from forecasting.series import Series
from forecasting.structural.cleaning import Cleaning

ModelType = TypeVar("ModelType", bound=Model[Fit])


def holdout(analysis: Analysis) -> int:
    return holdout_length(analysis.series, analysis.tuning.holdout)


def training(analysis: Analysis) -> Series:
    return training_of(analysis.series, analysis.tuning.holdout)


def sarima(analysis: Analysis) -> TunedSarima:
    """SARIMA as it is tested: whatever it is fitted to is its training data."""
    return sarima_of(analysis.tuning).replace(holdout=0)


def cleaning(analysis: Analysis) -> Cleaning | None:
    """The adjustment of SARIMA's training data, if it is adjusted."""
    return sarima(analysis).cleaning_of(training(analysis).completed)


def identified(analysis: Analysis) -> Series:
    return sarima(analysis).identified(training(analysis))


def choice(analysis: Analysis) -> Choice:
    return sarima(analysis).choice(training(analysis))


def suggestion(analysis: Analysis) -> Choice:
    automatic = SarimaSettings(shift=analysis.tuning.sarima.shift)
    return sarima(analysis).replace(settings=automatic).choice(training(analysis))


def sarima_as_fitted(analysis: Analysis) -> Sarima:
    """The current model with nothing left to search, so that it stays the same when settings move."""
    return sarima(analysis).specification(training(analysis))


def named(analysis: Analysis, method: str) -> Model[Fit]:
    """The method as it is tested."""
    return sarima(analysis) if method == Sarima.name else model_of(analysis.tuning, method)


def as_set(analysis: Analysis, model: ModelType) -> ModelType:
    return model if analysis.tuning.adjust else model.replace(adjust=False)


def can_drift(analysis: Analysis) -> bool:
    """One difference turns a steady trend into a constant. With none there is a mean, and two remove it."""
    _, d, seasonal_d = choice(analysis)
    return d + seasonal_d == 1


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


def compared(analysis: Analysis) -> dict[str, Model[Fit]]:
    """The study's four, and then, unless the study is in force, the pinned models and the other methods."""
    four = {name: named(analysis, name) for name in STUDY_METHODS}
    if analysis.study:
        return four
    wanted = {model.name for model in COMPARED} | set(analysis.rivals.added)
    pins = {label: model.replace(calibrate=True) for label, model in pinned(analysis).items()}
    return four | pins | {name: named(analysis, name) for name in METHODS if name in wanted}
