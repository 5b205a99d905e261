"""A fitted SARIMA model, reported in the units of the textbook transform."""

from dataclasses import dataclass
from math import log
from typing import Self

import numpy as np
import pandas as pd

from forecasting.arima.likelihood import BLOCKS, Differencing, Likelihood, Optimum
from forecasting.arima.predictor import Predictor
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.identification.boxcox import BoxCox
from forecasting.identification.correlogram import LjungBox, ljung_box
from forecasting.models.normal import NormalFit
from forecasting.series import Series
from forecasting.structural.drivers import driver_values


@dataclass(frozen=True)
class Setup:
    """All that comes before the ARMA orders. Likelihoods, and so AIC, compare only within one setup."""

    transform: BoxCox
    differencing: Differencing
    drift: bool
    drivers: tuple[str, ...]
    window: int | None  # use only this many of the latest observed values

    @classmethod
    def of(
        cls, series: Series, gamma: float, shift: float | None, d: int, seasonal_d: int, drift: bool, window: int | None
    ) -> Self:
        drivers = tuple(driver.name for driver in series.drivers)
        return cls(
            BoxCox.of(series.observed, gamma, shift), Differencing(d, seasonal_d, series.season), drift, drivers, window
        )

    @property
    def terms(self) -> list[str]:
        """The regressors' names. Drift is last, so that estimates with it and without can share one table of them."""
        terms = [] if self.differencing.lost else ["intercept"]
        terms += [f"driver {name}" for name in self.drivers]
        return [*terms, "drift"] if self.drift else terms

    def inputs(self, series: Series, horizon: int = 0) -> tuple[Floats, Floats]:
        """Return the transformed values from the first observed one on, and the regressors through the horizon."""
        values = self.transform.apply(series.observed)
        first = int(np.flatnonzero(~np.isnan(values))[-(self.window or 0) :][0])
        time = np.arange(first + 1.0, len(values) + horizon + 1)
        drivers = {driver.name: driver for driver in series.drivers}
        regressors = [] if self.differencing.lost else [np.ones(len(time))]
        regressors += [driver_values(drivers[name], series.start + first, len(time)) for name in self.drivers]
        if self.drift:
            regressors.append(time)
        return values[first:], np.array(regressors).reshape(-1, len(time))

    def likelihood(self, series: Series) -> Likelihood:
        return Likelihood(*self.inputs(series), self.differencing)

    def predictor(self, history: Series, horizon: int) -> Predictor:
        return Predictor(*self.inputs(history, horizon), self.differencing, horizon)


@dataclass(frozen=True, eq=False)
class SarimaFit(NormalFit):
    setup: Setup
    estimate: Optimum

    @property
    def order(self) -> tuple[int, int, int]:
        return self.estimate.orders.p, self.setup.differencing.d, self.estimate.orders.q

    @property
    def seasonal_order(self) -> tuple[int, int, int]:
        return self.estimate.orders.seasonal_p, self.setup.differencing.seasonal_d, self.estimate.orders.seasonal_q

    @property
    def gamma(self) -> float:
        return self.setup.transform.gamma

    @property
    def description(self) -> str:
        seasonal_order = self.seasonal_order if any(self.seasonal_order) else None
        return describe(self.order, seasonal_order, self.gamma, self.setup.drift)

    @property
    def loglik(self) -> float:
        """The log-likelihood of the transformed series, as R and statsmodels report it."""
        return self.estimate.loglik - self.estimate.likelihood.count * log(self.setup.transform.stretch)

    @property
    def parameter_count(self) -> int:
        """The number of coefficients, and one for σ."""
        return self.estimate.coefficient_count + 1

    @property
    def aic(self) -> float:
        return 2 * (self.parameter_count - self.loglik)

    @property
    def bic(self) -> float:
        return self.parameter_count * log(self.estimate.likelihood.count) - 2 * self.loglik

    @property
    def sigma(self) -> float:
        return self.estimate.sigma * self.setup.transform.stretch

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """Estimate, standard error and t ratio by term, with R's names and signs."""
        estimate, transform = self.estimate, self.setup.transform
        blocks = zip(BLOCKS, estimate.orders, strict=True)
        names = [f"{block}{lag}" for block, order in blocks for lag in range(1, order + 1)]
        terms = [self.setup.terms[row] for row in estimate.likelihood.kept]
        table = pd.DataFrame(
            {"estimate": np.r_[estimate.coefficients, estimate.slopes], "standard_error": estimate.standard_errors()},
            pd.Index(names + terms, name="term", dtype=str),
        )
        table.loc[terms] *= transform.stretch
        if "intercept" in terms:
            table.loc["intercept", "estimate"] += transform.textbook(np.zeros(1))[0]
        return table.assign(t_ratio=table.estimate / table.standard_error)

    @cached_property
    def residuals(self) -> pd.Series:
        """The residuals, with NaN where not observed. The periods that differencing uses up are left out."""
        values = self.estimate.residuals * self.setup.transform.stretch
        return pd.Series(values, self.series.periods[-len(values) :])

    @property
    def ljung_box(self) -> LjungBox:
        return ljung_box(self.estimate.residuals, self.series.season, sum(self.estimate.orders))

    def mean(self, history: Series, horizon: int) -> Floats:
        return self.setup.predictor(history, horizon).mean(self.estimate)

    def error_factor(self, history: Series, horizon: int) -> Floats:
        return self.setup.predictor(history, horizon).error_factor(self.estimate)

    def untransformed(self, values: Floats) -> Floats:
        return self.setup.transform.invert(values)


def describe(order: tuple[int, ...], seasonal_order: tuple[int, ...] | None, gamma: float, drift: bool) -> str:
    orders = f"SARIMA{order}{seasonal_order}" if seasonal_order else f"ARIMA{order}"
    return f"{orders.replace(' ', '')}{' with drift' if drift else ''}, γ = {gamma:g}"
