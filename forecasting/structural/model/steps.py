"""Steps at the same time of several years, which also read as a trend with a sawtooth of a season."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from forecasting.core.arrays import Floats, Mask, by_season, interpolate, median
from forecasting.structural.model.learning import Learnt
from forecasting.structural.model.shocks import ONE_OFF, SHIFT
from forecasting.structural.model.system import System
from forecasting.structural.model.terms import Part
from forecasting.structural.recovery import SecondReading

_LEAST_TREND = 0.08  # in a year; for a smaller one the two readings hardly differ
_SPANS = {52: 4, 365: 28}  # periods on each side of a step, by periods in a year
_STANDS_OUT = 3  # times the usual change; in a ragged season a step is nothing special
_LARGEST = 2.5  # times the trend
_YEARS = 5
_NEGLIGIBLE = 0.03  # chance


def _yearly_steps(values: Floats, learnt: Learnt, per_year: int) -> Mask:
    """Find the steps, at one time of the year, that would account for the trend."""
    found, span = np.zeros(len(values), bool), _SPANS.get(per_year, 1)
    if per_year == 1 or len(values) <= 2 * per_year or learnt.stretches or learnt.recovery.moves:
        return found
    drift = (learnt.parts[Part.LEVEL] - np.cumsum(learnt.jumps))[-_YEARS * per_year :]
    if abs(trend := (drift[-1] - drift[0]) / len(drift) * per_year) < _LEAST_TREND:
        return found
    ordinary = np.where(learnt.shocks.likely(ONE_OFF), np.nan, values - learnt.parts[Part.DRIVERS])
    sums = np.append(0, np.cumsum(interpolate(ordinary)))
    rises = (sums[2 * span :] - 2 * sums[span:-span] + sums[: -2 * span]) / span / trend
    seasonal_slope = (rises[: -2 * span] + rises[2 * span :]) / 2
    rises = np.pad(rises[span:-span] - seasonal_slope, span)
    by_year = by_season(rises, per_year)[-_YEARS:]
    phase = int(np.sort(np.nan_to_num(by_year), axis=0)[-2].argmax())  # where two years, at least, have stepped
    least = max(1 / 2, _STANDS_OUT * median(np.abs(rises)))
    for usual in range(phase, len(rises), per_year)[-_YEARS:]:
        first = max(usual - span // 2, 0)
        position = first + int(rises[first : usual + span // 2 + 1].argmax())
        found[position + span] = least < rises[position] < _LARGEST and not np.isnan(values[position + span])
    return found


def weigh_steps(system: System, values: Floats, as_trend: Learnt, with_shifts: Callable[[Mask], Learnt]) -> Learnt:
    """Give the likelier of the two fits, with the other as a second reading of what comes next."""
    steps = _yearly_steps(values, as_trend, system.per_year)
    if steps.sum() < 2 or as_trend.shocks.likely(SHIFT)[steps].all():
        return as_trend
    as_steps = with_shifts(steps)
    odds = as_steps.evidence(system, values) - as_trend.evidence(system, values)
    chance = float(1 / (1 + np.exp(min(abs(odds), 30))))
    likelier, sign = (as_steps, 1) if odds > 0 else (as_trend, -1)
    # Steps that have come a few years running may still fail to, by Laplace's rule.
    in_range = chance if likelier is as_steps else max(chance, 1 / (int(steps.sum()) + 2))
    if in_range < _NEGLIGIBLE:
        return likelier
    wait = int(np.flatnonzero(steps)[-1] - len(values)) % system.per_year
    other = SecondReading(in_range, sign * float(as_steps.jumps[steps].mean()), wait, system.per_year, chance)
    return replace(likelier, recovery=likelier.recovery._replace(reading=other))
