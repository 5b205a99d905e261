"""Dates as people write them."""

import re
from datetime import date
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from forecasting.reading.numbers import FOOTNOTE, PROVISIONAL, TIDY

_YEARS_AHEAD = 10  # a convention: how far into the future a two-digit year may lie
# These spare long texts the search for a date.
_MOST_CHARACTERS = 60
_MOST_HEADING_WORDS = 40
_MOST_DATE_WORDS = 7


class Grain(IntEnum):
    NONE = 0
    DAY = 1
    MONTH = 2
    QUARTER = 3
    YEAR = 4


class Stamp(NamedTuple):
    grain: int = Grain.NONE
    year: int = 0  # 0 where the cell gives none
    month: int = 1
    day: int = 1
    either_order: bool = False  # written as 03/04/2024: month and day may have to change places


_NAMES = (  # English, Spanish, Portuguese, French and German
    "january enero janeiro janvier januar",
    "february febrero fevereiro février februar",
    "march marzo março mars märz mrz",
    "april abril avril",
    "may mayo maio mai",
    "june junio junho juin juni",
    "july julio julho juillet juli",
    "august agosto août",
    "september septiembre setembro septembre",
    "october octubre outubro octobre oktober",
    "november noviembre novembro novembre",
    "december diciembre dezembro décembre dezember",
)
MONTHS = {
    name[:length]: month
    for month, names in enumerate(_NAMES, 1)
    for name in names.split()
    for length in (3, 4, len(name))
    if name[:length] != "jui"
}
_MONTH = "(?P<name>" + "|".join(sorted(MONTHS, key=len, reverse=True)) + ")"
_YEAR, _ANY_YEAR = r"(?P<year>[1-9]\d{3})", r"'?(?P<year>[1-9]\d{3}|\d\d)"
_DAY, _GAP = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"[-/.,\s_]*"
_FY = "(?:fy ?)?"
_PATTERNS = [
    (grain, re.compile(pattern))
    for grain, pattern in (
        (Grain.DAY, rf"{_YEAR}[-/. ]+(?P<month>\d\d?)[-/. ]+{_DAY}\.?"),
        (Grain.DAY, rf"(?P<first>\d\d?)[-/.] ?{_DAY}[-/.] ?{_ANY_YEAR}"),
        (Grain.MONTH, rf"{_YEAR}(?:[-/._ ]|[- ]?m)(?P<month>\d\d?)"),
        (Grain.MONTH, rf"(?P<month>\d\d?)[-/. ]{_YEAR}"),
        (Grain.MONTH, r"(?P<month>0?[1-9]|1[0-2])/(?P<year>\d\d)"),
        (Grain.MONTH, rf"{_MONTH}\.?(?:{_GAP}(?:de |of )?{_ANY_YEAR})?"),
        (Grain.MONTH, rf"{_MONTH}(?:{_GAP}{_YEAR} ?)?\d"),  # with a footnote's number
        (Grain.MONTH, rf"{_ANY_YEAR}{_GAP}{_MONTH}\.?"),
        (Grain.DAY, rf"{_MONTH}{_GAP}{_DAY}[-/.,\s]+{_ANY_YEAR}"),
        (Grain.DAY, rf"{_DAY}{_GAP}{_MONTH}{_GAP}{_ANY_YEAR}"),
        (Grain.DAY, rf"{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}"),
        (Grain.QUARTER, rf"(?:{_FY}{_ANY_YEAR}{_GAP})?(?:q|qtr|quarter) ?(?P<quarter>[1-4])"),
        (Grain.QUARTER, rf"(?:q|qtr|quarter) ?(?P<quarter>[1-4]){_GAP}{_FY}{_ANY_YEAR}"),
        (Grain.QUARTER, rf"(?P<quarter>[1-4])(?:q|(?:st|nd|rd|th) (?:qtr|quarter))(?:{_GAP}{_FY}{_ANY_YEAR})?"),
    )
]
_AROUND = re.compile(
    r"^(?:'|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+|(?:week|month) (?:of|end\w+):?\s+|w/e\s+)"
    r"|(?:[t\s,]+\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\s*(?:[ap]m)?\s*(?:z|utc|gmt|[-+]\d\d:?(?:\d\d)?)?)?"
    rf"(?:{FOOTNOTE}|(?<=\d)\s?[pre]|{PROVISIONAL})?:?$"
)
_UNTIL = r"\s(?:[-–]|to|through|thru)\s"
_NUMERALS = ("一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二")
_EASTERN_MONTH = re.compile(rf"(1[0-2]|0?[1-9]|{'|'.join(_NUMERALS)}) ?[月월]份?")
_ISO_WEEK = re.compile(r"(\d{4})-?w(\d\d)")
_YEARS = re.compile(
    r"(?:(?P<fiscal>\b[sf]?fy|\bfiscal(?:[ _]year)?(?: end\w+:? [a-z]+ (?:\d\d?,? )?)?)[-\s:'_]*|\bcy ?|(?<![\d/.-]))"
    r"(?P<first>(?:19|20)\d\d|\d\d)(?:\s?[-/–]\s?(?P<second>(?:19|20)\d\d|\d\d))?(?![\d/-]\d|\d)",
    re.I,
)


