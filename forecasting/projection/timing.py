"""How strong a change is in each period, and how large on each path."""

from datetime import date
from zlib import crc32

import numpy as np
import pandas as pd

from forecasting.analysis.scenario import Change, Effect, Opening
from forecasting.core.arrays import Floats
from forecasting.core.caching import remembered
from forecasting.core.lazy import special
from forecasting.market.ledger import Ledger
from forecasting.structural.days import day_edges


@remembered(256)
def built_up(
    start: date, first: pd.Period, length: int, ramp: int, duration: int | None, recovery: int, unit: str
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


def strength(change: Change, first: pd.Period, length: int) -> Floats:
    """Give a change's strength from 0 to 1 in each period, averaged over its days. Only an effect ever ends."""
    ending = (change.duration, change.recovery, change.unit) if isinstance(change, Effect) else (None, 0, "months")
    return built_up(change.start, first, length, change.ramp, *ending)


def multipliers(effect: Effect, first: pd.Period, length: int) -> Floats:
    return 1 + effect.size / 100 * strength(effect, first, length)


@remembered(64)
def _draws(name: str, start: date, count: int) -> Floats:
    """Draw evenly spaced normal quantiles, scaled to ±1 at the ends of an 80% range, and shuffled."""
    quantiles = special.ndtri((np.arange(count) + 0.5) / count) / special.ndtri(0.9)
    return np.random.default_rng(crc32(f"{name} {start}".encode(errors="replace"))).permutation(quantiles)


def sizes(change: Change, count: int) -> Floats:
    """Draw a size for each path, the same for every series. A range on one side of 0 keeps all draws there."""
    draws, (low, high) = _draws(change.name, change.start, count), change.range_80
    drawn = change.size + draws * np.where(draws < 0, change.below, change.above)
    return drawn.clip(0 if low >= 0 or isinstance(change, Opening) else -100, 0 if high <= 0 else None)


def added_by(change: Change, ledger: Ledger) -> tuple[Floats, Floats]:
    """Return what a change in percent adds to a ledger's values and paths. Days that are in stay as they are."""
    strengths, known = strength(change, *ledger.span).copy(), len(ledger.history)
    banked = np.zeros(len(strengths))
    if (so_far := ledger.so_far) and (weights := np.abs(so_far.days_left)).any():
        strengths[known] = np.average(strength(change, so_far.next_day, len(weights)), weights=weights)
        banked[known] = so_far.to_date
    size = sizes(change, len(ledger.paths))[:, None] if change.below or change.above else change.size
    paths = ledger.paths - banked[known:] if so_far else ledger.paths
    values = np.where(strengths == 0, 0, (ledger.values - banked) * (change.size / 100 * strengths))
    return values, paths * (size / 100 * strengths[known:]).astype(paths.dtype)
