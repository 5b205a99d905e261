"""The forecast of an analysis' series on its own, even if that is a total."""

from functools import lru_cache

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.days import paced
from forecasting.analysis.methods import model_of
from forecasting.models.base import MAX_HORIZON, Fit, fitted
from forecasting.planning.ledger import Ledger


def final_fit(analysis: Analysis) -> Fit:
    """The chosen method, refitted on all the data."""
    return paced(analysis, fitted(model_of(analysis.tuning, analysis.method), analysis.series))


def planning_horizon(analysis: Analysis) -> int:
    """Enough to finish this fiscal year and the next."""
    per_year = analysis.series.frequency.per_year
    return min(max(analysis.horizon, 2 * per_year + 2 * (per_year > 12)), MAX_HORIZON)


@lru_cache(maxsize=16)
def ledger_of(fit: Fit, horizon: int) -> Ledger:
    forecast = fit.forecast(horizon)
    return Ledger.of(fit.source, forecast.point, forecast.paths)
