"""Which periods count as observed. The rules are explained in docs/reference/series.md."""

from enum import IntEnum

import numpy as np

from forecasting.core.arrays import Floats, Ints, Mask, present, robust_deviation, runs
from forecasting.series.periods import Frequency


class Status(IntEnum):
    OBSERVED = 0
    MISSING = 1
    CLOSED = 2
    PARTIAL = 3


STATUS_NAMES = np.array([status.name.lower() for status in Status])

# Rules of thumb. Zeros are ordinary values among this many other zeros or negative values:
_OTHERS, _OTHERS_IF_SHORT, _PERIODS_PER_OTHER = 5, 2, 4
_REACH = {365: 60, 52: 26}  # periods either side, by periods in a year
_REACH_OTHERWISE = 18
_TRACE = 0.01  # of a usual value: a late adjustment, not trade
_SPARSE_SPELL = 2  # periods in a row with an amount, on average
# A value is partial if it is under all of these shares of what is expected:
_OF_NEIGHBOURS = 0.85
_OF_SAME_SEASON, _OF_NEIGHBOURS_ALONE = 0.75, 0.6  # the second where no other year has that season
_DEVIATIONS = 3  # and this far out by the series' own noise
_NEIGHBOURS = 3


def detect(values: Floats, frequency: Frequency, recurring: Mask) -> Ints:
    """Give each period's status. A `recurring` closure cuts no period short, and makes no other zero look ordinary."""
    status = np.isnan(values).astype(np.int64)
    status[recurring] = Status.CLOSED
    if not (positive := np.count_nonzero(values > 0)):
        return status
    if positive == len(values) and not recurring.any():  # the usual case, in which only the opening can be in doubt
        if _far_too_low(values, 0, values[1:][:_NEIGHBOURS], frequency.season):
            status[0] = Status.PARTIAL
        return status
    values = _without_strays(values)
    zeros = runs((values == 0) & ~recurring)
    lows = np.sort([*(start for start, _ in zeros), *np.flatnonzero(values < 0)])
    reach = _REACH.get(frequency.per_year, _REACH_OTHERWISE)
    needed = np.clip(len(values) // _PERIODS_PER_OTHER, _OTHERS_IF_SHORT, _OTHERS)

    def is_often_low(start: int, stop: int) -> bool:
        first = min(max((start + stop) // 2 - reach, 0), len(values) - 2 * reach)
        near = lows[slice(*np.searchsorted(lows, [first, first + 2 * reach + 1]))]
        return bool(np.count_nonzero((near < start) | (near >= stop)) >= needed)

    for start, stop in () if _is_sparse(values, recurring) else zeros:
        if not is_often_low(start, stop):
            status[start:stop] = Status.CLOSED
    usual = np.where(status == 0, values, np.nan)
    for start, stop in runs((status == 0) | recurring):
        run = present(usual[start:stop])
        edges = [(start, start - 1, run)]
        if stop < len(values):
            edges.append((stop - 1, stop, run[::-1]))
        for edge, outside, inward in edges:
            if _far_too_low(usual, edge, inward[1:][:_NEIGHBOURS], frequency.season):
                beside_closure = outside >= 0 and status[outside] == Status.CLOSED
                status[edge] = Status.PARTIAL if beside_closure or not is_often_low(edge, edge + 1) else Status.OBSERVED
    return status


def _without_strays(values: Floats) -> Floats:
    """Turn to 0 the traces, such as late adjustments, that lie among a closure's zeros."""
    sizes = np.abs(values)
    cleared = values.copy()
    for start, stop in runs(~(sizes >= _TRACE * np.quantile(sizes[sizes > 0], 0.75))):
        stretch = cleared[start:stop]
        if np.count_nonzero(stretch == 0) >= np.count_nonzero(np.abs(stretch) > 0):
            stretch[~np.isnan(stretch)] = 0
    return cleared


def _is_sparse(values: Floats, recurring: Mask) -> bool:
    """Whether amounts come now and then, as fines do, with nothing to close between them."""
    spells = [stop - start for start, stop in runs((np.nan_to_num(values) != 0) | recurring)]
    return len(spells) >= 2 and int(np.sum(values == 0)) > sum(spells) and sum(spells) <= _SPARSE_SPELL * len(spells)


def _far_too_low(values: Floats, position: int, neighbours: Floats, season: int) -> bool:
    """Whether a value falls well short of its neighbours (nearest first) and of its own season."""
    value = values[position]
    local = np.inf
    if len(neighbours):
        local = sorted(neighbours)[len(neighbours) // 2]
        if len(neighbours) > 1 and neighbours[1] > 0:
            local = min(local, neighbours[0] ** 2 / neighbours[1])  # steady growth is not a part period
        if value > _OF_NEIGHBOURS * local:
            return False
    earlier, later = (
        years[years > 0]
        for years in (values[position % season : position : season], values[position + season :: season])
    )
    same_season = earlier[-1:] if len(earlier) else later[:1]
    seasonal = season > 1 and len(same_season) > 0
    expected = same_season[0] if seasonal else local
    share = _OF_SAME_SEASON if seasonal else _OF_NEIGHBOURS_ALONE
    if not 0 < expected < np.inf or value >= share * expected:
        return False
    logs = np.log(np.where(values > 0, values, np.nan))
    lag = season if seasonal else 1
    noise = robust_deviation(logs[lag:] - logs[:-lag])
    return bool(value < expected * np.exp(-_DEVIATIONS * noise))
