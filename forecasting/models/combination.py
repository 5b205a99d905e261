"""The default forecast: a weighted mean of methods that go wrong in different ways."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from forecasting.core.arrays import Floats
from forecasting.core.errors import InputError
from forecasting.models.base import Fit, Model
from forecasting.models.sarima.average import SarimaAverage
from forecasting.models.smoothing import SteadyLevel
from forecasting.series import Series

# The weights are fixed, and tuned across many series: one series has too few errors to learn them from.
MEMBERS: dict[str, tuple[Model[Fit], float]] = {
    "SARIMA on the last period": (SarimaAverage(gamma=0.33, d=1), 0.45),
    "SARIMA on the last season": (SarimaAverage(gamma=0.33, d=0, seasonal_d=1), 0.35),
    "Steady level": (SteadyLevel(), 0.2),
}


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

    def _fit(self, series: Series) -> BlendFit:
        members = []
        for title, (model, weight) in MEMBERS.items():
            with suppress(InputError):
                members.append(Member(title, model.replace(adjust=False).fit(series), weight))
        driven = [member for member in members if series.drivers and isinstance(member.fit.model, SarimaAverage)]
        return BlendFit(series, rescaled(driven or members))
