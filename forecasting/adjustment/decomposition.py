from functools import lru_cache

import numpy as np
import pandas as pd

from forecasting.adjustment.seasonal import fill
from forecasting.core.errors import InputError
from forecasting.core.lazy import seasonal
from forecasting.series import Series


@lru_cache(maxsize=8)
def decompose(series: Series) -> pd.DataFrame:
    """Trend, season and remainder by robust STL. The remainder is blank where the series is not observed."""
    if series.season == 1:
        raise InputError("A yearly series has no seasons to separate.")
    series.require(2 * series.season + 1, "A decomposition")
    parts = seasonal.STL(fill(series.observed, series.season), period=series.season, robust=True).fit()
    remainder = np.where(np.isnan(series.observed), np.nan, parts.resid)
    return pd.DataFrame({"Trend": parts.trend, "Season": parts.seasonal, "Remainder": remainder}, series.periods)
