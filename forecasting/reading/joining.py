"""Joins pieces into series, by period, across blocks, sheets and files."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import groupby, islice, pairwise
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from forecasting.core.errors import InputError
from forecasting.reading.headings import identity, undated
from forecasting.reading.keys import Context, with_keys
from forecasting.reading.limits import MAX_PERIODS
from forecasting.reading.naming import grouped, series_key
from forecasting.reading.pieces import Piece
from forecasting.reading.rollup import by_last_day, to_months
from forecasting.reading.runs import Run, to_run
from forecasting.series import Series
from forecasting.series.dataset import Dataset, Note
from forecasting.series.periods import frequency_of, infer_frequency, label
from forecasting.series.revisions import LARGEST_REVISION, Edition, merge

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
    contexts: dict[str, Context] = {}
    for name, runs in named:
        try:
            series = _series(name, runs, monthly, notes)
        except InputError as error:
            notes.append(Note("problem", runs[-1].piece.grid.place, str(error)))
            continue
        while series.name in found:
            series = replace(series, name=f"{series.name} (2)")
        found[series.name] = series
        piece = runs[-1].piece
        contexts[series.name] = Context(piece.measure, (*piece.block.titles, piece.grid.sheet))
    dataset = with_keys(Dataset(tuple(found.values())), contexts)  # first, since the measure decides how days roll up
    unrolled = tuple(series for series in dataset.series if monthly and series.frequency.per_year > 12)
    found = {series.name: series for series in (*dataset.series, *map(to_months, unrolled))}
    _note_doubts(list(found.values()), notes)
    return replace(dataset, series=tuple(found.values()), unrolled=unrolled)


def _named_runs(same: list[Piece], notes: list[Note], lone_frequency: str | None) -> Iterator[tuple[str, list[Run]]]:
    """The series that pieces of one name make, each with its runs in order of how late they reach."""
    same = list(map(_as_one, grouped(same, lambda piece: (id(piece.block.headings), piece.column))))
    dates = np.concatenate([piece.dates for piece in same])
    lone = dates.min() == dates.max() and all(piece.frequency is None for piece in same)
    if lone and not lone_frequency:
        text = f"This is a report for one period ({pd.Timestamp(dates[0]):%B %Y}), not a series."
        notes.append(Note("problem", same[0].grid.place, f"{text} Load it together with other periods."))
        return
    longest = max(same, key=lambda piece: len(piece.dates))
    usual = longest.frequency or (lone and lone_frequency) or infer_frequency(pd.DatetimeIndex(dates))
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


def _as_one(parts: list[Piece]) -> Piece:
    """One column of a table that remarks have cut up. Two values in it for one period are no revision."""
    fields = ("rows", "dates", "values", "unfilled")
    whole: dict[str, Any] = {field: np.concatenate([getattr(part, field) for part in parts]) for field in fields}
    return replace(max(parts, key=lambda part: len(part.rows)), **whole)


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
    return Edition(run.ordinals, run.values * (run.piece.unit.scale / scale), run.unfilled, run.incomplete)


def _with_whole_weeks(runs: list[Run], notes: list[Note]) -> list[Run]:
    """A week in which one report ends and the next begins is in both, a part in each."""
    runs = list(runs)
    for at, (old, new) in enumerate(pairwise(runs)):
        parts = [week for week in new.incomplete if week in old.incomplete and new.frequency[0] == "W"]
        if parts and old.ordinals[0] < old.ordinals[-1] == new.ordinals[0] and new.piece.unit.adds_up:
            whole = np.r_[new.values[0] + _edition(old, new.piece.unit.scale).values[-1], new.values[1:]]
            runs[at] = replace(old, unfilled=np.r_[old.unfilled[:-1], True])  # so that it is not called revised
            runs[at + 1] = replace(new, values=whole, incomplete=new.incomplete[1:])
            notes.append(Note("assumed", "", f"The two parts of the week of {label(parts[0])} are added together."))
    return runs


def _series(name: str, runs: list[Run], monthly: bool, notes: list[Note]) -> Series:
    runs = _with_whole_weeks(runs, notes)
    latest, span = runs[-1], _span(runs)
    merged = merge([_edition(run, latest.piece.unit.scale) for run in runs], latest.frequency)
    values = merged.values
    for source, revisions in groupby(merged.revisions, lambda revision: revision.new_source):
        notes += [merged.note(name, each, runs[source].piece.grid.place) for each in islice(revisions, _MOST_CHANGES)]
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
