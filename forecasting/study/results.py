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
    """Compare the methods on the holdout, with the Compare page's settings."""
    tuning = analysis.tuning
    return _compared(analysis.series, tuple(_lineup(analysis, None).items()), tuning.holdout, tuning.one_step)


def comparison_of(analysis: Analysis, keys: Iterable[str] | None = None) -> Comparison:
    """Compare some methods, or all those on the Compare page, on the holdout from a fixed origin."""
    return _compared(analysis.series, tuple(_lineup(analysis, keys).items()), analysis.tuning.holdout, False)


def growing_backtest(analysis: Analysis) -> Iterator[rolling.Backtest]:
    return rolling.growing_backtest(analysis.series, _lineup(analysis, None), horizon=analysis.backtest_horizon)


def backtest(analysis: Analysis, keys: Iterable[str] | None = None) -> rolling.Backtest:
    """Return the Compare page's backtest, or only some of its methods."""
    return rolling.backtest(analysis.series, _lineup(analysis, keys), horizon=analysis.backtest_horizon)


def advice(analysis: Analysis) -> Advice:
    return fitted(Advisor(adjust=analysis.tuning.adjust), analysis.series)
