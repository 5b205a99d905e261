"""What an analysis comes to: its comparison, backtest, advice and forecast. Each is remembered by its inputs."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache

import pandas as pd

from forecasting.analysis import methods
from forecasting.analysis.analysis import Analysis
from forecasting.analysis.assumptions import assumptions
from forecasting.analysis.own import final_fit
from forecasting.analysis.summing import sum_of
from forecasting.analysis.whatif import baseline
from forecasting.evaluation import backtest as rolling
from forecasting.evaluation.holdout import Comparison, compare
from forecasting.models import Advisor
from forecasting.models.advisor.model import Advice
from forecasting.models.base import fitted
from forecasting.models.forecast import Forecast
from forecasting.series import Series
from forecasting.structural import effects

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


def history(analysis: Analysis) -> Series:
    """What the forecast follows: without a period in progress, or a member that failed."""
    return (sum_of(analysis).series if len(analysis.names) > 1 else analysis.series).completed


def forecast(analysis: Analysis) -> Forecast:
    own = baseline(analysis, analysis.horizon).forecast
    return replace(own, assume=lambda: assumptions(analysis.with_plan(measure="series")))


def parts(analysis: Analysis) -> pd.DataFrame:
    """Of the actuals and of that forecast."""
    series = history(analysis)
    table = effects.parts(series, baseline(analysis).point, plain=not analysis.tuning.adjust)
    return table.iloc[: len(series) + analysis.horizon]


def description(analysis: Analysis) -> str:
    if len(analysis.names) == 1:
        return final_fit(analysis).description
    return f"{methods.chosen(analysis).title} for each of {len(analysis.names):,} series, added up"
