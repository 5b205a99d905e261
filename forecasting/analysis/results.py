"""What an analysis comes to: its comparison, backtest, advice and forecast. Each is remembered by its inputs."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from forecasting.analysis import methods
from forecasting.analysis.analysis import Analysis
from forecasting.evaluation import backtest as rolling
from forecasting.evaluation.holdout import Comparison, compare
from forecasting.models import Advisor
from forecasting.models.advisor.model import Advice
from forecasting.models.base import Fit, fitted
from forecasting.models.forecast import Forecast

_compared = lru_cache(maxsize=32)(lambda series, models, *how: compare(series, dict(models), *how))
_forecast = lru_cache(maxsize=8)(lambda fit, horizon: fit.forecast(horizon))


def comparison(analysis: Analysis) -> Comparison:
    """As the Compare page is set."""
    tuning = analysis.tuning
    return _compared(analysis.series, tuple(methods.compared(analysis).items()), tuning.holdout, tuning.one_step)


def comparison_of(analysis: Analysis, names: Iterable[str]) -> Comparison:
    """Of some methods, always from a fixed origin."""
    models = tuple((name, methods.named(analysis, name)) for name in names)
    return _compared(analysis.series, models, analysis.tuning.holdout, False)


def backtest(analysis: Analysis, progress: Callable[[float], object] = lambda done: None) -> rolling.Backtest:
    return rolling.backtest(analysis.series, methods.compared(analysis), progress=progress)


def advice(analysis: Analysis) -> Advice:
    return fitted(methods.as_set(analysis, Advisor()), analysis.series)


def final_fit(analysis: Analysis) -> Fit:
    """The chosen method, refitted on all the data."""
    return fitted(methods.chosen(analysis), analysis.series)


def forecast(analysis: Analysis) -> Forecast:
    return _forecast(final_fit(analysis), analysis.horizon)
