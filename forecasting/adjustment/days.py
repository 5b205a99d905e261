"""What the calendar puts into each period: its days, weekdays and holidays."""

from collections import defaultdict

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.series.holidays import EASTER, LUNAR_NEW_YEAR
from forecasting.series.holidays import days_off as days_off
from forecasting.series.holidays import holiday_days as holiday_days


def day_edges(first: pd.Period, length: int) -> np.ndarray:
    """The day number on which each period starts, and the one after the last."""
    return pd.period_range(first, periods=length + 1).asfreq("D", how="start").asi8


def lengths(first: pd.Period, length: int) -> Floats:
    return np.diff(day_edges(first, length)).astype(float)


def weekday_shares(first: pd.Period, length: int) -> Floats:
    """A row for each weekday from Monday: its share of each period's days, less the usual seventh."""
    edges = day_edges(first, length)
    counts = np.diff((edges + 9 - np.arange(7)[:, None]) // 7)  # day 0 was a Thursday
    return counts / np.diff(edges) - 1 / 7


def holiday_shares(first: pd.Period, length: int, country: str) -> dict[str, Floats]:
    """Each holiday's share of each period's days.

    In a daily series the eves of holidays have an entry of their own. In others a holiday brings the two days
    before it, since a long weekend may fall on either side of a period's end.
    """
    edges, days = day_edges(first, length), defaultdict(set)
    daily = edges[1] - edges[0] == 1
    for name, numbers in holiday_days(first, length, country).items():
        days[name].update(numbers)
        if name not in (EASTER, LUNAR_NEW_YEAR):
            before = numbers[:, None] - np.arange(1, 2 if daily else 3)
            days["Eve of a holiday" if daily else name].update(before.ravel())
    return {name: np.diff(np.searchsorted(sorted(numbers), edges)) / np.diff(edges) for name, numbers in days.items()}
