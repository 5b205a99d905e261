"""Seeded, made-up series for tests."""

import numpy as np
import pandas as pd

from forecasting import Series
from forecasting.analysis.law import Bracket, Schedule
from forecasting.series.keys import Keys
from forecasting.series.periods import frequency_of
from forecasting.series.units import Unit


def series(values, freq="M", start="2010-01-01", name="made up", **details):
    return Series(name, pd.Period(start, freq), np.asarray(values, float), **details)


def seasonal_values(length=96, season=12, seed=0, growth=0.002, noise=0.02):
    time, random = np.arange(length), np.random.default_rng(seed)
    wave = 0.15 * np.sin(2 * np.pi * time / season) if season > 1 else 0
    return 1000 * np.exp(growth * time + wave + random.normal(0, noise, length))


def seasonal(length=96, freq="M", **shape):
    return series(seasonal_values(length, frequency_of(pd.Period("2010", freq)).season, **shape), freq)


def flat(name, amount, owner="", game="", group="", length=30, kind="win", **keys):
    """Monthly from July 2022: with 30 months, FY2025 is half over."""
    return series(
        [amount] * length, start="2022-07", name=name, keys=Keys(owner, game, group, **keys), unit=Unit(kind=kind)
    )


def changed(original, at, value):
    values = original.values.copy()
    values[at] = value
    return Series(original.name, original.start, values)


def schedule(*brackets, **settings):
    """From rates and the amounts between them: 5, 1e6, 10 is 5% of the first million and 10% of the rest."""
    pairs = zip((0, *brackets[1::2]), brackets[::2], strict=True)
    return Schedule(brackets=[Bracket(above=above, rate=rate) for above, rate in pairs], **settings)


LAW = (schedule(5, 1e6, 10, 3e6, 22),)
