"""Stepwise search of the ARMA orders by AICc, after Hyndman and Khandakar (2008)."""

from collections.abc import Iterator

import numpy as np

from forecasting.arima.likelihood import Likelihood, Optimum, Orders

SPARE_VALUES = 3  # beyond the coefficients: with fewer, AICc is undefined
# Conventions, which keep the search quick and the models small.
LARGEST = Orders(3, 3, 2, 2)
_MOST_TERMS = 6
_VALUES_PER_TERM = 3
_SEEDS = (Orders(0, 0, 0, 0), Orders(1, 0, 1, 0), Orders(0, 1, 0, 1), Orders(1, 1, 1, 1), Orders(2, 2, 0, 1))

_ROUGH = 1e-4  # enough to rank candidates; the winner is then fitted in full
_TIE = 1e-6  # in AICc, so that rounding cannot choose the orders
_INSIDE = 1.4  # short of the sine's peak at π / 2, where the slope vanishes and the optimiser could not move


def largest_orders(likelihood: Likelihood) -> Orders:
    season = likelihood.differencing.season
    seasonal = min(LARGEST.seasonal_p, max(0, likelihood.count // season - 1)) if season > 1 else 0
    return LARGEST._replace(seasonal_p=seasonal, seasonal_q=seasonal)


def affordable(likelihood: Likelihood, orders: Orders) -> bool:
    terms = sum(orders) + len(likelihood.kept)
    return sum(orders) <= _MOST_TERMS and _VALUES_PER_TERM * terms + SPARE_VALUES <= likelihood.count


def _neighbours(orders: Orders, largest: Orders) -> Iterator[Orders]:
    for pair in (0, 2):
        for move in ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (1, 1), (1, -1), (-1, 1)):
            moved = list(orders)
            moved[pair] += move[0]
            moved[pair + 1] += move[1]
            if all(0 <= order <= most for order, most in zip(moved, largest, strict=True)):
                yield Orders(*moved)


def start_from(parent: Optimum, orders: Orders) -> np.ndarray:
    """Return the parent's parameters, with 0 for each new term: the same model, so the child can only improve on it."""
    start = np.zeros(sum(orders))
    source = target = 0
    for had, has in zip(parent.orders, orders, strict=True):
        start[target : target + min(had, has)] = parent.free[source : source + min(had, has)].clip(-_INSIDE, _INSIDE)
        source, target = source + had, target + has
    return start


def search(likelihoods: list[Likelihood]) -> list[Optimum]:
    """Give every candidate tried, roughly fitted, best first.

    `likelihoods` differ only in their regressors, and the first has the fewest.
    """
    plain, largest = likelihoods[0], largest_orders(likelihoods[0])
    best = plain.maximise(_SEEDS[0])
    tried = {(plain, best.orders): best}
    candidates = [(likelihoods[-1], Orders(*map(min, seed, largest))) for seed in _SEEDS]
    while True:
        parent = best
        for likelihood, orders in candidates:
            if (likelihood, orders) in tried or not affordable(likelihood, orders):
                continue
            found = tried[likelihood, orders] = likelihood.maximise(orders, [start_from(parent, orders)], _ROUGH)
            if found.aicc < best.aicc - _TIE:
                best = found
        candidates = [(other, best.orders) for other in likelihoods]
        candidates += [(best.likelihood, orders) for orders in _neighbours(best.orders, largest)]
        if all(candidate in tried or not affordable(*candidate) for candidate in candidates):
            return sorted(tried.values(), key=lambda estimate: (estimate is not best, round(estimate.aicc / _TIE)))
