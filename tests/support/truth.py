"""Seeded, made-up series whose next year is known, both as expected and as it turns out."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting import Series, Unit
from forecasting.series.periods import frequency_of

KINDS = ("flat", "trend", "step", "losses", "jackpots", "sparse", "skewed", "luck")
YEARS = {"Y": 30, "Q": 12, "M": 8, "W-SAT": 4, "D": 3}


class Truth(NamedTuple):
    series: Series
    expected: float  # next year's total
    actual: float


def made_up(kind, freq, seed):
    """Each has a season and a level that wanders by 5% a year. Shocks come about ten times or more."""
    random, start = np.random.default_rng([seed, KINDS.index(kind)]), pd.Period("1990-01-01", freq)
    per_year = frequency_of(start).per_year
    known = YEARS[freq] * per_year
    count = known + per_year
    years = np.arange(count) / per_year
    wander = np.exp(random.normal(0, 0.05 / np.sqrt(per_year), count).cumsum())
    pattern = 1000 * np.exp(0.1 * np.sin(2 * np.pi * years))
    noise, mean_noise = 1 + random.normal(0, 0.03 * max(per_year / 12, 1) ** 0.3, count), 1.0
    if kind == "trend":
        pattern *= (1 + random.uniform(-0.06, 0.1)) ** years
    elif kind == "step":
        pattern[random.integers(known // 4, known - per_year) :] *= random.choice([0.7, 1.4])
    elif kind in ("losses", "jackpots"):
        size, rate = -2 if kind == "losses" else 2, max(0.05, 10 / known)
        noise, mean_noise = noise + size * (random.random(count) < rate), 1 + size * rate
    elif kind == "sparse":
        noise = (random.random(count) < 0.3) * random.gamma(4, 1 / 4, count) / 0.3
    elif kind == "skewed":
        noise = random.lognormal(-(0.6**2) / 2, 0.6, count)
    values, volume = pattern * wander * noise, None
    if kind == "luck":
        volume = Series("volume", start, 10 * values[:known], Unit(kind="volume"))
        values = values * (1 + 0.04 * np.sqrt(per_year) * random.standard_t(5, count) / 2)
    expected = mean_noise * wander[known - 1] * pattern[known:].sum()
    return Truth(Series(kind, start, values[:known], volume=volume), expected, values[known:].sum())
