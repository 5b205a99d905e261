"""An analysis' settings, grouped by what they configure. A setting of None is automatic."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field

from forecasting.core.frozen import Frozen
from forecasting.models import DEFAULT_METHOD, METHODS, MovingAverage, NeuralNetwork, Sarima
from forecasting.models.base import MAX_HORIZON, checked_horizon
from forecasting.models.sarima.model import (
    SHORTEST_WINDOW,
    Differences,
    Gamma,
    Order,
    SeasonalDifferences,
    SeasonalOrder,
)


def _known_method(name: str) -> str:
    if name not in METHODS and name != "auto":
        raise ValueError(f"{name} is not one of the methods: auto, {', '.join(METHODS)}.")
    return DEFAULT_METHOD if name == "auto" else name


Method = Annotated[str, AfterValidator(_known_method)]
Horizon = Annotated[int, AfterValidator(checked_horizon)]


class SarimaSettings(Frozen):
    gamma: Gamma | None = Field(None, title="γ")
    shift: float | None = Field(None, title="shift")
    d: Differences | None = Field(None, title="d")
    seasonal_d: SeasonalDifferences | None = Field(None, title="D")
    orders: tuple[Order, Order, SeasonalOrder, SeasonalOrder] | None = Field(None, title="SARIMA orders")  # p, q, P, Q
    adjust: bool | None = Field(None, title="SARIMA's adjustment")  # None follows the setting of all the methods
    # These two are the search's to choose, and so apply only with orders by hand.
    drift: bool = False
    window: int | None = Field(None, ge=SHORTEST_WINDOW)

    @classmethod
    def of(cls, model: Sarima) -> Self:
        (p, d, q), (seasonal_p, seasonal_d, seasonal_q) = model.order, model.seasonal_order
        same = model.model_dump(include={"gamma", "shift", "adjust", "drift", "window"})
        return cls(d=d, seasonal_d=seasonal_d, orders=(p, q, seasonal_p, seasonal_q), **same)


class Tuning(Frozen):
    """How the methods are specified and tested."""

    sarima: SarimaSettings = SarimaSettings()
    network: NeuralNetwork = Field(NeuralNetwork(), title="network")
    average: MovingAverage = Field(MovingAverage(), title="moving average")
    holdout: int | None = Field(None, ge=1, le=MAX_HORIZON, title="holdout")
    one_step: bool = Field(False, title="one step ahead")
    metric: Literal["mse", "rmse", "mae", "mape", "smape", "mase"] = Field("mape", title="error measure")
    adjust: bool = Field(True, title="adjustment")

    def differences_from(self, other: "Tuning") -> list[str]:
        """List the titles of the settings that differ from another tuning's."""
        return [
            field.title
            for ours, theirs in ((self.sarima, other.sarima), (self, other))
            for name, field in type(ours).model_fields.items()
            if field.title and ours.fields[name] != theirs.fields[name]
        ]

    def only_for(self, method: str) -> "Tuning":
        """Drop the settings that cannot change that method's forecast."""
        match method:
            case Sarima.name:  # what is automatic is settled on what the holdout leaves
                return Tuning(adjust=self.adjust, sarima=self.sarima, holdout=self.holdout)
            case NeuralNetwork.name:
                return Tuning(adjust=self.adjust, network=self.network)
            case MovingAverage.name:
                return Tuning(adjust=self.adjust, average=self.average)
        return Tuning(adjust=self.adjust)


class Rivals(Frozen):
    """What is compared besides the usual methods."""

    pinned: tuple[Sarima, ...] = ()
    added: tuple[Method, ...] = ()

    def with_pinned(self, models: Iterable[Sarima]) -> Self:
        return self.replace(pinned=tuple(dict.fromkeys((*self.pinned, *models))))

    def without(self, model: Sarima) -> Self:
        return self.replace(pinned=[pin for pin in self.pinned if pin != model])


class PortfolioSettings(Frozen):
    series: tuple[str, ...] = ()  # none means every series like the selected one


# The Iowa study's choices for slot coin-in, and the candidates that it weighed.
_GAMMA = 0.33
STUDY = Tuning(
    sarima=SarimaSettings(gamma=_GAMMA, d=1, seasonal_d=1, orders=(2, 0, 0, 2)),
    network=NeuralNetwork(lags="season", hidden=6, train_share=60, plain=True),
    average=MovingAverage(n=6),
    holdout=24,
    adjust=False,
)
STUDY_CANDIDATES = tuple(
    Sarima(order=order, seasonal_order=seasonal_order, gamma=_GAMMA)
    for order, seasonal_order in (
        ((2, 1, 0), (0, 0, 2)),
        ((0, 1, 1), (0, 1, 0)),
        ((2, 1, 0), (0, 1, 3)),
        ((2, 1, 0), (0, 1, 2)),
    )
)
