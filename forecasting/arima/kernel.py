"""The exact Gaussian likelihood of a regression with SARIMA errors, compiled by Numba.

Polynomials in the lag operator include their leading 1. `shape` is (p, q, P, Q, season). The filter's state is
the forecast of the next few values, and row t of `gains` is the covariance of step t's innovation with those
values, in units of σ². docs/internals/sarima.md explains the route.
"""

import numpy as np
from numba import uint64

from forecasting.arima.roles import COUNTED, SKIPPED, UNKNOWN_VARIANCE
from forecasting.core.arrays import Floats, Index, Ints
from forecasting.core.compiling import compiled, inner

_LARGEST_AR_PARTIAL = 0.9999


@compiled
def coefficients(free: Floats, shape: Ints) -> Floats:
    """Map any real numbers to stationary AR and invertible MA coefficients, through partial autocorrelations."""
    result = np.zeros(len(free))
    first = 0
    for block in range(4):
        sign = 1.0 if block % 2 else -1.0
        for k in range(shape[block]):
            # The sine reaches an MA unit root, where optima often lie, without saturating as tanh does.
            partial = np.sin(free[first + k]) if block % 2 else _LARGEST_AR_PARTIAL * np.tanh(free[first + k])
            for j in range((k + 1) // 2):
                low, high = result[first + j], result[first + k - 1 - j]
                result[first + j] = low + sign * partial * high
                result[first + k - 1 - j] = high + sign * partial * low
            result[first + k] = partial
        first += shape[block]
    return result


@inner
def _product(left: Floats, right: Floats, spacing: Index) -> Floats:
    result = np.zeros(len(left) + spacing * (len(right) - 1))
    for j in range(len(right)):
        for i in range(len(left)):
            result[i + spacing * j] += left[i] * right[j]
    return result


@inner
def _polynomial(coefs: Floats, shape: Ints, block: Index) -> Floats:
    first = 0
    for earlier in range(block):
        first += shape[earlier]
    result = np.zeros(shape[block] + 1)
    result[0] = 1.0
    for k in range(shape[block]):
        result[k + 1] = coefs[first + k] if block % 2 else -coefs[first + k]
    return result


@inner
def _recurrence(values: Floats, t: int, ar: Floats) -> float:
    """Return the AR part of values[t], from the values before it."""
    total = 0.0
    for lag in range(1, min(len(ar), t + 1)):
        total -= ar[uint64(lag)] * values[uint64(t - lag)]
    return total


@compiled
def divide(values: Floats, polynomial: Floats, length: int) -> Floats:
    """Return the first `length` terms of values / polynomial. Dividing by the differencing polynomial integrates."""
    result = np.zeros(length)
    for t in range(length):
        result[t] = (values[t] if t < len(values) else 0.0) + _recurrence(result, t, polynomial)
    return result


@inner
def _autocovariances(ar: Floats, ma: Floats, length: int) -> Floats:
    p, q = len(ar) - 1, len(ma) - 1
    # Levinson's recursion, downwards: row k holds the best AR(k) predictor of the pure AR process.
    predictors = np.zeros((p + 1, p + 1))
    for j in range(p + 1):
        predictors[p, j] = ar[j]
    pure = np.zeros(length + q + p)
    pure[0] = 1.0
    for k in range(p, 0, -1):
        partial = predictors[k, k]
        growth = 1.0 / (1.0 - partial * partial)
        pure[0] *= growth
        for j in range(k):
            predictors[k - 1, j] = (predictors[k, j] - partial * predictors[k, k - j]) * growth
    for k in range(1, length + q):
        pure[k] = _recurrence(pure, k, predictors[min(k, p)])
    result = np.zeros(length)
    for i in range(q + 1):
        if ma[i] != 0.0:
            for j in range(q + 1):
                if ma[j] != 0.0:
                    for k in range(length):
                        result[k] += ma[i] * ma[j] * pure[abs(k + i - j)]
    return result


@inner
def _gains_without_gaps(covariances: Floats, ar: Floats, steps: int) -> Floats:
    """Run Chandrasekhar's recursions, which keep only each step's change in the state covariance."""
    size = len(covariances)
    gains = np.empty((steps + 1, size))
    change = np.zeros(steps + size + 1)
    for i in range(size):
        gains[0, i] = change[i] = covariances[i]
    for t in range(steps):
        change[t + size] = _recurrence(change, t + size, ar)
        # Once the filter has settled, stop before the change decays into slow subnormal numbers.
        partial = change[t + 1] / gains[t, 0] if abs(change[t + 1]) > 1e-30 else 0.0
        for i in range(size):
            gain, step = gains[uint64(t), uint64(i)], change[uint64(t + 1 + i)]
            gains[uint64(t + 1), uint64(i)] = gain - partial * step
            change[uint64(t + 1 + i)] = step - partial * gain if abs(step) + abs(partial) > 1e-60 else 0.0
    return gains


@inner
def _gains_with_gaps(
    covariances: Floats, ar: Floats, ma: Floats, differencing: Floats, roles: Ints, unknown: Floats
) -> Floats:
    """Run Kalman's recursions on the undifferenced series; `ar` includes the differencing."""
    size = len(covariances)
    last = size - 1
    psi = divide(ma, ar, size)
    first_gain = divide(covariances, differencing, size)
    change = divide(covariances[1:], differencing, size)
    state, following = np.zeros((size, size)), np.zeros((size, size))
    for i in range(size):
        state[0, i] = state[i, 0] = first_gain[i]
    for i in range(last):
        for j in range(last):
            learnt = (first_gain[i + 1] * first_gain[j + 1] - change[i] * change[j]) / covariances[0]
            state[i + 1, j + 1] = state[i, j] - psi[i] * psi[j] + learnt
    for k in range(len(unknown)):
        effect = divide(unknown[k], differencing, size)
        for i in range(size):
            for j in range(size):
                state[i, j] += UNKNOWN_VARIANCE * effect[i] * effect[j]

    last_ma = ma[last] if len(ma) == size else 0.0
    gains, scaled, row = np.empty((len(roles) + 1, size)), np.zeros(size), np.zeros(size)
    for t in range(len(roles)):
        weight = 0.0 if roles[t] == SKIPPED else 1.0 / np.sqrt(state[0, 0])
        for i in range(size):
            gains[t, i] = state[0, i]
            scaled[i] = state[0, i] * weight
            row[i] = last_ma * psi[i]
        for i in range(last):
            own_gain, own_psi, own_ar = scaled[i + 1], psi[i], ar[last - i] if last - i < len(ar) else 0.0
            for j in range(last):
                value = state[uint64(i + 1), uint64(j + 1)] - own_gain * scaled[uint64(j + 1)] + own_psi * psi[j]
                following[i, j] = value
                row[j] -= own_ar * value
        row[last] += _recurrence(row, last, ar)
        for i in range(size):
            following[last, i] = following[i, last] = row[i]
        state, following = following, state
    return gains


@compiled
def filter_gains(
    coefs: Floats, shape: Ints, differencing: Floats, roles: Ints, unknown: Floats
) -> tuple[Floats, Floats]:
    """Return the AR polynomial, differencing included, and the gains."""
    plain_ar, plain_ma, seasonal_ar, seasonal_ma = np.arange(4)
    stationary = _product(_polynomial(coefs, shape, plain_ar), _polynomial(coefs, shape, seasonal_ar), shape[4])
    ma = _product(_polynomial(coefs, shape, plain_ma), _polynomial(coefs, shape, seasonal_ma), shape[4])
    ar = _product(stationary, differencing, np.int64(1))
    covariances = _autocovariances(stationary, ma, max(len(ar), len(ma)))
    gap_free = len(differencing) == 1
    for t in range(len(roles)):
        gap_free &= roles[t] == COUNTED
    if gap_free:
        return ar, _gains_without_gaps(covariances, ar, len(roles))
    return ar, _gains_with_gaps(covariances, ar, ma, differencing, roles, unknown)


@compiled
def predict(values: Floats, ar: Floats, gains: Floats, roles: Ints) -> Floats:
    """Return each value's forecast from the values before it that are not skipped."""
    last = gains.shape[1] - 1
    forecasts = np.zeros(len(roles) + last)
    for t in range(len(roles)):
        forecasts[t + last] = _recurrence(forecasts, t + last, ar)
        if roles[t] != SKIPPED:
            surprise = (values[t] - forecasts[t]) * (1.0 / gains[t, 0])
            for i in range(1, last + 1):
                forecasts[uint64(t + i)] += gains[uint64(t), uint64(i)] * surprise
    return forecasts


@compiled
def whiten(columns: Floats, ar: Floats, gains: Floats, roles: Ints) -> tuple[Floats, float]:
    """Return each column's standardised innovations (0 where not counted), and their mean deviation (geometric)."""
    weights = np.zeros(len(roles))
    count, product, log_determinant = 0, 1.0, 0.0
    for t in range(len(roles)):
        if roles[t] == COUNTED:
            weights[t] = 1.0 / np.sqrt(gains[t, 0])
            count += 1
            product *= gains[t, 0]
            if product > 1e100:  # one logarithm a step would cost as much as the filter
                log_determinant += np.log(product)
                product = 1.0
    white = np.zeros((len(columns), len(roles)))
    for c in range(len(columns)):
        forecasts = predict(columns[c], ar, gains, roles)
        for t in range(len(roles)):
            white[c, t] = (columns[c, t] - forecasts[t]) * weights[t]
    return white, np.exp((log_determinant + np.log(product)) / (2 * count))


@inner
def _unexplained(white: Floats, deviation: float, result: Floats) -> None:
    """Write into `result` what is left of the last row after regressing it on the others."""
    for c in range(len(white) - 1):
        for later in range(c + 1, len(white)):
            shared, length = 0.0, 0.0
            for t in range(len(result)):
                shared += white[c, t] * white[later, t]
                length += white[c, t] * white[c, t]
            for t in range(len(result)):
                white[later, t] -= shared / length * white[c, t]
    for t in range(len(result)):
        value = white[len(white) - 1, t] * deviation
        result[t] = value if abs(value) < 1e6 else 1e6  # rounding beside a unit root: send the optimiser back


@compiled
def residuals(
    free: Floats, known: Floats, shape: Ints, columns: Floats, differencing: Floats, roles: Ints, unknown: Floats
) -> Floats:
    """Return the residuals, whose squares the likelihood minimises, or their slopes if they are `known`.

    One function does both, as each caller of `filter_gains` compiles all of it again.
    """
    step = 1e-4 if len(unknown) else 1e-6  # an unknown start's huge variance costs digits
    result, moved = np.zeros((len(free) if len(known) else 1, len(roles))), np.zeros(len(free))
    for row in range(len(result)):
        for k in range(len(free)):
            moved[k] = free[k] + step if k == row and len(known) else free[k]
        ar, gains = filter_gains(coefficients(moved, shape), shape, differencing, roles, unknown)
        white, deviation = whiten(columns, ar, gains, roles)
        _unexplained(white, deviation, result[row])
        for t in range(len(known)):
            result[row, t] = (result[row, t] - known[t]) / step
    return result


@compiled
def error_factor(ar: Floats, gains: Floats, first: int, horizon: int) -> Floats:
    """Return a matrix whose row j is how a unit shock at step first + j moves the values from step `first` on."""
    result = np.zeros((horizon, horizon))
    for j in range(horizon):
        for i in range(j, horizon):
            if i - j < gains.shape[1]:
                result[j, i] = gains[first + j, i - j] / np.sqrt(gains[first + j, 0])
            else:
                result[j, i] = _recurrence(result[j], i, ar)
    return result
