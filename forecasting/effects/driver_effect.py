"""Turns a driver's coefficient into what it brings, in percent and money."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, runs
from forecasting.core.errors import InputError
from forecasting.core.lazy import special
from forecasting.effects.measured import Measured
from forecasting.models.base import as_series
from forecasting.models.sarima.fit import SarimaFit
from forecasting.series import Series
from forecasting.structural.drivers import driver_values, is_itself
from forecasting.structural.model.fit import structure_of
from forecasting.structural.model.terms import driver_name, driver_terms

_RISE = 10.0  # percent, by which a driver that is never 0 is moved
_STEADY = 0.9  # the R² on time from which a driver is little but a trend
_VAGUE = 4  # points, between the ends of a range that leaves its effect open
_DRAWS = 205  # evenly spaced, so that one falls on each end of the 80% range


def _values(series: Series, driver: Series) -> Floats:
    return driver_values(driver, series.start, len(series))


def _is_proportional(series: Series, driver: Series) -> bool:
    return bool((_values(series, driver)[series.status == 0] > 0).all())


def _no_effect(series: Series, driver: Series) -> InputError:
    return InputError(f"{driver.name} does not vary where {series.name} has figures, so it has no effect to measure.")


def _usual_spell(values: Floats) -> int | None:
    """Count how many periods a driver usually stays on, or None if it came on once and stayed."""
    spells = [stop - start for start, stop in runs(values != 0)]
    return None if len(spells) == 1 and values[-1] else int(np.median(spells))


def _measured(
    series: Series, driver: Series, mean: float, deviation: float, undone: Callable[[Floats], Floats]
) -> Measured:
    """Measure a driver through `undone`, which gives the series without it under each of a column of slopes."""
    values = _values(series, driver)
    seen = series.status == 0
    if not np.ptp(values[seen]):
        raise _no_effect(series, driver)
    counted, rise = np.flatnonzero(seen & (values != 0)), _RISE if _is_proportional(series, driver) else 0.0
    draws = special.ndtri((np.arange(_DRAWS) + 0.5) / _DRAWS)
    paths = undone(mean + deviation * draws[:, None])[:, counted]
    notes = ["It allows for the seasons and the calendar, but includes whatever else goes with the driver."]
    if rise:
        notes.append(f"It is never 0, so the actuals are set against each value being divided by {1 + rise / 100:g}.")
    point, lasts = paths[_DRAWS // 2], None if rise else _usual_spell(values)
    effect = Measured(driver.name, series, counted, point, paths, lasts, driver.name, rise, notes=tuple(notes))
    if rise and np.ptp(effect.range_80) > _VAGUE and np.corrcoef(counted, np.log(values[counted]))[0, 1] ** 2 > _STEADY:
        return replace(effect, is_trend=True)
    return effect


def driver_effect(data: Series | pd.Series, driver: Series | pd.Series) -> Measured:
    """Measure a driver over the periods in which it is not 0, allowing for the series' other drivers."""
    series = as_series(data).completed
    driver = as_series(driver).at_frequency_of(series.start)
    if is_itself(driver, series) or driver.name == series.name != "series":
        raise InputError(f"{series.name} cannot be its own driver. Choose another.")
    if driver not in series.drivers:
        series = replace(series, drivers=(*(other for other in series.drivers if other.name != driver.name), driver))
    structure = structure_of(series)
    means, covariance = structure.coefficients(driver_name(driver))
    if not len(means):
        raise _no_effect(series, driver)
    (term,) = driver_terms(replace(series, drivers=(driver,)), len(series))
    part = np.full(len(series), np.log1p(_RISE / 100)) if _is_proportional(series, driver) else term.columns[0]
    scale, scaled = structure.scale, structure.scale.apply(series.observed)
    deviation = np.sqrt(max(covariance[0, 0], 0))
    return _measured(series, driver, means[0], deviation, lambda slopes: scale.invert(scaled - slopes * part))


def sarima_driver_effect(fit: SarimaFit, driver: Series) -> Measured:
    """Measure a driver by the model's own coefficient, unless it was taken out before the model was fitted."""
    if fit.cleaning:
        return driver_effect(fit.source, driver)
    series, transform, term = fit.series, fit.setup.transform, f"driver {driver.name}"
    if term not in fit.coefficients.index:
        raise _no_effect(series, driver)
    mean, deviation = fit.coefficients.loc[term, ["estimate", "standard_error"]] / transform.stretch
    values, scaled = _values(series, driver), transform.apply(series.observed)
    part = values * (_RISE / (100 + _RISE) if _is_proportional(series, driver) else 1)
    return _measured(series, driver, mean, deviation, lambda slopes: transform.invert(scaled - slopes * part))
