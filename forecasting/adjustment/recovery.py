"""What becomes of a series that ends in a depressed stretch: it recovers only as fast as it has been seen to."""

from typing import NamedTuple, Self

import numpy as np

from forecasting.adjustment.stretches import usual_before
from forecasting.core.arrays import Floats, median

# Nobody knows when a disruption will end, so these are assumptions.
_LATELY_MONTHS, _FEWEST = 6, 3  # over which the pace is measured, and the values that this needs
_CLEAR = 2  # standard errors; a rise within this counts for nothing
_HOPE = 0.35  # a path one deviation better closes this share of the gap in as long again as it has lasted


class Recovery(NamedTuple):
    depth: float = 0.0  # how far under its normal level the series ends, on the model's scale
    pace: float = 0.0  # the share of that which it makes up in a period
    spread: float = 0.0  # of the pace, over the paths

    @classmethod
    def of(cls, level: Floats, start: int, month: float, noise: float) -> Self:
        """For a stretch that began at `start`."""
        time = start + np.flatnonzero(~np.isnan(level[start:]))[-max(_FEWEST, round(_LATELY_MONTHS * month)) :]
        if len(time) < 2:
            return cls()
        depth = median(level[time[-max(2, len(time) // 3) :]]) - usual_before(level, start, month)
        if not depth < 0:
            return cls()
        centred, values = time - time.mean(), level[time] - level[time].mean()
        slope = centred @ values / (centred @ centred)
        error = max(noise, np.std(values - slope * centred)) / np.linalg.norm(centred)
        clear = len(time) >= _FEWEST and slope > _CLEAR * error
        pace = (slope - (_CLEAR * error) ** 2 / slope) / -depth if clear else 0.0
        return cls(depth, pace, pace + _HOPE / (len(level) - start))  # so that the 80% range holds no change

    def ahead(self, shocks: Floats) -> Floats:
        """How much is made up by each period of each path. Those that start well recover sooner."""
        if not self.depth:
            return np.zeros((1, shocks.shape[1]))
        paces = np.maximum(self.pace + self.spread * shocks[:, :1], 0)
        return self.depth * np.expm1(-paces * np.arange(1, shocks.shape[1] + 1))
