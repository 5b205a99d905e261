"""Takes disruptions and the calendar out of a series before a fit, and puts the calendar back into its forecast."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from forecasting.adjustment.calendar import Calendar
from forecasting.adjustment.disruptions import Disruptions, find_disruptions
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.series import Series

# Nobody knows when a disruption will end, so these are assumptions. The gap halves in half the time that it has
# lasted, sooner on the paths that start well and later on those that start badly.
_SHORTEST_HALF_LIFE = 2  # months
_PACE_DEVIATION = 1.2  # of the half-life's logarithm, over the paths


@dataclass(frozen=True, eq=False)
class Cleaning:
    source: Series
    disruptions: Disruptions
    calendar: Calendar

    @cached_property
    def series(self) -> Series:
        """What models are fitted to."""
        values = _undisrupted(self.source, self.disruptions) / self.calendar.factors(self.source, len(self.source))
        return replace(self.source, values=values, settled=True)

    def restore(self, paths: Floats, shocks: Floats) -> Floats:
        known, horizon = len(self.source), paths.shape[1]
        paths = paths * self.calendar.factors(self.source, known + horizon)[known:]
        return paths * self.recovery(horizon, shocks[:, :1]) if self.disruptions.depth else paths

    def recovery(self, horizon: int, first_shocks: Floats) -> Floats:
        """The share of its normal level that a disrupted series is at, in each period ahead."""
        shortest = _SHORTEST_HALF_LIFE * self.source.frequency.per_year / 12
        half_life = max(self.disruptions.duration / 2, shortest) * np.exp(-_PACE_DEVIATION * first_shocks)
        return np.exp(self.disruptions.depth * 0.5 ** (np.arange(1, horizon + 1) / half_life))


def _undisrupted(series: Series, disruptions: Disruptions) -> Floats:
    return np.where(disruptions.left_out, np.nan, series.observed * np.exp(disruptions.steps))


@lru_cache(maxsize=256)
def clean(series: Series, calendar: Calendar | None = None) -> Cleaning:
    """The calendar's effects are estimated unless given."""
    disruptions = find_disruptions(series)
    if calendar is None:
        calendar = Calendar.of(series, np.log(_undisrupted(series, disruptions))) if series.is_positive else Calendar()
    return Cleaning(series, disruptions, calendar)
