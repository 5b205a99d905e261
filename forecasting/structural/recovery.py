"""How far a series goes back toward an earlier level.

From a depressed stretch it recovers only as fast as it has been seen to. A jump that is only days old mostly passes.
"""

from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import Floats, median, spare_scores
from forecasting.series.periods import DAYS_IN_YEAR
from forecasting.structural.stretches import usual_before

# Nobody knows when a disruption will end, so these are assumptions.
_LATELY_MONTHS, _FEWEST = 6, 3  # over which the pace is measured, and the values that this needs
_CLEAR = 2  # standard errors; a rise within this counts for nothing
_SETTLING_DAYS, _SETTLED_DAYS = 14, 35  # the ages at which half of a jump is taken to last, and all of it
_LEAST_JUMP = 0.02
_HOPE = 0.35  # a path one deviation better closes this share of the gap in as long again as it has lasted


class SecondReading(NamedTuple):
    """A less likely reading of the past, under which the level is yet to take a step."""

    chance: float = 0.0
    step: float = 0.0  # on the model's scale
    wait: int = 0  # periods before it comes
    every: int = 0  # periods after which it comes again; 0 if it does not
    expected: float = 0.0  # the share of it that is in the forecast

    def ahead(self, shocks: Floats) -> Floats:
        """Give what it adds to each period of each path."""
        since = np.arange(shocks.shape[1]) - self.wait
        steps = self.step * (since // self.every + 1 if self.every else since >= 0)
        if not shocks.any():
            return steps[None] * self.expected
        comes_true = np.sign(self.step) * spare_scores(shocks[:, :1], 3) > NormalDist().inv_cdf(1 - self.chance)
        return np.where(comes_true, steps, 0)


class Recovery(NamedTuple):
    depth: float = 0.0  # how far under its normal level the series ends, on the model's scale
    pace: float = 0.0  # the share of that which it makes up in a period
    spread: float = 0.0  # of the pace, over the paths
    fresh: float = 0.0  # a jump of the level that is too young to be trusted
    passing: float = 0.0  # the share of it that is expected to pass
    age: int = 0  # its periods
    reading: SecondReading = SecondReading()

    @classmethod
    def of(cls, level: Floats, start: int, month: float, noise: float) -> Self:
        """Measure the recovery from a stretch that began at `start`."""
        time = start + np.flatnonzero(~np.isnan(level[start:]))[-max(_FEWEST, round(_LATELY_MONTHS * month)) :]
        if len(time) < 2:
            return cls()
        centred, values = time - time.mean(), level[time] - level[time].mean()
        slope = centred @ values / (centred @ centred)
        error = max(noise, np.std(values - slope * centred)) / np.linalg.norm(centred)
        clear = len(time) >= _FEWEST and slope > _CLEAR * error
        latest = level[time].mean() + slope * centred[-1] if clear else median(level[time[-max(2, len(time) // 3) :]])
        if not (depth := latest - usual_before(level, start, month)) < 0:
            return cls()
        pace = (slope - (_CLEAR * error) ** 2 / slope) / -depth if clear else 0.0
        return cls(depth, pace, pace + _HOPE / (len(level) - start))  # so that the 80% range holds no change

    def with_jumps(self, jumps: Floats, per_year: int) -> Self:
        """Set aside a jump too young to trust: two months in a row make a new level, but two days make a storm."""
        days = DAYS_IN_YEAR / per_year
        recent = jumps[::-1][: int(_SETTLED_DAYS / days) if per_year > 12 else 0]
        if abs(fresh := float(recent.sum())) < _LEAST_JUMP:
            return self
        age = int(np.argmax(recent * np.sign(fresh))) + 1
        passing = 0.5 ** ((age * days / _SETTLING_DAYS) ** 2)
        return self._replace(depth=min(self.depth - min(fresh * passing, 0), 0), fresh=fresh, passing=passing, age=age)

    @property
    def moves(self) -> bool:
        return bool(self.depth or self.fresh or self.reading.chance)

    def expected(self, horizon: int) -> Floats:
        """Give how much is made up by each period of the middle path."""
        return self.ahead(np.zeros((1, horizon)))[0]

    def ahead(self, shocks: Floats) -> Floats:
        """Give how much is made up by each period of each path. Those that start well recover sooner."""
        if not self.moves:
            return np.zeros((1, shocks.shape[1]))
        steps, luck = np.arange(1, shocks.shape[1] + 1), shocks[:, :1]
        recovered = self.depth * np.expm1(-np.maximum(self.pace + self.spread * luck, 0) * steps)
        doubt = np.sqrt(self.passing * (1 - self.passing))
        passed = np.clip(self.passing - np.sign(self.fresh) * doubt * luck, 0, 1)
        recovered += self.fresh * passed * np.expm1(-steps / max(self.age, 1))
        return recovered + self.reading.ahead(shocks) if self.reading.chance else recovered
