"""Brings a level, such as a price index, to periods of another length."""

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, present
from forecasting.series.periods import frequency_of


def resampled(start: pd.Period, values: Floats, like: pd.Period) -> tuple[pd.Period, Floats]:
    """Give the first period and the values at the frequency of `like`, each the mean over its days.

    Toward shorter periods a level runs straight between the middles of its own, while an on-off one stays in steps.
    """
    edges = pd.period_range(start, periods=len(values) + 1).asfreq("D", "start").asi8
    days = np.arange(edges[0], edges[-1])
    known = ~np.isnan(values)
    is_on_off = not present(values).all() or (present(values) == 1).all()
    if is_on_off or known.sum() < 2 or frequency_of(like).per_year <= frequency_of(start).per_year:
        daily = np.repeat(np.nan_to_num(values) if is_on_off else values, np.diff(edges))
    else:
        middles, levels = ((edges[:-1] + edges[1:] - 1) / 2)[known], values[known]
        # The first and last lines go on for one more period, or the outer half periods would be flat.
        times, heights = (np.pad(row, 1, "reflect", reflect_type="odd") for row in (middles, levels))
        daily = np.interp(days, times, heights)
        if levels.min() > 0:
            daily = np.maximum(daily, levels.min() / 2)
    means = pd.Series(daily).groupby(pd.PeriodIndex.from_ordinals(days, freq="D").asfreq(like.freq)).mean()
    return means.index[0], means.to_numpy()
