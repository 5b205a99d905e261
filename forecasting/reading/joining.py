"""Joins pieces into series, by period, across blocks, sheets and files."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import groupby
from pathlib import PurePath

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.core.errors import InputError
from forecasting.reading.headings import identity, undated
from forecasting.reading.limits import MAX_PERIODS
from forecasting.reading.naming import grouped, series_key
from forecasting.reading.pieces import Piece
from forecasting.reading.rollup import by_last_day, to_months
from forecasting.reading.runs import Run, to_run
from forecasting.series import Series
from forecasting.series.dataset import Dataset, Note
from forecasting.series.periods import frequency_of, infer_frequency, label
from forecasting.series.revisions import LARGEST_REVISION, Edition, Merged, Revision, merge

_MOST_CHANGES = 200  # listed for one run
# How many shared periods it takes to call two files unrelated. Under one title, a revision is likelier.
_EVIDENCE_UNDER_ONE_TITLE, _EVIDENCE_OTHERWISE = 6, 2
_MOST_NAMES_COMPARED = 200  # bounds the time spent looking for a misspelling
_MISSPELLING = 0.93  # difflib's likeness: about one letter in fifteen
_EARLIEST_LIKELY_YEAR = 1930  # Nevada's casinos became legal in 1931
_WEEK_STARTS = ("start", "begin", "commenc", "week of", "w/c")


def join(pieces: list[Piece], monthly: bool, notes: list[Note], lone_frequency: str | None) -> Dataset:
    named = [each for same in grouped(pieces, series_key) for each in _named_runs(same, notes, lone_frequency)]
    if sum(len(_span(runs)) for _, runs in named) > MAX_PERIODS:
        raise InputError(f"The series span more than the limit of {MAX_PERIODS:,} periods in all. Split the file.")
    found: dict[str, Series] = {}
    for name, runs in named:
        try:
            series = _series(name, runs, monthly, notes)
        except InputError as error:
            notes.append(Note("problem", runs[-1].piece.grid.place, str(error)))
            continue
        while series.name in found:
            series = replace(series, name=f"{series.name} (2)")
        found[series.name] = series
    unrolled = tuple(series for series in found.values() if monthly and series.frequency.per_year > 12)
    found |= {series.name: to_months(series) for series in unrolled}
    _note_doubts(list(found.values()), notes)
    return Dataset(tuple(found.values()), unrolled=unrolled)


def _named_runs(same: list[Piece], notes: list[Note], lone_frequency: str | None) -> Iterator[tuple[str, list[Run]]]:
    """The series that pieces of one name make, each with its runs in order of how late they reach."""
    dates = pd.DatetimeIndex(np.concatenate([piece.dates for piece in same]))
    lone = dates.min() == dates.max() and all(piece.frequency is None for piece in same)
    if lone and not lone_frequency:
        text = f"This is a report for one period ({dates.min():%B %Y}), not a series."
        notes.append(Note("problem", same[0].grid.place, f"{text} Load it together with other periods."))
        return
    usual = (
        max(same, key=lambda piece: len(piece.dates)).frequency or (lone and lone_frequency) or infer_frequency(dates)
    )
    runs = [to_run(piece, (len(piece.dates) > 2 and piece.frequency) or usual, notes) for piece in same]
    by_frequency = grouped((run for run in runs if len(run.ordinals)), lambda run: run.frequency)
    for alike in by_frequency:
        alike.sort(key=lambda run: run.reach)
        name = " / ".join(alike[-1].piece.name)
        if len(by_frequency) > 1:
            name += f" ({frequency_of(pd.Period('2000', alike[0].frequency)).name})"
        if not any(_unrelated(run, alike[-1]) for run in alike[:-1]):
            yield name, alike
            continue
        text = f"The files' figures for {name} differ too much to be revisions, so they are kept apart."
        notes.append(Note("assumed", "", text))
        for from_file in grouped(alike, lambda run: run.piece.grid.file):
            yield f"{PurePath(from_file[0].piece.grid.file).stem} / {name}", from_file


def _unrelated(earlier: Run, later: Run) -> bool:
    """Whether two files that share a column name hold different things, rather than revisions of one."""
    if earlier.piece.grid.file == later.piece.grid.file:
        return False
    _, left, right = np.intersect1d(earlier.ordinals, later.ordinals, return_indices=True)
    reported = ~earlier.unfilled[left] & ~later.unfilled[right]
    old, new = earlier.values[left] * earlier.piece.unit.scale, later.values[right] * later.piece.unit.scale
    far = ~np.isclose(old, new, rtol=0 if earlier.reach == later.reach else LARGEST_REVISION)[reported]
    one_title = identity(earlier.piece.title) == identity(later.piece.title)
    enough = _EVIDENCE_UNDER_ONE_TITLE if one_title else _EVIDENCE_OTHERWISE
    return len(far) >= enough and bool(far.mean() > 0.5)


def _span(runs: list[Run]) -> range:
    return range(min(run.ordinals[0] for run in runs), max(run.ordinals[-1] for run in runs) + 1)


def _edition(run: Run, scale: float) -> Edition:
    return Edition(run.ordinals, run.values * (run.piece.unit.scale / scale), run.unfilled, run.part_weeks)


def _series(name: str, runs: list[Run], monthly: bool, notes: list[Note]) -> Series:
    latest, span = runs[-1], _span(runs)
    merged = merge([_edition(run, latest.piece.unit.scale) for run in runs], latest.frequency)
    values = _without_clashes(name, runs, merged, notes)
    if latest.reach in span:
        unreported = values[latest.reach - span.start + 1 :]
        if np.any(unreported == 0):
            text = "Zeros after the last reported period are taken as not yet reported."
            notes.append(Note("skipped", latest.piece.grid.place, text))
        unreported[:] = np.nan
    _note_unlike_sources(runs, notes)
    unit = latest.piece.unit.replace(currency=max(run.piece.unit.currency for run in runs))
    series = Series.from_periods(name, merged.periods, values, unit=unit, incomplete=merged.incomplete)
    heading = latest.piece.block.axis.heading.lower()
    if monthly and series.frequency.name == "weekly" and any(word in heading for word in _WEEK_STARTS):
        return by_last_day(series)
    return series


def _without_clashes(name: str, runs: list[Run], merged: Merged, notes: list[Note]) -> Floats:
    """Two values from one table are no revision: neither can be trusted. Both kinds of change are noted."""
    values = merged.values.copy()
    for source, revisions in groupby(merged.revisions, lambda revision: revision.new_source):
        place = runs[source].piece.grid.place
        for number, revision in enumerate(revisions):
            clashes = _same_table(runs[revision.old_source], runs[source])
            if clashes and merged.sources[revision.at] == source:
                values[revision.at] = np.nan
            if number < _MOST_CHANGES:
                notes.append(_clash(name, merged, revision, place) if clashes else merged.note(name, revision, place))
    return values


def _clash(name: str, merged: Merged, revision: Revision, place: str) -> Note:
    both = f"{revision.old:,.15g} and {revision.new:,.15g}"
    text = f"{name} has two different values for {label(merged.periods[revision.at])}, {both}"
    return Note("problem", place, f"{text}, so it counts as missing. Keep one.")


def _same_table(one: Run, other: Run) -> bool:
    return one.piece.block.axis is other.piece.block.axis and one.piece.block.headings is other.piece.block.headings


def _note_unlike_sources(runs: list[Run], notes: list[Note]) -> None:
    """Two properties whose dates never overlap look just like two years of one."""
    tables = [run.piece for run in runs if run.piece.block.own_header]
    for texts in ([undated(piece.grid.sheet) for piece in tables], [piece.title for piece in tables]):
        distinct = [same[0] for same in grouped(filter(None, texts), identity)]
        if len(distinct) > 1:
            text = f"Columns of the same name under “{distinct[0]}” and “{distinct[-1]}” are joined as one series."
            notes.append(Note("assumed", "", text))
            return


def _note_doubts(found: list[Series], notes: list[Note]) -> None:
    starting = {same[0].start: [series.name for series in same] for same in grouped(found, lambda series: series.start)}
    for series in found:
        following = starting.get(series.end + 1, [])[:_MOST_NAMES_COMPARED]
        for other in get_close_matches(series.name, following, n=1, cutoff=_MISSPELLING):
            text = f"“{series.name}” ends where “{other}” begins. If they are one series, spell them alike."
            notes.append(Note("problem", "", text))
    if early := [series for series in found if series.end.year < _EARLIEST_LIKELY_YEAR]:
        text = f"{len(early)} series, such as {early[0].name}, end in {early[0].end.year}. Check the century."
        notes.append(Note("problem", "", text))
