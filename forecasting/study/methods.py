"""An analysis' methods as the study tests them, on its training data."""

from typing import TypeVar

from forecasting.analysis import Analysis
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


def cleaning(analysis: Analysis) -> Cleaning | None:
    """Return the adjustment of SARIMA's training data, or None if it takes the file's values."""
    return sarima_of(analysis.tuning).cleaning_of(training(analysis).completed)


def sarima(analysis: Analysis) -> TunedSarima:
    """Return SARIMA as it is tested: on the values that Identify draws, with no further holdout of its own."""
    return sarima_of(analysis.tuning).replace(holdout=0, adjust=cleaning(analysis) is not None)


def identified(analysis: Analysis) -> Series:
    return sarima(analysis).identified(training(analysis))


def choice(analysis: Analysis) -> Choice:
    return sarima(analysis).choice(training(analysis))


def suggestion(analysis: Analysis) -> Choice:
    automatic = SarimaSettings(shift=analysis.tuning.sarima.shift)
    return sarima(analysis).replace(settings=automatic).choice(training(analysis))


def sarima_as_fitted(analysis: Analysis) -> Sarima:
    """Return the current model with nothing left to search, so that it stays the same when settings move."""
    return sarima(analysis).specification(training(analysis))


def can_drift(analysis: Analysis) -> bool:
    """Whether SARIMA can have a drift. That takes one difference: with none there is a mean, and two remove it."""
    _, d, seasonal_d = choice(analysis)
    return d + seasonal_d == 1


def with_sarima_values(analysis: Analysis, adjust: bool) -> Analysis:
    """Choose adjusted values or the file's for SARIMA alone."""
    return analysis.with_setting("tuning.sarima.adjust", None if adjust == analysis.tuning.adjust else adjust)


def with_orders_by_hand(analysis: Analysis, by_hand: bool) -> Analysis:
    """Fix the orders that the search found, or search them again. γ, d and D stay as they are."""
    found = SarimaSettings.of(sarima_as_fitted(analysis)) if by_hand else SarimaSettings()
    settings = analysis.tuning.sarima.replace(orders=found.orders, drift=found.drift, window=found.window)
    return analysis.with_setting("tuning.sarima", settings)


def with_sarima(analysis: Analysis, model: Sarima) -> Analysis:
    """Make that very model the current one."""
    return with_sarima_values(analysis.with_setting("tuning.sarima", SarimaSettings.of(model)), model.adjust)


def pinned(analysis: Analysis) -> dict[str, Sarima]:
    """Return the pinned models by label."""
    found: dict[str, Sarima] = {}
    for model in analysis.rivals.pinned:
        found[free_key(model.label, found)] = model
    return found


def forecasting_with(analysis: Analysis, key: str) -> Analysis:
    """Make a compared method or pinned model the one that forecasts."""
    if model := pinned(analysis).get(key):
        return with_sarima(analysis, model).replace(method=Sarima.name)
    return analysis.replace(method=key)


def as_set(analysis: Analysis, model: ModelType) -> ModelType:
    return model if analysis.tuning.adjust else model.replace(adjust=False)


def named(analysis: Analysis, key: str) -> Model[Fit]:
    """Return the method or pinned model that has this key, set up as it is tested."""
    if model := pinned(analysis).get(key):
        return model.replace(calibrate=True)
    return sarima(analysis) if key == Sarima.name else model_of(analysis.tuning, key)


def compared(analysis: Analysis) -> list[str]:
    """Return the keys of the study's four, the pinned models and, unless the study is in force, the other methods."""
    wanted = set() if analysis.study else {model.name for model in COMPARED} | set(analysis.rivals.added)
    return list(dict.fromkeys([*STUDY_METHODS, *pinned(analysis), *(name for name in METHODS if name in wanted)]))
