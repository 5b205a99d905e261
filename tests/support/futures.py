"""Seeded, made-up series with a known future: seasons, trends, closures, typos and short histories."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting import Series
from forecasting.series.periods import frequency_of

_YEARS = {"Y": (3, 40), "Q": (0.5, 20), "M": (0.1, 15), "W-SAT": (0.05, 6), "D": (0.02, 3.5)}


class Case(NamedTuple):
    series: Series
    clean: np.ndarray  # its values without the closure and the typos
    future: np.ndarray  # a year's


def case(freq, seed):
    random, start = np.random.default_rng([seed, ord(freq[0])]), pd.Period("2005-01-01", freq)
    per_year = frequency_of(start).per_year
    length = max(1, round(random.uniform(*_YEARS[freq]) * per_year))
    years = np.arange(length + per_year) / per_year
    logs = random.normal(0, 0.06) * years + random.normal(0, 0.04 / per_year**0.5, len(years)).cumsum()
    if per_year > 1:
        logs += random.uniform(0, 0.3) * np.sin(2 * np.pi * (years + random.uniform()))
    if per_year == 365:
        logs += random.normal(0, 0.2, 7)[np.arange(len(years)) % 7]
    values = 10 ** random.uniform(0, 8) * np.exp(logs + random.normal(0, random.uniform(0.01, 0.15), len(years)))
    known = values[:length].copy()
    if length >= max(per_year, 12):
        if random.uniform() < 0.4 and per_year > 1:
            at = random.integers(2, length - per_year // 4 - 2)
            known[at : at + per_year // 4] = random.choice([0, np.nan])
        known[random.integers(1, length, random.integers(0, 3))] *= random.choice([0.1, 10, 1000, -1])
    return Case(Series("made up", start, known), values[:length], values[length:])
