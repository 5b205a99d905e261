"""Casinos that do not exist, by day, since no regulator publishes daily figures. Their true effects are known."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.tseries.holiday import USFederalHolidayCalendar

from forecasting.core.arrays import Floats
from forecasting.series import Series
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from forecasting.series.units import Unit

CASINO = "Made-up casino"
WIN, COIN_IN, PROMOTION = (f"{CASINO} / {what}" for what in ("slot win", "coin-in", "promotion day"))
HARBOR, RIVERSIDE = "Made-up Harbor", "Made-up Riverside"
PROMOTION_LIFT = 0.12
FALL, BAD_LUCK = 0.1, 0.4  # of Harbor's coin-in in the last two weeks, and of Riverside's table win in the last one

_FIRST, _LAST, _DAYS_PLANNED = "2023-09-01", "2026-09-17", 56  # promotions are known eight weeks ahead
_YEARLY_GROWTH = 0.03
_WEEKDAYS = np.array([0.78, 0.76, 0.82, 0.90, 1.28, 1.45, 1.08])
_PROMOTION_CHANCES = np.array([0.05, 0.05, 0.05, 0.05, 0.2, 0.3, 0.15])
_HOLIDAY, _EVE, _SPECIAL_DAYS = 1.25, 1.15, {(12, 24): 0.6, (12, 25): 0.75, (12, 31): 1.5}


class Game(NamedTuple):
    name: str
    win: str  # what its series are called
    volume: str
    hold: float
    noise: float  # of a day's volume, as a proportion
    luck: float  # of a day's hold


SLOTS, TABLES = (
    Game("slots", "slot win", "coin-in", 0.09, 0.04, 0.05),
    Game("tables", "table win", "drop", 0.18, 0.07, 0.25),
)


def _calendar(days: pd.DatetimeIndex) -> Floats:
    turn = 2 * np.pi * days.day_of_year.to_numpy() / 365.25
    season = 1 + 0.08 * np.cos(turn - 3.3) + 0.03 * np.cos(2 * turn - 2)
    off = USFederalHolidayCalendar().holidays(days[0], days[-1])
    lift = np.select([days.isin(off), days.shift(1).isin(off)], [_HOLIDAY, _EVE], 1.0)
    for (month, day), day_lift in _SPECIAL_DAYS.items():
        lift[(days.month == month) & (days.day == day)] = day_lift
    return _WEEKDAYS[days.day_of_week] * season * lift


def played(
    game: Game, size: float, days: pd.DatetimeIndex, chance: np.random.RandomState, lift: Floats | float = 1.0
) -> tuple[Floats, Floats]:
    """Draw each day's volume and win, from a usual day's volume at the start."""
    count = len(days)
    spells = np.convolve(chance.normal(0, 0.008, count), 0.93 ** np.arange(90))[:count]
    level = size * (1 + _YEARLY_GROWTH) ** (np.arange(count) / 365.25) * np.exp(spells)
    volume = level * _calendar(days) * lift * chance.lognormal(0, game.noise, count)
    return volume, volume * game.hold * chance.lognormal(0, game.luck, count)


def as_series(owner: str, game: Game, start: pd.Period, volume: Floats, win: Floats) -> tuple[Series, Series]:
    keys = Keys(owner, game.name)
    return (
        Series(f"{owner} / {game.win}", start, win.round(), Unit(currency="$"), keys=keys),
        Series(f"{owner} / {game.volume}", start, volume.round(), Unit(currency="$", kind="volume"), keys=keys),
    )


def daily_casino() -> Dataset:
    chance = np.random.RandomState(1)  # NumPy promises that this generator's draws never change
    days, start = pd.date_range(_FIRST, _LAST), pd.Period(_FIRST, "D")
    planned = pd.date_range(_FIRST, periods=len(days) + _DAYS_PLANNED)
    promotion = (chance.uniform(size=len(planned)) < _PROMOTION_CHANCES[planned.day_of_week]).astype(float)
    lift = 1 + PROMOTION_LIFT * promotion[: len(days)]
    series = [*as_series(CASINO, SLOTS, start, *played(SLOTS, 6e6, days, chance, lift))]
    series.append(Series(PROMOTION, start, promotion, Unit(kind="other"), keys=Keys(CASINO)))
    for owner, game, size in (
        (HARBOR, SLOTS, 4e6),
        (HARBOR, TABLES, 7e5),
        (RIVERSIDE, SLOTS, 3e6),
        (RIVERSIDE, TABLES, 1.5e6),
    ):
        volume, win = played(game, size, days, chance)
        if (owner, game) == (HARBOR, SLOTS):
            volume[-14:] *= 1 - FALL
            win[-14:] *= 1 - FALL
        if (owner, game) == (RIVERSIDE, TABLES):
            win[-7:] *= 1 - BAD_LUCK
        series += as_series(owner, game, start, volume, win)
    return Dataset(
        tuple(series),
        title="Three made-up casinos, by day",
        credit=(
            "Made up. No casino reported these figures. They have a weekly pattern, a yearly season, US holidays and, "
            f"at the first casino, promotion days that add {PROMOTION_LIFT:.0%}. Harbor's coin-in is {FALL:.0%} down "
            "in the last two weeks, and Riverside's tables are unlucky in the last one."
        ),
    )
