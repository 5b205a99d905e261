"""The default forecast: a weighted mean of methods that go wrong in different ways."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import Field, InstanceOf

from forecasting.core.arrays import Floats
from forecasting.core.errors import InputError
from forecasting.core.frozen import Frozen
from forecasting.models.base import Fit, Model, fitted
from forecasting.models.structural import OnStructure, SteadyLevel, Structural, StructuralFit
from forecasting.series import Series


class Ingredient(Frozen):
    title: str
    model: InstanceOf[Model]
    weight: float = Field(gt=0)

    def __repr__(self) -> str:
        return f"{self.title} {self.weight:g}"


# The weights are fixed, and tuned across many series: one series has too few errors to learn them from.
_DEFAULT_MEMBERS = (
    Ingredient(title="Structural", model=Structural(), weight=0.6),
    Ingredient(title="Steady level", model=SteadyLevel(), weight=0.4),
)


class Member(NamedTuple):
    title: str
    fit: Fit
    weight: float


@dataclass(frozen=True, eq=False)
class CombinationFit(StructuralFit):
    """The members' weighted mean, with the structural model's ranges around it."""

    members: list[Member]
    volume: "CombinationFit | None"  # of a win

    @property
    def description(self) -> str:
        words = "Weighted mean of " + ", ".join(f"{member.title} ({member.weight:.0%})" for member in self.members)
        return f"{words} of {self.volume.series.name}, times the hold" if self.volume else words

    def _mean(self, history: Series, horizon: int) -> Floats:
        return np.sum([member.weight * member.fit.expected(history, horizon) for member in self.members], axis=0)

    def centre(self, history: Series, horizon: int) -> Floats:
        """Give a win as its volume times its hold, where the two are in keeping."""
        prospect, volume = self.prospect(history, horizon), _volume_of(history)
        hold = prospect.structure.hold
        if not (self.volume and volume and hold and hold.is_current):
            return self._mean(history, horizon)
        played = self.volume.prospect(volume, horizon)
        if prospect.structure.marks.left_out[-1] != played.structure.marks.left_out[-1]:  # the user marked only one
            return self._mean(history, horizon)
        ordinary = np.maximum(self.volume.expected(volume, horizon) - played.allowance, 0)
        return ordinary * hold.ahead(horizon) + prospect.allowance


def _volume_of(series: Series) -> Series | None:
    """Give a win's volume if it can speak for it: it is as recent and trading, and the win has no drivers."""
    volume = series.volume
    if volume is None or volume.end != series.end or not volume.observed_count or volume.ends_closed:
        return None
    return None if series.drivers or volume.completed.end != volume.end else volume


class Combination(OnStructure[CombinationFit]):
    """A weighted mean of methods. Members that cannot run on the series are left out."""

    name = "combination"
    title = "Combination"

    members: tuple[Ingredient, ...] = Field(_DEFAULT_MEMBERS, min_length=1)

    @property
    def uses_drivers(self) -> bool:
        return any(member.model.uses_drivers for member in self.members)

    def minimum_length(self, season: int) -> int:
        return min(member.model.minimum_length(season) for member in self.members)

    def _fit(self, series: Series) -> CombinationFit:
        ran = []
        for ingredient in self.members:
            model = ingredient.model
            with suppress(InputError):
                fit = (model if model.adjust == self.adjust else model.replace(adjust=self.adjust)).fit(series)
                ran.append(Member(ingredient.title, fit, ingredient.weight))
        if not ran:
            raise InputError("No member of the combination can be fitted to this series. Add a simpler one.")
        structure, whole, volume = self.structure_of(series), sum(member.weight for member in ran), None
        if structure.hold and (given := _volume_of(series)):
            with suppress(InputError):
                volume = fitted(self, given)
        return CombinationFit(
            series, structure, [member._replace(weight=member.weight / whole) for member in ran], volume
        )
