"""A casino that does not exist, by day, since no regulator publishes daily figures. Its true effects are known."""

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
PROMOTION_LIFT = 0.12

_FIRST, _LAST, _DAYS_PLANNED = "2023-09-01", "2026-09-17", 56  # promotions are known eight weeks ahead
_DAILY_COIN_IN, _YEARLY_GROWTH, _HOLD = 6e6, 0.03, 0.09
_WEEKDAYS = np.array([0.78, 0.76, 0.82, 0.90, 1.28, 1.45, 1.08])
_PROMOTION_CHANCES = np.array([0.05, 0.05, 0.05, 0.05, 0.2, 0.3, 0.15])
_HOLIDAY, _EVE, _OWN_DAYS = 1.25, 1.15, {(12, 24): 0.6, (12, 25): 0.75, (12, 31): 1.5}


def _calendar(days: pd.DatetimeIndex) -> Floats:
    turn = 2 * np.pi * days.day_of_year.to_numpy() / 365.25
    season = 1 + 0.08 * np.cos(turn - 3.3) + 0.03 * np.cos(2 * turn - 2)
    off = USFederalHolidayCalendar().holidays(days[0], days[-1])
    lift = np.select([days.isin(off), days.shift(1).isin(off)], [_HOLIDAY, _EVE], 1.0)
    for (month, day), own in _OWN_DAYS.items():
        lift[(days.month == month) & (days.day == day)] = own
    return _WEEKDAYS[days.day_of_week] * season * lift


def daily_casino() -> Dataset:
    chance = np.random.RandomState(1)  # NumPy promises that this generator's draws never change
    days = pd.date_range(_FIRST, _LAST)
    count, start = len(days), pd.Period(_FIRST, "D")
    planned = pd.date_range(_FIRST, periods=count + _DAYS_PLANNED)
    promotion = (chance.uniform(size=len(planned)) < _PROMOTION_CHANCES[planned.day_of_week]).astype(float)
    spells = np.convolve(chance.normal(0, 0.008, count), 0.93 ** np.arange(90))[:count]
    level = _DAILY_COIN_IN * (1 + _YEARLY_GROWTH) ** (np.arange(count) / 365.25) * np.exp(spells)
    coin_in = level * _calendar(days) * (1 + PROMOTION_LIFT * promotion[:count]) * chance.lognormal(0, 0.04, count)
    win = coin_in * _HOLD * chance.lognormal(0, 0.05, count)
    slots = Keys(CASINO, "slots")
    return Dataset(
        (
            Series(WIN, start, win.round(), Unit(currency="$"), keys=slots),
            Series(COIN_IN, start, coin_in.round(), Unit(currency="$", kind="volume"), keys=slots),
            Series(PROMOTION, start, promotion, Unit(kind="other"), keys=Keys(CASINO)),
        ),
        title="A made-up casino, by day",
        credit=(
            "Made up. No casino reported these figures. They have a weekly pattern, a yearly season, "
            f"US holidays and promotion days that add {PROMOTION_LIFT:.0%}."
        ),
    )
