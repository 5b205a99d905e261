"""One series' part in a portfolio: its forecast, its record and its flags."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.adjustment.cleaning import clean
from forecasting.analysis import Analysis
from forecasting.analysis.whatif import planning_fit
from forecasting.core.errors import InputError
from forecasting.evaluation.metrics import score
from forecasting.models import SeasonalNaive
from forecasting.models.base import Fit, Model, fitted
from forecasting.models.calibration import backtest_horizon, calibration_cutoffs
from forecasting.planning.ledger import Ledger
from forecasting.portfolio.correlation import correlated_shocks
from forecasting.series import Series


@dataclass(frozen=True, eq=False)
class Member:
    ledger: Ledger  # with paths that correlate with the other members'
    forecast: pd.DataFrame  # as for the series alone
    error: float  # backtest MAPE
    benchmark_error: float  # seasonal naive's
    flags: tuple[str, ...]


def _backtest_error(model: Model[Fit], series: Series) -> float:
    """At the cutoffs that calibrating the ranges has already fitted."""
    horizon, cutoffs = backtest_horizon(series), calibration_cutoffs(series)
    with suppress(InputError):
        if cutoffs:
            actual = [series.observed[cutoff : cutoff + horizon] for cutoff in cutoffs]
            points = [
                fitted(model, series.head(at)).forecast(len(known)).point
                for at, known in zip(cutoffs, actual, strict=True)
            ]
            return score(np.concatenate(actual), np.concatenate(points))["mape"]
    return np.nan


def _flags(model: Model[Fit], fit: Fit) -> list[str]:
    series, flags = fit.source, []
    with suppress(InputError):
        for cutoff in calibration_cutoffs(series)[:1]:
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
    flags += ["too short"] * (series.observed_count < max(2 * series.season, 8))
    return flags + ["closed"] * series.ends_closed


def forecast_member(analysis: Analysis) -> Member:
    fit, model = planning_fit(analysis), analysis.models[analysis.method]
    series, forecast = fit.source, fit.forecast(analysis.horizon)
    paths = forecast.simulate(correlated_shocks(series, analysis.horizon))
    error, benchmark = (_backtest_error(each, series) for each in (model, SeasonalNaive()))
    ledger = Ledger.of(series, forecast.point, paths.astype(np.float32))  # half the memory
    return Member(ledger, forecast.to_frame(), error, benchmark, tuple(_flags(model, fit)))
