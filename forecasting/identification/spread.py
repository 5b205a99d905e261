"""How a series' spread grows with its level: the range-mean plot and Guerrero's γ."""

from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import ROUNDING, Floats
from forecasting.core.lazy import special
from forecasting.identification.boxcox import automatic_shift
from forecasting.series.units import p_value_words

FEWEST_CYCLES = 3  # a line passes through any two
_CYCLE_WITHOUT_SEASON = 4  # periods, by convention
_DECIMALS = 10  # so that rounding error cannot break a tie


def complete_cycles(values: Floats, season: int) -> Floats:
    """Return the values of each cycle without a gap, a row a cycle, counted back from the end.

    A cycle is a season (a year of months), or four periods where there is none. A place in it that is mostly not
    observed, such as a weekend without trading, is no part of it.
    """
    length = season if season > 1 else _CYCLE_WITHOUT_SEASON
    cycles = values[len(values) % length :].reshape(-1, length)
    usual = 2 * np.isnan(cycles).sum(axis=0) <= len(cycles)
    cycles = cycles[:, usual] if usual.any() else cycles
    return cycles[~np.isnan(cycles).any(axis=1)]


@dataclass(frozen=True, eq=False)
class RangeMean:
    """Each cycle's range against its mean. The line is NaN with under three cycles, or if the level never moves."""

    means: Floats
    ranges: Floats
    slope: float = np.nan
    p_value: float = np.nan

    def __str__(self) -> str:
        if np.isnan(self.slope):
            return "too few complete cycles"
        return f"slope {self.slope:z.2f}, {p_value_words(self.p_value)}"

    def line_at(self, means: Floats) -> Floats:
        return self.ranges.mean() + self.slope * (means - self.means.mean())


def range_mean(values: Floats, season: int) -> RangeMean:
    cycles = complete_cycles(values, season)
    means, ranges = cycles.mean(axis=1), np.ptp(cycles, axis=1)
    if len(means) < FEWEST_CYCLES or np.ptp(means) <= ROUNDING * np.abs(means).max():
        return RangeMean(means, ranges)
    x, y = means - means.mean(), ranges - ranges.mean()
    slope = float(x @ y / (x @ x))
    error = np.linalg.norm(y - slope * x) / np.sqrt((len(x) - 2) * (x @ x))
    p_value = 2 * special.stdtr(len(x) - 2, -abs(slope) / error) if error else float(slope == 0)
    return RangeMean(means, ranges, slope, float(p_value))


def guerrero(values: Floats, season: int, shift: float | None = None, bounds: tuple[float, float] = (0, 1)) -> float:
    """Return the γ, in hundredths, that makes deviation / mean^(1 - γ) most nearly constant over complete cycles.

    It is 1 where there is no evidence. The default bounds keep forecasts and their ranges tame.
    """
    cycles = complete_cycles(values + (automatic_shift(values) if shift is None else shift), season)
    means, deviations = cycles.mean(axis=1), cycles.std(axis=1)
    if len(cycles) < FEWEST_CYCLES or means.min() <= 0 or deviations.max() <= ROUNDING * means.max():
        return 1.0
    gammas = np.arange(round(100 * bounds[1]), round(100 * bounds[0]) - 1, -1) / 100
    ratios = deviations / (means / means.max()) ** (1 - gammas[:, None])
    return float(gammas[np.argmin((ratios.std(axis=1) / ratios.mean(axis=1)).round(_DECIMALS))])
