"""Where two sources give a period, the later one wins and the change is reported."""

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Mask
from forecasting.series.dataset import Note
from forecasting.series.periods import label


def differ(old: Floats, new: Floats) -> Mask:
    """By more than the rounding that a change of scale brings."""
    return ~np.isclose(old, new, rtol=1e-9, atol=0)


def revision(name: str, period: pd.Period, old: float, new: float, place: str = "") -> Note:
    return Note("revision", place, f"{name}, {label(period)}: {old:,.15g} is revised to {new:,.15g}.")