class Year(NamedTuple):
    number: int  # for a fiscal year, the one that it ends in
    fiscal: bool


def full_year(text: str) -> int:
    """Expand a year of two digits to the latest such year that is no more than ten years ahead."""
    latest = date.today().year + _YEARS_AHEAD
    return int(text) if len(text) == 4 else latest - (latest - int(text)) % 100


def _month_name(eastern: re.Match[str]) -> str:
    number = int(eastern[1]) if eastern[1].isdigit() else _NUMERALS.index(eastern[1]) + 1
    return f" {_NAMES[number - 1][:3]} "


def parse_date(text: str) -> Stamp | None:
    if len(text) > _MOST_CHARACTERS:
        return None
    text = re.sub("[年日년일]", " ", _EASTERN_MONTH.sub(_month_name, text.translate(TIDY)))
    text = _AROUND.sub("", " ".join(text.lower().split()))
    for grain, pattern in _PATTERNS:
        if found := pattern.fullmatch(text):
            parts = found.groupdict()
            month = MONTHS.get(parts.get("name", "")) or int(
                parts.get("month") or parts.get("first") or 3 * int(parts["quarter"]) - 2
            )
            if 1 <= month <= (31 if "first" in parts else 12):
                year = full_year(parts["year"]) if parts["year"] else 0
                return Stamp(grain, year, month, int(parts.get("day", 1)), "first" in parts)
    if (week := _ISO_WEEK.fullmatch(text)) and 1 <= int(week[2]) <= 53 and 1 < int(week[1]) < 9999:
        sunday = date.fromordinal(date.fromisocalendar(int(week[1]), 1, 7).toordinal() + 7 * (int(week[2]) - 1))
        return Stamp(Grain.DAY, sunday.year, sunday.month, sunday.day)
    named, rest = find_year(text)
    return _range(text) or (Stamp(Grain.YEAR, named.number) if named and not rest else None)


def _range(text: str) -> Stamp | None:
    """Read a week, month, quarter or year written as its two ends. Any other range is a total or a title."""
    ends = re.split(_UNTIL if re.search(_UNTIL, text) else r" ?- ?(?=[a-z]{3})", text)
    first, last = map(parse_date, ends) if len(ends) == 2 else (None, None)
    if first is None or last is None or first.grain != last.grain or not last.year:
        return None
    years = last.year - first.year if first.year else last.month < first.month
    months = 12 * years + last.month - first.month
    if last.grain == Grain.DAY and (
        months in (0, 1) or (last.either_order and 12 * years + last.day - first.day in (0, 1))
    ):
        return last
    whole_months = last.grain == Grain.MONTH or (last.grain == Grain.DAY and first.day == 1 and last.day >= 28)
    if whole_months and months == 2 and first.month % 3 == 1:
        return Stamp(Grain.QUARTER, last.year, first.month)
    return Stamp(Grain.YEAR, last.year) if whole_months and months == 11 else None


def find_year(text: str) -> tuple[Year | None, str]:
    """Return the year or fiscal year that a heading names, and the heading without it."""
    for found in _YEARS.finditer(text):
        first = full_year(found["first"])
        spans_two = bool(found["second"]) and int(found["second"]) % 100 == (first + 1) % 100
        if spans_two or (not found["second"] and (found["fiscal"] or len(found["first"]) == 4)):
            rest = f"{text[: found.start()]} {text[found.end() :]}".replace("( )", "")
            rest = " ".join(rest.split()).strip(" -–_:,/")
            return Year(first + spans_two, spans_two or bool(found["fiscal"])), rest
    return None, text


def find_period(text: str, days: bool = False) -> tuple[str, str]:
    """Return the one period that a heading spells with its year, if any, and the heading without it.

    A bare year is none. Nor is a day, which may be that of printing, unless it ends a period or `days` allows it.
    """
    parts = text.replace("_", " ").split()
    if len(parts) > _MOST_HEADING_WORDS or not re.search(r"\d\d", text):
        return "", text
    for length in range(_MOST_DATE_WORDS, 0, -1):  # longest first, or 5 March 2024 would pass for a month
        for start in range(len(parts) - length + 1):
            written = " ".join(parts[start : start + length]).strip("()[],:;")
            stamp = parse_date(written)
            if stamp is None or not stamp.year or (stamp.grain == Grain.YEAR and not find_year(written)[1]):
                continue
            rest = " ".join(parts[:start] + parts[start + length :]).strip(" -–:,/")
            closes_month = days or re.search(r"\bmonth end", rest, re.I) or re.search(_UNTIL, written, re.I)
            is_range = any(word in MONTHS for word in rest.lower().split()) or find_period(rest)[0]
            return ("", text) if is_range or (stamp.grain == Grain.DAY and not closes_month) else (written, rest)
    return "", text


def title_year(title: str) -> Year | None:
    """Find the year that a title names. "July 2022 to June 2023" is the fiscal year 2023."""
    years = [find_year(part)[0] for part in re.split(_UNTIL, title, flags=re.I)]
    for start, end in pairwise(years):
        if start and end and end.number == start.number + 1:
            return Year(end.number, fiscal=True)
    return find_year(title)[0]
