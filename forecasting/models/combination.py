"""The default forecast: a weighted mean of methods that go wrong in different ways."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field, InstanceOf

from forecasting.core.arrays import Floats
from forecasting.core.errors import InputError
from forecasting.core.frozen import Frozen
from forecasting.models.base import Fit, Model
from forecasting.models.sarima.average import SarimaAverage
from forecasting.models.smoothing import SteadyLevel
from forecasting.series import Series


class Ingredient(Frozen):
    title: str
    model: InstanceOf[Model]
    weight: float = Field(gt=0)

    def __repr__(self) -> str:
        return f"{self.title} {self.weight:g}"


# The weights are fixed, and tuned across many series: one series has too few errors to learn them from.
_DEFAULT_MEMBERS = (
    Ingredient(title="SARIMA on the last period", model=SarimaAverage(gamma=0.33, d=1), weight=0.45),
    Ingredient(title="SARIMA on the last season", model=SarimaAverage(gamma=0.33, d=0, seasonal_d=1), weight=0.35),
    Ingredient(title="Steady level", model=SteadyLevel(), weight=0.2),
)


class Member(NamedTuple):
    title: str
    fit: Fit
    weight: float


@dataclass(frozen=True, eq=False)
class BlendFit(Fit):
    members: list[Member]

    @property
    def description(self) -> str:
        return "Weighted mean of " + ", ".join(f"{member.title} ({member.weight:.0%})" for member in self.members)

    def simulate(self, history: Series, shocks: Floats) -> Floats:
        """All members get the same shocks, so their errors do not cancel as if they were independent."""
        return sum(member.weight * member.fit.simulate(history, shocks) for member in self.members)  # type: ignore[return-value]


def rescaled(members: list[Member]) -> list[Member]:
    whole = sum(member.weight for member in members)
    return [member._replace(weight=member.weight / whole) for member in members]


class Combination(Model[BlendFit]):
    """Members that cannot run on the series are left out, as are those that cannot use its drivers."""

    name = "combination"
    title = "Combination"

    members: tuple[Ingredient, ...] = Field(_DEFAULT_MEMBERS, min_length=1)

    @property
    def uses_drivers(self) -> bool:
        return any(member.model.uses_drivers for member in self.members)

    def minimum_length(self, season: int) -> int:
        return min(member.model.minimum_length(season) for member in self.members)

    def _fit(self, series: Series) -> BlendFit:
        ran, driven = [], []
        for each in self.members:
            with suppress(InputError):
                ran.append(Member(each.title, each.model.replace(adjust=False).fit(series), each.weight))
                if series.drivers and each.model.uses_drivers:
                    driven.append(ran[-1])
        if not ran:
            raise InputError("No member of the combination can be fitted to this series. Add a simpler one.")
        return BlendFit(series, rescaled(driven or ran))
