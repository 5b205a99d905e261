"""The two SARIMA specifications: orders as told, and orders by search."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from forecasting.arima.likelihood import Orders
from forecasting.arima.search import SPARE_VALUES, search, start_from
from forecasting.core.arrays import difference, present
from forecasting.core.errors import InputError
from forecasting.identification.boxcox import GAMMA_RANGE
from forecasting.identification.suggest import suggest
from forecasting.models.base import FitType, Model, fitted
from forecasting.models.sarima.fit import SarimaFit, Setup, describe
from forecasting.series import Series
from forecasting.structural.seasonal import fill

MAX_ORDER, MAX_SEASONAL_ORDER, MAX_D = 12, 3, 2
SHORTEST_WINDOW = 365  # enough for the highest orders on weekly data
_FILLED_SHARE = 0.1  # with more gaps than this, the filled values would steer the search
_WINDOW = 730  # two years of days say all that these models can learn, in a fraction of the time
Gamma = Annotated[float, Field(ge=GAMMA_RANGE[0], le=GAMMA_RANGE[1])]
Order = Annotated[int, Field(ge=0, le=MAX_ORDER)]
SeasonalOrder = Annotated[int, Field(ge=0, le=MAX_SEASONAL_ORDER)]
Differences = Annotated[int, Field(ge=0, le=MAX_D)]
SeasonalDifferences = Annotated[int, Field(ge=0, le=1)]


class _Regression(Model[FitType]):
    """Every SARIMA model takes a series' drivers as regressors, unless adjustment has taken their effect out."""

    @property
    def uses_drivers(self) -> bool:
        return True


class _Identified(_Regression[SarimaFit]):
    """One model, whose orders are read off a correlogram of the same values."""

    name = "sarima"
    title = "SARIMA"

    def usable_rows(self, series: Series) -> float:
        """Count the rows left at the highest d and D, so that every choice of them is made on the same values."""
        return len(present(difference(series.observed, MAX_D, int(series.season > 1), series.season)))


class Sarima(_Identified):
    """A SARIMA of exactly the given orders, with a mean only when d + D = 0. `shift` is automatic when None."""

    order: tuple[Order, Differences, Order] = (0, 1, 1)
    seasonal_order: tuple[SeasonalOrder, SeasonalDifferences, SeasonalOrder] = (0, 0, 0)
    gamma: Gamma = 1.0
    shift: float | None = None
    drift: bool = False
    window: int | None = Field(None, ge=SHORTEST_WINDOW)  # fit only this many of the latest observed values
    adjust: bool = False
    calibrate: bool = False

    @property
    def description(self) -> str:
        return describe(self.order, self.seasonal_order if any(self.seasonal_order) else None, self.gamma, self.drift)

    @property
    def label(self) -> str:
        parts = [self.description]
        if self.shift is not None and self.gamma != 1:
            parts.append(f"shift {self.shift:g}")
        if self.window:
            parts.append(f"latest {self.window} values")
        if self.adjust:
            parts.append("adjusted")
        return ", ".join(parts)

    def minimum_length(self, season: int) -> int:
        (p, d, q), (seasonal_p, seasonal_d, seasonal_q) = self.order, self.seasonal_order
        terms = p + q + seasonal_p + seasonal_q + self.drift + (d + seasonal_d == 0)
        reach = max(seasonal_p, seasonal_q) * season + 1  # a term needs at least one pair of values at its lag
        return d + seasonal_d * season + max(terms + SPARE_VALUES, reach)

    def _fit(self, series: Series) -> SarimaFit:
        (p, d, q), (seasonal_p, seasonal_d, seasonal_q) = self.order, self.seasonal_order
        if series.season == 1 and any(self.seasonal_order):
            raise InputError("A yearly series has no seasons. Set the seasonal orders P, D and Q to 0.")
        series.require(self.minimum_length(series.season) + len(series.drivers), self.title)
        setup = Setup.of(series, self.gamma, self.shift, d, seasonal_d, self.drift, self.window)
        return _estimated(series, setup, Orders(p, q, seasonal_p, seasonal_q))


class SuggestedSarima(_Regression[FitType]):
    """A SARIMA model whose γ, d and D are suggested from the series where they are None."""

    gamma: Gamma | None = None
    shift: float | None = None
    d: Differences | None = None
    seasonal_d: SeasonalDifferences | None = None

    def minimum_length(self, season: int) -> int:
        return max(self.d or 0, 1) + (self.seasonal_d or 0) * season + SPARE_VALUES + 1

    def setups(self, series: Series) -> list[Setup]:
        """Give the setup without drift and, where drift is possible, the one with it."""
        series.require(self.minimum_length(series.season) + len(series.drivers), self.title)
        gamma, d, seasonal_d = suggest(series, self.gamma, self.d, self.seasonal_d, self.shift)
        drifts = (False, True) if d + seasonal_d == 1 else (False,)
        return [Setup.of(series, gamma, self.shift, d, seasonal_d, drift, _WINDOW) for drift in drifts]


class AutoSarima(SuggestedSarima[SarimaFit], _Identified):
    """A SARIMA whose orders are searched by AICc, among models whose AR terms are stationary."""

    def _fit(self, series: Series) -> SarimaFit:
        setups, ranking = self.setups(series), _for_ranking(series)
        likelihoods = [setup.likelihood(ranking) for setup in setups]
        fits = (
            _estimated(series, setups[likelihoods.index(candidate.likelihood)], candidate.orders)
            for candidate in search(likelihoods)
            if candidate.is_stationary
        )
        return next(fit for fit in fits if fit.estimate.is_stationary)  # the candidate without terms always is

    def specification(self, training: Series) -> Sarima:
        """Return the model with nothing left to suggest or search."""
        return specification_of(fitted(self, training))


def _for_ranking(series: Series) -> Series:
    """Fill a few gaps, which slow the filter several times over, while orders or starting points are compared."""
    if 0 < len(series) - series.observed_count <= _FILLED_SHARE * len(series):
        return replace(series, values=fill(series.observed, series.season), settled=True)
    return series


def _estimated(series: Series, setup: Setup, orders: Orders) -> SarimaFit:
    """Fit given orders. Every fit comes this way, so that told and searched orders give the same estimates."""
    ranking = _for_ranking(series)
    starts = None if ranking is series else [start_from(setup.likelihood(ranking).maximise(orders), orders)]
    return SarimaFit(series, setup, setup.likelihood(series).maximise(orders, starts))


def specification_of(fit: SarimaFit) -> Sarima:
    """Return the explicit model that gives this very fit on the same series."""
    model, setup = fit.model, fit.setup
    return Sarima(
        order=fit.order,
        seasonal_order=fit.seasonal_order,
        gamma=fit.gamma,
        shift=model.shift if isinstance(model, Sarima | AutoSarima) else None,
        drift=setup.drift,
        window=setup.window if setup.window and fit.series.observed_count > setup.window else None,
        adjust=fit.cleaning is not None,
    )
