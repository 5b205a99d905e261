"""What the Identify page shows for one choice of γ, d and D, and a reading of it in words."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from forecasting.core.arrays import Floats, difference
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.identification.boxcox import BoxCox
from forecasting.identification.correlogram import Correlogram, correlogram
from forecasting.identification.spread import RangeMean, range_mean
from forecasting.identification.suggest import Choice, Stationarity, for_testing, stationarity
from forecasting.series import Series

_LEVEL_SPAN_THAT_MATTERS = 1.5  # below this ratio of highest to lowest cycle, every γ is nearly a straight line


@dataclass(frozen=True, eq=False)
class View:
    series: Series
    choice: Choice
    shift: float | None = None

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

    def reading(self) -> str:
        try:
            return f"{self._read_spread()} {self._read_correlations()}"
        except InputError:
            return "At these settings there is too little left to read a pattern from."

    def _read_spread(self) -> str:
        spread, levels = self.range_mean, range_mean(self.series.observed, self.series.season).means
        if np.isnan(spread.p_value):
            return "There are too few complete cycles, or too little change, to judge gamma."
        if 0 < levels.max() < _LEVEL_SPAN_THAT_MATTERS * levels.min():
            return f"Gamma hardly matters here, as the level moves by only {levels.max() / levels.min() - 1:.0%}."
        if spread.p_value >= 0.05:
            return "At this gamma the swings do not follow the level, as it should be."
        if spread.slope > 0 and self.choice.gamma <= 0:
            return "The swings still grow a little with the level, but a gamma below 0 seldom forecasts better."
        if spread.slope > 0:
            return "The swings still grow as the level rises: try a lower gamma."
        return "The swings shrink as the level rises: try a higher gamma."

    def _read_correlations(self) -> str:
        found, season = self.correlogram, self.series.season
        in_acf, in_pacf = np.abs(found.acf) > found.acf_band, np.abs(found.pacf) > found.noise_band
        fades_slowly = len(found.acf) >= 4 and found.acf[0] > 0.5 and found.acf[:4].min() > 0.3
        if fades_slowly and self.choice.d < 2 and self.stationarity.verdict != "stationary":
            return "The ACF fades slowly, so a trend remains: raise d."
        has_season = 1 < season <= len(found.acf)
        if has_season and not self.choice.seasonal_d and found.acf[season - 1] > 0.5:
            return f"The ACF peaks at lag {season}, so the seasons remain: set D to 1."
        if self.choice.d and found.acf[0] < -0.6:
            return (
                "The ACF is sharply negative at lag 1, which points to MA(1) or to one difference too many: "
                "try a lower d."
            )
        q, p = (int(np.argmin(np.append(outside[:4], False))) for outside in (in_acf, in_pacf))
        if not p and not q:
            reading = "No early lag stands out, so few terms are needed"
        elif min(p, q) > 3:
            reading = "The ACF and PACF both tail off, which points to a mix of AR and MA terms"
        elif q and (q <= p or not p):
            reading = f"The ACF cuts off after lag {q}, which points to MA({q})"
        else:
            reading = f"The PACF cuts off after lag {p}, which points to AR({p})"
        if has_season and in_acf[season - 1]:
            reading += f"; lag {season} points to a seasonal {'MA' if found.acf[season - 1] < 0 else 'AR'} term"
        return f"{reading}."


view_of = lru_cache(maxsize=32)(View)
