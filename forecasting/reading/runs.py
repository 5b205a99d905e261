"""Puts a piece's dates on a calendar, with one value a period."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Ints, Mask
from forecasting.reading.limits import MOST_NOTES
from forecasting.reading.pieces import Piece
from forecasting.series.dataset import Note
from forecasting.series.periods import label

_BEFORE_ANY_PERIOD = -(2**40)
_HALF_WEEK = pd.Timedelta(days=3)
# Rules of thumb for a date that has slipped over a month's edge.
_MOST_SLIP = 5  # days
_ABOUT_A_MONTH = range(28, 36)  # days


@dataclass(frozen=True, eq=False)
class Run:
    piece: Piece
    frequency: str
    ordinals: Ints  # of the periods that have a value, in order
    values: Floats
    unfilled: Mask
    part_weeks: list[pd.Period]

    @property
    def reach(self) -> int:
        """The last period that was reported."""
        return int(self.ordinals[~self.unfilled].max(initial=_BEFORE_ANY_PERIOD))


def to_run(piece: Piece, frequency: str, notes: list[Note]) -> Run:
    dates = pd.DatetimeIndex(piece.dates)
    part_weeks = []
    if frequency.startswith("W"):
        # A holiday moves a week's date by a day or two; only the last date may close a short week.
        periods = dates.where(dates == dates.max(), dates - _HALF_WEEK).to_period(frequency)
        part_weeks = _part_weeks(piece, dates, periods, notes)
    elif frequency == "M":
        periods = _months(piece, dates, notes)
    else:
        periods = dates.to_period(frequency)
    keep = _one_a_period(piece, periods, notes)
    return Run(piece, frequency, periods.asi8[keep], piece.values[keep], piece.unfilled[keep], part_weeks)


def _months(piece: Piece, dates: pd.DatetimeIndex, notes: list[Note]) -> pd.PeriodIndex:
    """Among month ends, 1 May is April's if it comes a month after March's date. Among month starts, the reverse."""
    months, days = dates.to_period("M"), dates.day.to_numpy()
    step = -1 if np.median(days) > 15 else 1
    shifts = np.zeros(len(dates), int)
    for at in np.flatnonzero(days <= _MOST_SLIP if step < 0 else days >= 31 - _MOST_SLIP):
        distances = step * (dates - dates[at]).days
        if months[at] + step not in months and np.isin(distances, _ABOUT_A_MONTH).any():
            shifts[at] = step
            cell = piece.rows[at], piece.block.axis.column
            text = f"“{piece.grid.text(*cell)}” is read as {label(months[at] + step)}, which has no other date."
            notes.append(Note("assumed", piece.grid.at(*cell), text))
    return months + shifts


def _part_weeks(piece: Piece, dates: pd.DatetimeIndex, periods: pd.PeriodIndex, notes: list[Note]) -> list[pd.Period]:
    """The first and the last week, if its date is starred or off the usual weekday."""
    found = []
    for at in (dates.argmin(), dates.argmax()):
        cell = piece.rows[at], piece.block.axis.column
        if label(periods[at]) != f"{dates[at]:%Y-%m-%d}" or "*" in piece.grid.text(*cell):
            found.append(periods[at])
            notes.append(Note("assumed", piece.grid.at(*cell), "This is taken to be a part week."))
    return found


def _one_a_period(piece: Piece, periods: pd.PeriodIndex, notes: list[Note]) -> Ints:
    """The positions of the values to keep, oldest first. A period with two different values keeps neither."""
    known = np.flatnonzero(~np.isnan(piece.values))
    known = known[np.argsort(periods.asi8[known], kind="stable")]
    ordinals, values = periods.asi8[known], piece.values[known]
    repeated, differing = np.diff(ordinals) == 0, np.diff(values) != 0
    clashes = np.flatnonzero(repeated & differing)
    for at in clashes[:MOST_NOTES]:
        other = piece.grid.address(piece.rows[known[at]], piece.column)
        text = (
            f"{' / '.join(piece.name)} has two different values for {label(periods[known[at]])}, "
            f"{values[at + 1]:,.15g} here and {values[at]:,.15g} in {other}, so it counts as missing. Keep one."
        )
        notes.append(Note("problem", piece.at(known[at + 1]), text))
    for at in np.flatnonzero(repeated & ~differing)[:1]:
        notes.append(Note("skipped", piece.at(known[at + 1]), "A repeated period with the same value is counted once."))
    return known[np.r_[True, ~repeated] & ~np.isin(ordinals, ordinals[clashes])]
