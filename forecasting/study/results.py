"""The comparison, the backtest and the advice of an analysis. Each is remembered by its inputs."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from forecasting.analysis.analysis import Analysis
from forecasting.evaluation import backtest as rolling
from forecasting.evaluation.holdout import Comparison, compare
from forecasting.models import Advisor
from forecasting.models.advisor.model import Advice
from forecasting.models.base import fitted
from forecasting.study import methods

_compared = lru_cache(maxsize=32)(lambda series, models, *how: compare(series, dict(models), *how))


def comparison(analysis: Analysis) -> Comparison:
    """As the Compare page is set."""
    tuning = analysis.tuning
    return _compared(analysis.series, tuple(methods.compared(analysis).items()), tuning.holdout, tuning.one_step)


def comparison_of(analysis: Analysis, names: Iterable[str]) -> Comparison:
    """Of some methods, always from a fixed origin."""
    models = tuple((name, methods.named(analysis, name)) for name in names)
    return _compared(analysis.series, models, analysis.tuning.holdout, False)


def backtest(analysis: Analysis, progress: Callable[[float], object] = lambda done: None) -> rolling.Backtest:
    return rolling.backtest(
        analysis.series, methods.compared(analysis), progress=progress, horizon=analysis.backtest_horizon
    )


def advice(analysis: Analysis) -> Advice:
    return fitted(methods.as_set(analysis, Advisor()), analysis.series)
