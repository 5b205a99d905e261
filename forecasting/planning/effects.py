"""How an effect multiplies each period."""

from functools import lru_cache

import numpy as np
import pandas as pd

from forecasting.adjustment.days import day_edges
from forecasting.core.arrays import Floats
from forecasting.planning.scenario import Effect

_LASTING = {"months": 3, "days": 90}  # long enough for a forecast to have taken it for the new level


def _strength(effect: Effect, days: pd.DatetimeIndex) -> Floats:
    """From 0 to 1, on each day."""
    start = pd.Timestamp(effect.start)
    if effect.unit == "days":
        elapsed = (days - start).days.to_numpy()
    else:
        elapsed = ((days.year - start.year) * 12 + days.month - start.month - (days.day < start.day)).to_numpy()
    lasted = elapsed + 1 if effect.duration is None else np.minimum(elapsed + 1, effect.duration)
    built = np.clip(lasted / max(effect.ramp, 1), 0, 1)
    return built * np.clip(1 - (elapsed + 1 - lasted) / (effect.recovery + 1), 0, 1)


@lru_cache(maxsize=256)
def multipliers(effect: Effect, first: pd.Period, horizon: int) -> Floats:
    """For the periods from `first` on, each averaged over its days."""
    edges = day_edges(first - 1, horizon + 1)
    strength = _strength(effect, pd.to_datetime(np.arange(edges[0], edges[-1]), unit="D"))
    factors = 1 + effect.size / 100 * np.add.reduceat(strength, edges[:-1] - edges[0]) / np.diff(edges)
    # What a lasting effect had done by the last actual is in the baseline already.
    lasting = effect.duration is None or effect.duration >= _LASTING[effect.unit]
    return factors[1:] / (factors[0] if lasting and factors[0] else 1)
