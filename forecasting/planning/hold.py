"""Volume to win, by a hold that is typed or found in the file."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from forecasting.core.arrays import Floats, present
from forecasting.core.errors import InputError
from forecasting.planning.ledger import Ledger
from forecasting.series import Series
from forecasting.series.dataset import Dataset

_FEWEST_PERIODS = 3  # averaged, so that one year's luck is not taken for a yearly series' hold
_YEARS_OF_SPREAD = 3  # a spread needs more values than a mean does


class Hold(NamedTuple):
    """As shares of volume."""

    mean: float
    deviation: float  # from one period to the next
    actual_win: Floats | None = None  # by period of the volume, where the file has it


def hold_in(volume: Series, source: Series) -> Hold:
    """From a series of win or of hold: the last year's volume-weighted mean, and the last three years' deviation."""
    given = source.to_pandas().reindex(volume.periods).to_numpy()
    if source.unit.kind == "rate":
        win = volume.values * given / (100 if np.nanmedian(source.values) > 1 else 1)
    else:
        win = given * source.unit.scale / volume.unit.scale
    usable, year = np.flatnonzero(~np.isnan(win) & (volume.values > 0)), max(volume.frequency.per_year, _FEWEST_PERIODS)
    if not len(usable):
        raise InputError(
            f"{source.name} has no values in the periods of {volume.name}. Choose another, or type the hold."
        )
    mean = win[usable[-year:]].sum() / volume.values[usable[-year:]].sum()
    return Hold(mean, float(np.std(present(win[usable] / volume.values[usable])[-_YEARS_OF_SPREAD * year :])), win)


def to_win(volume: Ledger, hold: Hold, change: float = 0.0) -> Ledger:
    """`change` moves the future hold. Its draws depend only on the series' name, so scenarios share them."""
    history = volume.history
    actual = history.values * hold.mean
    if hold.actual_win is not None:
        actual = np.where(history.values == 0, 0, hold.actual_win[: len(history)])
    draws = np.random.default_rng(crc32(history.name.encode())).standard_normal(volume.paths.shape[::-1]).T
    expected = hold.mean + change
    won = replace(history, values=actual, unit=history.unit.replace(kind="win"))
    return Ledger(won, volume.point * expected, volume.paths * (expected + hold.deviation * draws))


def hold_column_of(dataset: Dataset, name: str) -> str:
    """The same property's column of hold for the same games, slots or tables, if there is exactly one."""

    def subject(each: str) -> tuple[str, bool]:
        owner, _, column = each.rpartition(" / ")
        return owner, bool(re.search("table|drop", column, re.I))

    if name not in dataset or dataset[name].unit.kind != "volume":
        return ""
    found = [each for each in _hold_columns(dataset) if subject(each) == subject(name)]
    return found[0] if len(found) == 1 else ""


@lru_cache(maxsize=8)
def _hold_columns(dataset: Dataset) -> list[str]:
    return [name for name, series in dataset.items() if series.unit.kind == "rate" and "hold" in name.casefold()]
