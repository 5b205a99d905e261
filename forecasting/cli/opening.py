"""Files and options as an analysis."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from forecasting.analysis import Analysis
from forecasting.analysis.events import last_values_confirmed
from forecasting.analysis.keying import with_keys
from forecasting.analysis.updating import proposed
from forecasting.cli.running import say
from forecasting.core.errors import InputError
from forecasting.reading import File, load, read_files
from forecasting.reading.options import ReadOptions
from forecasting.reading.sources.progress import watched
from forecasting.reporting.sentences.updating import update_finding
from forecasting.saving import file
from forecasting.series.dataset import Note
from forecasting.series.holidays import place

_MOST_ALIKE = 3  # lines of what was skipped for one reason


def open_files(
    files: Sequence[str],
    series: Sequence[str],
    country: str | None,
    drivers: Sequence[str],
    join_anyway: bool,
    confirm_last: bool,
    **options: Any,
) -> tuple[Analysis, list[str]]:
    """The analysis and the series to work on: none where a saved analysis brings its own choice."""
    saved, data = file.saved_and_data([load(Path(path)) for path in files])
    reading = ReadOptions(**options)
    with watched(_show_progress):
        analysis = _joined(saved, data, reading, join_anyway) if saved else _fresh(data, reading)

    driving, names = ([each.name for each in analysis.dataset.select(given)] for given in (drivers, series))
    if not names and not saved:
        names = [name for name in analysis.dataset if name not in driving]
    changes = {"country": country and place(country), "drivers": driving}
    if given := {setting: value for setting, value in changes.items() if value}:
        for name in names or [analysis.name]:
            analysis = analysis.with_edits(analysis.edits_of(name).replace(**given))
    if confirm_last:
        analysis = last_values_confirmed(analysis, names or analysis.dataset)
    return analysis, names


def with_groups(analysis: Analysis, groups: Sequence[tuple[str, str]]) -> Analysis:
    """They replace a saved analysis' own."""
    if not groups:
        return analysis
    cleared = {(each.name, "group"): "" for each in analysis.catalogue.dataset.series if each.keys.group}
    members = analysis.dataset.select([name for _, name in groups])
    given = {(each.name, "group"): group for each, (group, _) in zip(members, groups, strict=True)}
    return with_keys(analysis, cleared | given)


def _show_progress(done: float, words: str) -> None:
    """Each line is written over the last, so only a terminal gets them."""
    if sys.stderr.isatty():
        click.echo(f"\x1b[K{words if done < 1 else ''}\r", err=True, nl=False)


def _fresh(data: list[File], options: ReadOptions) -> Analysis:
    dataset = read_files(data, options)
    _report(dataset.notes)
    return Analysis(dataset=dataset)


def _joined(saved: Analysis, data: list[File], options: ReadOptions, anyway: bool) -> Analysis:
    """No command saves an analysis, so none spends time on putting forecasts on record."""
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
        say(f"revision: {name}, {period}: {was} gives way to the file's {real:,.15g}.")
    return update.after


def _report(notes: Sequence[Note]) -> None:
    """What was skipped for one reason in many places, such as each sheet's footer, is told once."""
    times = Counter((note.kind, note.text) for note in notes)
    told = set()
    for note in notes:
        if note.kind != "skipped" or (count := times[note.kind, note.text]) <= _MOST_ALIKE:
            say(f"{note.kind}: {note}")
        elif note.text not in told:
            told.add(note.text)
            say(f"{note.kind}: {note} The same goes for {count - 1:,} more places.")
