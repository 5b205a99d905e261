"""How likely it is that chance alone moved business or hold so far. Amounts are win, so that sources add up."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtr, stdtr, stdtrit

from forecasting.budget.sheet import difference, share
from forecasting.core.arrays import ROUNDING, TINY, Floats, present, root_mean_square
from forecasting.core.caching import cached_property

_FEWEST_USUAL = 6  # blocks, to know how far luck goes
_LUCKIEST = 2  # blocks of a run that are set aside, so that a lucky fortnight never passes for a new hold


class Shift(NamedTuple):
    """Business against its forecast, by period: volume at normal hold, or win itself where there is no volume."""

    actual: Floats
    expected: Floats
    paths: Floats  # of the periods' sum

    @classmethod
    def total(cls, shifts: Sequence[Self]) -> Self:
        actual, expected, paths = zip(*shifts, strict=True)
        count = max(map(len, paths))  # days have fewer paths than months
        summed = np.sum([np.resize(shift.paths, count) for shift in shifts], axis=0)
        return cls(np.sum(actual, axis=0), np.sum(expected, axis=0), summed)

    @property
    def amount(self) -> float:
        return float(difference(self.actual.sum(), self.expected.sum()))

    def p_value(self, latest: int) -> float:
        """Test the shift against the paths on its side. The p-value is 1 unless the `latest` periods still show it."""
        side, gaps = np.sign(self.amount), self.actual - self.expected
        if not side or side * gaps[-latest:].mean() < side * gaps.mean() / 2:
            return 1.0
        misses = side * (self.paths - self.expected.sum())
        return float(2 * ndtr(-abs(self.amount) / (root_mean_square(misses[misses > 0]) + TINY)))


@dataclass(frozen=True, eq=False)
class Luck:
    """Win against what its volume wins at the usual hold, in blocks of a week or of one longer period."""

    win: Floats  # by period: the usual blocks, and then the run
    par: Floats
    block: int  # periods
    run: int  # blocks
    usual_hold: float = np.nan  # of one source

    @classmethod
    def of(cls, win: Floats, volume: Floats, block: int, run: int) -> Self:
        is_known = np.isfinite(win) & (volume > 0)
        win, volume, usual = np.where(is_known, win, 0), np.where(is_known, volume, 0), slice(-run * block)
        hold = float(share(win[usual].sum(), volume[usual].sum()))
        return cls(win, volume * hold, block, run, hold)

    @classmethod
    def total(cls, lucks: Sequence[Self]) -> Self:
        wins, pars = np.sum([(luck.win, luck.par) for luck in lucks], axis=0)
        return cls(wins, pars, lucks[0].block, lucks[0].run)

    @cached_property
    def excess(self) -> Floats:
        """Each block's hold above the usual one, as a proportion of it."""
        return share(*(values.reshape(-1, self.block).sum(axis=1) for values in (self.win, self.par))) - 1

    @cached_property
    def _usual(self) -> Floats:
        return present(self.excess[: -self.run])

    @property
    def can_be_told(self) -> bool:
        return bool(len(self._usual) >= _FEWEST_USUAL and np.ptp(self._usual) > ROUNDING and self.par.sum() > 0)

    def _deviation(self, blocks: float) -> float:
        """Give the deviation of the excess over so many blocks. The usual hold is itself only an estimate."""
        return float(self._usual.std(ddof=1) * np.sqrt(1 / blocks + 1 / len(self._usual)))

    def _p_value(self, excess: float, blocks: float) -> float:
        return float(2 * stdtr(len(self._usual) - 1, -excess / self._deviation(blocks)))

    @property
    def reach(self) -> float:
        """The excess within which 19 blocks in 20 fall."""
        return float(stdtrit(len(self._usual) - 1, 0.975)) * self._deviation(1)

    def p_value(self, amount: float, length: int) -> float:
        """Give the p-value of hold winning or losing this amount in the last `length` periods."""
        par = self.par[-length:].sum()
        return self._p_value(abs(amount) / par, length / self.block) if par > 0 else 1.0

    def is_brief(self, amount: float, length: int, level: float) -> bool:
        """Whether the luckiest blocks bring half of the last periods' amount, or all that puts it beyond chance."""
        gaps = np.sign(amount) * (self.win - self.par).reshape(-1, self.block).sum(axis=1)[-ceil(length / self.block) :]
        rest = abs(amount) - np.sort(gaps)[-_LUCKIEST:].sum()
        if len(gaps) <= 2 * _LUCKIEST or rest <= abs(amount) / 2:
            return True
        return self.p_value(rest * len(gaps) / (len(gaps) - _LUCKIEST), length) >= level

    @property
    def run_amount(self) -> float:
        return float((self.win - self.par)[-self.run * self.block :].sum())

    @property
    def run_p_value(self) -> float:
        """The p-value of the run without its luckiest blocks. It is 1 unless the latest is out on that side."""
        excess = np.sign(self.run_amount) * self.excess[-self.run :]
        rest = np.sort(present(excess))[:-_LUCKIEST]
        return self._p_value(rest.mean(), len(rest)) if len(rest) > _LUCKIEST and excess[-1] > 0 else 1.0
