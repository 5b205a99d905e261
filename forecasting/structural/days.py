"""What the calendar puts into each period: its days and weekdays."""

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats


def day_edges(first: pd.Period, length: int) -> np.ndarray:
    """Give the day number on which each period starts, and the one after the last."""
    return pd.period_range(first, periods=length + 1).asfreq("D", how="start").asi8


def lengths(first: pd.Period, length: int) -> Floats:
    return np.diff(day_edges(first, length)).astype(float)


def weekday_shares(first: pd.Period, length: int) -> Floats:
    """Give a row for each weekday from Monday: its share of each period's days, less the usual seventh."""
    edges = day_edges(first, length)
    counts = np.diff((edges + 9 - np.arange(7)[:, None]) // 7)  # day 0 was a Thursday
    return counts / np.diff(edges) - 1 / 7
