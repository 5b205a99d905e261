"""What an effect, or a new property, does to each period."""

from datetime import date
from functools import lru_cache
from zlib import crc32

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.core.lazy import special
from forecasting.planning.ledger import Ledger
from forecasting.planning.scenario import Change, Effect, Opening
from forecasting.series import Series
from forecasting.structural.days import day_edges

_YEARS_OF_SEASONS = 3  # so that their median passes over one odd year


@lru_cache(maxsize=256)
def _strength(
    start: date, ramp: int, duration: int | None, recovery: int, unit: str, first: pd.Period, length: int
) -> Floats:
    edges = day_edges(first, length)
    days = np.arange(edges[0], edges[-1]).astype("M8[D]")
    if unit == "days":
        elapsed = (days - np.datetime64(start)).astype(int)
    else:
        months = days.astype("M8[M]")
        elapsed = (months - np.datetime64(start, "M")).astype(int) - ((days - months).astype(int) + 1 < start.day)
    lasted = elapsed + 1 if duration is None else np.minimum(elapsed + 1, duration)
    by_day = np.clip(lasted / max(ramp, 1), 0, 1) * np.clip(1 - (elapsed + 1 - lasted) / (recovery + 1), 0, 1)
    return np.add.reduceat(by_day, edges[:-1] - edges[0]) / np.diff(edges)


def strength(effect: Effect, first: pd.Period, length: int) -> Floats:
    """From 0 to 1, for the periods from `first` on, each averaged over its days."""
    return _strength(effect.start, effect.ramp, effect.duration, effect.recovery, effect.unit, first, length)


def multipliers(effect: Effect, first: pd.Period, length: int) -> Floats:
    return 1 + effect.size / 100 * strength(effect, first, length)


@lru_cache(maxsize=64)
def _draws(name: str, start: date, count: int) -> Floats:
    """Evenly spaced normal quantiles, scaled to ±1 at the ends of an 80% range, and shuffled."""
    quantiles = special.ndtri((np.arange(count) + 0.5) / count) / special.ndtri(0.9)
    return np.random.default_rng(crc32(f"{name} {start}".encode(errors="replace"))).permutation(quantiles)


def sizes(change: Change, count: int) -> Floats:
    """One for each path, the same for every series. A range on one side of 0 keeps all of them there."""
    draws, (low, high) = _draws(change.name, change.start, count), change.range_80
    drawn = change.size + draws * np.where(draws < 0, change.below, change.above)
    return drawn.clip(0 if low >= 0 or isinstance(change, Opening) else -100, 0 if high <= 0 else None)


def with_effect(ledger: Ledger, effect: Effect) -> Ledger:
    """In its past as well as its forecast."""
    strengths = strength(effect, ledger.history.start, len(ledger.values))
    size = sizes(effect, len(ledger.paths))[:, None] if effect.below or effect.above else effect.size
    paths = ledger.paths * (1 + size / 100 * strengths[len(ledger.history) :]).astype(ledger.paths.dtype)
    return ledger.with_values(ledger.values * (1 + effect.size / 100 * strengths), paths)


def _seasons(series: Series, first: pd.Period, length: int) -> Floats:
    """Each period's amount against the average one's, by the series' last whole years, or else its last weeks."""
    cycle = series.frequency.year_lag if len(series) >= series.frequency.year_lag else series.season
    count = min(len(series) // cycle, _YEARS_OF_SEASONS * series.frequency.year_lag // cycle)
    rows = pd.DataFrame(series.amounts[len(series) - count * cycle :].reshape(count, cycle)).clip(lower=0)
    shape = rows.div(rows.mean(axis=1), axis=0).median().fillna(1).to_numpy(float)
    shape = shape / shape.mean() if shape.any() else np.ones(cycle)
    return shape[(series.position(first) - len(series) + np.arange(length)) % cycle]


_remembered_seasons = lru_cache(maxsize=64)(_seasons)


def assumed_amounts(opening: Opening, followed: Series, first: pd.Period, length: int) -> Floats:
    """In currency. It opens at a share of its mature level, and climbs evenly to all of it when its ramp is over."""
    is_open, built = (
        _strength(opening.start, ramp, None, 0, "months", first, length) for ramp in (0, opening.ramp + 1)
    )
    climbed = (built * (opening.ramp + 1) - is_open) / opening.ramp if opening.ramp else is_open
    level = opening.opens_at / 100 * is_open + (1 - opening.opens_at / 100) * climbed
    before = followed.position(pd.Period(opening.start, followed.start.freq))
    model = followed.head(max(before, followed.frequency.per_year))  # as it was before it lost anything to this one
    return opening.size / followed.frequency.per_year * level * _remembered_seasons(model, first, length)
