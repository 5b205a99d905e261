import numpy as np
import pandas as pd

from forecasting.series import Series


def to_months(series: Series, weeks_start: bool = False) -> Series:
    """Days or weeks as months: summed, or averaged for counts and rates. A month that lacks a day is partial.

    A week is shared evenly among its days. Its date is its last day unless `weeks_start`.
    """
    length = 7 if series.frequency.name == "weekly" else 1
    first = series.start.asfreq("D", how="end") - (0 if weeks_start else length - 1)
    months = pd.period_range(first, periods=length * len(series)).asfreq("M")
    daily = pd.Series(np.repeat(series.values, length)).groupby(months)
    values = daily.sum(min_count=1) / length if series.unit.adds_up else daily.mean()
    whole = ~np.isnan(series.values) & ~series.periods.isin(series.incomplete)
    days = pd.Series(np.repeat(whole, length)).groupby(months).sum()
    incomplete = tuple(days.index[days < days.index.days_in_month])
    return Series.from_periods(series.name, values.index, values.to_numpy(), unit=series.unit, incomplete=incomplete)
