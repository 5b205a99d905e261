"""Volume to win by hold, and win to tax by brackets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

import numpy as np

from forecasting.arrays import Floats, present
from forecasting.errors import InputError
from forecasting.planning.fiscal import fiscal_quarters
from forecasting.planning.ledger import Ledger
from forecasting.planning.plan import Bracket
from forecasting.series import Series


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
    usable, year = np.flatnonzero(~np.isnan(win) & (volume.values > 0)), max(volume.frequency.per_year, 3)
    if not len(usable):
        raise InputError(
            f"{source.name} has no values in the periods of {volume.name}. Choose another, or type the hold."
        )
    mean = win[usable[-year:]].sum() / volume.values[usable[-year:]].sum()
    return Hold(mean, float(np.std(present(win[usable] / volume.values[usable])[-3 * year :])), win)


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


def tax_on(win: Floats, brackets: Sequence[Bracket]) -> Floats:
    """On a cumulative amount: each bracket's step in rate applies to all that lies above its start."""
    steps = np.diff([0, *(bracket.rate for bracket in brackets)]) / 100
    return sum(
        (step * np.maximum(win - bracket.above, 0) for step, bracket in zip(steps, brackets, strict=True)), 0 * win
    )


def to_tax(win: Ledger, brackets: Sequence[Bracket], fiscal_start: int) -> Ledger:
    """A period's tax is the rise in the tax on the year's win so far, so a bracket may be crossed within it."""
    history, known, scale = win.history, len(win.history), win.history.unit.scale
    years = fiscal_quarters(history.start, known + win.horizon, fiscal_start) // 4

    def by_period(amounts: Floats, years: np.ndarray, opening: float = 0.0) -> Floats:
        parts = []
        for part in np.split(amounts, np.flatnonzero(np.diff(years)) + 1, axis=-1):
            so_far = opening + np.insert(part, 0, 0, axis=-1).cumsum(axis=-1)
            parts.append(np.diff(tax_on(so_far * scale, brackets)) / scale)
            opening = 0.0
        return np.concatenate(parts, axis=-1)

    values = by_period(win.values, years)
    paths = by_period(win.paths, years[known:], history.values[years[:known] == years[known]].sum())
    return Ledger(replace(history, values=values[:known]), values[known:], paths)
