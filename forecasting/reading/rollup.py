from dataclasses import replace

import numpy as np
import pandas as pd

from forecasting.series import Series, closures
from forecasting.series.periods import WEEKDAYS

_DAYS_AHEAD = 31  # to the end of the last month


def by_last_day(weeks: Series) -> Series:
    """Relabel weeks that bear their first day's date with their last day's."""

    def moved(week: pd.Period) -> pd.Period:
        last = week.asfreq("D", how="end") + 6
        return last.asfreq(f"W-{WEEKDAYS[last.day_of_week]}")

    return replace(weeks, start=moved(weeks.start), incomplete=tuple(map(moved, weeks.incomplete)))


def to_months(series: Series) -> Series:
    """Roll days or weeks up to months: summed, or averaged for counts and rates. One that lacks a day is partial.

    A week bears its last day's date, and is shared evenly among its days. A day on which it is always closed is not
    lacking.
    """
    length = 7 if series.frequency.name == "weekly" else 1
    first = series.start.asfreq("D", how="end") - (length - 1)
    closed = np.repeat(closures.find(series.values, series.start, series.country, _DAYS_AHEAD).shut, length)
    months = pd.period_range(first, periods=len(closed)).asfreq("M")
    known = length * len(series)
    amounts = np.repeat(series.values, length)
    amounts[closed[:known] & np.isnan(amounts) & series.unit.adds_up] = 0
    daily = pd.Series(amounts).groupby(months[:known])
    values = daily.sum(min_count=1) / length if series.unit.adds_up else daily.mean()
    whole = np.repeat(~np.isnan(series.values) & ~series.periods.isin(series.incomplete), length)
    days = pd.Series(np.append(whole | closed[:known], closed[known:])).groupby(months).sum()[values.index]
    incomplete = tuple(days.index[days < days.index.days_in_month])
    return series.with_values(values.index, values.to_numpy(), incomplete)
