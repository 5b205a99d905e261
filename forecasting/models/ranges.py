"""Paths around a forecast, from the structural model's own uncertainty."""

from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import TINY, Floats
from forecasting.core.caching import cached_property
from forecasting.models.forecast import margin_scores, normal_scores
from forecasting.models.limits import lowest_value
from forecasting.structural.model.outlook import Outlook

_TAILS = 0.05  # an error of z deviations is 1 + 0.05 z² times as large; tuned across many series
_LEAST_SHARE = 0.5  # or a forecast that nears zero would lose its range


def _heavy(scores: Floats) -> Floats:
    return scores * (1 + _TAILS * scores**2)


@dataclass(frozen=True, eq=False)
class Spread:
    outlook: Outlook
    centre: Floats

    @cached_property
    def _deviations(self) -> tuple[Floats, Floats]:
        """A period's error in two parts: the business's, which is on the model's scale, and luck's, an amount."""
        factor, luck = self.outlook.error_factor, self.outlook.luck
        whole = np.sqrt(np.einsum("ij,ij->j", factor, factor)) + TINY
        return whole - luck**2 / whole, luck**2 / whole * self.outlook.sizes

    def _ordinary(self, scores: Floats, recovered: Floats | float = 0.0) -> Floats:
        business, luck = self._deviations
        values = self.outlook.structure.scale.moved(self.centre - self.outlook.allowance, scores * business + recovered)
        return values + scores * luck if self.outlook.structure.hold else values

    @cached_property
    def _margins(self) -> Floats:
        return self._ordinary(_heavy(margin_scores()[0]))

    def _centred(self, values: Floats) -> Floats:
        """Make the forecast the paths' mean. Errors in proportion, and a floor at zero, would lift that."""
        ordinary = self.centre - self.outlook.allowance
        mean = np.maximum(self._margins, lowest_value(self.outlook.structure.series)).mean(axis=0)
        share = np.divide(ordinary, mean, out=np.ones(len(mean)), where=(ordinary > 0) & (mean > ordinary))
        return values * np.maximum(share, _LEAST_SHARE) + self.outlook.allowance

    def at_scores(self, scores: Floats) -> Floats:
        return self._centred(self._margins if scores is margin_scores()[0] else self._ordinary(_heavy(scores)))

    def paths(self, shocks: Floats) -> Floats:
        if not shocks.any():
            return np.tile(self.centre, (len(shocks), 1))
        scores, recovery = (
            normal_scores(shocks @ self.outlook.error_factor, _heavy),
            self.outlook.structure.learnt.recovery,
        )
        recovered = recovery.ahead(shocks) - self.outlook.recovered if recovery.moves else 0.0
        return self._centred(self._ordinary(scores, recovered))
