"""What the user's events say of each period."""

from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import Mask
from forecasting.series import Series


def is_sparse(series: Series) -> bool:
    """Whether most of its values are 0."""
    return 2 * int(np.count_nonzero(series.observed == 0)) > series.observed_count


class Marks(NamedTuple):
    left_out: Mask
    shifts: Mask
    ordinary: Mask  # nothing is to be detected there
    calm: Mask  # no shock is to be found there

    @classmethod
    def of(cls, series: Series, window: slice, plain: bool) -> Self:
        left_out, shifts, ordinary = np.zeros((3, len(series)), bool)
        seen = series.status == 0
        for event in () if plain else series.events:
            span = slice(max(series.position(event.first), 0), max(series.position(event.last) + 1, 0))
            if event.kind != "shift":
                (ordinary if event.kind == "ordinary" else left_out)[span] = True
            elif seen[: span.start].any() and seen[span.start :].any():
                shifts[span.start + seen[span.start :].argmax()] = True
        leaves_something = (seen & ~left_out)[window].any()
        sparse = is_sparse(series)  # each amount would be a one-off
        return cls(left_out & leaves_something, shifts, ordinary | plain, ordinary | plain | sparse)

    def over(self, periods: slice) -> "Marks":
        return Marks(*(mask[periods] for mask in self))

    def only_ordinary(self) -> "Marks":
        return self._replace(left_out=np.zeros_like(self.left_out), shifts=np.zeros_like(self.shifts))

    def none(self) -> "Marks":
        return Marks(*np.zeros((len(self._fields), len(self.calm)), bool))
