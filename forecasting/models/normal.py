"""Fits whose errors are normal, so that their ranges need no simulation."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.models.base import Fit
from forecasting.models.forecast import normal_errors
from forecasting.series import Series


@dataclass(frozen=True, eq=False)
class NormalFit(Fit):
    @abstractmethod
    def mean(self, history: Series, horizon: int) -> Floats:
        """Return the expected values that follow `history`."""

    @abstractmethod
    def error_factor(self, history: Series, horizon: int) -> Floats:
        """Return the matrix that turns a row of standard normal shocks into those values' errors."""

    def untransformed(self, values: Floats) -> Floats:
        """Bring values from the scale on which they are normal to the series' own."""
        return values

    def simulate(self, history: Series, shocks: Floats) -> Floats:
        horizon = shocks.shape[1]
        errors = normal_errors(shocks, self.error_factor(history, horizon)) if shocks.any() else shocks
        return self.untransformed(self.mean(history, horizon) + errors)

    def at_scores(self, past: Series, centre: Floats) -> Callable[[Floats], Floats] | None:
        cleaning, horizon = self.cleaning and self.cleaning.on(past), len(centre)
        if cleaning and cleaning.structure.learnt.recovery.moves:  # its pace differs from path to path
            return None
        history = cleaning.series if cleaning else past

        def values_at(scores: Floats) -> Floats:
            deviations = np.linalg.norm(self.error_factor(history, horizon), axis=0)
            values = self.untransformed(self.mean(history, horizon) + scores * deviations)
            return cleaning.restore(values, np.zeros(values.shape)) if cleaning else values

        return values_at
