"""The user's corrections to keys and units."""

from collections.abc import Mapping
from typing import Any

from forecasting.analysis.analysis import Analysis
from forecasting.series.keys import Keys, folded

_NAMES = ("property", "game", "group")


def with_keys(analysis: Analysis, changes: Mapping[tuple[str, str], Any]) -> Analysis:
    """By series and field of `Keys` or `Unit`; None goes back to the guess. "marina " joins an existing "Marina"."""
    spellings = {
        (field, folded(text)): text
        for each in analysis.catalogue.dataset.series[::-1]
        for field in _NAMES
        if (each.name, field) not in changes and (text := getattr(each.keys, field))
    }
    edits = {each.name: each for each in analysis.edits}
    for (name, field), value in changes.items():
        old, read = edits.get(name) or analysis.edits_of(name), analysis.dataset.bare(name)
        if field in _NAMES and value is not None:
            value = spellings.setdefault((field, folded(value)), " ".join(value.split()))
        if field in Keys._fields:
            edits[name] = old.with_setting(f"keys.{field}", None if value == getattr(read.keys, field) else value)
        else:
            unit = (old.unit or read.unit).replace(**{field: getattr(read.unit, field) if value is None else value})
            edits[name] = old.replace(unit=None if unit == read.unit else unit)
    in_new_unit = {name for name, field in changes if field not in Keys._fields}
    for name, each in edits.items():  # a total's own unit would hide its members' new one
        if each.unit and name not in analysis.dataset and in_new_unit.intersection(analysis.members_of(name)):
            edits[name] = each.replace(unit=None)
    return analysis.replace(edits=[each for each in edits.values() if not each.is_empty])
