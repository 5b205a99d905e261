"""The comparison, the backtest and the advice of an analysis. Each is remembered by its inputs."""

from collections.abc import Iterable, Iterator

from forecasting.analysis import Analysis
from forecasting.core.caching import remembered
from forecasting.evaluation import backtest as rolling
from forecasting.evaluation.holdout import Comparison, compare
from forecasting.models import Advisor
from forecasting.models.advisor.model import Advice
from forecasting.models.base import Fit, Model, fitted
from forecasting.study import methods

_compared = remembered(32)(lambda series, models, *how: compare(series, dict(models), *how))


def _lineup(analysis: Analysis, keys: Iterable[str] | None) -> dict[str, Model[Fit]]:
    return {key: methods.named(analysis, key) for key in keys or methods.compared(analysis)}


def comparison(analysis: Analysis) -> Comparison:
    """The holdout as the Compare page is set."""
    tuning = analysis.tuning
    return _compared(analysis.series, tuple(_lineup(analysis, None).items()), tuning.holdout, tuning.one_step)


def comparison_of(analysis: Analysis, keys: Iterable[str] | None = None) -> Comparison:
    """The holdout from a fixed origin, for some methods or all those compared."""
    return _compared(analysis.series, tuple(_lineup(analysis, keys).items()), analysis.tuning.holdout, False)


def growing_backtest(analysis: Analysis) -> Iterator[rolling.Backtest]:
    return rolling.growing_backtest(analysis.series, _lineup(analysis, None), horizon=analysis.backtest_horizon)


def backtest(analysis: Analysis, keys: Iterable[str] | None = None) -> rolling.Backtest:
    """Compare's backtest, or some of its rows."""
    return rolling.backtest(analysis.series, _lineup(analysis, keys), horizon=analysis.backtest_horizon)


def advice(analysis: Analysis) -> Advice:
    return fitted(Advisor(adjust=analysis.tuning.adjust), analysis.series)
