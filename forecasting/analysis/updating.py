"""Joins newer data to an analysis, keeping every setting."""

import re
from dataclasses import replace
from difflib import get_close_matches

from forecasting.analysis.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.series import Series
from forecasting.series.dataset import Dataset, Note
from forecasting.series.periods import labels
from forecasting.series.revisions import Edition, merge

_NUMBER = re.compile(r"\d+")
_MISSPELLING = 0.9  # difflib's likeness: about one letter in ten


def _joined(old: Series, new: Series, notes: list[Note]) -> Series:
    if old.start.freq != new.start.freq:
        raise InputError(
            f"{old.name} is {old.frequency.name}, but the new file's is {new.frequency.name}. Roll it up, "
            "or load it alone."
        )
    factor = 1 if new.unit.scale == 1 else new.unit.scale / old.unit.scale  # a file that states none has the old one's
    merged = merge([Edition.of(old), Edition.of(new, factor)], old.start.freqstr)
    notes += [merged.note(old.name, revision) for revision in merged.revisions]
    return Series.from_periods(
        old.name, merged.periods, merged.values, unit=old.unit, country=old.country, incomplete=merged.incomplete
    )


def _renamed_from(name: str, candidates: list[str]) -> str | None:
    """The one candidate that the name extends or misspells. Pit 1 is never Pit 2."""
    folded, by_folded = name.casefold(), {each.casefold(): each for each in candidates}
    extended = [each for each in by_folded if folded.startswith(f"{each} ")]
    alike = extended or get_close_matches(folded, by_folded, cutoff=_MISSPELLING)
    return by_folded[alike[0]] if len(alike) == 1 and _NUMBER.findall(alike[0]) == _NUMBER.findall(folded) else None


def _matches(old: Dataset, new: Dataset, notes: list[Note]) -> dict[str, str]:
    """Each old series' name in the new data. Whatever is not a plain match is reported."""
    if len(old) == len(new) == 1:
        return dict(zip(old, new, strict=True))
    unmatched = {name.casefold(): name for name in new}
    matches = {name: unmatched.pop(name.casefold()) for name in old if name.casefold() in unmatched}
    for name in unmatched.values():
        if before := _renamed_from(name, [each for each in old if each not in matches]):
            matches[before] = name
            text = f"“{name}” is taken to be “{before}”. Check that it is."
        else:
            text = (
                f"“{name}” is added as a new series. If it is an old one renamed, spell them alike, or it counts twice."
            )
        notes.append(Note("problem", "", text))
    latest = max(series.end.end_time for series in old.series)
    if behind := [name for name, series in old.items() if name not in matches and series.end.end_time == latest]:
        text = f"The new file has nothing for {len(behind)} series, such as {behind[0]}"
        notes.append(Note("problem", "", f"{text}, so totals with them do not advance."))
    return matches


def with_new_data(analysis: Analysis, new: Dataset) -> Analysis:
    """Joins by name and period, and keeps every setting. A typed value gives way once a file brings its period."""
    old, notes = analysis.dataset, list(new.notes)
    matches = _matches(old, new, notes)
    kept = [_joined(each, new[matches[each.name]], notes) if each.name in matches else each for each in old.series]
    added = [series for name, series in new.items() if name not in matches.values()]
    dataset = replace(old, series=(*kept, *added), notes=(*notes, *old.notes))
    updated = analysis.replace(dataset=dataset)
    for edits in analysis.edits:
        before, after = (
            each.replace(edits=(), selection=() if edits.name not in old else (edits.name,))
            for each in (analysis, updated)
        )
        if edits.values and (edits.name in old or edits.name == before.name):
            brought = set(labels(after.series.periods[after.series.periods > before.series.end]))
            updated = updated.with_edits(edits.replace(values=[row for row in edits.values if row[0] not in brought]))
    return updated


def carries_on(analysis: Analysis, dataset: Dataset) -> bool:
    """Whether a file is a later edition of the analysis' own, so that its settings still suit."""

    def begins_alike(name: str) -> bool:
        before, after = analysis.dataset[name], dataset.get(name)
        return after is not None and after.start == before.start and bool(after.values[0] == before.values[0])

    return all(map(begins_alike, analysis.names)) and all(name in dataset for name in analysis.portfolio.series)
