"""The gaming suite's tasks, and scores of a forecast that do not use the product's own metrics."""

from pathlib import Path

import numpy as np
import pandas as pd

from forecasting import Combination, Series
from forecasting.models.forecast import range_80


def gaming_tasks(folder):
    """(history, next 12 months) for each task of the gaming suite, which is not in the repository."""
    table = pd.read_csv(Path(folder) / "series.csv")
    whole = {
        name: Series.from_pandas(pd.Series(rows.value.to_numpy(), pd.PeriodIndex(rows.month, freq="M"), name=name))
        for name, rows in table.groupby("series")
    }
    tasks = []
    for name, month in pd.read_csv(Path(folder) / "tasks.csv").to_numpy():
        known = whole[name].position(pd.Period(month)) + 1
        tasks.append((whole[name].head(known), whole[name].values[known : known + 12]))
    return tasks


def mase(series, actual, forecast):
    """Give MASE as the competitions define it: scaled by the seasonal naive error over all the training values."""
    values, season = series.values, series.season
    return np.abs(actual - forecast).mean() / np.abs(values[season:] - values[:-season]).mean()


def mape(series, actual, forecast):
    return 100 * np.mean(np.abs(actual - forecast) / np.abs(actual))


def total_is_inside(series, actual):
    """Whether the default forecast's 80% range for the sum of the periods holds it."""
    forecast = Combination().fit(series).forecast(len(actual))
    low, high = range_80(forecast.paths.sum(axis=1), forecast.point.sum())
    return low <= actual.sum() <= high
