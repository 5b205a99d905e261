"""Error measures. One that is undefined is NaN, and so cannot win."""

import numpy as np

from forecasting.core.arrays import Floats, present
from forecasting.series import Series

METRICS = {"mse": "MSE", "rmse": "RMSE", "mae": "MAE", "mape": "MAPE", "smape": "sMAPE", "mase": "MASE"}


def naive_scale(training: Series) -> float:
    """Return MASE's divisor: seasonal naive's mean error in training, or naive's if there is too little data."""
    for lag in (training.season, 1):
        if len(changes := present(np.abs(training.observed[lag:] - training.observed[:-lag]))):
            return float(changes.mean()) or np.nan
    return np.nan


def score(actual: Floats, forecast: Floats, scale: float = np.nan) -> dict[str, float]:
    """Measure the errors over the periods with an actual value. MAPE and sMAPE are percentages."""
    scored = ~np.isnan(actual)
    if not scored.any():
        return dict.fromkeys(METRICS, np.nan)
    actual, forecast = actual[scored], forecast[scored]
    errors, sizes = np.abs(actual - forecast), np.abs(actual) + np.abs(forecast)
    mse, mae = float(np.mean(errors**2)), float(errors.mean())
    return {
        "mse": mse,
        "rmse": mse**0.5,
        "mae": mae,
        "mape": float(100 * np.mean(errors / np.abs(actual))) if actual.all() else np.nan,
        "smape": float(200 * np.mean(errors / sizes)) if sizes.all() else np.nan,
        "mase": mae / scale,
    }
