"""Prepares a series for the kernel, and maximises the likelihood with SciPy's MINPACK."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, combinations_with_replacement
from math import log, pi
from typing import NamedTuple

import numpy as np

from forecasting.arima.roles import COUNTED, SKIPPED, START_UP, UNKNOWN_VARIANCE
from forecasting.core.arrays import ROUNDING, Floats, Ints, difference, interpolate, root_mean_square
from forecasting.core.caching import cached_property
from forecasting.core.lazy import kernel, optimize

_NONE_UNKNOWN = np.zeros((0, 0))
_NOT_KNOWN = np.zeros(0)
_WHITE_NOISE = (np.zeros(0), np.array([0, 0, 0, 0, 1]))
# Partial autocorrelations to start from, spread over the ridge where AR and MA factors cancel.
_RIDGE = ((0.9,), (-0.9,), (0.6, -0.85), (-0.6, -0.85), (0.0, 0.85))
_STILL_UNKNOWN = 1e-4 * UNKNOWN_VARIANCE  # a step with this much extra variance is spent on learning an initial gap
_COLLINEAR = 1e-12  # the share of a regressor's sum of squares below which it adds nothing to the earlier ones

# The optimiser's settings, which are conventions. The tolerances are relative.
_FINE = 1e-7
_TO_RANK_STARTS = 1e-5
_MOST_EVALUATIONS = 10_000
_FIRST_STEP = 0.3  # with even scaling, this keeps the first steps from leaping to the edge of the region
# The numerical Hessian's steps: small against a standard error, and large against rounding.
_COEFFICIENT_STEP, _SLOPE_STEP = 3e-4, 1e-2
_LARGEST_ROOT = 0.995  # of an inverse root that is still inside the unit circle
BLOCKS = ("ar", "ma", "sar", "sma")  # R's names, in the order of `Orders`


class Orders(NamedTuple):
    p: int
    q: int
    seasonal_p: int
    seasonal_q: int


class Differencing(NamedTuple):
    d: int
    seasonal_d: int
    season: int

    @property
    def lost(self) -> int:
        return self.d + self.seasonal_d * self.season

    def apply(self, values: Floats) -> Floats:
        return difference(values, *self)

    @cache  # noqa: B019 - there are only a few dozen of these tuples
    def polynomial(self) -> Floats:
        return self.apply(np.eye(1, 2 * self.lost + 1, self.lost)[0])

    def from_rest(self, values: Floats) -> Floats:
        """Return the values after the first `lost`, less what those first ones alone would lead to."""
        return kernel.divide(self.apply(values), self.polynomial(), len(values) - self.lost)


def roles_and_unknowns(values: Floats, differencing: Differencing) -> tuple[Ints, Floats]:
    """Return each step's role, and the effect on the differences of each gap among the initial values."""
    gaps = np.isnan(values)
    lost = differencing.lost
    roles = np.where(gaps[lost:], SKIPPED, COUNTED)
    if not gaps[:lost].any():
        return roles, _NONE_UNKNOWN
    unknown = np.flatnonzero(gaps[:lost])
    if differencing.seasonal_d:  # a season that is never observed cannot be learnt, and keeps its interpolated value
        unknown = unknown[np.isin(unknown % differencing.season, np.flatnonzero(~gaps) % differencing.season)]
    effects = np.ascontiguousarray(differencing.apply(np.eye(lost, 2 * lost)[unknown]))
    with_unknown, without = (
        kernel.filter_gains(*_WHITE_NOISE, differencing.polynomial(), roles, start)[1][:-1, 0]
        for start in (effects, _NONE_UNKNOWN)
    )
    roles[(with_unknown - without > _STILL_UNKNOWN) & (roles == COUNTED)] = START_UP
    return roles, effects


