"""Which of a new file's series are the ones already at hand."""

import re
from difflib import SequenceMatcher, get_close_matches

from forecasting.series.dataset import Dataset

_NUMBER = re.compile(r"\d+")
_MISSPELLING = 0.9  # difflib's likeness: about one letter in ten


def _nearest(name: str, close: list[str]) -> list[str]:
    likeness = {each: SequenceMatcher(None, each, name).ratio() for each in close}
    return [each for each in close if likeness[each] == max(likeness.values())]


def _renamed_from(name: str, candidates: list[str]) -> str | None:
    """The one candidate that the name extends, or most nearly spells. Pit 1 is never Pit 2."""
    folded, numbers = name.casefold(), _NUMBER.findall(name)
    by_folded = {each.casefold(): each for each in candidates}
    extended = [each for each in by_folded if folded.startswith(f"{each} ")]
    alike = extended or _nearest(folded, get_close_matches(folded, by_folded, cutoff=_MISSPELLING))
    return by_folded[alike[0]] if len(alike) == 1 and _NUMBER.findall(alike[0]) == numbers else None


def matches(old: Dataset, new: Dataset) -> dict[str, str]:
    """Each old series' name in the new data. One series is matched with one, whatever their names."""
    if len(old) == len(new) == 1:
        return dict(zip(old, new, strict=True))
    unmatched = {name.casefold(): name for name in new}
    found = {name: unmatched.pop(name.casefold()) for name in old if name.casefold() in unmatched}
    for name in unmatched.values():
        if before := _renamed_from(name, [each for each in old if each not in found]):
            found[before] = name
    return found
