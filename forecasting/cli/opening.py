"""Files and options as an analysis."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from forecasting.analysis import Analysis
from forecasting.analysis.review import remembering
from forecasting.analysis.updating import with_new_data
from forecasting.cli.running import say
from forecasting.core.errors import InputError
from forecasting.reading import File, load, read_files
from forecasting.reading.options import ReadOptions
from forecasting.saving import file
from forecasting.series.dataset import Note


def open_files(
    files: Sequence[str], series: Sequence[str], country: str | None, drivers: Sequence[str], **options: Any
) -> tuple[Analysis, list[str]]:
    """The analysis and the series to work on: none where a saved analysis brings its own choice."""
    contents = [load(Path(path)) for path in files]
    saved = [file.loads(*each) for each in contents if file.is_saved_analysis(*each)]
    data = [each for each in contents if not file.is_saved_analysis(*each)]
    if len(saved) > 1:
        raise InputError("Give one saved analysis at a time.")
    analysis = _joined(saved[0], data, ReadOptions(**options)) if saved else _fresh(data, ReadOptions(**options))

    driving, names = ([each.name for each in analysis.dataset.select(given)] for given in (drivers, series))
    if not names and not saved:
        names = [name for name in analysis.dataset if name not in driving]
    changes = {"country": country and country.upper(), "drivers": driving}
    if given := {setting: value for setting, value in changes.items() if value}:
        for name in names or [analysis.name]:
            analysis = analysis.with_edits(analysis.edits_of(name).replace(**given))
    return analysis, names


def _fresh(data: list[File], options: ReadOptions) -> Analysis:
    dataset = read_files(data, options)
    _report(dataset.notes)
    return Analysis(dataset=dataset)


def _joined(saved: Analysis, data: list[File], options: ReadOptions) -> Analysis:
    if not data:
        return saved
    analysis = remembering(with_new_data(saved, read_files(data, options, saved.series.start.freqstr)), saved)
    _report(analysis.dataset.notes[: len(analysis.dataset.notes) - len(saved.dataset.notes)])  # the new come first
    return analysis


def _report(notes: Iterable[Note]) -> None:
    for note in notes:
        say(f"{note.kind}: {note}")
