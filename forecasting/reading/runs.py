"""Puts a piece's dates on a calendar, with one value a period."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Ints, Mask
from forecasting.core.caching import remembered
from forecasting.reading.layout.pieces import Piece
from forecasting.reading.limits import MOST_NOTES
from forecasting.series.dataset import Note
from forecasting.series.periods import frequency_of, label

_BEFORE_ANY_PERIOD = -(2**40)
_HALF_WEEK = pd.Timedelta(days=3)
_LONG_WEEKEND = 3  # days by which the last working day may precede the end of a month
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
    incomplete: list[pd.Period]
    rows: Ints  # of the cells that gave the values
    places: Ints  # of each of those rows, among the periods

    @property
    def reach(self) -> int:
        """The last period that was reported."""
        return int(self.ordinals[~self.unfilled].max(initial=_BEFORE_ANY_PERIOD))

    def cell_of(self, ordinal: int) -> str:
        return self.piece.grid.at(self.rows[self.ordinals[self.places] == ordinal][0], self.piece.column)


def to_run(piece: Piece, frequency: str, notes: list[Note]) -> Run:
    periods, slips, odd_weeks = _calendar(piece.dates.astype("M8[D]").tobytes(), frequency)
    if len(periods) == 1 and frequency[0] != "W" and periods.asi8[0] != _ordinal(date.today(), frequency):
        # A long report has thousands of these, and nothing below can apply to them.
        values = piece.values / piece.divisor
        return Run(piece, frequency, periods.asi8, values, piece.unfilled, [], piece.rows, np.zeros(1, int))
    block, rows = piece.block, piece.rows
    for slip in slips:
        notes.append(
            block.note("assumed", rows[slip], f"“{{}}” is read as {label(periods[slip])}, which has no other date.")
        )
    # The first or last week is a part if its date is starred or off the usual weekday.
    ends = (piece.dates.argmin(), piece.dates.argmax()) if frequency[0] == "W" else ()
    parts = [end for end in ends if odd_weeks[end] or "*" in block.grid.text(rows[end], block.axis.column)]
    notes += [block.note("assumed", rows[part], "This is taken to be a part week.") for part in parts]
    keep = _one_a_period(piece, periods, notes)
    if len(keep) and keep[-1] not in parts and (why := _in_progress(piece, periods, keep[-1])):
        notes.append(block.note("assumed", rows[keep[-1]], f"“{{}}” {why}, so it is taken to be reported in part."))
        parts.append(keep[-1])
    incomplete = [periods[part] for part in parts]
    ordinals = periods.asi8[keep]
    used = ~np.isnan(piece.values)
    if len(keep) < used.sum():
        used &= np.isin(periods.asi8, ordinals)
    return Run(
        piece,
        frequency,
        ordinals,
        piece.values[keep] / piece.divisor,
        piece.unfilled[keep],
        incomplete,
        rows[used],
        np.searchsorted(ordinals, periods.asi8[used]),
    )


@remembered(8)
def _ordinal(day: date, frequency: str) -> int:
    return pd.Period(day, frequency).ordinal


def _in_progress(piece: Piece, periods: pd.PeriodIndex, last: int) -> str:
    """Say why the last figure cannot be a whole period's, if the dates show that."""
    if not piece.values[last] or piece.unit.fiscal_quarters or not piece.unit.adds_up:
        return ""
    if periods.asi8[last] == _ordinal(date.today(), periods.freqstr):
        return "has not ended yet"
    if frequency_of(periods).per_year > 12:
        return ""
    days_left = periods.asfreq("D", how="end").asi8 - piece.dates.astype("M8[D]").astype(np.int64)
    earlier = days_left[periods.asi8 < periods.asi8[last]]
    among_ends = len(earlier) > 1 and earlier.max() <= _LONG_WEEKEND
    is_short = among_ends and days_left[last] > (_LONG_WEEKEND if earlier.any() else 0)
    return "is short of its period's end, unlike the other dates" if is_short else ""


@remembered(64)  # the columns of a table share their dates
def _calendar(days: bytes, frequency: str) -> tuple[pd.PeriodIndex, Ints, Mask]:
    """Return each date's period, the dates that were moved to another month, and those that do not end their period."""
    dates = pd.DatetimeIndex(np.frombuffer(days, "M8[D]"))
    # A holiday moves a week's date by a day or two; only the last date may close a short week.
    periods = (dates.where(dates == dates.max(), dates - _HALF_WEEK) if frequency[0] == "W" else dates).to_period(
        frequency
    )
    shifts = _slips(dates, periods) if frequency == "M" else np.zeros(len(dates), int)
    return periods + shifts, np.flatnonzero(shifts), periods.asfreq("D") != dates.to_period("D")


def _slips(dates: pd.DatetimeIndex, months: pd.PeriodIndex) -> Ints:
    """Find the dates that slipped into the next month, such as 1 May among month ends, or into the one before."""
    days, shifts = dates.day.to_numpy(), np.zeros(len(dates), int)
    step = -1 if np.median(days) > 15 else 1
    for slip in np.flatnonzero(days <= _MOST_SLIP if step < 0 else days >= 31 - _MOST_SLIP):
        if months[slip] + step not in months and np.isin(step * (dates - dates[slip]).days, _ABOUT_A_MONTH).any():
            shifts[slip] = step
    return shifts


def _one_a_period(piece: Piece, periods: pd.PeriodIndex, notes: list[Note]) -> Ints:
    """Return the positions of the values to keep, oldest first. A period with two different values keeps neither."""
    known = np.flatnonzero(~np.isnan(piece.values))
    known = known[np.argsort(periods.asi8[known], kind="stable")]
    ordinals, values = periods.asi8[known], piece.values[known]
    repeated, differing = np.diff(ordinals) == 0, np.diff(values) != 0
    if not repeated.any():
        return known
    clashes = np.flatnonzero(repeated & differing)
    for clash in clashes[:MOST_NOTES]:
        other = piece.grid.address(piece.rows[known[clash]], piece.column)
        text = (
            f"{' / '.join(piece.name)} has two different values for {label(periods[known[clash]])}, "
            f"{values[clash + 1]:,.15g} here and {values[clash]:,.15g} in {other}, so it counts as missing. Keep one."
        )
        notes.append(Note("problem", piece.at(known[clash + 1]), text))
    for repeat in np.flatnonzero(repeated & ~differing)[:1]:
        text = "A repeated period with the same value is counted once."
        notes.append(Note("skipped", piece.at(known[repeat + 1]), text))
    return known[np.r_[True, ~repeated] & ~np.isin(ordinals, ordinals[clashes])]
