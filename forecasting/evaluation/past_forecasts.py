"""The one long table of past forecasts that every metric and chart is a view of."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from forecasting.models.forecast import BOUNDS
from forecasting.models.rolling import Replay
from forecasting.series import Series


def long_table(series: Series, records: Mapping[str, Replay]) -> pd.DataFrame:
    """Tabulate a row for each method, cutoff and step. The actual is NaN where the period is not observed."""
    parts: dict[str, list[np.ndarray]] = {name: [] for name in ("method", "position", "step", "forecast", *BOUNDS)}
    forecasts = ((method, forecast) for method, record in records.items() for forecast in record.forecasts.values())
    for method, forecast in forecasts:
        first = series.position(forecast.periods[0])
        steps = np.arange(1, min(len(forecast.point), len(series) - first) + 1)
        row = {
            "method": np.full(len(steps), method),
            "position": first + steps - 1,
            "step": steps,
            "forecast": forecast.point,
        }
        for name, values in (row | forecast.bounds).items():
            parts[name].append(values[: len(steps)])
    columns = {name: np.concatenate(arrays or [np.zeros(0, int)]) for name, arrays in parts.items()}
    positions = columns.pop("position")
    dated = {
        "cutoff": series.periods[positions - columns["step"]],
        "period": series.periods[positions],
        "actual": series.observed[positions],
    }
    return pd.DataFrame(columns | dated)[["method", "cutoff", "step", "period", "actual", "forecast", *BOUNDS]]
