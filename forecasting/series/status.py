"""Which periods count as observed. The rules are explained in docs/series.md."""

from enum import IntEnum

import numpy as np

from forecasting.core.arrays import Floats, Ints, Mask, present, robust_deviation, runs


class Status(IntEnum):
    OBSERVED = 0
    MISSING = 1
    CLOSED = 2
    PARTIAL = 3


STATUS_NAMES = np.array([status.name.lower() for status in Status])

# Rules of thumb. A series is normally positive if it has at most:
_NEGATIVES_PER_POSITIVE = 0.05
_CLOSURES, _PERIODS_PER_CLOSURE = 2, 20  # whichever allows more runs of zeros
# A value is partial if it is under all of these shares of what is expected:
_OF_NEIGHBOURS = 0.85
_OF_SAME_SEASON, _OF_NEIGHBOURS_ALONE = 0.75, 0.6  # the second where no other year has that season
_DEVIATIONS = 3  # and this far out by the series' own noise
_NEIGHBOURS = 3


def detect(values: Floats, season: int) -> Ints:
    missing = np.isnan(values)
    status = missing.astype(np.int64)
    if not _normally_positive(values):
        return status
    status[values == 0] = Status.CLOSED
    trading = status == 0
    usual = np.where(trading, values, np.nan)
    for start, stop in runs(trading) if status.any() else [(0, len(values))]:
        run = usual[start:stop]
        if _far_too_low(usual, start, run[1:][:_NEIGHBOURS], season):
            status[start] = Status.PARTIAL
        if stop < len(values) and _far_too_low(usual, stop - 1, run[::-1][1:][:_NEIGHBOURS], season):
            status[stop - 1] = Status.PARTIAL
    return status


def _normally_positive(values: Floats) -> bool:
    """False for a signed or intermittent series, where 0 is a value like any other."""
    zero: Mask = values == 0
    positive = np.count_nonzero(values > 0)
    if not positive or np.count_nonzero(values < 0) > _NEGATIVES_PER_POSITIVE * positive:
        return False
    return not zero.any() or len(runs(zero)) <= max(_CLOSURES, len(values) // _PERIODS_PER_CLOSURE)


def _far_too_low(values: Floats, at: int, neighbours: Floats, season: int) -> bool:
    """Whether a value falls well short of its neighbours (nearest first) and of its own season."""
    value = values[at]
    local = np.inf
    if len(neighbours):
        local = sorted(neighbours)[len(neighbours) // 2]
        if len(neighbours) > 1 and neighbours[1] > 0:
            local = min(local, neighbours[0] ** 2 / neighbours[1])  # steady growth is not a part period
        if value > _OF_NEIGHBOURS * local:
            return False
    earlier, later = present(values[at % season : at : season]), present(values[at + season :: season])
    same_season = earlier[-1:] if len(earlier) else later[:1]
    seasonal = season > 1 and len(same_season) > 0
    expected = same_season[0] if seasonal else local
    if not 0 < expected < np.inf:
        return False
    logs = np.log(np.where(values > 0, values, np.nan))
    lag = season if seasonal else 1
    noise = robust_deviation(logs[lag:] - logs[:-lag])
    share = _OF_SAME_SEASON if seasonal else _OF_NEIGHBOURS_ALONE
    return bool(value < expected * min(share, np.exp(-_DEVIATIONS * noise)))
