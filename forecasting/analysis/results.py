"""What an analysis comes to: its forecast, and the parts of that."""

from dataclasses import replace

import pandas as pd

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.assumptions import assumptions
from forecasting.analysis.methods import model_of
from forecasting.analysis.own import final_fit
from forecasting.analysis.summing import sum_of
from forecasting.analysis.whatif import baseline
from forecasting.models.forecast import Forecast
from forecasting.series import Series
from forecasting.structural import effects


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
    return f"{model_of(analysis.tuning, analysis.method).title} for each of {len(analysis.names):,} series, added up"
