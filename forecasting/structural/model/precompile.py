import numpy as np
import pandas as pd

from forecasting.series import Series
from forecasting.structural.model.fit import structure_of
from forecasting.structural.model.prospect import prospect_of


def precompile() -> None:
    """Compile the kernels, by fitting a few values and looking ahead from them."""
    series = Series("Values", pd.Period("2000"), np.array([3.0, 4, 2]))
    _ = prospect_of(structure_of(series), series, 2).error_factor
