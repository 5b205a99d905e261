"""The Box-Cox transform, z = ((y + m)^γ - 1) / γ, with log(y + m) at γ = 0 and no transform at γ = 1."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from forecasting.core.arrays import Floats, present
from forecasting.core.errors import InputError
from forecasting.core.lazy import special

GAMMA_RANGE = (-1.0, 2.0)  # from the reciprocal to the square, as in R's forecast package
STUDY_GAMMAS = (0.0, 0.33, 0.5, 1.0)
_HEADROOM = 1e4  # times the largest value seen: the cap where the inverse has no finite bound
_CLEARANCE = 0.1  # a convention: the share of the range by which a shift lifts the lowest value above 0


def automatic_shift(values: Floats) -> float:
    """Give 0 for a positive series, and otherwise enough to lift the lowest value a tenth of the range above 0."""
    known = present(values)
    if known.min() > 0:
        return 0.0
    return float(-known.min() + (_CLEARANCE * np.ptp(known) or 1.0))


@dataclass(frozen=True)
class BoxCox:
    """The transform of values divided by `size`, so that units cannot cost precision. `textbook` undoes that."""

    gamma: float
    shift: float
    size: float

    @classmethod
    def of(cls, values: Floats, gamma: float, shift: float | None = None) -> Self:
        known = present(values)
        if gamma == 1:
            return cls(1.0, 0.0, float(np.abs(known).max()) or 1.0)
        if shift is None:
            shift = automatic_shift(known)
        elif (lowest := known.min()) + shift < 0 or (lowest + shift == 0 and (gamma <= 0 or not np.ptp(known))):
            raise InputError(
                f"With γ = {gamma:g} every value plus the shift must be positive. "
                f"Use a shift above {abs(lowest):,.6g}, leave it automatic, or use γ = 1."
            )
        return cls(gamma, shift, float(known.max() + shift))

    def apply(self, values: Floats) -> Floats:
        if self.gamma == 1:
            return values / self.size
        # A value that arrives after the fit may lie below what the shift allowed for; it counts as a gap.
        scaled = (values + self.shift) / self.size
        return special.boxcox(np.where(scaled > 0 if self.gamma <= 0 else scaled >= 0, scaled, np.nan), self.gamma)

    def invert(self, transformed: Floats) -> Floats:
        if self.gamma == 1:
            return transformed * self.size
        lowest = -1 / self.gamma if self.gamma > 0 else -np.inf
        inside = np.clip(transformed, lowest, special.boxcox(_HEADROOM, self.gamma))
        return np.nan_to_num(special.inv_boxcox(inside, self.gamma)) * self.size - self.shift

    @property
    def stretch(self) -> float:
        """The size of one of `apply`'s units in the textbook transform's."""
        return float(self.size**self.gamma)

    def textbook(self, transformed: Floats) -> Floats:
        return transformed * self.stretch + (0.0 if self.gamma == 1 else special.boxcox(self.size, self.gamma))
