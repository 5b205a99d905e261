"""SARIMA averaged over orders: steadier than any one choice of them."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from forecasting.arima.likelihood import Likelihood, Optimum, Orders
from forecasting.arima.search import affordable, largest_orders, start_from
from forecasting.core.arrays import Floats
from forecasting.core.errors import InputError
from forecasting.models.normal import NormalFit
from forecasting.models.sarima.fit import Setup
from forecasting.models.sarima.model import SuggestedSarima
from forecasting.series import Series

_LARGEST = Orders(2, 2, 1, 1)  # every order up to this is fitted: 36 models
_KEPT = 5  # the rest would get almost no weight
_TOLERANCE = 1e-3  # about 0.1 in log-likelihood, which an average does not feel
_DRIFT_SHARE = 0.7  # tuned across many series


@dataclass(frozen=True, eq=False)
class AverageFit(NormalFit):
    setup: Setup  # with drift, where some estimates have it
    estimates: list[Optimum]
    weights: Floats

    @property
    def description(self) -> str:
        d, seasonal_d, _ = self.setup.differencing
        return f"Mean of {len(self.estimates)} models at d = {d}, D = {seasonal_d}, γ = {self.setup.transform.gamma:g}"

    def mean(self, history: Series, horizon: int) -> Floats:
        return self.weights @ np.array(list(map(self.setup.predictor(history, horizon).mean, self.estimates)))

    def error_factor(self, history: Series, horizon: int) -> Floats:
        factors = list(map(self.setup.predictor(history, horizon).error_factor, self.estimates))
        return np.tensordot(self.weights, factors, 1)

    def untransformed(self, values: Floats) -> Floats:
        return self.setup.transform.invert(values)


class SarimaAverage(SuggestedSarima[AverageFit]):
    """The best of all orders with p, q ≤ 2 and P, Q ≤ 1, weighted by AICc.

    Where a drift is possible each is fitted with it and without, in fixed shares: a trend that the past makes
    significant still lasts only some of the time.
    """

    name = "sarima_average"
    title = "SARIMA average"

    def _fit(self, series: Series) -> AverageFit:
        if self.seasonal_d and series.season == 1:
            raise InputError("A yearly series has no seasons to difference. Set D to 0.")
        series.require((self.seasonal_d or 0) * series.season * 3 // 2, self.title)
        setups = self.setups(series)
        best = sorted(_all_orders(setups[0].likelihood(series)), key=lambda estimate: round(estimate.aicc, 6))[:_KEPT]
        weights = np.exp([(best[0].aicc - estimate.aicc) / 2 for estimate in best])
        weights /= weights.sum()
        if len(setups) > 1:
            drifting = setups[1].likelihood(series)
            best += [drifting.maximise(plain.orders, [start_from(plain, plain.orders)], _TOLERANCE) for plain in best]
            weights = np.append((1 - _DRIFT_SHARE) * weights, _DRIFT_SHARE * weights)
        return AverageFit(series, setups[-1], best, weights)


def _all_orders(likelihood: Likelihood) -> list[Optimum]:
    """Fit every affordable set of orders, each starting from the best model that has one term fewer."""
    found = {Orders(0, 0, 0, 0): likelihood.maximise(Orders(0, 0, 0, 0))}
    for sizes in product(*(range(min(pair) + 1) for pair in zip(_LARGEST, largest_orders(likelihood), strict=True))):
        orders = Orders(*sizes)
        if orders not in found and affordable(likelihood, orders):
            parents = (found[orders._replace(**{name: size - 1})] for name, size in orders._asdict().items() if size)
            start = start_from(max(parents, key=lambda parent: parent.loglik), orders)
            found[orders] = likelihood.maximise(orders, [start], _TOLERANCE)
    return list(found.values())
