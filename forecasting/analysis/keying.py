"""The user's corrections to keys and units."""

from collections.abc import Mapping
from typing import Any

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.references import with_subjects_replaced
from forecasting.market.edits import Edits
from forecasting.market.totals import Subject, Total
from forecasting.series.keys import Keys, folded

_NAMES = ("property", "game", "group")


def with_keys(analysis: Analysis, changes: Mapping[tuple[str, str], Any]) -> Analysis:
    """Set fields of `Keys` or `Unit`, or `counted`, by series and field. None goes back to the guess.

    A name in another spelling, such as "marina ", joins the existing "Marina".
    """
    spellings = {
        (field, folded(text)): text
        for series in analysis.catalogue.dataset.series[::-1]
        for field, text in series.keys._asdict().items()
        if field in _NAMES and text and (series.name, field) not in changes
    }
    edits = {entry.name: entry for entry in analysis.edits}
    for (name, field), value in changes.items():
        old = edits.get(name) or Edits(name=name)
        guessed = analysis.market.register.as_guessed(name)
        if field in _NAMES and value is not None:
            value = spellings.setdefault((field, folded(value)), " ".join(value.split()))
        if field == "counted":
            edits[name] = old.replace(counted=value)
        elif field in Keys._fields:
            edits[name] = old.with_setting(f"keys.{field}", None if value == guessed.keys._asdict()[field] else value)
        else:
            unit = (old.unit or guessed.unit).replace(**{field: guessed.unit.at(field) if value is None else value})
            edits[name] = old.replace(unit=None if unit == guessed.unit else unit)
    return _following_renames(
        analysis, analysis.replace(edits=[entry for entry in edits.values() if not entry.is_empty])
    )


def _following_renames(old: Analysis, new: Analysis) -> Analysis:
    """Move a total's events, budgets and records along when its property, game or group is renamed whole."""

    def renamed(subject: Subject) -> Subject:
        if isinstance(subject, str) or new.market.has(subject) or not old.market.has(subject):
            return subject
        keys = [new.catalogue[name].keys._asdict() for name in old.market.names_in(subject) if new.market.has(name)]
        asked = [field for field in _NAMES if subject.at(field) is not None]
        answers = {tuple(member_keys[field] for field in asked) for member_keys in keys}
        if len(answers) != 1:
            return subject
        return Total(measure=subject.measure, **dict(zip(asked, answers.pop(), strict=True)))

    return with_subjects_replaced(new, renamed)
