"""One series' backtest errors and flags, as the portfolio lists them."""

from typing import NamedTuple

import numpy as np

from forecasting.market.forecasts import Job, SeriesForecast, forecast_series
from forecasting.models import SeasonalNaive
from forecasting.models.base import Fit, Model, refitted
from forecasting.models.calibration import calibration_split
from forecasting.series import Series
from forecasting.structural.model.fit import structure_of

_OUT_OF_RANGE = 2.1  # deviations: the end of a 95% range, with its heavier tails
_FEWEST_VALUES = 8  # two seasons of quarters, for a series that has no season


class Record(NamedTuple):
    error: float  # in percent
    benchmark_error: float  # seasonal naive's
    flags: tuple[str, ...]


def _backtest_error(model: Model[Fit], series: Series) -> float:
    """Give the average miss in percent, at the cutoffs that calibrate a method's ranges."""
    split = calibration_split(series)
    return refitted(model, split, calibrated=False).miss if split.in_percent else np.nan


def _flags(series: Series) -> tuple[str, ...]:
    structure, flags = structure_of(series), []
    if structure.expected_last and not structure.is_constant:
        expected, deviation = structure.expected_last
        if abs(miss := structure.scale.apply(series.observed[-1:])[0] - expected) > _OUT_OF_RANGE * deviation:
            flags.append(f"latest {series.frequency.noun} {'below' if miss < 0 else 'above'} its range")
    if structure.shifts[-series.frequency.per_year :].any():
        flags.append("level shift")
    if series.observed_count < max(2 * series.season, _FEWEST_VALUES):
        flags.append("too short")
    if series.ends_closed:
        flags.append("closed")
    return tuple(flags)


def forecast_and_record(job: Job) -> tuple[SeriesForecast, Record]:
    """Forecast and backtest in one job, so that a worker fits the series only once."""
    forecast = forecast_series(job)
    series = forecast.fit.source
    return forecast, Record(
        _backtest_error(job.model, series), _backtest_error(SeasonalNaive(), series), _flags(series)
    )
