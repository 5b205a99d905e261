"""Array types and the few array helpers that several modules share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Index = int | np.integer[Any]

TINY = 1e-300  # keeps a divisor off 0, and is too small to change any other
ROUNDING = 1e-12  # among values of the order of 1, a difference this small is rounding error
_SIGMA_PER_MAD = 1.4826  # of a normal distribution


def runs(mask: Mask) -> list[tuple[int, int]]:
    """Give the start and stop of each run of true values."""
    padded = np.zeros(len(mask) + 2, bool)
    padded[1:-1] = mask
    edges = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def present(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def ratio(amounts: Floats, base: Floats) -> Floats:
    """Divide, giving 0 where the base is 0."""
    return amounts / np.where(base == 0, np.inf, base)


def window(values: Floats, first: int, length: int, before: float = 0.0, after: float = np.nan) -> Floats:
    """Take `length` values from position `first`, which may lie outside them at either end."""
    return np.concatenate([[before], values, [after]])[(first + np.arange(length)).clip(-1, len(values)) + 1]


def root_mean_square(values: Floats) -> float:
    """Give the root mean square without the gaps, or 0 if nothing is left."""
    known = present(values)
    return float(np.sqrt(known @ known / len(known))) if len(known) else 0.0


def median(values: Floats) -> float:
    """Give the median without the gaps, or NaN. It is several times quicker than NumPy's on short arrays."""
    ordered = np.sort(present(values))
    return float(ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2 if len(ordered) else np.nan


def robust_deviation(values: Floats) -> float:
    """Estimate a standard deviation from the median absolute deviation, so that outliers do not move it."""
    known = present(values)
    return _SIGMA_PER_MAD * median(np.abs(known - median(known))) if len(known) else 0.0


def bent(values: Floats, limit: float) -> Floats:
    """Bend values so that they never pass ±limit. They hardly change until two thirds of the way there."""
    return values / (1 + (values / max(limit, ROUNDING)) ** 4) ** 0.25


def interpolate(values: Floats) -> Floats:
    """Fill gaps with straight lines, and either end with the nearest value."""
    known = np.flatnonzero(~np.isnan(values))
    return np.interp(np.arange(len(values)), known, values[known])


def by_season(values: Floats, season: int) -> Floats:
    """Lay values out with a row for each cycle, padding the last row with gaps."""
    return np.append(values, np.full(-len(values) % season, np.nan)).reshape(-1, season)


def difference(values: Floats, d: int, seasonal_d: int, season: int) -> Floats:
    """Take differences along the last axis. A gap spoils only the differences that it enters."""
    for lag in [1] * d + [season] * seasonal_d:
        values = values[..., lag:] - values[..., :-lag]
    return values


def median_along(rows: Floats) -> Floats:
    """Give each row's median without its gaps, or NaN. It is many times quicker than nanmedian on short rows."""
    ordered, counts, row = np.sort(rows), np.count_nonzero(~np.isnan(rows), axis=1), np.arange(len(rows))
    return (ordered[row, (counts - 1) // 2] + ordered[row, counts // 2]) / 2


def spare_scores(shocks: Floats, number: int) -> Floats:
    """Give each path another's shocks: independent of its own, yet shared between series. Each use has its number."""
    return np.roll(shocks, number, axis=0)
