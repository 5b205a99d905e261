"""A Kalman filter and smoother for a regression whose coefficients wander, compiled by Numba.

Row t of `columns` times the state gives period t's value, up to white noise. Each period a state keeps a share of
itself, `kept`, and takes a random step. Row t of `steps` has their variances, and last the noise's; the first row is
the prior. State 1 is a slope, which is added to state 0.
The algebra is that of Durbin and Koopman (2012), sections 4.3 to 4.5. Each period passes over its matrix only once.
"""

import numpy as np

from forecasting.core.arrays import Floats, Ints
from forecasting.core.compiling import compiled, inner

_EAGERNESS = 0.7  # under 1, a step makes up for the smoother's information being an upper bound
_LONGEST_STEP = 1.0  # of a variance's logarithm
_TINY = 1e-9


@inner
def _carry(state: Floats, kept: Floats) -> None:
    slope = state[1]
    for i in range(len(state)):
        state[i] *= kept[i]
    state[0] += slope


@compiled
def step_variances(usual: Floats, renewed: Floats, noisiness: Floats, shocks: Floats, entries: Ints) -> Floats:
    """Lay out `steps` from each state's whole variance, and from the shocks and the columns that they enter."""
    count, size = len(noisiness), len(usual)
    steps = np.empty((count, size))
    for t in range(count):
        for i in range(size):
            steps[t, i] = usual[i] * renewed[i] if t else usual[i]
        steps[t, size - 1] *= noisiness[t]
        for kind in range(len(shocks)):
            steps[t, entries[kind, t]] += shocks[kind, t]
    return steps


@compiled
def forward(
    values: Floats, columns: Floats, kept: Floats, steps: Floats, state: Floats, covariance: Floats
) -> tuple[Floats, Floats, Floats]:
    """Give each period's surprise, its variance (0 at a gap) and its gain. Move `state` and `covariance` to the end."""
    count, size = columns.shape
    surprises, variances, gains = np.zeros(count), np.zeros(count), np.zeros((count, size))
    pull, precision = np.zeros(size), 0.0  # of the last value, which the covariance has yet to take in
    for t in range(count):
        _carry(state, kept)
        for i in range(size):
            weight, share = pull[i] * precision, kept[i]
            for j in range(size):
                covariance[i, j] = (covariance[i, j] - weight * pull[j]) * (share * kept[j])
        for j in range(size):
            covariance[0, j] += covariance[1, j] / kept[1]
        for i in range(size):
            covariance[i, 0] += covariance[i, 1] / kept[1]
            covariance[i, i] += steps[t, i]
            pull[i] = 0
        precision = 0.0
        if np.isnan(values[t]):
            continue
        surprise, variance = values[t], steps[t, size]
        for i in range(size):
            weight = columns[t, i]
            if weight != 0:
                for j in range(size):
                    pull[j] += weight * covariance[i, j]
        for i in range(size):
            variance += columns[t, i] * pull[i]
            surprise -= columns[t, i] * state[i]
        surprises[t], variances[t], precision = surprise, variance, 1 / variance
        for i in range(size):
            gains[t, i] = pull[i] * precision
            state[i] += pull[i] * precision * surprise
    for i in range(size):
        for j in range(size):
            covariance[i, j] -= pull[i] * precision * pull[j]
    return surprises, variances, gains


