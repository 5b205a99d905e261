"""The holidays of a country or subdivision, as days since 1970."""

import re
import warnings
from collections import defaultdict
from datetime import date
from functools import cache

import numpy as np
import pandas as pd

from forecasting.core.arrays import Ints
from forecasting.core.caching import remembered
from forecasting.core.errors import InputError
from forecasting.core.lazy import holidays

EASTER, LUNAR_NEW_YEAR = "Easter", "Lunar New Year"
_EASTER_NAMES = re.compile(r"easter|good friday|holy|great", re.I)
_LUNAR_NAMES = re.compile(r"(chinese|lunar|korean) new year|spring festival", re.I)
_EASTER_DAYS = range(-2, 2)  # Good Friday to Easter Monday
_WESTERN, _ORTHODOX = 3, 2  # pandas' numbers for the two reckonings of Easter
_BRACKET = re.compile(r"\s*\([^()]*\)")
_FIRST_YEAR, _LAST_YEAR = 1900, 2100  # a convention: no holidays are looked up outside these
# In these places the library's "public" is only the legal minimum, and most people have further days off.
_CATEGORIES = {"MO": ("public", "optional", "government"), "HK": ("public", "optional"), "SE": ("public", "de_facto")}

_Named = list[tuple[str, int]]


@cache
def _places() -> dict[str, list[str]]:
    return holidays.list_supported_countries(include_aliases=False)


def countries() -> list[str]:
    return list(_places())


def subdivisions(country: str) -> list[str]:
    """List a country's states or provinces, each written as in `US-NJ`."""
    return [f"{country}-{part}" for part in _places().get(country, [])]


def place(text: str) -> str:
    """Give the code of a country or subdivision, however typed: `usa-nj` and `US-New Jersey` give `US-NJ`."""
    country, _, part = (piece.strip() for piece in text.partition("-"))
    if country.upper() not in holidays.registry.EntityLoader.get_country_codes():
        raise InputError(f"There are no holidays for {text}. Use a country's code, such as US, or US-NJ for a state.")
    known = holidays.country_holidays(country.upper())
    codes = {name.upper(): code for name, code in known.subdivisions_aliases.items()}
    codes |= {code.upper(): code for code in known.subdivisions}
    if part and part.upper() not in codes:
        others = f", or add one of {', '.join(known.subdivisions)}" if codes else ""
        raise InputError(f"There are no holidays for {text}. Use {known.country} alone{others}.")
    return f"{known.country}-{codes[part.upper()]}" if part else known.country


def _number(day: date) -> int:
    return day.toordinal() - date(1970, 1, 1).toordinal()


@remembered(4096)
def _listed(country: str, year: int, observed: bool) -> _Named:
    code, _, part = place(country).partition("-")
    with warnings.catch_warnings():  # a year that the library knows in part still has its fixed holidays
        warnings.filterwarnings("ignore", "Requested Holidays are available only")
        listed = holidays.country_holidays(
            code, part or None, year, observed=observed, language="en_US", categories=_CATEGORIES.get(code)
        )
    return [(_BRACKET.sub("", name), _number(day)) for day in listed for name in listed.get_list(day)]


@remembered(4096)
def _public(country: str, year: int) -> _Named:
    """List the public holidays. A day in lieu takes the name of its holiday, however the country words it."""
    proper = sorted({name for name, _ in _listed(country, year, observed=False)}, key=len, reverse=True)
    return [
        (next((holiday for holiday in proper if holiday.lower() in name.lower()), name), day)
        for name, day in _listed(country, year, observed=True)
    ]


def _easter(public: _Named, year: int) -> set[int]:
    """Give the days of the Easter weekend, by the reckoning that the place's own holidays follow."""
    sundays = (pd.Timestamp(year, 1, 1) + pd.offsets.Easter(method=method) for method in (_WESTERN, _ORTHODOX))
    kept = {day for name, day in public if _EASTER_NAMES.search(name)}
    weekends = [{_number(sunday) + offset for offset in _EASTER_DAYS} for sunday in sundays]
    return max(weekends, key=lambda weekend: len(weekend & kept))


@cache
def _lunar_week(year: int) -> set[int]:
    days = [day for name, day in _listed("CN", year, observed=False) if name == "Chinese New Year"]
    return set(range(min(days), min(days) + 7)) if days else set()


@remembered(4096)
def _holidays(country: str, year: int, observed: bool) -> _Named:
    """List the place's holidays, with Lunar New Year's week and the Easter weekend, which visitors keep anywhere."""
    found = _public(country, year) if observed else _listed(country, year, observed=False)
    windows = (EASTER, _EASTER_NAMES, _easter(found, year)), (LUNAR_NEW_YEAR, _LUNAR_NAMES, _lunar_week(year))
    for title, names, window in windows:
        found = [(name, day) for name, day in found if not (day in window and names.search(name))]
        found += [(title, day) for day in window]
    return found


def _years(first: pd.Period, length: int) -> range:
    return range(max(first.year - 1, _FIRST_YEAR), min((first + length).year + 1, _LAST_YEAR) + 1)


def holiday_days(first: pd.Period, length: int, country: str, observed: bool = True) -> dict[str, Ints]:
    """Give each holiday's days, with any `observed` in lieu, from the year before the span to the year after."""
    days = defaultdict(set)
    for year in _years(first, length):
        for name, day in _holidays(country, year, observed):
            days[name].add(day)
    return {name: np.array(sorted(numbers), dtype=np.int64) for name, numbers in days.items()}


def days_off(first: pd.Period, length: int, country: str) -> Ints:
    """Give the days of the place's own public holidays, from the year before the span to the year after."""
    return np.array(sorted({day for year in _years(first, length) for _, day in _public(country, year)}), np.int64)
