"""One series' part in a portfolio: its forecast, its record and its flags."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.adjustment.cleaning import clean
from forecasting.analysis import Analysis, methods
from forecasting.analysis.whatif import planning_fit
from forecasting.core.errors import InputError
from forecasting.models import SeasonalNaive
from forecasting.models.base import Fit, Model, fitted, refitted
from forecasting.models.calibration import calibration_split
from forecasting.planning.ledger import Ledger
from forecasting.portfolio.correlation import correlated_shocks
from forecasting.series import Series

_FEWEST_VALUES = 8  # two seasons of quarters, for a series that has no season


@dataclass(frozen=True, eq=False)
class Member:
    ledger: Ledger  # with paths that correlate with the other members'
    forecast: pd.DataFrame  # as for the series alone
    error: float  # backtest MAPE
    benchmark_error: float  # seasonal naive's
    flags: tuple[str, ...]


def _backtest_error(model: Model[Fit], series: Series) -> float:
    """In percent, at the cutoffs that calibrating the ranges has already fitted."""
    split = calibration_split(series)
    return refitted(model, split, calibrated=False).miss if split.in_percent else np.nan


def _flags(model: Model[Fit], fit: Fit) -> list[str]:
    series, flags = fit.source, []
    with suppress(InputError):
        for cutoff in calibration_split(series).cutoffs[-1:]:
            expected = fitted(model, series.head(cutoff)).forecast(1, series.head(len(series) - 1), calibrated=False)
            lower, upper = (
                expected.point + fit.widening * (expected.bounds[side] - expected.point)
                for side in ("lower_95", "upper_95")
            )
            latest = series.observed[-1]
            if (latest < lower or latest > upper) and not np.isclose(latest, expected.point):
                flags.append(f"latest {series.frequency.noun} {'below' if latest < lower else 'above'} its range")
    shifts = [event for event in clean(series).disruptions.events if event.kind == "shift"]
    flags += ["level shift"] * any(series.end - series.frequency.per_year < event.first for event in shifts)
    flags += ["too short"] * (series.observed_count < max(2 * series.season, _FEWEST_VALUES))
    return flags + ["closed"] * series.ends_closed


def forecast_member(analysis: Analysis) -> Member:
    fit, model = planning_fit(analysis), methods.chosen(analysis)
    series, forecast = fit.source, fit.forecast(analysis.horizon)
    paths = forecast.simulate(correlated_shocks(series, analysis.horizon))
    error, benchmark = (_backtest_error(each, series) for each in (model, SeasonalNaive()))
    ledger = Ledger.of(series, forecast.point, paths.astype(np.float32))  # half the memory
    return Member(ledger, forecast.to_frame(), error, benchmark, tuple(_flags(model, fit)))
