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
from forecasting.models.holding import SeenHold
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
    """Its ranges are the structural model's, around the members' mean."""

    members: list[Member]
    volume: "CombinationFit | None"  # of a win

    @property
    def description(self) -> str:
        words = "Weighted mean of " + ", ".join(f"{member.title} ({member.weight:.0%})" for member in self.members)
        return words + f", made to agree with {self.volume.series.name}" if self.volume else words

    def _mean(self, history: Series, horizon: int) -> Floats:
        return np.sum([member.weight * member.fit.expected(history, horizon) for member in self.members], axis=0)

    def centre(self, history: Series, horizon: int) -> Floats:
        volume, per_year = _volume_of(history), history.frequency.per_year
        hold = self.volume and volume and SeenHold.of(self.learnt.on(history), self.volume.learnt.on(volume))
        if not (self.volume and volume and hold):
            return self._mean(history, horizon)
        years = -(-horizon // per_year) * per_year
        volumes = np.maximum(self.volume.expected(volume, years), 0)
        return hold.agreed(self._mean(history, years), volumes, per_year)[:horizon]


def _volume_of(series: Series) -> Series | None:
    """If it can speak for the win: it is as recent and trading, and the win has no drivers that it lacks."""
    volume = series.volume
    if volume is None or volume.end != series.end or not volume.observed_count or volume.ends_closed:
        return None
    return None if series.drivers or volume.completed.end != volume.end else volume


class Combination(OnStructure[CombinationFit]):
    """Members that cannot run on the series are left out."""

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
        for each in self.members:
            with suppress(InputError):
                model = each.model if each.model.adjust == self.adjust else each.model.replace(adjust=self.adjust)
                ran.append(Member(each.title, model.fit(series), each.weight))
        if not ran:
            raise InputError("No member of the combination can be fitted to this series. Add a simpler one.")
        whole, volume = sum(member.weight for member in ran), None
        with suppress(InputError):
            volume = fitted(self, given) if (given := _volume_of(series)) else None
        members = [member._replace(weight=member.weight / whole) for member in ran]
        return CombinationFit(series, self.structure_of(series), members, volume)
