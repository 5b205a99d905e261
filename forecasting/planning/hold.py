"""Volume × hold = win. Any two give the third."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from forecasting.core.arrays import Floats, present
from forecasting.core.errors import InputError
from forecasting.planning.ledger import Ledger
from forecasting.reading.typed import typed_amount
from forecasting.series import Series

_FEWEST_PERIODS = 3  # averaged, so that one year's luck is not taken for a yearly series' hold
_YEARS_OF_SPREAD = 3  # a spread needs more values than a mean does
_NEXT_TO_NOTHING = 0.01  # of the expected volume: a path under this implies no hold


class Hold(NamedTuple):
    """As shares of volume."""

    mean: float
    deviation: float  # from one period to the next
    actual: Floats | None = None  # by period, where the file has it
    typed: bool = False  # wholly or in part, so that past win is an estimate
    ahead: Floats | None = None  # by period, as the win's own forecast implies it
    paths: Floats | None = None  # the same, on each of the volume's paths

    def past(self, series: Series) -> Floats:
        return np.full(len(series), self.mean) if self.actual is None else self.actual[: len(series)]

    def past_volume(self, win: Series) -> Floats:
        return np.where(win.values == 0, 0, _ratio(win.values, self.past(win)))


def typed_hold(text: str) -> float | None:
    """In percent. None for a blank."""
    refusal = InputError("A hold is a percentage from 0 to 100, such as 8.5.")
    try:
        percent = typed_amount(text.rstrip("% "))
    except InputError:
        raise refusal from None
    if percent is not None and not 0 <= percent <= 100:
        raise refusal
    return percent


def _ratio(amounts: Floats, base: Floats) -> Floats:
    return amounts / np.where(base == 0, np.nan, base)


def _beside(series: Series, source: Series) -> Floats:
    """The source by the series' periods: an amount in the series' scale, or a hold as a share."""
    given = source.to_pandas().reindex(series.periods).to_numpy()
    if source.unit.adds_up:
        return given * source.unit.scale / series.unit.scale
    return given / (100 if np.nanmedian(source.values) > 1 else 1)


def _hold(volumes: Floats, holds: Floats, series: Series, source: Series) -> Hold:
    """The last year's volume-weighted mean, and the last three years' deviation."""
    usable, year = np.flatnonzero(~np.isnan(holds) & (volumes > 0)), max(series.frequency.per_year, _FEWEST_PERIODS)
    if not len(usable):
        raise InputError(
            f"{source.name} has no values in the periods of {series.name}. Choose another, or type the hold."
        )
    mean = float(np.average(holds[usable[-year:]], weights=volumes[usable[-year:]]))
    return Hold(mean, float(np.std(present(holds[usable])[-_YEARS_OF_SPREAD * year :])), holds)


def hold_in(volume: Series, source: Series) -> Hold:
    """From a series of win or of hold."""
    given = _beside(volume, source)
    return _hold(volume.values, _ratio(given, volume.values) if source.unit.adds_up else given, volume, source)


def hold_of_win(win: Series, source: Series) -> Hold:
    """From a series of hold."""
    holds = _beside(win, source)
    return _hold(_ratio(win.values, holds), holds, win, source)


def implied(hold: Hold, win: Ledger, volume: Ledger) -> Hold:
    """That which turns one forecast into the other. Both are in the volume's scale, and over its periods."""
    ahead = np.where(volume.point > 0, _ratio(win.point, volume.point), hold.mean)
    is_trading = volume.paths > _NEXT_TO_NOTHING * np.abs(volume.point)
    return hold._replace(ahead=ahead, paths=np.where(is_trading, _ratio(win.paths, volume.paths), ahead))


def _past_win(volume: Series, hold: Hold) -> Series:
    values = np.where(volume.values == 0, 0, volume.values * hold.past(volume))
    return replace(volume, values=values, unit=volume.unit.replace(kind="win"), estimated=hold.typed)


def to_win(volume: Ledger, hold: Hold, change: float = 0.0) -> Ledger:
    """`change` moves the future hold. Its draws depend only on the series, so scenarios share them."""
    expected, holds = hold.mean if hold.ahead is None else hold.ahead, hold.paths
    if holds is None:
        draws = np.random.default_rng(volume.history.seed).standard_normal(volume.paths.shape[::-1]).T
        holds = expected + hold.deviation * draws
    return Ledger(_past_win(volume.history, hold), volume.point * (expected + change), volume.paths * (holds + change))


def to_volume(win: Ledger, hold: Hold) -> Ledger:
    """The range keeps the luck that is in the win, so it errs on the wide side."""
    history = replace(win.history, values=hold.past_volume(win.history), unit=win.history.unit.replace(kind="volume"))
    return Ledger(history, win.point / hold.mean, win.paths / hold.mean)
