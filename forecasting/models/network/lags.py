"""The study's three ways to pick a network's input lags."""

from typing import Literal

import numpy as np

from forecasting.core.arrays import ROUNDING, Floats
from forecasting.identification.correlogram import autocorrelations

LagRule = Literal["season", "sparse", "autocorrelation"]
_MOST_CHOSEN = 6  # a convention
_SPAN_WITHOUT_SEASON = 3  # the least that keeps lags 1, 2 and the longest distinct
_MOST_CONSECUTIVE = 12  # all 52 weeks would be more weights than any weekly series can train


def longest_lag(rule: LagRule, season: int) -> int:
    span = season if season > 1 else _SPAN_WITHOUT_SEASON
    return 2 * span if rule == "autocorrelation" else span


def choose_lags(rule: LagRule, values: Floats, season: int) -> tuple[int, ...]:
    longest = longest_lag(rule, season)
    if rule == "season":
        return tuple(sorted({*range(1, min(longest, _MOST_CONSECUTIVE) + 1), longest}))
    if rule == "sparse":
        return 1, 2, longest
    return by_autocorrelation(autocorrelations(values, longest))


def by_autocorrelation(correlations: Floats) -> tuple[int, ...]:
    """Choose lags from 1 on, each the later k with the greatest |r(k)| / Σ|r(k - a)| over the lags a so far."""
    strength, lags = np.abs(correlations), [1]
    while len(lags) < _MOST_CHOSEN and lags[-1] < len(strength) - 1:
        later = np.arange(lags[-1] + 1, len(strength))
        overlap = strength[later[:, None] - lags].sum(axis=1)
        lags.append(int(later[np.argmax(strength[later] / (overlap + ROUNDING))]))
    return tuple(lags)