@compiled
def backward(
    columns: Floats, kept: Floats, surprises: Floats, variances: Floats, gains: Floats, informed: bool
) -> Floats:
    """Give what all the data say of each step, and in a last column of each noise: its score, and the score's variance.

    The variances are nearly all of the work. Unless `informed`, only the last period's are right.
    """
    count, size = columns.shape
    evidence = np.zeros((2, count, size + 1))
    score, information = np.zeros(size), np.zeros((size, size))
    pull, next_pull, next_gain, column = np.zeros(size), np.zeros(size), np.zeros(size), np.zeros(size)
    for t in range(count - 1, -1, -1):
        own_score = own_information = 0.0
        if variances[t] > 0:
            own_score, own_information = surprises[t] / variances[t], 1 / variances[t]
            for i in range(size):
                own_score -= gains[t, i] * score[i]
                own_information += gains[t, i] * next_pull[i]
        evidence[0, t, size], evidence[1, t, size] = own_score, own_information
        for i in range(size):
            column[i], next_gain[i] = columns[t, i], gains[max(t - 1, 0), i]
            pull[i] = next_pull[i] - own_information / 2 * column[i]
            score[i] += own_score * column[i]
        for i in range(size):
            evidence[0, t, i], evidence[1, t, i] = score[i], information[i, i] - 2 * column[i] * pull[i]
            score[i] *= kept[i]
        score[1] += score[0]
        if not informed:
            continue
        next_gain[0] += next_gain[1]
        for i in range(size):
            own_column, own_pull, share, total = column[i], pull[i], kept[i], 0.0
            for j in range(size):
                entry = (information[i, j] - own_column * pull[j] - own_pull * column[j]) * (share * kept[j])
                information[i, j] = entry
                total += entry * next_gain[j]
            next_pull[i] = total
        next_pull[1] += next_pull[0]
        for i in range(size):
            information[i, 1] += information[i, 0]
        for j in range(size):
            information[1, j] += information[0, j]
    return evidence


@compiled
def tally(evidence: Floats, renewed: Floats, noisiness: Floats, owners: Ints) -> Floats:
    """Sum each term's squared scores, and what they were expected to be, by the share of it that is new each period."""
    _, count, size = evidence.shape
    by_state, sums = np.zeros((2, size)), np.zeros((2, owners[size - 1] + 1))
    weights = np.ones(size)
    for t in range(count):
        weights[size - 1] = noisiness[t]
        for i in range(size):
            by_state[0, i] += weights[i] * evidence[0, t, i] ** 2
            by_state[1, i] += weights[i] * evidence[1, t, i]
            weights[i] = renewed[i]
    for i in range(size):
        sums[0, owners[i]] += by_state[0, i]
        sums[1, owners[i]] += by_state[1, i]
    return sums


@compiled
def improved(variances: Floats, prior: Floats, firmness: Floats, sums: Floats) -> Floats:
    """Move the variances one step up the likelihood, each held back by the firmness of its prior."""
    moved = np.zeros(len(variances))
    for i in range(len(variances)):
        seen, expected = max(variances[i] * sums[0, i], _TINY), max(variances[i] * sums[1, i], _TINY)
        gradient = (seen - expected) / 2 - firmness[i] * np.log(variances[i] / prior[i])
        curvature = _EAGERNESS * (2 * np.sqrt(seen * expected) + (seen + expected) / 2) / 6 + firmness[i]
        moved[i] = variances[i] * np.exp(min(max(gradient / curvature, -_LONGEST_STEP), _LONGEST_STEP))
    return moved


@compiled
def accumulate(
    state: Floats, steps: Floats, scores: Floats, columns: Floats, kept: Floats, parts: Ints, count: int
) -> Floats:
    """Give each of `count` parts in each period, as the state takes the steps that the scores point to."""
    effects = np.zeros((count, len(columns)))
    for t in range(len(columns)):
        _carry(state, kept)
        total = 0.0
        for i in range(len(state)):
            state[i] += steps[t, i] * scores[t, i]
            total += state[i] * columns[t, i]
            if i + 1 == len(state) or parts[i + 1] != parts[i]:
                effects[parts[i], t] += total
                total = 0.0
    return effects


@compiled
def responses(columns: Floats, kept: Floats, variances: Floats, gains: Floats) -> Floats:
    """Give how a standard surprise in each period (a row) moves it and each later one: the errors' Cholesky factor."""
    count, size = columns.shape
    factor, gain = np.zeros((count, count)), np.zeros(size)
    for t in range(count):
        deviation = factor[t, t] = np.sqrt(variances[t])
        for i in range(size):
            gain[i] = gains[t, i]
        for later in range(t + 1, count):
            gain[0] += gain[1]
            total = 0.0
            for i in range(size):
                gain[i] *= kept[i]
                total += columns[later, i] * gain[i]
            factor[t, later] = deviation * total
    return factor
