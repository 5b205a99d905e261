"""Forecasts from an estimate, by running the filter on past the last value."""

import numpy as np

from forecasting.arima.likelihood import Differencing, Optimum, roles_and_unknowns
from forecasting.arima.roles import COUNTED, SKIPPED
from forecasting.core.arrays import Floats, interpolate
from forecasting.core.lazy import kernel


class Predictor:
    """One history, prepared for any number of estimates. `regressors` runs through the horizon."""

    def __init__(self, values: Floats, regressors: Floats, differencing: Differencing, horizon: int) -> None:
        self._polynomial, self._horizon = differencing.polynomial(), horizon
        roles, self._unknown = roles_and_unknowns(values, differencing)
        # Gains as if each future value will be seen give the errors' Cholesky factor; the mean skips those values.
        self._seen, self._skipped = (np.append(roles, np.full(horizon, role)) for role in (COUNTED, SKIPPED))
        self._values = differencing.from_rest(np.append(interpolate(values), np.zeros(horizon)))
        self._regressors = np.reshape([differencing.from_rest(row) for row in regressors], (-1, len(self._values)))

    def _filter(self, estimate: Optimum) -> tuple[Floats, Floats]:
        shape = estimate.likelihood.shape(estimate.orders)
        return kernel.filter_gains(estimate.coefficients, shape, self._polynomial, self._seen, self._unknown)

    def mean(self, estimate: Optimum) -> Floats:
        """Return the expected values that follow."""
        rest = self._values - estimate.slopes @ self._regressors[estimate.likelihood.kept]
        # The future was entered as zeros, so its mean is how far those lie from their forecasts.
        return (kernel.predict(rest, *self._filter(estimate), self._skipped)[: len(rest)] - rest)[-self._horizon :]

    def error_factor(self, estimate: Optimum) -> Floats:
        """Give the matrix that turns a row of standard normal shocks into the forecast's errors."""
        first = len(self._values) - self._horizon
        return estimate.sigma * kernel.error_factor(*self._filter(estimate), first, self._horizon)
