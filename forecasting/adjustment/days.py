"""What the calendar puts into each period: its days, weekdays and holidays."""

import re
from collections import defaultdict
from datetime import date, timedelta
from functools import lru_cache

import holidays
import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.core.errors import InputError

_EASTER, _LUNAR_NEW_YEAR = "Easter", "Lunar New Year"
_OWN_WINDOWS = re.compile(r"easter|good friday|holy|chinese new year|lunar new year|spring festival", re.I)
_EASTER_DAYS = range(-2, 2)  # Good Friday to Easter Monday
_FIRST_YEAR, _LAST_YEAR = 1900, 2100  # a convention: no holidays are looked up outside these


def countries() -> list[str]:
    return list(holidays.list_supported_countries(include_aliases=False))


@lru_cache(maxsize=4096)
def _holidays(country: str, year: int) -> list[tuple[str, date]]:
    """The country's own, and everywhere the week of Lunar New Year and the Easter weekend, as visitors keep them."""
    try:
        own = holidays.country_holidays(country, years=year, observed=False, language="en_US")
    except NotImplementedError:
        raise InputError(f"There are no holidays for {country}. Use a two-letter country code, such as US.") from None
    found = [(name, day) for day in own for name in own.get_list(day) if not _OWN_WINDOWS.search(name)]
    easter = (pd.Timestamp(year, 1, 1) + pd.offsets.Easter()).date()
    found += [(_EASTER, easter + timedelta(days)) for days in _EASTER_DAYS]
    lunar = holidays.country_holidays("CN", years=year, observed=False, language="en_US").get_named("Spring Festival)")
    return found + [(_LUNAR_NEW_YEAR, min(lunar) + timedelta(days)) for days in range(7) if lunar]


def day_edges(first: pd.Period, length: int) -> np.ndarray:
    """The day number on which each period starts, and the one after the last."""
    return pd.period_range(first, periods=length + 1).asfreq("D", how="start").asi8


def lengths(first: pd.Period, length: int) -> Floats:
    return np.diff(day_edges(first, length)).astype(float)


def weekday_shares(first: pd.Period, length: int) -> Floats:
    """A row for each weekday from Monday: its share of each period's days, less the usual seventh."""
    edges = day_edges(first, length)
    counts = np.diff((edges + 9 - np.arange(7)[:, None]) // 7)  # day 0 was a Thursday
    return counts / np.diff(edges) - 1 / 7


def holiday_shares(first: pd.Period, length: int, country: str) -> dict[str, Floats]:
    """Each holiday's share of each period's days.

    In a daily series the eves of holidays have an entry of their own. In others a holiday brings the two days
    before it, since a long weekend may fall on either side of a period's end.
    """
    edges, days = day_edges(first, length), defaultdict(set)
    daily = edges[1] - edges[0] == 1
    for year in range(max(first.year - 1, _FIRST_YEAR), min((first + length).year + 1, _LAST_YEAR) + 1):
        for name, day in _holidays(country, year):
            number = day.toordinal() - date(1970, 1, 1).toordinal()
            days[name].add(number)
            if name not in (_EASTER, _LUNAR_NEW_YEAR):
                days["Eve of a holiday" if daily else name].update(range(number - (1 if daily else 2), number))
    return {name: np.diff(np.searchsorted(sorted(numbers), edges)) / np.diff(edges) for name, numbers in days.items()}
