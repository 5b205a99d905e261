"""The data and every setting, as one frozen value. Pages edit it, and every result is a function of it."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, Field, InstanceOf

from forecasting.adjustment.cleaning import clean
from forecasting.analysis.edits import Edits
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.core.frozen import Frozen
from forecasting.evaluation.backtest import Backtest, backtest
from forecasting.evaluation.holdout import Comparison, compare, holdout_length
from forecasting.identification.suggest import Choice, suggest
from forecasting.models import COMPARED, DEFAULT_METHOD, METHODS, AutoSarima, MovingAverage, NeuralNetwork, Sarima
from forecasting.models.advisor.model import Advice, Advisor
from forecasting.models.base import MAX_HORIZON, Fit, Model, fitted
from forecasting.models.forecast import Forecast
from forecasting.models.sarima.model import Differences, Gamma, Order, SeasonalDifferences, SeasonalOrder
from forecasting.planning.hold import hold_column_of
from forecasting.planning.plan import Issued, Plan
from forecasting.series import Series
from forecasting.series.dataset import Dataset
from forecasting.series.hierarchy import contained_in
from forecasting.series.totals import total

ModelType = TypeVar("ModelType", bound=Model[Fit])
STUDY = {
    "holdout": 24,
    "gamma": 0.33,
    "shift": None,
    "d": 1,
    "seasonal_d": 1,
    "orders": (2, 0, 0, 2),
    "network": NeuralNetwork(lags="season", hidden=6, train_share=60, plain=True),
    "average": MovingAverage(n=6),
    "one_step": False,
    "adjust": False,
}
_TUNING = {
    "gamma": "γ",
    "shift": "shift",
    "d": "d",
    "seasonal_d": "D",
    "orders": "SARIMA orders",
    "network": "network",
    "average": "moving average",
    "holdout": "holdout",
    "one_step": "one step ahead",
    "adjust": "no adjustment",
}
_METHOD_SETTINGS = {
    "sarima": ("holdout", "gamma", "shift", "d", "seasonal_d", "orders"),
    "ann": ("network",),
    "sma": ("average",),
}
STUDY_CANDIDATES = tuple(
    Sarima(order=order, seasonal_order=seasonal_order, gamma=0.33)
    for order, seasonal_order in (
        ((2, 1, 0), (0, 0, 2)),
        ((0, 1, 1), (0, 1, 0)),
        ((2, 1, 0), (0, 1, 3)),
        ((2, 1, 0), (0, 1, 2)),
    )
)


def _known_method(name: str) -> str:
    if name not in METHODS and name != "auto":
        raise ValueError(f"{name} is not one of the methods: auto, {', '.join(METHODS)}.")
    return DEFAULT_METHOD if name == "auto" else name


Method = Annotated[str, AfterValidator(_known_method)]


class Analysis(Frozen):
    """A setting of None is automatic."""

    dataset: InstanceOf[Dataset]
    selection: tuple[str, ...] = ()  # several are added up; none means the dataset's default
    edits: tuple[Edits, ...] = ()
    holdout: int | None = Field(None, ge=1, le=MAX_HORIZON)
    gamma: Gamma | None = None
    shift: float | None = None
    d: Differences | None = None
    seasonal_d: SeasonalDifferences | None = None
    orders: tuple[Order, Order, SeasonalOrder, SeasonalOrder] | None = None  # p, q, P, Q
    pinned: tuple[Sarima, ...] = ()
    network: NeuralNetwork = NeuralNetwork()
    average: MovingAverage = MovingAverage()
    adjust: bool = True
    one_step: bool = False
    added: tuple[Method, ...] = ()  # to the comparison
    horizon: int = Field(12, ge=1, le=MAX_HORIZON)
    method: Method = DEFAULT_METHOD
    plan: Plan = Plan()
    issued: tuple[Issued, ...] = ()
    portfolio: tuple[str, ...] = ()  # none means every series like the selected one
    groups: tuple[tuple[str, str], ...] = ()  # a series, and its group in the portfolio

    @property
    def names(self) -> tuple[str, ...]:
        return self.selection or self.dataset.default or (self.dataset.series[0].name,)

    @property
    def name(self) -> str:
        if len(self.names) == 1:
            return self.names[0]
        return self.dataset.title if set(self.names) == set(self.dataset.default) else " + ".join(sorted(self.names))

    def edits_of(self, name: str) -> Edits:
        return next((edits for edits in self.edits if edits.name == name), Edits(name=name))

    def with_edits(self, edits: Edits) -> Self:
        return self.replace(edits=(*(other for other in self.edits if other.name != edits.name), edits))

    @property
    def total_is_edited(self) -> bool:
        edits = self.edits_of(self.name)
        return len(self.names) > 1 and bool(edits.values or edits.statuses or edits.events)

    def with_plan(self, **changes: Any) -> Self:
        return self.replace(plan=self.plan.replace(**changes))

    def hold_source(self, name: str) -> str:
        """The series that has a volume's win or hold: as chosen, or else its one plain match. Empty if it is typed."""
        chosen = dict(self.plan.hold_sources).get(name)
        return hold_column_of(self.dataset, name) if chosen is None else chosen

    def alone(self, name: str) -> Self:
        """Of one series, with only the data that it needs: small to send to a worker, and a key for its results."""
        needed = [name, *self.edits_of(name).drivers, self.hold_source(name)]
        dataset = Dataset(tuple(self.dataset[each] for each in dict.fromkeys(needed) if each in self.dataset))
        edits = [each for each in self.edits if each.name in dataset]
        return self.replace(
            dataset=dataset, selection=(name,), edits=edits, pinned=(), issued=(), portfolio=(), groups=()
        )

    def for_forecast(self, horizon: int) -> "Analysis":
        """Without the settings that cannot change the chosen method's forecast."""
        kept = ("dataset", "selection", "edits", "adjust", "method", *_METHOD_SETTINGS.get(self.method, ()))
        return Analysis(horizon=horizon, **{name: getattr(self, name) for name in kept})

    def member(self, name: str) -> Series:
        return _edited(self.dataset[name], self.edits_of(name))

    @cached_property
    def series(self) -> Series:
        alone, edits = self._without_drivers(), self.edits_of(self.name)
        drivers = tuple(self.member(name) for name in edits.drivers if name in self.dataset)
        return edits.drive(alone, drivers) if drivers else alone

    def _without_drivers(self) -> Series:
        if len(self.names) == 1:
            return self.member(self.name)
        for name in self.selection:
            if inside := contained_in(self.dataset, name).intersection(self.names):
                raise InputError(f"{name} already includes {min(inside)}. Remove one of them from the total.")
        return _edited(_total(tuple(map(self.member, self.names)), self.name), self.edits_of(self.name))

    @property
    def holdout_length(self) -> int:
        return holdout_length(self.series, self.holdout)

    @cached_property
    def training(self) -> Series:
        return self.series.head(len(self.series) - self.holdout_length)

    @property
    def identified(self) -> Series:
        """The training data as SARIMA sees it."""
        return clean(self.training).series if self.adjust else self.training

    def as_set(self, model: ModelType) -> ModelType:
        return model if self.adjust else model.replace(adjust=False)

    @property
    def choice(self) -> Choice:
        """γ, d and D as set, with the rest suggested from the training data."""
        return _suggested(self.identified, self.gamma, self.d, self.seasonal_d, self.shift)

    @property
    def suggestion(self) -> Choice:
        return _suggested(self.identified, None, None, None, self.shift)

    @property
    def searched_sarima(self) -> AutoSarima:
        return AutoSarima(gamma=self.gamma, shift=self.shift, d=self.d, seasonal_d=self.seasonal_d, adjust=self.adjust)

    @property
    def sarima_at_choice(self) -> AutoSarima:
        """For backtests that judge γ, d and D: those stay as shown, and only the orders are searched."""
        return self.searched_sarima.replace(**self.choice._asdict())

    @property
    def sarima(self) -> Sarima | AutoSarima:
        if self.orders is None:
            return self.searched_sarima
        (p, q, seasonal_p, seasonal_q), (gamma, d, seasonal_d) = self.orders, self.choice
        seasonal_order = (seasonal_p, seasonal_d, seasonal_q) if self.series.season > 1 else (0, 0, 0)
        return Sarima(
            order=(p, d, q),
            seasonal_order=seasonal_order,
            gamma=gamma,
            shift=self.shift,
            adjust=self.adjust,
            calibrate=True,
        )

    def with_pinned(self, models: Iterable[Sarima]) -> Self:
        return self.replace(pinned=tuple(dict.fromkeys((*self.pinned, *models))))

    def sarima_as_fitted(self) -> Sarima:
        """The current model with nothing left to search, so that it stays the same when settings move."""
        fit = fitted(self.sarima, self.training)
        return Sarima(
            order=fit.order,
            seasonal_order=fit.seasonal_order,
            gamma=fit.gamma,
            shift=self.shift,
            drift=fit.setup.drift,
            adjust=self.adjust,
        )

    @property
    def models(self) -> dict[str, Model[Fit]]:
        chosen = (*METHODS.values(), self.sarima, self.network, self.average)
        return {model.name: self.as_set(model) for model in chosen}

    @property
    def compared(self) -> tuple[Model[Fit], ...]:
        usual = {model.name for model in COMPARED}
        return tuple(model for name, model in self.models.items() if name in usual or name in self.added)

    @property
    def follows_study(self) -> bool:
        return all(getattr(self, setting) == value for setting, value in STUDY.items())

    @property
    def set_by_hand(self) -> list[str]:
        return [title for name, title in _TUNING.items() if getattr(self, name) != Analysis.model_fields[name].default]

    def with_study(self, follow: bool = True) -> Self:
        return self.replace(**(STUDY if follow else {name: Analysis.model_fields[name].default for name in STUDY}))

    def comparison(self, methods: Iterable[str] = ()) -> Comparison:
        return _compared(
            self.series, tuple(map(self.models.get, methods)) or self.compared, self.holdout, self.one_step
        )

    def backtest(self, progress: Callable[[float], object] = lambda done: None) -> Backtest:
        return backtest(self.series, self.compared, progress=progress)

    def advice(self) -> Advice:
        return fitted(self.as_set(Advisor()), self.series)

    def final_fit(self) -> Fit:
        """The chosen method, refitted on all the data."""
        return fitted(self.models[self.method], self.series)

    def forecast(self) -> Forecast:
        return _forecast(self.final_fit(), self.horizon)


# Keyed by whole content, so a result is shared only between identical inputs.
_edited = lru_cache(maxsize=256)(lambda series, edits: edits.apply(series))
_total = lru_cache(maxsize=32)(total)
_suggested = lru_cache(maxsize=256)(suggest)
_compared = lru_cache(maxsize=32)(compare)
_forecast = lru_cache(maxsize=8)(lambda fit, horizon: fit.forecast(horizon))
