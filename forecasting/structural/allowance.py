"""What keeps coming at random, such as losing days, jackpots and storms: left out of the pattern, and allowed for."""

from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import Floats, Mask, present, runs

# Rules of thumb. An episode counts by how many others have been at least a quarter of its size.
_ALIKE = 4
_FEWEST = 3  # two may be a flood and a typing error
_CONVINCING, _MORE_IF_TENFOLD = 3.5, 2.5  # so many count for half; a huge one needs more, as it may be an error
_NOISY, _TAIL_DEVIATIONS = 0.2, 6  # in a noisier series than this, a lone episode this small is the tail of its noise


def _recurring(excess: Floats, episodes: list[tuple[int, int]], noise: float) -> Floats:
    """Give each period's excess in episodes of one sign, in part while there have been few like it."""
    sizes = np.array([abs(excess[start:stop].sum()) for start, stop in episodes])
    alike = np.count_nonzero(_ALIKE * sizes >= sizes[:, None], axis=1)
    shares = (1 + np.tanh(alike - _CONVINCING - _MORE_IF_TENFOLD * np.log10(1 + sizes))) / 2
    tail = np.clip(noise / _NOISY - 1, 0, 1) * np.clip(2 - sizes / (_TAIL_DEVIATIONS * noise), 0, 1)
    shares = np.maximum(np.where(alike >= _FEWEST, shares, 0), tail)
    counted = [shares[episode] * excess[slice(*episodes[episode])] for episode in np.flatnonzero(shares)]
    return np.concatenate([np.zeros(0), *counted])


class Allowance(NamedTuple):
    """The shocks that keep coming, as proportions of what the pattern expects of a period."""

    shocks: Floats  # in rising order; each comes once in `periods`
    periods: int

    @classmethod
    def of(cls, excess: Floats, left_out: Mask, longest: int, noise: float) -> Self:
        """Count the episodes that were left out, but for disruptions, which last more than `longest` periods."""
        if not left_out.any():
            return cls(np.zeros(0), 1)
        excess = excess.copy()
        for start, stop in runs(left_out):
            if stop - start > longest:
                excess[start:stop] = np.nan
        found = [_recurring(excess, runs(left_out & side), noise) for side in (excess < 0, excess > 0)]
        return cls(np.sort(np.concatenate(found)), len(present(excess)) + 1)

    @classmethod
    def of_every(cls, excess: Floats) -> Self:
        """Take every period for a shock, as suits amounts that come now and then."""
        shocks = np.sort(present(excess[excess != 0]))
        return cls(shocks, len(shocks) + 1)

    @property
    def mean(self) -> float:
        return float(self.shocks.sum() / self.periods)

    @property
    def doubt(self) -> float:
        """The standard error of the mean."""
        return float(np.sqrt(self.shocks @ self.shocks) / self.periods)

    def drawn(self, scores: Floats) -> Floats:
        """Give the shock, mostly 0, at each standard normal score. The lowest scores bring the worst."""
        losses, gains = np.count_nonzero(self.shocks < 0), np.count_nonzero(self.shocks > 0)
        sizes = np.insert(self.shocks, losses, 0)
        ranks = np.append(np.arange(1, losses + 1), np.arange(self.periods - gains, self.periods))
        edges = np.array([NormalDist().inv_cdf(rank / self.periods) for rank in ranks])
        drawn = np.zeros(scores.shape)
        struck = (scores < (edges[losses - 1] if losses else -np.inf)) | (scores > (edges[losses] if gains else np.inf))
        drawn[struck] = sizes[np.searchsorted(edges, scores[struck])]
        return drawn
