"""Joins pieces into series, by period, across blocks, sheets and files."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import groupby, pairwise

import numpy as np
import pandas as pd

from forecasting.core.caching import remembered
from forecasting.core.errors import InputError
from forecasting.reading.editions import linked, origin_of, reports
from forecasting.reading.grid import Use
from forecasting.reading.layout.naming import across_units, grouped, series_key, with_measures
from forecasting.reading.layout.pieces import Piece
from forecasting.reading.limits import MAX_PERIODS, MOST_NOTES
from forecasting.reading.meaning.guess import Setting
from forecasting.reading.meaning.headings import LEVELS, identity, undated
from forecasting.reading.meaning.keys import Subject, keyed
from forecasting.reading.rollup import by_last_day, to_months
from forecasting.reading.runs import Run, to_run
from forecasting.series import Series
from forecasting.series.dataset import Dataset, Note, Origin
from forecasting.series.periods import frequency_of, infer_frequency, label
from forecasting.series.revisions import Edition, MergedEditions, merge

_MOST_CHANGES = 200  # listed for one run
_MOST_NAMES_COMPARED = 200  # bounds the time spent looking for a misspelling
_MISSPELLING = 0.93  # difflib's likeness: about one letter in fifteen
_EARLIEST_LIKELY_YEAR = 1930  # Nevada's casinos became legal in 1931
_WEEK_STARTS = ("start", "begin", "commenc", "week of", "w/c")


def join(
    files: list[list[Piece]], monthly: bool, notes: list[Note], lone_frequency: str | None, known: Sequence[Series]
) -> tuple[Dataset, list[list[Run]]]:
    """Return the series that the pieces make, and the runs behind each."""
    origins = {pieces[0].grid.file: origin_of(pieces) for pieces in files}
    pieces = across_units(with_measures([piece for file in files for piece in file]))
    runs = [run for same in grouped(pieces, series_key) for run in _runs(same, notes, lone_frequency)]
    position = {piece.grid.file: number for number, (piece, *_) in enumerate(files)}
    found = reports(sorted(runs, key=lambda run: position[run.piece.grid.file]), origins)
    if sum(len(_span(runs)) for report in found for runs in report.runs.values()) > MAX_PERIODS:
        raise InputError(f"The series span more than the limit of {MAX_PERIODS:,} periods in all. Split the file.")
    if len(found) > 1:
        names = " and ".join(report.origin.file for report in found[:2])
        notes.append(Note("assumed", "", f"{names} differ in their titles or figures, so their series are kept apart."))
    made = [_subject(alike, origins, monthly, notes) for report in found for alike in linked(report)]
    if not (subjects := [subject for subject, _ in made if subject.series]):
        return Dataset(()), []
    dataset = keyed(subjects, {}, known)  # first, since the measure decides how days roll up
    unrolled = tuple(series for series in dataset.series if monthly and series.frequency.per_year > 12)
    rolled = {series.name: series for series in (*dataset.series, *map(to_months, unrolled))}
    _note_doubts(list(rolled.values()), notes)
    runs_by_series = [runs for _, subject_runs in made for runs in subject_runs]
    return replace(dataset, series=tuple(rolled.values()), unrolled=unrolled), runs_by_series


def _subject(
    by_series: list[list[Run]], files: dict[str, Origin], monthly: bool, notes: list[Note]
) -> tuple[Subject, list[list[Run]]]:
    found, used, settings, origins = [], [], {}, dict[str, Origin]()
    frequencies = Counter(series_key(runs[0].piece) for runs in by_series)
    for runs in by_series:
        runs.sort(key=lambda run: run.reach)
        piece = runs[-1].piece
        name = LEVELS.join(piece.name)
        if frequencies[series_key(piece)] > 1:
            name += f" ({frequency_of(pd.Period('2000', runs[0].frequency)).name})"
        while name in origins:
            name += " (2)"
        try:
            found.append(_series(name, runs, monthly, notes))
        except InputError as error:
            notes.append(Note("problem", piece.grid.place, str(error)))
            continue
        used.append(runs)
        settings[name] = Setting(piece.measure, (*piece.block.titles, *piece.block.outline[:1], piece.grid.sheet))
        origins[name] = files[piece.grid.file]
    return Subject(found, settings, origins), used


def _runs(same: list[Piece], notes: list[Note], lone_frequency: str | None) -> list[Run]:
    """Put pieces of one name on their calendars."""
    same = list(map(_as_one, grouped(same, lambda piece: (id(piece.block.headings), piece.column))))
    dates = np.concatenate([piece.dates for piece in same])
    lone = dates.min() == dates.max() and all(piece.frequency is None for piece in same)
    if lone and not lone_frequency:
        text = f"This is a report for one period ({pd.Timestamp(dates[0]):%B %Y}), not a series."
        notes.append(Note("problem", same[0].grid.place, f"{text} Load it together with other periods."))
        return []
    longest = max(same, key=lambda piece: len(piece.dates))
    usual = longest.frequency or (lone and lone_frequency) or infer_frequency(pd.DatetimeIndex(dates))
    runs = [to_run(piece, (len(piece.dates) > 2 and piece.frequency) or usual, notes) for piece in same]
    return [run for run in runs if len(run.ordinals)]


def _as_one(parts: list[Piece]) -> Piece:
    """Rejoin a column that remarks have cut up, since two values in it for one period are no revision."""
    if len(parts) == 1:
        return parts[0]
    return replace(
        max(parts, key=lambda part: len(part.rows)),
        rows=np.concatenate([part.rows for part in parts]),
        dates=np.concatenate([part.dates for part in parts]),
        values=np.concatenate([part.values for part in parts]),
        unfilled=np.concatenate([part.unfilled for part in parts]),
    )


def _span(runs: list[Run]) -> range:
    return range(min(run.ordinals[0] for run in runs), max(run.ordinals[-1] for run in runs) + 1)


def _edition(run: Run, scale: float) -> Edition:
    return Edition(run.ordinals, run.values * (run.piece.unit.scale / scale), run.unfilled, run.incomplete)


def _merged(runs: list[Run], span: range) -> MergedEditions:
    editions = [_edition(run, runs[-1].piece.unit.scale) for run in runs]
    if any(old.ordinals[-1] >= new.ordinals[0] for old, new in pairwise(runs)):
        return merge(editions, runs[-1].frequency)
    values = np.full(len(span), np.nan)  # runs that only follow one another, as most do, need no comparing
    for edition in editions:
        values[edition.ordinals - span.start] = edition.values
    incomplete = tuple(period for run in runs for period in run.incomplete if period.ordinal in run.ordinals)
    return MergedEditions(_periods(span, runs[-1].frequency), values, np.zeros(0, int), incomplete, [])


@remembered(64)
def _periods(span: range, frequency: str) -> pd.PeriodIndex:
    return pd.PeriodIndex.from_ordinals(np.arange(span.start, span.stop), freq=frequency)


def _with_whole_weeks(runs: list[Run], notes: list[Note]) -> list[Run]:
    """Add up the two parts of a week in which one report ends and the next begins."""
    runs = list(runs)
    for index, (old, new) in enumerate(pairwise(runs)):
        parts = [week for week in new.incomplete if week in old.incomplete and new.frequency[0] == "W"]
        if parts and old.ordinals[0] < old.ordinals[-1] == new.ordinals[0] and new.piece.unit.adds_up:
            whole = np.r_[new.values[0] + _edition(old, new.piece.unit.scale).values[-1], new.values[1:]]
            runs[index] = replace(old, unfilled=np.r_[old.unfilled[:-1], True])  # so that it is not called revised
            runs[index + 1] = replace(new, values=whole, incomplete=new.incomplete[1:])
            notes.append(Note("assumed", "", f"The two parts of the week of {label(parts[0])} are added together."))
    return runs


def _series(name: str, runs: list[Run], monthly: bool, notes: list[Note]) -> Series:
    runs = _with_whole_weeks(runs, notes)
    latest, span = runs[-1], _span(runs)
    merged = _merged(runs, span)
    values = merged.values
    misread = _note_differences(name, runs, merged, notes)
    values[np.array(misread, int) - span.start] = np.nan
    if latest.reach in span:
        unreported = values[latest.reach - span.start + 1 :]
        if np.any(unreported == 0):
            text = "Zeros after the last reported period are taken as not yet reported."
            notes.append(Note("skipped", latest.piece.grid.place, text))
        unreported[:] = np.nan
    _note_unlike_sources(runs, notes)
    unit = latest.piece.unit.replace(currency=max(run.piece.unit.currency for run in runs))
    series = Series.from_periods(name, merged.periods, values, unit=unit, incomplete=merged.incomplete)
    for run in runs:
        rows = run.rows[~np.isin(run.ordinals[run.places], misread)] if misread else run.rows
        run.piece.grid.mark(rows, [run.piece.column], Use.FIGURE)
    heading = latest.piece.block.axis.heading.lower()
    if monthly and series.frequency.name == "weekly" and any(word in heading for word in _WEEK_STARTS):
        return by_last_day(series)
    return series


def _note_differences(name: str, runs: list[Run], merged: MergedEditions, notes: list[Note]) -> list[int]:
    """Note where files revise each other, and return the periods for which one file has two values."""
    misread = []
    for source, revisions in groupby(merged.revisions, lambda revision: revision.new_source):
        new = runs[source]
        for count, revision in enumerate(revisions):
            old, period = runs[revision.old_source], merged.periods[revision.position]
            if old.piece.grid.file != new.piece.grid.file:
                if count < _MOST_CHANGES:
                    notes.append(merged.note(name, revision, new.piece.grid.place))
            elif runs[merged.sources[revision.position]].piece.grid.file == new.piece.grid.file:
                misread.append(period.ordinal)
                if len(misread) <= MOST_NOTES:
                    here, there = (run.cell_of(period.ordinal) for run in (new, old))
                    values = f"{revision.new:,.15g} here and {revision.old:,.15g} in {there}"
                    advice = "Skip one of the tables, or name it, under “What was read”."
                    text = f"{name} has two different values for {label(period)}, {values}, so it counts as missing."
                    notes.append(Note("problem", here, f"{text} {advice}"))
    return misread


def _note_unlike_sources(runs: list[Run], notes: list[Note]) -> None:
    """Note columns that are joined across unlike titles, as two properties can look like two years of one."""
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
