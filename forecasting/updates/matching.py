"""Which of a new file's series are the ones already at hand."""

import re
from collections import defaultdict
from difflib import SequenceMatcher, get_close_matches

import pandas as pd

from forecasting.reading.meaning.headings import without_unit
from forecasting.series import Series
from forecasting.series.dataset import Dataset

_NUMBER = re.compile(r"\d+")
_SAME_FIGURES = 3  # in a row, to the last digit, do not happen by chance
_MISSPELLING = 0.9  # difflib's likeness: about one letter in ten


def _nearest(name: str, close: list[str]) -> list[str]:
    likeness = {other: SequenceMatcher(None, other, name).ratio() for other in close}
    return [other for other in close if likeness[other] == max(likeness.values())]


def _renamed_from(name: str, candidates: list[str]) -> str | None:
    """Return the one candidate with another unit, or that the name extends or nearly spells. Pit 1 is never Pit 2."""
    unitless = without_unit(name).casefold()
    if len(same := [other for other in candidates if without_unit(other).casefold() == unitless]) == 1:
        return same[0]
    folded, numbers = name.casefold(), _NUMBER.findall(name)
    by_folded = {other.casefold(): other for other in candidates}
    extended = [other for other in by_folded if folded.startswith(f"{other} ")]
    alike = extended or _nearest(folded, get_close_matches(folded, by_folded, cutoff=_MISSPELLING))
    return by_folded[alike[0]] if len(alike) == 1 and _NUMBER.findall(alike[0]) == numbers else None


def _latest_figures(series: Series, end: pd.Period) -> tuple[float, ...]:
    stop = series.position(end) + 1 if series.start.freq == end.freq else 0
    return tuple(series.values[stop - _SAME_FIGURES : stop].tolist()) if _SAME_FIGURES <= stop <= len(series) else ()


def _is_within(name: str, other: str) -> bool:
    return f" {name} " in f" {other} " or f" {other} " in f" {name} "


def _by_figures(old: list[Series], new: list[Series]) -> dict[str, str]:
    """Match series under new headings by their figures, if those vary.

    Where several have the same figures, as equal shares of a tax do, the one name must also hold the other.
    """
    found: dict[str, str] = {}  # by the new name, so that none is matched twice
    for end in dict.fromkeys(series.end for series in old):
        holders: dict[tuple[float, ...], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, candidates in enumerate(([series for series in old if series.end == end], new)):
            for series in candidates:
                holders[_latest_figures(series, end)][side].append(series.name)
        for figures, (ours, theirs) in holders.items():
            if len(set(figures)) < _SAME_FIGURES:
                continue
            for name in theirs:
                alike = [other for other in ours if len(ours) == len(theirs) == 1 or _is_within(other, name)]
                if len(alike) == 1:
                    found.setdefault(name, alike[0])
    return {ours: theirs for theirs, ours in found.items()}


def matches(old: Dataset, new: Dataset) -> dict[str, str]:
    """Return each old series' name in the new data. One series is matched with one, whatever their names."""
    if len(old) == len(new) == 1:
        return dict(zip(old, new, strict=True))
    unmatched = {name.casefold(): name for name in new}
    found = {name: unmatched.pop(name.casefold()) for name in old if name.casefold() in unmatched}
    found |= _by_figures(
        [series for series in old.series if series.name not in found], list(map(new.bare, unmatched.values()))
    )
    claimed = set(found.values())
    for name in unmatched.values():
        if name in claimed:
            continue
        if before := _renamed_from(name, [other for other in old if other not in found]):
            found[before] = name
    return found
