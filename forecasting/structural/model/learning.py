"""Learns a system's variances and shocks from the values, in a fixed number of rounds.

With no test of convergence to pass or fail, a small change in the values makes a small change in the result.
"""

from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Floats, Ints, Mask, present
from forecasting.structural.model.dated import OWN_SEASON
from forecasting.structural.model.marks import Marks
from forecasting.structural.model.shocks import CERTAIN_SHIFT, ONE_OFF, RECURRING, SHIFT, Shocks, chance_of_lasting
from forecasting.structural.model.system import Pass, System
from forecasting.structural.model.terms import OPENING, Part
from forecasting.structural.recovery import Recovery, SecondReading
from forecasting.structural.stretches import depressed_stretches, running_median

_ROUNDS = {365: 4, 52: 5}  # by periods in a year; more change little
_USUAL_ROUNDS = 7
_STRETCH_ROUND = 2  # by when the seasons are clear of the largest shocks
_NEGLIGIBLE = 0.02  # the chance of a second reading
_WILD = 1.0  # a smaller one-off in a stretch may be part of its climb
_CLIMB_STEPS = 4  # a step of this many times the mean climb leaves the slope next to nothing to learn from it
_FEWEST_FOR_STRETCHES, _FEWEST_LEFT = 10, 5  # values


@dataclass(frozen=True, eq=False)
class Learnt:
    """What a fit has learnt, over its window. It is kept small, as a server remembers hundreds of fits."""

    variances: Floats
    state: Floats  # after the last period
    covariance: Floats
    parts: dict[Part, Floats]
    surprises: Floats  # in standard deviations
    shocks: Shocks
    jumps: Floats  # of the level
    opening: Floats  # the ramp's part of the level
    last_miss: tuple[float, float]  # of what the other values led one to expect, and its usual size
    stretches: list[slice]  # those that are over, and so left out
    recovery: Recovery

    def evidence(self, system: System, values: Floats) -> float:
        """Give the log-likelihood of the values, with the prior odds of the shocks."""
        found = system.run(values, self.variances, self.shocks.usual_variances, informed=False)
        seen = found.spreads > 0
        misfit = np.sum(np.log(found.spreads[seen]) + found.surprises[seen] ** 2)
        return float(self.shocks.log_prior(system.per_year) - misfit / 2)


def _last_miss(found: Pass, shocks: Shocks) -> tuple[float, float]:
    score, information = found.scores[-1, -1], found.information[-1, -1] or np.nan
    return score / information, np.sqrt(np.maximum(1 / information - shocks.variances[:, -1].sum(), 0))


def _allowed(system: System, values: Floats, marks: Marks, unsettled: int) -> Mask:
    seen = ~np.isnan(values)
    allowed = np.array([seen & ~marks.calm & ~marks.shifts] * 3)
    allowed[SHIFT:, : seen.argmax() + 1] = False
    allowed[SHIFT, len(seen) - unsettled :] = False
    allowed[RECURRING] &= OWN_SEASON in system.layout.states
    return allowed


def _stretches(level: Floats, status: Ints, marks: Marks, month: float, noise: float) -> tuple[list[slice], int | None]:
    """Give the slumps that are over, and the start of one that is not, whose values stay in as all there is."""
    over: list[slice] = []
    kept = np.where(marks.left_out, np.nan, level)
    for span in depressed_stretches(status, level, month, noise) if len(present(kept)) >= _FEWEST_FOR_STRETCHES else ():
        if marks.ordinary[span][~np.isnan(level[span])].all():
            continue
        if not len(present(kept[span.stop :])):
            return over, span.start
        if len(present(kept)) - len(present(kept[span])) >= _FEWEST_LEFT:
            over.append(span)
            kept[span] = np.nan
    return over, None


def _climbing(level: Floats, start: int) -> Floats:
    """Give the variances of shifts that take up the climb from the bottom of a stretch, since that is no trend."""
    variances, known = np.zeros(len(level)), start + np.flatnonzero(~np.isnan(level[start:]))
    if len(known) and (bottom := known[level[known].argmin()]) < known[-1]:
        variances[bottom + 1 :] = (_CLIMB_STEPS * (level[known[-1]] - level[bottom]) / (known[-1] - bottom)) ** 2
    return variances


def learn(
    system: System,
    values: Floats,
    status: Ints | None,
    marks: Marks,
    noise: float,
    variances: Floats | None = None,
    unsettled: int = 0,
) -> Learnt:
    """Fit the system. Given `variances`, look only for shocks; given no `status`, look for no depressed stretch.

    No shift may begin in the last `unsettled` periods.
    """
    prior, learning = system.layout.prior(noise), variances is None
    variances = prior if variances is None else variances
    seen = np.where(marks.left_out, np.nan, values)
    shocks, marked = Shocks.none(_allowed(system, seen, marks, unsettled)), np.zeros((3, len(values)))
    marked[SHIFT, marks.shifts] = CERTAIN_SHIFT
    stretches: list[slice] = []
    recovery = Recovery()
    for turn in range(_ROUNDS.get(system.per_year, _USUAL_ROUNDS)):
        found = system.run(seen, variances, shocks.variances + marked)
        shocks = shocks.weighed(found.evidence, system.entries, noise, system.per_year)
        if learning and turn:  # the first pass still has the largest shocks in it
            variances = system.improved(variances, prior, found)
        if turn == _STRETCH_ROUND and status is not None:
            parts = system.smoothed(found)
            level = values - sum(parts[part] for part in Part if part not in (Part.LEVEL, Part.SWINGS))
            stretches, ongoing = _stretches(level, status, marks, system.per_year / 12, noise)
            if ongoing is not None:
                wild = shocks.likely(ONE_OFF) & (np.abs(level - running_median(level, 3)) > _WILD)
                kept = np.where(marks.left_out | wild, np.nan, level)
                recovery = Recovery.of(kept, ongoing, system.per_year / 12, noise)
                smooth = np.where(np.isnan(kept), np.nan, running_median(kept, system.per_year // 24))
                marked[SHIFT] += _climbing(smooth, ongoing)
            for span in stretches:
                seen[span] = np.where(marks.ordinary[span], seen[span], np.nan)
            if stretches or ongoing is not None:
                allowed = _allowed(system, seen, marks, unsettled)
                shocks = Shocks(np.where(np.isnan(seen), 0, shocks.variances), shocks.chances, allowed)
                variances = prior if learning else variances
    shocks = shocks._replace(variances=shocks.variances + marked)
    shocks.chances[SHIFT, marks.shifts] = 1
    found, opening = system.run(seen, variances, shocks.variances, informed=False), system.layout.states_of(OPENING)
    jumps = shocks.variances[SHIFT] * found.scores[:, 0]
    miss = _last_miss(found, shocks)
    if shocks.likely(ONE_OFF)[-1] and (chance := chance_of_lasting(miss[0], system.per_year)) > _NEGLIGIBLE:
        recovery = recovery._replace(reading=SecondReading(chance, miss[0]))
    return Learnt(
        variances,
        found.state,
        found.covariance,
        system.smoothed(found),
        found.surprises,
        shocks,
        jumps,
        system.columns[:, opening] @ found.state[opening],
        miss,
        stretches,
        recovery.with_jumps(np.where(marks.shifts, 0, jumps), system.per_year),
    )
