"""What a structure says of the periods ahead."""

from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Floats, bent
from forecasting.core.caching import cached_property, remembered
from forecasting.series import Series
from forecasting.structural.model.fit import Structure
from forecasting.structural.model.marks import is_sparse
from forecasting.structural.model.system import System
from forecasting.structural.model.terms import Part

# How far a trend may go on: 15%, and 0.7 of what it has done in five years (or 20 values), but not over threefold.
_LEAST_REACH, _REACH, _FURTHEST_REACH = 0.15, 0.7, np.log(3)
_TREND_YEARS, _FEWEST_TREND = 5, 20
# Of the errors; tuned across many series.
_WIDTH = 0.95
_HALF_LIFE_YEARS = 0.5  # of a surprise's weight in the recent size of surprises
_USUAL_WEIGHT = 6  # how many surprises of the usual size are counted besides
_LARGEST_SURPRISE = 3  # deviations; a shock counts as this
_NEXT_TO_NONE = 1e-6


def _recent_size(structure: Structure) -> float:
    """Compare the model's latest surprises with what it expects: over 1 if the series has been wilder than of old."""
    surprises, shocked = structure.learnt.surprises, structure.learnt.shocks.chances.max(axis=0)
    known = ~np.isnan(surprises)
    squares = np.maximum(np.minimum(surprises**2, _LARGEST_SURPRISE**2), shocked * _LARGEST_SURPRISE**2)[known]
    half_life = max(_HALF_LIFE_YEARS * structure.series.frequency.per_year, _USUAL_WEIGHT)
    weights = 0.5 ** (np.arange(len(squares))[::-1] / half_life)
    return float(np.sqrt((weights @ squares + _USUAL_WEIGHT) / (weights.sum() + _USUAL_WEIGHT)))


@dataclass(frozen=True, eq=False)
class Prospect:
    """A structure carried on past its series' end. Arrays run over the periods ahead."""

    structure: Structure
    system: System

    @cached_property
    def _reach(self) -> float:
        learnt, per_year = self.structure.learnt, self.system.per_year
        drift = (learnt.parts[Part.LEVEL] - np.cumsum(learnt.jumps))[-max(_TREND_YEARS * per_year, _FEWEST_TREND) :]
        seen = (drift.max() - drift.min()) * len(drift) / (len(drift) + per_year / 2)  # a few weeks of it prove little
        return min(_LEAST_REACH + _REACH * seen, _FURTHEST_REACH)

    def restrained(self, levels: Floats, latest: float) -> Floats:
        """Level a trend off before it has gone about as far again as it has been seen to go."""
        return latest + bent(levels - latest, self._reach)

    @cached_property
    def parts(self) -> dict[Part, Floats]:
        """Each part, on the model's scale."""
        learnt = self.structure.learnt
        parts = self.system.expected(learnt.state)
        return parts | {Part.LEVEL: self.restrained(parts[Part.LEVEL], learnt.parts[Part.LEVEL][-1])}

    @cached_property
    def recovered(self) -> Floats:
        """How far the level is expected to go back toward an earlier one, on the model's scale."""
        return self.structure.learnt.recovery.expected(len(self.system.columns))

    @cached_property
    def pattern(self) -> Floats:
        """The amount in an ordinary period."""
        return self.structure.scale.invert(sum(self.parts.values(), self.recovered))

    @cached_property
    def sizes(self) -> Floats:
        """The amount that a proportion is taken of."""
        return self.structure.scale.slope_at(self.pattern)

    @cached_property
    def allowance(self) -> Floats:
        """The amount that recurring shocks add on average."""
        return self.structure.allowance.mean * self.sizes

    @cached_property
    def luck(self) -> Floats:
        """The standard deviation of the hold's luck, as a proportion."""
        hold = self.structure.hold
        if hold is None or not hold.latest:
            return np.zeros(len(self.pattern))
        return hold.deviations(np.abs(self.pattern / hold.latest)) / self.sizes

    @cached_property
    def error_factor(self) -> Floats:
        """What standard shocks are multiplied by to give the errors, luck among them, as proportions."""
        structure, hold = self.structure, self.structure.hold
        if structure.is_constant:
            return np.zeros((len(self.pattern),) * 2)
        width = _WIDTH * _recent_size(structure)
        variances, covariance = width**2 * structure.learnt.variances, width**2 * structure.learnt.covariance
        covariance[0, 0] += structure.allowance.doubt**2 + (hold.doubt**2 if hold else 0)
        if is_sparse(structure.series):  # its noise is drawn from its own record instead
            variances[-1] *= _NEXT_TO_NONE
        return self.system.error_factor(variances, covariance, self.luck**2)


@remembered(16)
def prospect_of(structure: Structure, history: Series, horizon: int) -> Prospect:
    """Look ahead from the end of `history`, which may be longer than the series, or have its drivers' futures."""
    carried = structure.on(history)
    return Prospect(carried, carried.system_over(history, slice(len(history), len(history) + horizon)))
