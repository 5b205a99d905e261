"""Joins pieces into series, by period, across blocks, sheets and files."""

from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import PurePath

import numpy as np
import pandas as pd

from forecasting.arrays import Floats, Ints, Mask
from forecasting.dataset import Note
from forecasting.errors import InputError
from forecasting.periods import frequency_of, infer_frequency, label
from forecasting.reading.limits import MAX_PERIODS
from forecasting.reading.naming import grouped, series_key
from forecasting.reading.pieces import Piece
from forecasting.reading.rollup import to_months
from forecasting.series import Series

_MOST_NOTES = 20  # for one piece
_WEEK_STARTS = ("start", "begin", "commenc", "week of", "w/c")


@dataclass(frozen=True, eq=False)
class _Run:
    """A piece with one value a period."""

    piece: Piece
    frequency: str
    ordinals: Ints
    values: Floats
    unfilled: Mask
    part_weeks: list[pd.Period]

    @property
    def reach(self) -> int:
        return int(self.ordinals[~self.unfilled].max(initial=-(2**40)))


def _run(piece: Piece, frequency: str, notes: list[Note]) -> _Run:
    dates, weekly = pd.DatetimeIndex(piece.dates), frequency.startswith("W")
    # A holiday moves a week's date by a day or two; only the last date may close a short week.
    periods = (dates.where(dates == dates.max(), dates - pd.Timedelta(days=3)) if weekly else dates).to_period(
        frequency
    )
    axis, part_weeks = piece.block.axis, []
    for at in (dates.argmin(), dates.argmax()) if weekly else ():
        if label(periods[at]) != f"{dates[at]:%Y-%m-%d}" or "*" in axis.grid.text(piece.rows[at], axis.column):
            part_weeks.append(periods[at])
            notes.append(Note("assumed", axis.grid.at(piece.rows[at], axis.column), "This is taken to be a part week."))
    known = np.flatnonzero(~np.isnan(piece.values))
    known = known[np.argsort(periods.asi8[known], kind="stable")]
    ordinals, values = periods.asi8[known], piece.values[known]
    repeated = np.diff(ordinals) == 0
    clashes = np.flatnonzero(repeated & (np.diff(values) != 0))
    for at in clashes[:_MOST_NOTES]:
        text = (
            f"{' / '.join(piece.name)} has two different values for {label(periods[known[at]])}, "
            f"{values[at + 1]:,.15g} "
            f"here and {values[at]:,.15g} in {axis.grid.address(piece.rows[known[at]], piece.column)}, "
            "so it counts as missing. Keep one."
        )
        notes.append(Note("problem", piece.at(known[at + 1]), text))
    for at in np.flatnonzero(repeated & (np.diff(values) == 0))[:1]:
        notes.append(Note("skipped", piece.at(known[at + 1]), "A repeated period with the same value is counted once."))
    keep = np.r_[True, ~repeated] & ~np.isin(ordinals, ordinals[clashes])
    return _Run(piece, frequency, ordinals[keep], values[keep], piece.unfilled[known][keep], part_weeks)


def _unrelated(runs: list[_Run]) -> bool:
    """Whether files that share a column name hold different things, rather than revisions of one."""
    last = runs[-1]
    for run in runs[:-1]:
        _, left, right = np.intersect1d(run.ordinals, last.ordinals, return_indices=True)
        old, new = run.values[left] * run.piece.unit.scale, last.values[right] * last.piece.unit.scale
        far = ~np.isclose(old, new, rtol=0 if run.reach == last.reach else 0.05)
        if run.piece.block.axis.grid.file != last.piece.block.axis.grid.file and len(left) >= 6 and far.mean() > 0.5:
            return True
    return False


