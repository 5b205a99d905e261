"""A series beside a new file's edition of it: how far they agree, and what they make together."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Mask, window
from forecasting.core.caching import cached_property
from forecasting.series.revisions import LARGEST_REVISION, ROUNDING
from forecasting.series.series import Series

_ROUNDED = 0.005  # what publishing three significant figures does to one
# Figures that mostly differ by more than this share, over at least this many periods, are not revisions.
_DISAGREEMENTS = ((LARGEST_REVISION, 2), (_ROUNDED, 6))
_SCALES = (1e3, 1e6, 1e9, 1e-3, 1e-6, 1e-9)
_LEAP = 2  # times beyond the range of the nearest two years


class _Figures(NamedTuple):
    values: Floats
    partial: Mask

    @property
    def known(self) -> Mask:
        return ~np.isnan(self.values)

    @property
    def whole(self) -> Mask:
        return self.known & ~self.partial


@dataclass(frozen=True, eq=False)
class Continuation:
    old: Series
    new: Series  # of the same frequency
    stated_factor: float = 1.0  # takes the new figures to the old scale, going by their units
    overrules: bool = False

    @cached_property
    def periods(self) -> pd.PeriodIndex:
        return pd.period_range(min(self.old.start, self.new.start), max(self.old.end, self.new.end))

    def _aligned(self, series: Series, factor: float) -> _Figures:
        ordinals = self.periods.asi8
        values = window(series.values * factor, ordinals[0] - series.start.ordinal, len(ordinals), before=np.nan)
        return _Figures(values, np.isin(ordinals, [period.ordinal for period in series.incomplete]))

    @cached_property
    def before(self) -> _Figures:
        return self._aligned(self.old, 1.0)

    @cached_property
    def offered(self) -> _Figures:
        old, new = self.before, self._aligned(self.new, self.factor)
        # A week in which one report ends and the next begins is in both, a part in each.
        meet = self.old.frequency.name == "weekly" and self.old.start < self.old.end == self.new.start < self.new.end
        split = old.partial & new.partial & (meet and self.old.unit.adds_up)
        return _Figures(np.where(split, old.values + new.values, new.values), new.partial & ~split)

    @cached_property
    def _ratios(self) -> Floats:
        """The old figures over the unscaled new ones, wherever both have a whole figure other than 0."""
        old, new = self.before, self._aligned(self.new, 1.0)
        shared = old.whole & new.whole & (old.values != 0) & (new.values != 0)
        return old.values[shared] / new.values[shared]

    def _share_beyond(self, tolerance: float, factor: float) -> float:
        return float(np.mean(np.abs(self._ratios / factor - 1) > tolerance)) if len(self._ratios) else 0.0

    @cached_property
    def factor(self) -> float:
        """What takes the new figures to the old scale: the stated factor, unless the shared periods show another."""
        fitting = (scale for scale in (self.stated_factor, 1.0, *_SCALES) if self._share_beyond(_ROUNDED, scale) <= 0.5)
        return next(fitting, self.stated_factor)

    @property
    def agrees(self) -> bool:
        """Whether shared periods show the two to be one series."""
        return bool(len(self._ratios)) and self._share_beyond(_ROUNDED, self.factor) <= 0.5

    @cached_property
    def disagrees(self) -> bool:
        return any(
            len(self._ratios) >= enough and self._share_beyond(tolerance, self.factor) > 0.5
            for tolerance, enough in _DISAGREEMENTS
        )

    @property
    def is_older(self) -> bool:
        return bool(self.new.end < self.old.end)

    @property
    def gap(self) -> pd.PeriodIndex:
        """The periods that lie between the two."""
        after, before = min(self.old.end, self.new.end), max(self.old.start, self.new.start)
        return self.periods[(self.periods > after) & (self.periods < before)]

    @cached_property
    def leap(self) -> float | None:
        """The new figures' size over the old ones', if it is implausible and no shared period vouches for it."""
        old, new = (np.abs(side.values[side.whole & (side.values != 0)]) for side in (self.before, self.offered))
        if self.agrees or not len(old) or not len(new):
            return None
        span = 2 * self.old.frequency.per_year
        old, size = (old[:span], np.median(new[-span:])) if self.is_older else (old[-span:], np.median(new[:span]))
        return None if old.min() / _LEAP <= size <= old.max() * _LEAP else float(size / np.median(old))

    @cached_property
    def differing(self) -> Mask:
        old, new = self.before, self.offered
        return old.known & new.known & ~np.isclose(old.values, new.values, rtol=ROUNDING, atol=0)

    @cached_property
    def taken(self) -> Mask:
        """The periods that take the new figure. A whole period beats a part; otherwise the later edition wins."""
        old, new = self.before, self.offered
        revises = self.differing & (old.partial == new.partial) & (self.overrules or not self.is_older)
        is_open = np.logical_or.accumulate(old.known | (new.known & (new.values != 0)))  # zeros before are no figures
        return is_open & ((new.known & ~old.known) | (new.whole & ~old.whole) | revises)

    @cached_property
    def joined(self) -> Series:
        if not self.taken.any():
            return self.old
        values, partial = (np.where(self.taken, *pair) for pair in zip(self.offered, self.before, strict=True))
        return self.old.with_values(self.periods, values, tuple(self.periods[partial]))