class Likelihood:
    """The likelihood of one differenced and standardised series, for any ARMA orders.

    `values` starts with an observation and has NaN for gaps; `regressors` has a row for each regressor.
    """

    def __init__(self, values: Floats, regressors: Floats, differencing: Differencing) -> None:
        self.differencing = differencing
        gaps = np.isnan(values).any()
        if gaps:
            self.roles, unknown = roles_and_unknowns(values, differencing)
            self._filter = (differencing.polynomial(), self.roles, unknown)
        else:
            self.roles = np.zeros(len(values) - differencing.lost, dtype=np.int64)
            self._filter = (np.ones(1), self.roles, _NONE_UNKNOWN)
        columns = self.prepare(np.array([*regressors, interpolate(values) if gaps else values]))
        self.count = int(np.count_nonzero(self.roles == COUNTED))
        plain = self._whiten(columns, *_WHITE_NOISE)[0] if gaps and self.count else columns
        self.kept = _independent_rows(plain[:-1])
        self.scale = max(root_mean_square(plain[-1]), ROUNDING)
        self._columns = columns[[*self.kept, -1]]
        self._columns[-1] /= self.scale

    def shape(self, orders: Orders) -> Ints:
        return np.array([*orders, self.differencing.season])

    def prepare(self, rows: Floats) -> Floats:
        """Difference the rows, unless the filter does that itself to get across gaps."""
        if len(self._filter[0]) > 1:
            return np.array([self.differencing.from_rest(row) for row in rows])
        return self.differencing.apply(rows)

    def whiten(self, coefficients: Floats, orders: Orders, rows: Floats | None = None) -> tuple[Floats, float]:
        """Return the innovations of the regressors and the series, or of other rows."""
        columns = self._columns if rows is None else self.prepare(rows)
        return self._whiten(columns, coefficients, self.shape(orders))

    def _whiten(self, columns: Floats, coefficients: Floats, shape: Ints) -> tuple[Floats, float]:
        return kernel.whiten(columns, *kernel.filter_gains(coefficients, shape, *self._filter), self.roles)

    def value(self, residuals: Floats) -> float:
        """Return the log-likelihood, with σ² concentrated out, from the kernel's residuals."""
        variance = max(float(residuals @ residuals) / self.count * self.scale**2, ROUNDING**2)
        return -0.5 * self.count * (log(2 * pi * variance) + 1)

    def maximise(self, orders: Orders, starts: list[Floats] | None = None, tolerance: float = _FINE) -> "Optimum":
        data = (self.shape(orders), self._columns, *self._filter)

        residuals = _remembering(lambda free: kernel.residuals(free, _NOT_KNOWN, *data)[0])
        jacobian = _remembering(lambda free: kernel.residuals(free, residuals(free), *data))

        def climb(free: Floats, tolerance: float) -> Optimum:
            if len(free):
                free, _ = optimize.leastsq(
                    residuals,
                    free,
                    Dfun=jacobian,
                    col_deriv=True,
                    ftol=tolerance,
                    xtol=_FINE,
                    maxfev=_MOST_EVALUATIONS,
                    factor=_FIRST_STEP,
                    diag=np.ones(len(free)),
                )
            return Optimum(self, orders, free, self.value(residuals(free)))

        starts = starts or starting_points(orders)
        if len(starts) > 1:
            starts = [max((climb(start, _TO_RANK_STARTS) for start in starts), key=lambda found: found.loglik).free]
        return climb(starts[0], tolerance)


def _remembering(function: Callable[[Floats], Floats]) -> Callable[[Floats], Floats]:
    """Remember the last result: the optimiser asks for its start three times, and for each point twice."""
    last_point, last_result = None, _NOT_KNOWN

    def remembered(point: Floats) -> Floats:
        nonlocal last_point, last_result
        if (key := point.tobytes()) != last_point:
            last_point, last_result = key, function(point)
        return last_result.copy()  # MINPACK works in the array that it is first given

    return remembered


def _independent_rows(rows: Floats) -> list[int]:
    """List the regressors that are neither zero nor a blend of earlier ones, over the counted steps."""
    kept: list[int] = []
    for number, row in enumerate(rows):
        rest = row - np.linalg.lstsq(rows[kept].T, row)[0] @ rows[kept] if kept else row
        if rest @ rest > _COLLINEAR * (row @ row) + ROUNDING**2:
            kept.append(number)
    return kept


def starting_points(orders: Orders) -> list[Floats]:
    """Give zero and, where AR and MA factors could cancel and so make local optima, points along that ridge."""
    starts = [np.zeros(sum(orders))]
    first = [0, *accumulate(orders)]
    for ar, ma in ((0, 1), (2, 3)):
        for partials in _RIDGE:
            if len(partials) <= min(orders[ar], orders[ma]):
                start = np.zeros(sum(orders))
                start[first[ar] : first[ar] + len(partials)] = np.arctanh(partials)
                start[first[ma] : first[ma] + len(partials)] = -np.arcsin(partials)
                starts.append(start)
    return starts