def _join(name: str, runs: list[_Run], monthly: bool, notes: list[Note]) -> Series:
    """`runs` is in order of how late each reaches; a later one replaces an earlier one."""
    latest = runs[-1]
    first = min(run.ordinals[0] for run in runs)
    values = np.full(max(run.ordinals[-1] for run in runs) - first + 1, np.nan)
    sources = np.full(len(values), -1)  # the run that reported each value
    periods = pd.PeriodIndex.from_ordinals(first + np.arange(len(values)), freq=latest.frequency)
    for number, run in enumerate(runs):
        at, new = run.ordinals - first, run.values * (run.piece.unit.scale / latest.piece.unit.scale)
        changed = np.flatnonzero((sources[at] >= 0) & ~run.unfilled & ~np.isclose(values[at], new, rtol=1e-9, atol=0))
        grid = run.piece.block.axis.grid
        clashing = [index for index in changed if _same_table(runs[sources[at[index]]], run)]
        for index in changed[: 10 * _MOST_NOTES]:
            period, figures = label(periods[at[index]]), f"{values[at[index]]:,.15g} and {new[index]:,.15g}"
            if index in clashing:
                notes.append(
                    Note(
                        "problem",
                        grid.place,
                        f"{name} has two different values for {period}, {figures}, so it counts as missing. Keep one.",
                    )
                )
            else:
                notes.append(
                    Note("revision", grid.place, f"{name}, {period}: {figures.replace(' and ', ' is revised to ')}.")
                )
        write = ~run.unfilled | np.isnan(values[at])
        values[at[write]], sources[at[~run.unfilled]] = new[write], number
        values[at[clashing]] = np.nan
    if latest.reach >= first:
        if np.any(values[latest.reach - first + 1 :] == 0):
            notes.append(
                Note(
                    "skipped",
                    latest.piece.block.axis.grid.place,
                    "Zeros after the last reported period are taken as not yet reported.",
                )
            )
        values[latest.reach - first + 1 :] = np.nan
    unit = latest.piece.unit.replace(currency=max(run.piece.unit.currency for run in runs))
    part_weeks = tuple(
        period
        for number, run in enumerate(runs)
        for period in run.part_weeks
        if _reported_by(sources, period.ordinal - first, number)
    )
    series = Series.from_periods(name, periods, values, unit=unit, incomplete=part_weeks)
    if monthly and series.frequency.per_year > 12:
        return to_months(
            series, weeks_start=any(word in latest.piece.block.axis.heading.lower() for word in _WEEK_STARTS)
        )
    return series


def _reported_by(sources: Ints, at: int, number: int) -> bool:
    return 0 <= at < len(sources) and sources[at] == number


def _same_table(one: _Run, other: _Run) -> bool:
    return one.piece.block.axis is other.piece.block.axis and one.piece.block.headings is other.piece.block.headings


def join(pieces: list[Piece], monthly: bool, notes: list[Note]) -> list[Series]:
    found: dict[str, Series] = {}
    size = 0
    for same in grouped(pieces, series_key):
        dates = pd.DatetimeIndex(np.concatenate([piece.dates for piece in same]))
        if dates.min() == dates.max() and all(piece.frequency is None for piece in same):
            text = (
                f"This is a report for one period ({dates.min():%B %Y}), not a series. "
                "Load it together with other periods."
            )
            notes.append(Note("problem", same[0].block.axis.grid.place, text))
            continue
        longest = max(same, key=lambda piece: len(piece.dates))
        usual = longest.frequency or infer_frequency(dates)
        runs = [
            _run(piece, piece.frequency if piece.frequency and len(piece.dates) > 2 else usual, notes) for piece in same
        ]
        kinds = grouped((run for run in runs if len(run.ordinals)), lambda run: run.frequency)
        for alike in kinds:
            alike.sort(key=lambda run: run.reach)
            size += max(run.ordinals[-1] for run in alike) - min(run.ordinals[0] for run in alike)
            if size > MAX_PERIODS:
                raise InputError(
                    f"The series span more than the limit of {MAX_PERIODS:,} periods in all. Split the file."
                )
            name = " / ".join(alike[-1].piece.name)
            if len(kinds) > 1:
                name += f" ({frequency_of(pd.Period('2000', alike[0].frequency)).name})"
            sets = {name: alike}
            if _unrelated(alike):
                notes.append(
                    Note(
                        "assumed",
                        "",
                        f"The files' figures for {name} differ too much to be revisions, so they are kept apart.",
                    )
                )
                by_file = grouped(alike, lambda run: run.piece.block.axis.grid.file)
                sets = {f"{PurePath(runs[0].piece.block.axis.grid.file).stem} / {name}": runs for runs in by_file}
            for name, members in sets.items():
                try:
                    series = _join(name, members, monthly, notes)
                except InputError as error:
                    notes.append(Note("problem", members[-1].piece.block.axis.grid.place, str(error)))
                    continue
                while series.name in found:
                    series = replace(series, name=f"{series.name} (2)")
                found[series.name] = series
    _note_doubts(list(found.values()), notes)
    return list(found.values())


def _note_doubts(found: list[Series], notes: list[Note]) -> None:
    starting = {
        group[0].start: [series.name for series in group] for group in grouped(found, lambda series: series.start)
    }
    for series in found:
        for other in get_close_matches(series.name, starting.get(series.end + 1, [])[:200], n=1, cutoff=0.93):
            text = f"“{series.name}” ends where “{other}” begins. If they are one series, spell them alike."
            notes.append(Note("problem", "", text))
    if early := [series for series in found if series.end.year < 1930]:
        notes.append(
            Note(
                "problem",
                "",
                f"{len(early)} series, such as {early[0].name}, end in {early[0].end.year}. Check the century.",
            )
        )
