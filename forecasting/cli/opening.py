"""Files and options as an analysis."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import click

from forecasting.analysis import Analysis
from forecasting.analysis.events import last_values_confirmed
from forecasting.analysis.keying import with_keys
from forecasting.cli.running import say
from forecasting.core.errors import InputError
from forecasting.market.endings import Renaming
from forecasting.market.totals import Subject
from forecasting.overview.sources import joined
from forecasting.reading import File, load, read_files
from forecasting.reading.formats.progress import watched
from forecasting.reading.options import ReadOptions
from forecasting.saving import file
from forecasting.series.dataset import Note
from forecasting.series.holidays import place
from forecasting.series.keys import Role
from forecasting.series.units import Kind
from forecasting.updates.sentences import update_finding
from forecasting.updates.updating import proposed

_MOST_ALIKE = 3  # lines of what was skipped for one reason
# What --key can correct: each key's field, and its choices if it has any.
_KEYS: dict[str, tuple[str, dict[str, object]]] = {
    "property": ("property", {}),
    "game": ("game", {}),
    "group": ("group", {}),
    "measure": ("kind", {kind: kind for kind in get_args(Kind)}),
    "role": ("role", {role: role for role in get_args(Role)}),
    "counted": ("counted", {"yes": True, "no": False}),
}


def open_files(
    files: Sequence[str],
    series: Sequence[str],
    keys: Sequence[tuple[str, str, str]],
    country: str | None,
    drivers: Sequence[str],
    join_anyway: bool,
    confirm_last: bool,
    **options: Any,
) -> tuple[Analysis, list[str]]:
    """Return the analysis and the series to work on: none where a saved analysis brings its own choice."""
    saved, data = file.saved_and_data([load(Path(path)) for path in files])
    reading = ReadOptions(**options)
    with watched(_show_progress):
        analysis = _joined(saved, data, reading, join_anyway) if saved else _fresh(data, reading)

    analysis = _with_corrections(analysis, keys)
    driving, names = _names(analysis, drivers), _names(analysis, series)
    if not names and not saved:
        names = [name for name in analysis.dataset if name not in driving]
    changes = {"country": country and place(country), "drivers": driving}
    if given := {setting: value for setting, value in changes.items() if value}:
        edits = {entry.name: entry for entry in analysis.edits}
        subjects: Sequence[Subject] = names or [analysis.subject]
        edits |= {subject: analysis.edits_of(subject).replace(**given) for subject in subjects}
        analysis = analysis.replace(edits=list(edits.values()))
    if confirm_last:
        analysis = last_values_confirmed(analysis, names or analysis.dataset)
    return analysis, names


def _names(analysis: Analysis, given: Sequence[str]) -> list[str]:
    """Give the names as the data spells them."""
    return [series.name for series in analysis.catalogue.dataset.select(given)]


def _with_corrections(analysis: Analysis, corrections: Sequence[tuple[str, str, str]]) -> Analysis:
    for given, key, value in corrections:
        (name,), key = _names(analysis, [given]), key.casefold()
        if key == "formerly":
            analysis = joined(analysis, Renaming(_names(analysis, [value])[0], name))
            continue
        if key not in _KEYS:
            raise InputError(f"“{key}” is not a key. Choose from: {', '.join(_KEYS)}, formerly.")
        field, choices = _KEYS[key]
        if choices and value.casefold() not in choices:
            raise InputError(f"A series' {key} cannot be “{value}”. Choose from: {', '.join(choices)}.")
        analysis = with_keys(analysis, {(name, field): choices[value.casefold()] if choices else value})
    return analysis


def with_groups(analysis: Analysis, groups: Sequence[tuple[str, str]]) -> Analysis:
    """Put series into groups, which replace a saved analysis' own."""
    if not groups:
        return analysis
    cleared = {(series.name, "group"): "" for series in analysis.catalogue.dataset.series if series.keys.group}
    members = _names(analysis, [name for _, name in groups])
    given = {(name, "group"): group for name, (group, _) in zip(members, groups, strict=True)}
    return with_keys(analysis, cleared | given)


def _show_progress(done: float, words: str) -> None:
    """Show progress on a terminal, and only there, as each line is written over the last."""
    if sys.stderr.isatty():
        click.echo(f"\x1b[K{words if done < 1 else ''}\r", err=True, nl=False)


def _fresh(data: list[File], options: ReadOptions) -> Analysis:
    dataset = read_files(data, options)
    _report(dataset.notes)
    return Analysis(dataset=dataset)


def _joined(saved: Analysis, data: list[File], options: ReadOptions, anyway: bool) -> Analysis:
    """Join files to a saved analysis. No command saves one, so no forecast is put on record."""
    if not data:
        return saved
    update = proposed(saved, data, options)
    if update.join.clash or (update.doubts and not anyway):
        way_on = "Give it alone." if update.join.clash else "Give it alone, or pass --join-anyway."
        raise InputError(
            f"{update.upload.title} is not joined to the saved analysis. {' '.join(update.doubts)} {way_on}"
        )
    if anyway:
        update = update.as_role("overrules")
    say(f"note: {update_finding(update)}")
    _report(update.join.notes)
    for name, period, typed, real in update.replaced:
        was = "a cleared value" if typed is None else f"the typed {typed:,.15g}"
        say(f"revision: {saved.market.title_of(name)}, {period}: {was} gives way to the file's {real:,.15g}.")
    return update.after


def _report(notes: Sequence[Note]) -> None:
    """Print the notes. What was skipped for one reason in many places, such as each sheet's footer, is told once."""
    times = Counter((note.kind, note.text) for note in notes)
    told = set()
    for note in notes:
        if note.kind != "skipped" or (count := times[note.kind, note.text]) <= _MOST_ALIKE:
            say(f"{note.kind}: {note}")
        elif note.text not in told:
            told.add(note.text)
            say(f"{note.kind}: {note} The same goes for {count - 1:,} more places.")
