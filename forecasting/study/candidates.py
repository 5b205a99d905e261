"""The study's table of candidate models: a column a model, a row a statistic."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from forecasting.core.errors import InputError
from forecasting.identification.correlogram import correlogram
from forecasting.models.base import Model, fitted
from forecasting.models.sarima.fit import SarimaFit
from forecasting.planning.driver_effect import sarima_driver_effect
from forecasting.presenting.effect_words import in_percent
from forecasting.series import Series

_TERM_ORDER = ("ar", "ma", "sar", "sma")
Cell = float | int | str


def _statistics(fit: SarimaFit) -> dict[str, Cell]:
    test = fit.ljung_box
    try:
        left = correlogram(fit.estimate.residuals, fit.series.season)
        lags = ", ".join(map(str, left.lags[np.abs(left.acf) > left.noise_band])) or "none"
    except InputError:
        lags = "too few residuals"
    return {
        "Residual ACF spikes at": lags,
        "Residual σ": fit.sigma,
        "AIC": fit.aic,
        "-2 log L": -2 * fit.loglik,
        "Ljung-Box Q": test.statistic,
        "Ljung-Box lag": test.lag,
        "Ljung-Box degrees of freedom": test.degrees_of_freedom,
        "Ljung-Box p-value": test.p_value,
        "Parameters, with σ": fit.parameter_count,
    }


def _effect(fit: SarimaFit, driver: Series) -> str:
    try:
        found = sarima_driver_effect(fit, driver)
    except InputError:
        return "none that can be measured"
    return in_percent(found) + f" for a rise of {found.rise:g}%" * bool(found.rise)


def _data_of(fit: SarimaFit) -> tuple[object, ...]:
    """AIC compares only likelihoods of the very same values."""
    return fit.series.observed.tobytes(), fit.setup.transform, fit.setup.differencing, fit.estimate.likelihood.count


def _term_position(term: str) -> tuple[int, int]:
    block = term.rstrip("0123456789")
    return (_TERM_ORDER.index(block), int(term[len(block) :])) if block in _TERM_ORDER else (len(_TERM_ORDER), 0)


def candidate_table(models: Mapping[str, Model[SarimaFit]], series: Series) -> pd.DataFrame:
    """A column under each key. A model that cannot be fitted keeps its column, with the reason."""
    fits: dict[str, SarimaFit] = {}
    columns: dict[str, dict[str, Cell]] = {key: {} for key in models}
    for key, model in models.items():
        try:
            fits[key] = fitted(model, series)
        except InputError as error:
            columns[key] = {"Could not be fitted": str(error)}
    terms = sorted(
        {term for fit in fits.values() for term in fit.coefficients.index},
        key=lambda term: (_term_position(term), term),
    )
    for name, fit in fits.items():
        column = columns[name] = {
            "Values": "adjusted" if fit.cleaning else "as in the file",
            "γ": fit.gamma,
            "Shift": fit.setup.transform.shift,
            "d": fit.order[1],
            "D": fit.seasonal_order[1],
        }
        for term, row in fit.coefficients.reindex(terms).iterrows():
            column |= {} if str(term).startswith("driver ") else {str(term): row.estimate}
            column[f"{term} t ratio"] = row.t_ratio
        column |= {f"Effect of {driver.name}": _effect(fit, driver) for driver in series.drivers}
        rivals = [other.aic for other in fits.values() if _data_of(other) == _data_of(fit)]
        column |= _statistics(fit) | {
            "AIC rank, like for like": f"{sum(aic < fit.aic for aic in rivals) + 1} of {len(rivals)}"
        }
    rows = list(dict.fromkeys(row for column in sorted(columns.values(), key=len, reverse=True) for row in column))
    return pd.DataFrame(columns, pd.Index(rows, name="statistic"), dtype=object)
