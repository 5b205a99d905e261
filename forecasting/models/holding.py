"""Makes a forecast of win agree with that of its volume, by keeping the hold between them to what has been seen."""

from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.structural.model.fit import Structure

_HALF_LIFE_MONTHS = 8  # of a period's weight in the recent hold
_YEARS_SEEN = 3  # whose twelve-month holds bound those to come
_FEWEST = 3  # periods with both figures, or a month's
_APART, _APART_DEVIATIONS = 0.1, 3


class SeenHold(NamedTuple):
    """In units of win for each of volume."""

    recent: float
    lowest: float
    highest: float

    @classmethod
    def of(cls, win: Structure, volume: Structure) -> Self | None:
        """Both end in the same period. None if they share too few, or only one ends in an event of the user's."""
        shared, per_year = min(len(win.series), len(volume.series)), win.series.frequency.per_year
        wins, volumes = (np.where(each.left_out, np.nan, each.series.observed)[-shared:] for each in (win, volume))
        both = ~np.isnan(wins) & (volumes > 0)
        # If one's level has jumped without the other's, by more than luck could hide, only the hold since then counts.
        apart = np.cumsum(win.jumps[-shared:] - volume.jumps[-shared:])
        both &= np.abs(apart - apart[-1]) < max(_APART, _APART_DEVIATIONS * win.design.noise)
        wins, volumes = wins[both], volumes[both]
        if len(wins) < max(_FEWEST, per_year / 12) or win.marks.left_out[-1] != volume.marks.left_out[-1]:
            return None
        weights = 0.5 ** (np.arange(len(wins))[::-1] / max(1, _HALF_LIFE_MONTHS * per_year / 12))
        recent, year = float(weights @ wins / (weights @ volumes)), np.ones(min(per_year, len(wins)))
        years = (np.convolve(wins, year, "valid") / np.convolve(volumes, year, "valid"))[-_YEARS_SEEN * per_year :]
        return cls(recent, min(years.min(), recent), max(years.max(), recent))

    def agreed(self, win: Floats, volume: Floats, per_year: int) -> Floats:
        """The mean of the win as forecast and the volume at the recent hold, kept in bounds for each whole year."""
        wins, volumes = ((win + volume * self.recent) / 2).reshape(-1, per_year), volume.reshape(-1, per_year)
        totals = volumes.sum(axis=1, keepdims=True)
        holds = wins.sum(axis=1, keepdims=True) / np.where(totals > 0, totals, np.inf)
        return (wins + volumes * (holds.clip(self.lowest, self.highest) - holds)).ravel()
