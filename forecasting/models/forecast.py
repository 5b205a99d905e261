"""A forecast: points, seeded sample paths, and ranges read off those paths."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import ceil, floor
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property, remembered
from forecasting.models.assumption import Assumption

PATHS = 2000  # fifty of them lie beyond each end of a 95% range
_GOLDEN = (5**0.5 - 1) / 2
BOUNDS = {"lower_80": 0.1, "upper_80": 0.9, "lower_95": 0.025, "upper_95": 0.975}

_COLUMNS = pd.Index(["forecast", *BOUNDS])


@remembered(4)
def _even_scores(count: int) -> Floats:
    return np.array([NormalDist().inv_cdf((rank + 0.5) / count) for rank in range(count)])


def ranked_like(draws: Floats, values: Floats) -> Floats:
    """Swap each column's draws for rising `values`, in the same order. Each value stands for an equal share of them.

    Ranges read from such columns carry no sampling error, while the rows still move together as they did.
    """
    by_step = draws.T.astype(float, order="C")
    spread = np.broadcast_to(values.T, (len(by_step), len(values)))
    places = (2 * np.arange(len(draws)) + 1) * len(values) // (2 * len(draws))
    for column, order, rising in zip(by_step, by_step.argsort(), spread, strict=True):
        column[order] = rising[places]
    return by_step.T


def normal_scores(draws: Floats) -> Floats:
    """Swap each column's draws for evenly spaced normal quantiles, in the same order."""
    return ranked_like(draws, _even_scores(len(draws)))


@remembered(8)
def standard_shocks(horizon: int) -> Floats:
    """Draw the same shocks for every method and run. A longer horizon extends a shorter one."""
    shocks = normal_scores(np.random.default_rng(0).standard_normal((horizon, PATHS)).T)
    shocks.flags.writeable = False
    return shocks


def normal_errors(shocks: Floats, factor: Floats) -> Floats:
    """Give shocks @ factor, with each step's errors exactly normal."""
    return normal_scores(shocks @ factor) * np.linalg.norm(factor, axis=0)


@remembered(1)
def margin_scores() -> tuple[Floats, Floats]:
    """Give a column of every fifth of the paths' even scores, and the same evenly shuffled.

    They come in adjacent pairs, so that they have the same ranges as all the paths.
    """
    ranks = np.arange(PATHS).reshape(-1, 10)[:, [0, -1]].ravel()
    ranks[[0, -1]] = 2, PATHS - 3  # the outermost two stand for the middle of their five
    scores = _even_scores(PATHS)[ranks, None]
    return scores, _even_scores(len(ranks))[(np.arange(len(ranks)) * _GOLDEN % 1).argsort().argsort(), None]


def bounds_of(paths: Floats, point: Floats | float) -> dict[str, Any]:
    """Give the ranges' ends over the paths, which are the first axis. A range always holds its point."""
    ordered, bounds = np.sort(paths.T).T, {}
    for name, share in BOUNDS.items():
        rank = min(max(round(share * len(paths) - 0.5, 6), 0), len(paths) - 1)  # Hazen's
        below, above = ordered[floor(rank)], ordered[ceil(rank)]
        bounds[name] = (np.minimum if share < 0.5 else np.maximum)(below + (above - below) * (rank % 1), point)
    return bounds


def range_80(paths: Floats, point: float) -> tuple[float, float]:
    bounds = bounds_of(paths, point)
    return bounds["lower_80"], bounds["upper_80"]


@dataclass(frozen=True, eq=False)
class Forecast:
    periods: pd.PeriodIndex
    point: Floats
    simulate: Callable[[Floats], Floats]
    assume: Callable[[], Iterable[Assumption]] = tuple
    margins: Callable[[], Floats] | None = None  # equally likely values of each period, without drawing any path

    @cached_property
    def assumptions(self) -> tuple[Assumption, ...]:
        """What it leaves out or presumes."""
        return tuple(self.assume())

    @cached_property
    def paths(self) -> Floats:
        """The simulated futures, a row for each."""
        return self.simulate(standard_shocks(len(self.point)))

    @cached_property
    def bounds(self) -> dict[str, Floats]:
        """The ranges' ends. Paths drawn only for these are not kept, as a backtest holds hundreds of forecasts."""
        if self.margins:
            return bounds_of(self.margins(), self.point)
        paths = self.paths if "paths" in vars(self) else self.simulate(standard_shocks(len(self.point)))
        return bounds_of(paths, self.point)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            np.array([self.point, *self.bounds.values()]).T, self.periods.rename("period"), _COLUMNS.view()
        )
