import numpy as np
import pandas as pd

from forecasting.arima.precompile import precompile as precompile_sarima
from forecasting.models.combination import Combination
from forecasting.series import Series


def precompile() -> None:
    """Compiles both kernels. The structural one comes first, as the first page's events and the default need it."""
    Combination().fit(Series("Roots", pd.Period("2020", "Y"), np.sqrt(np.arange(1.0, 10)))).forecast(2).to_frame()
    precompile_sarima()
