"""Takes out of a series what a method has no terms for, and puts the calendar and drivers back into its forecast."""

from dataclasses import dataclass, replace

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property, remembered
from forecasting.series import Series
from forecasting.structural.model.fit import Structure, structure_of
from forecasting.structural.model.prospect import prospect_of
from forecasting.structural.model.terms import Part
from forecasting.structural.seasonal import SeasonalIndices


@dataclass(frozen=True, eq=False)
class Cleaning:
    source: Series
    structure: Structure

    def _taken_out(self, parts: dict[Part, Floats]) -> Floats:
        """Add up the parts that are taken out. The season of a daily series is its week, so its year goes too."""
        taken = parts[Part.CALENDAR] + parts[Part.DRIVERS]
        return taken + parts[Part.YEAR] if self.source.frequency.per_year == 365 else taken

    @cached_property
    def series(self) -> Series:
        """The cleaned series, which methods are fitted to."""
        source, change = self.source, self.structure.steps - self._taken_out(self.structure.parts)
        values = self.structure.scale.moved(source.observed, change)
        values = np.where(self.structure.left_out | (source.is_positive & (values <= 0)), np.nan, values)
        return replace(source, values=values, settled=True, drivers=(), market=None, volume=None)

    def restore(self, paths: Floats, shocks: Floats) -> Floats:
        prospect = prospect_of(self.structure, self.source, paths.shape[1])
        change = self._taken_out(prospect.parts) + self.structure.learnt.recovery.ahead(shocks)
        return self.structure.scale.moved(paths, change) + prospect.allowance

    def on(self, history: Series) -> "Cleaning":
        """Apply the same cleaning to a longer history, or to one with other drivers ahead."""
        return self if history == self.source else Cleaning(history, self.structure.on(history))


@remembered(64)
def clean(series: Series) -> Cleaning:
    return Cleaning(series, structure_of(series))


def recent_seasons(series: Series) -> SeasonalIndices:
    """Give the structure's indices for the next season: ratios for a positive series, and otherwise differences."""
    indices = np.zeros(series.season)
    if series.season > 1:
        structure = structure_of(series, plain=True)
        ahead = prospect_of(structure, series, series.season).parts[Part.WEEK if series.season == 7 else Part.YEAR]
        indices = np.roll(ahead - ahead.mean(), len(series))
        if not series.is_positive:
            indices *= structure.scale.size
    return SeasonalIndices(np.exp(indices) if series.is_positive else indices, additive=not series.is_positive)
