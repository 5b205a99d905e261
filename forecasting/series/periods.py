"""The five frequencies, and how dates become periods and periods become text."""

from contextlib import suppress
from dataclasses import dataclass
from operator import sub

import numpy as np
import pandas as pd

from forecasting.core.arrays import Ints
from forecasting.core.errors import InputError

MAX_YEARS = 200  # a limit by convention: a longer span is taken for a mistyped date
DAYS_IN_YEAR = 365.25
# Spacings that tell frequencies apart. They are loose, since a report's date may slip.
_WEEK_DAYS = range(5, 9)
MONTH_DAYS = 20  # or more
_YEAR_MONTHS = 11  # or more


@dataclass(frozen=True)
class Frequency:
    name: str
    noun: str
    season: int
    per_year: int
    pattern: str

    @property
    def year_lag(self) -> int:
        """How far back the same period of last year lies. For days it is 364, so that weekdays match."""
        return self.per_year - self.per_year % self.season

    @property
    def longest_delay(self) -> int:
        """How many periods behind the others a source can be and still be merely late: about two months."""
        return max(self.per_year // 6, 1)

    def count(self, number: int) -> str:
        return f"{number:,} {self.noun}{'' if number == 1 else 's'}"


FREQUENCIES = {
    "Y": Frequency("yearly", "year", 1, 1, "%Y"),
    "Q": Frequency("quarterly", "quarter", 4, 4, "%FQ%q"),
    "M": Frequency("monthly", "month", 12, 12, "%Y-%m"),
    "W": Frequency("weekly", "week", 52, 52, "%Y-%m-%d"),
    "D": Frequency("daily", "day", 7, 365, "%Y-%m-%d"),
}
WEEKDAYS = ("MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN")
_FIRST_WEEKDAY = WEEKDAYS.index("THU")  # of 1970
NO_DATE = pd.NaT.value


def frequency_of(periods: pd.Period | pd.PeriodIndex) -> Frequency:
    code = periods.freqstr.partition("-")[0]
    if code not in FREQUENCIES:
        raise InputError(f"Periods of {periods.freqstr} are not supported. Use days, weeks, months, quarters or years.")
    return FREQUENCIES[code]


def label(period: pd.Period) -> str:
    """Write a period as 2024-03, 2024Q1 or 2024, or as 2024-03-09 for a day or the week of that date."""
    return period.strftime(frequency_of(period).pattern)


def parse_period(text: str, like: pd.Period) -> pd.Period:
    """Read a label as a period of the same frequency as `like`."""
    with suppress(ValueError):
        if (period := pd.Period(text.strip(), like.freq)) is not pd.NaT and abs(period.year - like.year) <= MAX_YEARS:
            return period
    raise InputError(f"“{text}” is not a period of this series. Write it like {label(like)}.")


def is_label(text: str, like: pd.Period) -> bool:
    """Whether a label is of that kind of period. What was typed for days must not land on months once rolled up."""
    return label(parse_period(text, like)) == text


def labels(periods: pd.PeriodIndex) -> list[str]:
    return list(periods.strftime(frequency_of(periods).pattern))


def span_label(first: pd.Period, last: pd.Period) -> str:
    return label(first) if first == last else f"{label(first)} to {label(last)}"


def infer_frequency(dates: pd.DatetimeIndex) -> str:
    """Give the pandas frequency that the dates' usual spacing shows. Any day may stand for its month or quarter."""
    return _frequency_shown(*_days_and_months(dates))


def ordinals_of(dates: pd.DatetimeIndex) -> tuple[str, Ints]:
    """Give the dates' frequency and each one's period number. It avoids pandas, which takes longer than a fit."""
    days, months = _days_and_months(dates)
    code = _frequency_shown(days, months)
    return code, days if code == "D" else months if code == "M" else dates.tz_localize(None).to_period(code).asi8


def _days_and_months(dates: pd.DatetimeIndex) -> tuple[Ints, Ints]:
    """Number the dates' days and months from 1970, as pandas numbers its periods."""
    days = (dates.tz_localize(None) if dates.tz else dates).values.astype("datetime64[D]")
    return days.view(np.int64), days.astype("datetime64[M]").view(np.int64)


def _frequency_shown(days: Ints, months: Ints) -> str:
    month_of = dict(zip(days.tolist(), months.tolist(), strict=True))
    month_of.pop(NO_DATE, None)
    distinct = sorted(month_of)
    if len(distinct) < 2:
        raise InputError("A series needs at least two different dates.")
    gaps, months_seen = sorted(map(sub, distinct[1:], distinct)), sorted(set(month_of.values()))
    spacing = gaps[(len(gaps) - 1) // 4]  # the lower quartile, as missing periods only widen gaps
    if spacing >= MONTH_DAYS or (len(months_seen) == len(distinct) and np.median(gaps) >= MONTH_DAYS):
        fewest = min(map(sub, months_seen[1:], months_seen), default=1)
        return "M" if fewest < 3 else "Q" if fewest < _YEAR_MONTHS else "Y"
    if spacing < _WEEK_DAYS.start:
        return "D"
    if spacing < _WEEK_DAYS.stop:
        return f"W-{WEEKDAYS[np.bincount((np.array(distinct) + _FIRST_WEEKDAY) % 7).argmax()]}"
    raise InputError(f"The dates are about {spacing} days apart. Use days, weeks, months, quarters or years.")


def check_span(first: pd.Period, last: pd.Period) -> None:
    if last.year - first.year > MAX_YEARS:
        raise InputError(
            f"The dates run from {span_label(first, last)}, past the limit of {MAX_YEARS} years. Check those two dates."
        )