@dataclass(frozen=True, eq=False)
class Optimum:
    """The optimum for one set of orders, in the units of the values given to the likelihood."""

    likelihood: Likelihood
    orders: Orders
    free: Floats
    loglik: float

    @property
    def coefficient_count(self) -> int:
        return len(self.free) + len(self.likelihood.kept)

    @property
    def aicc(self) -> float:
        k, n = self.coefficient_count + 1, self.likelihood.count
        return -2 * self.loglik + 2 * k * n / (n - k - 1)

    @cached_property
    def coefficients(self) -> Floats:
        return kernel.coefficients(self.free, self.likelihood.shape(self.orders))

    @property
    def at_boundary(self) -> list[str]:
        """The blocks that have a unit root. There the likelihood has no peak, so standard errors mean nothing."""
        blocks = np.split(self.coefficients, list(accumulate(self.orders))[:-1])
        return [
            name
            for name, block, sign in zip(BLOCKS, blocks, (-1, 1, -1, 1), strict=True)
            if np.abs(np.roots(np.r_[1, sign * block])).max(initial=0) > _LARGEST_ROOT
        ]

    @property
    def is_stationary(self) -> bool:
        return not {"ar", "sar"} & set(self.at_boundary)

    @cached_property
    def _regression(self) -> tuple[Floats, Floats]:
        white, _ = self.likelihood.whiten(self.coefficients, self.orders)
        slopes = np.linalg.lstsq(white[:-1].T, white[-1])[0] if len(white) > 1 else np.zeros(0)
        return slopes * self.likelihood.scale, (white[-1] - slopes @ white[:-1]) * self.likelihood.scale

    def whiten(self, rows: Floats) -> Floats:
        return self.likelihood.whiten(self.coefficients, self.orders, rows)[0]

    @property
    def slopes(self) -> Floats:
        return self._regression[0]

    @property
    def residuals(self) -> Floats:
        """Innovations scaled to one variance, for the steps after differencing; NaN where not counted."""
        return np.where(self.likelihood.roles == COUNTED, self._regression[1], np.nan)

    @property
    def sigma(self) -> float:
        """The innovations' deviation, corrected for the number of coefficients as in R's forecast package."""
        return float(np.linalg.norm(self._regression[1]) / np.sqrt(self.likelihood.count - self.coefficient_count))

    def autocorrelations(self, lags: int) -> Floats:
        """Give the autocorrelations from lag 0 that the model implies for the differenced series."""
        no_steps = np.zeros(0, np.int64)
        shape = self.likelihood.shape(self.orders)
        ar, gains = kernel.filter_gains(self.coefficients, shape, np.ones(1), no_steps, _NONE_UNKNOWN)
        # The first gains are the autocovariances. Past the MA terms' reach, the AR recursion carries them on.
        covariances = kernel.divide(np.convolve(gains[0], ar)[: gains.shape[1]], ar, lags + 1)
        return covariances / covariances[0]

    def standard_errors(self) -> Floats:
        """Give the errors of the coefficients and then the slopes, or NaN where the likelihood is flat."""
        likelihood, split = self.likelihood, len(self.free)

        def loglik(point: Floats) -> float:
            white, deviation = likelihood.whiten(point[:split], self.orders)
            residuals = (white[-1] - point[split:] @ white[:-1] / likelihood.scale) * deviation
            return likelihood.value(residuals)

        centre = np.concatenate([self.coefficients, self.slopes])
        lengths = np.linalg.norm(likelihood.whiten(self.coefficients, self.orders)[0][:-1], axis=1)
        sizes = np.concatenate([np.full(split, _COEFFICIENT_STEP), _SLOPE_STEP * likelihood.scale / lengths])
        steps = np.diag(sizes)
        curvature = np.zeros_like(steps)
        for i, j in combinations_with_replacement(range(len(centre)), 2):
            corners = sum(a * b * loglik(centre + a * steps[i] + b * steps[j]) for a in (1, -1) for b in (1, -1))
            curvature[i, j] = curvature[j, i] = -corners / 4
        if not np.isfinite(curvature).all():
            return np.full(len(centre), np.nan)
        variances = np.diag(np.linalg.pinv(curvature, hermitian=True))
        return sizes * np.sqrt(np.where(variances > 0, variances, np.nan))
