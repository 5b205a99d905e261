"""A Kalman filter and smoother for a regression whose coefficients wander, compiled by Numba.

Row t of `columns` times the state gives period t's value, up to white noise. Each period a state keeps a share of
itself, `kept`, and takes a random step. Row t of `steps` has their variances, and last the noise's; the first row is
the prior. State 1 is a slope, which is added to state 0.
The algebra is that of Durbin and Koopman (2012), sections 4.3 to 4.5.
"""

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.core.compiling import compiled, inner


@inner
def _carry(state: Floats, kept: Floats) -> None:
    slope = state[1]
    for i in range(len(state)):
        state[i] *= kept[i]
    state[0] += slope


@inner
def _count_moving(kept: Floats) -> int:
    """The states after these are constants, and most of a daily model's are."""
    count = len(kept)
    while count and kept[count - 1] == 1:
        count -= 1
    return count


@inner
def _fade(matrix: Floats, kept: Floats, moving: int) -> None:
    for i in range(len(kept)):
        share = kept[i]
        for j in range(len(kept) if i < moving else moving):
            matrix[i, j] *= share * kept[j]


@inner
def _spread(covariance: Floats, kept: Floats, moving: int, steps: Floats) -> None:
    size = len(kept)
    for j in range(size):
        covariance[0, j] += covariance[1, j]
    for i in range(size):
        covariance[i, 0] += covariance[i, 1]
    _fade(covariance, kept, moving)
    for i in range(size):
        covariance[i, i] += steps[i]


@inner
def _narrow(covariance: Floats, column: Floats, noise: float, gain: Floats) -> float:
    """Takes in one value. Fills `gain`, and gives the variance of the value's surprise."""
    size, variance = len(column), noise
    for i in range(size):
        weight = column[i]
        if weight != 0:
            for j in range(size):
                gain[j] += weight * covariance[i, j]
    for i in range(size):
        variance += column[i] * gain[i]
    for i in range(size):
        weight = gain[i] / variance
        for j in range(size):
            covariance[i, j] -= weight * gain[j]
    for i in range(size):
        gain[i] /= variance
    return variance


@compiled
def forward(
    values: Floats, columns: Floats, kept: Floats, steps: Floats, state: Floats, covariance: Floats
) -> tuple[Floats, Floats, Floats]:
    """Each period's surprise, its variance (0 at a gap) and its gain. Moves `state` and `covariance` to the end."""
    count, size = columns.shape
    surprises, variances, gains = np.zeros(count), np.zeros(count), np.zeros((count, size))
    moving = _count_moving(kept)
    for t in range(count):
        _carry(state, kept)
        _spread(covariance, kept, moving, steps[t])
        if not np.isnan(values[t]):
            variances[t] = _narrow(covariance, columns[t], steps[t, size], gains[t])
            surprise = values[t]
            for i in range(size):
                surprise -= columns[t, i] * state[i]
            for i in range(size):
                state[i] += gains[t, i] * surprise
            surprises[t] = surprise
    return surprises, variances, gains


@compiled
def backward(columns: Floats, kept: Floats, surprises: Floats, variances: Floats, gains: Floats) -> Floats:
    """What all the data say of each step, and in a last column of each noise: its score, and the score's variance."""
    count, size = columns.shape
    evidence = np.zeros((2, count, size + 1))
    score, information, pull = np.zeros(size), np.zeros((size, size)), np.zeros(size)
    moving = _count_moving(kept)
    for t in range(count - 1, -1, -1):
        if variances[t] > 0:
            own_score, own_information = surprises[t] / variances[t], 1 / variances[t]
            for i in range(size):
                total = 0.0
                for j in range(size):
                    total += information[i, j] * gains[t, j]
                pull[i] = total
                own_score -= gains[t, i] * score[i]
                own_information += gains[t, i] * total
            for i in range(size):
                pull[i] -= own_information / 2 * columns[t, i]
                score[i] += own_score * columns[t, i]
            for i in range(size):
                column, own_pull = columns[t, i], pull[i]
                for j in range(size):
                    information[i, j] -= column * pull[j] + own_pull * columns[t, j]
            evidence[0, t, size], evidence[1, t, size] = own_score, own_information
        for i in range(size):
            evidence[0, t, i], evidence[1, t, i] = score[i], information[i, i]
            score[i] *= kept[i]
        _fade(information, kept, moving)
        for i in range(size):
            information[i, 1] += information[i, 0]
        score[1] += score[0]
        for j in range(size):
            information[1, j] += information[0, j]
    return evidence


@compiled
def accumulate(state: Floats, steps: Floats, kept: Floats) -> Floats:
    """The state in each period, after these very steps."""
    states = np.zeros(steps.shape)
    for t in range(len(steps)):
        _carry(state, kept)
        for i in range(len(state)):
            state[i] += steps[t, i]
            states[t, i] = state[i]
    return states


@compiled
def responses(columns: Floats, kept: Floats, variances: Floats, gains: Floats) -> Floats:
    """How a standard surprise in each period (a row) moves that and each later one: the errors' Cholesky factor."""
    count, size = columns.shape
    factor = np.zeros((count, count))
    for t in range(count):
        deviation = factor[t, t] = np.sqrt(variances[t])
        for later in range(t + 1, count):
            _carry(gains[t], kept)
            total = 0.0
            for i in range(size):
                total += columns[later, i] * gains[t, i]
            factor[t, later] = deviation * total
    return factor
