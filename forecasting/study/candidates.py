"""The study's table of candidate models: a column a model, a row a statistic."""

from collections.abc import Mapping
from numbers import Real

import numpy as np
import pandas as pd

from forecasting.arima.likelihood import BLOCKS
from forecasting.core.errors import InputError
from forecasting.effects.driver_effect import sarima_driver_effect
from forecasting.effects.sentences import in_percent
from forecasting.identification.correlogram import correlogram
from forecasting.models.base import Model, fitted
from forecasting.models.sarima.fit import SarimaFit
from forecasting.series import Series

Cell = float | int | str
_ERROR, _RATIO = " standard error", " t ratio"  # the endings of a term's further rows
GUIDE = (
    "Fitted on the training data. Each term has its estimate, its standard error in parentheses and its t ratio in "
    "brackets; beyond ±2 is significant. AIC and BIC compare only fits to the same values, at equal γ, d and D."
)
_BOUNDARY = {"ar": "raise d", "ma": "try a lower d", "sar": "set D to 1", "sma": "the seasons are fixed"}


def _statistics(fit: SarimaFit) -> dict[str, Cell]:
    test = fit.ljung_box
    try:
        left = correlogram(fit.estimate.residuals, fit.series.season)
        lags = ", ".join(map(str, left.lags[np.abs(left.acf) > left.noise_band])) or "none"
    except InputError:
        lags = "too few residuals"
    return {
        "Residual σ": fit.sigma,
        "−2 log L": -2 * fit.loglik,
        "AIC": fit.aic,
        "BIC": fit.bic,
        "Observations": fit.estimate.likelihood.count,
        "Parameters, with σ": fit.parameter_count,
        "Residual ACF spikes at": lags,
        "Ljung-Box Q": test.statistic,
        "Ljung-Box lag": test.lag,
        "Ljung-Box degrees of freedom": test.degrees_of_freedom,
        "Ljung-Box p-value": test.p_value,
    }


def _effect(fit: SarimaFit, driver: Series) -> str:
    try:
        found = sarima_driver_effect(fit, driver)
    except InputError:
        return "none that can be measured"
    return f"{in_percent(found)} for a rise of {found.rise:g}%" if found.rise else in_percent(found)


def _caution(fit: SarimaFit) -> str:
    """Say why the standard errors are missing or cannot be trusted. Empty if they are sound."""
    if blocks := fit.estimate.at_boundary:
        roots = " and ".join(f"{block} ({_BOUNDARY[block]})" for block in blocks)
        return f"A unit root in {roots} makes t ratios unreliable."
    return "Some terms cancel, so they have no t ratio." if fit.coefficients.t_ratio.isna().any() else ""


def _data_of(fit: SarimaFit) -> tuple[object, ...]:
    """Identify the values that were fitted, since AIC compares only likelihoods of the very same values."""
    return fit.series.observed.tobytes(), fit.setup.transform, fit.setup.differencing, fit.estimate.likelihood.count


def _term_position(term: str) -> tuple[int, int, str]:
    block = term.rstrip("0123456789")
    return (BLOCKS.index(block), int(term[len(block) :]), term) if block in BLOCKS else (len(BLOCKS), 0, term)


def _column(fit: SarimaFit, others: list[SarimaFit]) -> dict[str, Cell]:
    column: dict[str, Cell] = {
        "Values": "adjusted" if fit.cleaning else "as in the file",
        "γ": fit.gamma,
        "Shift": fit.setup.transform.shift,
        "d": fit.order[1],
        "D": fit.seasonal_order[1],
    }
    terms = sorted({term for other in others for term in other.coefficients.index}, key=_term_position)
    for term, estimate, error, ratio in fit.coefficients.reindex(terms).itertuples():
        if not term.startswith("driver "):  # its size says little on the transformed scale, so its effect is given
            column |= {term: estimate, term + _ERROR: error}
        column[term + _RATIO] = ratio
    column |= {f"Effect of {driver.name}": _effect(fit, driver) for driver in fit.source.drivers}
    rivals = [other.aic for other in others if _data_of(other) == _data_of(fit)]
    column |= _statistics(fit)
    column["AIC rank, like for like"] = f"{sum(aic < fit.aic for aic in rivals) + 1} of {len(rivals)}"
    if caution := _caution(fit):
        column["Caution"] = caution
    return column


def candidate_table(models: Mapping[str, Model[SarimaFit]], series: Series) -> pd.DataFrame:
    """Tabulate the models, a column each and one figure a cell. One that cannot be fitted has the reason."""
    fits: dict[str, SarimaFit] = {}
    columns: dict[str, dict[str, Cell]] = {key: {} for key in models}
    for key, model in models.items():
        try:
            fits[key] = fitted(model, series)
        except InputError as error:
            columns[key] = {"Could not be fitted": str(error)}
    columns |= {key: _column(fit, list(fits.values())) for key, fit in fits.items()}
    rows = list(dict.fromkeys(row for column in sorted(columns.values(), key=len, reverse=True) for row in column))
    return pd.DataFrame(columns, pd.Index(rows, name="statistic"), dtype=object)


def _written(cell: object) -> str:
    if not isinstance(cell, Real) or isinstance(cell, int):
        return str(cell)
    if pd.isna(value := float(cell)):
        return ""
    return format(value, ",.0f" if abs(value) >= 1e5 else ",.2f" if abs(value) >= 10 else ".3g")


def as_printed(table: pd.DataFrame) -> pd.DataFrame:
    """Write the table as a journal sets it: a row a term, with its standard error and t ratio in the same cell."""
    figures = table.set_index("statistic")
    cells = figures.map(_written)
    for term in [row.removesuffix(_ERROR) for row in figures.index if row.endswith(_ERROR)]:
        known = figures.loc[term + _RATIO].dropna()
        for model, ratio in known.items():
            cells.loc[term, model] += f" ({cells.loc[term + _ERROR, model]}) [{ratio:z.2f}]"
        cells = cells.drop([term + _ERROR, term + _RATIO])
    cells.columns = cells.columns.str.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
    return cells.rename_axis("Statistic").reset_index()
