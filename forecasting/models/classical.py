"""The classical methods that the advisor chooses among, besides the moving average."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.polynomial import polyfit, polypow

from forecasting.core.arrays import Floats
from forecasting.core.lazy import kernel
from forecasting.models.smoothing import LEVEL_DECIMALS, Extrapolation, Smoother, Smoothing, fit_smoother, opening_line
from forecasting.series import Series

_BROWN_ALPHAS = (1, 2, 3, 5, 7, *range(10, 95, 5))  # in hundredths; finer where a step changes the memory most


class AdjustedNaive(Smoothing):
    name = "adjusted_naive"
    title = "Adjusted naive"

    def _rule(self, levels: Floats, series: Series) -> tuple[Smoother, str]:
        return Smoother(levels[0], 1.0), "The last value"


class _Fitted(Smoothing):
    def minimum_length(self, season: int) -> int:
        return 5


class SimpleSmoothing(_Fitted):
    name = "ses"
    title = "Simple smoothing"

    def _rule(self, levels: Floats, series: Series) -> tuple[Smoother, str]:
        found = fit_smoother(levels)
        return found, f"No trend, α = {found.alpha:.2f}"


class Drift(_Fitted):
    name = "drift"
    title = "Drift"

    def _rule(self, levels: Floats, series: Series) -> tuple[Smoother, str]:
        slope = (levels[-1] - levels[0]) / (len(levels) - 1)
        return Smoother(levels[0] - slope, 1.0, slope), "The last value plus the average change"


class Regression(_Fitted):
    name = "regression"
    title = "Linear regression"

    def _rule(self, levels: Floats, series: Series) -> tuple[Smoother, str]:
        intercept, slope = polyfit(np.arange(1, len(levels) + 1), levels, 1)
        return Smoother(intercept, 0.0, slope), "The least-squares line"


class Holt(_Fitted):
    name = "holt"
    title = "Holt"

    def _rule(self, levels: Floats, series: Series) -> tuple[Extrapolation, str]:
        found = fit_smoother(levels, trend=True)
        return found, f"Smoothed trend, α = {found.alpha:.2f}, β = {found.alpha * found.beta:.3f}"


class Winters(Holt):
    """Holt's method with seasons that keep adapting. Without two seasons of data it is Holt's."""

    name = "winters"
    title = "Winters"

    def _rule(self, levels: Floats, series: Series) -> tuple[Extrapolation, str]:
        if series.season == 1 or len(levels) < 2 * series.season:
            rule, words = super()._rule(levels, series)
            return rule, f"{words}, with no seasons to adapt"
        level, slope = opening_line(levels)
        unfitted = Smoother(level, 1.0, slope, season=series.season, ratios=series.is_positive)
        found = unfitted.fitted_to(levels, "alpha", "beta", "gamma")
        beta, gamma = found.alpha * found.beta, (1 - found.alpha) * found.gamma
        return found, f"Smoothed trend and seasons, α = {found.alpha:.2f}, β = {beta:.3f}, γ = {gamma:.2f}"


@cache
def _power(weight: float, order: int) -> Floats:
    """Give the coefficients of (1 - weight B)^order."""
    return np.asarray(polypow([1, -weight], order), float)


def _filtered(values: Floats, numerator: Floats, denominator: Floats) -> Floats:
    return kernel.divide(np.convolve(values, numerator), denominator, len(values))


class BrownSmoother(NamedTuple):
    """Smoothing `order` times over, in its equivalent form (1 - B)^k y = (1 - (1 - α)B)^k e, from an opening line."""

    start: tuple[float, float]
    order: int
    alpha: float

    def _line(self, length: int) -> Floats:
        return self.start[0] + self.start[1] * np.arange(1, length + 1)

    def _integrate(self, errors: Floats) -> Floats:
        return _filtered(errors, _power(1 - self.alpha, self.order), _power(1, self.order))

    def errors(self, levels: Floats) -> Floats:
        return _filtered(levels - self._line(len(levels)), _power(1, self.order), _power(1 - self.alpha, self.order))

    def run(self, levels: Floats, horizon: int) -> Floats:
        errors = np.append(self.errors(levels), np.zeros(horizon))
        return self._integrate(errors) + self._line(len(errors)) - errors

    def carry(self, horizon: int) -> Floats:
        return self._integrate(np.eye(1, horizon)[0])


def _brown(levels: Floats, order: int) -> tuple[BrownSmoother, str]:
    start = opening_line(levels)
    candidates = (BrownSmoother(start, order, alpha / 100) for alpha in _BROWN_ALPHAS)
    found = min(candidates, key=lambda smoother: round(float(np.linalg.norm(smoother.errors(levels))), LEVEL_DECIMALS))
    return found, f"{'Linear' if order == 2 else 'Quadratic'} trend, α = {found.alpha:.2f}"


class BrownDouble(_Fitted):
    name = "brown_double"
    title = "Brown's double"

    def _rule(self, levels: Floats, series: Series) -> tuple[BrownSmoother, str]:
        return _brown(levels, 2)


class BrownTriple(_Fitted):
    name = "brown_triple"
    title = "Brown's triple"

    def _rule(self, levels: Floats, series: Series) -> tuple[BrownSmoother, str]:
        return _brown(levels, 3)
