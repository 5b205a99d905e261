"""What the Identify page shows for one choice of γ, d and D."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from forecasting.core.arrays import Floats, difference
from forecasting.core.caching import cached_property, remembered
from forecasting.core.errors import InputError
from forecasting.identification.boxcox import BoxCox
from forecasting.identification.correlogram import Correlogram, correlogram
from forecasting.identification.spread import RangeMean, range_mean
from forecasting.identification.suggest import Choice, Stationarity, for_testing, stationarity
from forecasting.series import Series


@dataclass(frozen=True, eq=False)
class View:
    series: Series
    choice: Choice
    shift: float | None = None

    def at(self, **moved: Any) -> "View":
        """Return the same values at another γ, d or D."""
        return replace(self, choice=self.choice._replace(**moved))

    @property
    def differencings(self) -> list["View"]:
        """The study's four choices of d and D, less those that leave too few values to correlate."""
        views = [self.at(d=0, seasonal_d=0)]
        for d, seasonal_d in [(1, 0), (0, 1), (1, 1)] if self.series.season > 1 else [(1, 0), (2, 0)]:
            with suppress(InputError):
                if (view := self.at(d=d, seasonal_d=seasonal_d)).correlogram:
                    views.append(view)
        return views

    @cached_property
    def transform(self) -> BoxCox:
        self.series.require(1, "A plot")
        return BoxCox.of(self.series.observed, self.choice.gamma, self.shift)

    @cached_property
    def transformed(self) -> Floats:
        return self.transform.textbook(self.transform.apply(self.series.observed))

    def _differences(self, values: Floats) -> Floats:
        return difference(values, self.choice.d, self.choice.seasonal_d, self.series.season)

    @cached_property
    def differenced(self) -> Floats:
        return self._differences(self.transformed)

    @cached_property
    def range_mean(self) -> RangeMean:
        return range_mean(self.transformed, self.series.season)

    @cached_property
    def correlogram(self) -> Correlogram:
        return correlogram(self._differences(self.transform.apply(self.series.observed)), self.series.season)

    @cached_property
    def stationarity(self) -> Stationarity:
        return stationarity(self._differences(for_testing(self.series, self.transform)))

    @cached_property
    def level_span(self) -> float:
        """The highest cycle's mean over the lowest's. NaN where that says nothing."""
        levels = range_mean(self.series.observed, self.series.season).means
        return levels.max() / levels.min() if len(levels) > 1 and levels.min() > 0 else np.nan


view_of = remembered(32)(View)
