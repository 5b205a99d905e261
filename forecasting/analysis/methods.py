"""The model that each method's settings specify."""

import pandas as pd

from forecasting.analysis.settings import SarimaSettings, Tuning
from forecasting.core.caching import remembered
from forecasting.evaluation.holdout import holdout_length
from forecasting.identification.suggest import Choice, suggest
from forecasting.models import METHODS, AutoSarima, MovingAverage, NeuralNetwork, Sarima
from forecasting.models.base import Fit, Model, as_series, fitted
from forecasting.models.sarima.fit import SarimaFit
from forecasting.series import Series
from forecasting.structural.cleaning import Cleaning

_suggested = remembered(256)(suggest)
_head = remembered(32)(Series.head)  # so that its statuses are detected once


def training_of(series: Series, holdout: int | None) -> Series:
    """Cut the holdout off a series. A holdout of None is the usual one."""
    return series if holdout == 0 else _head(series, len(series) - holdout_length(series, holdout))


class TunedSarima(Model[SarimaFit]):
    """Settles γ, d, D and the orders on the training data, as Identify and Models show them, and fits all the data."""

    name = Sarima.name
    title = Sarima.title

    settings: SarimaSettings = SarimaSettings()
    holdout: int | None = None  # 0 settles them on all the data that it is fitted to

    @property
    def uses_drivers(self) -> bool:
        return True

    def cleaning_of(self, series: Series) -> Cleaning | None:
        return AutoSarima(adjust=self.adjust).cleaning_of(series)

    def identified(self, training: Series) -> Series:
        """Return the values that the plots are drawn from and the model is fitted to."""
        cleaning = self.cleaning_of(training.completed)
        return cleaning.series if cleaning else training.completed

    def choice(self, training: Series) -> Choice:
        """Give γ, d and D as set, with the rest suggested."""
        given = self.settings
        return _suggested(self.identified(training), given.gamma, given.d, given.seasonal_d, given.shift)

    def specification(self, training: Series) -> Sarima:
        """Return the model with nothing left to suggest or search."""
        given, (gamma, d, seasonal_d) = self.settings, self.choice(training)
        if given.orders is None:
            search = AutoSarima(gamma=gamma, shift=given.shift, d=d, seasonal_d=seasonal_d, adjust=self.adjust)
            return search.specification(training)
        p, q, seasonal_p, seasonal_q = given.orders
        return Sarima(
            order=(p, d, q),
            seasonal_order=(seasonal_p, seasonal_d, seasonal_q) if training.season > 1 else (0, 0, 0),
            gamma=gamma,
            shift=given.shift,
            drift=given.drift and d + seasonal_d == 1,
            window=given.window,
            adjust=self.cleaning_of(training.completed) is not None,
        )

    def _fit(self, series: Series) -> SarimaFit:
        specification = self.specification(training_of(series, self.holdout))
        return fitted(specification.replace(calibrate=self.calibrate), series)

    def fit(self, data: Series | pd.Series) -> SarimaFit:
        return self._fit(as_series(data))  # the specification adjusts the values itself


def sarima_of(tuning: Tuning) -> TunedSarima:
    adjust = tuning.adjust if tuning.sarima.adjust is None else tuning.sarima.adjust
    return TunedSarima(settings=tuning.sarima.replace(adjust=None), holdout=tuning.holdout, adjust=adjust)


def model_of(tuning: Tuning, method: str) -> Model[Fit]:
    """Return the model that makes any series' final forecast by that method."""
    if method == Sarima.name:
        return sarima_of(tuning)
    tuned: dict[str, Model[Fit]] = {NeuralNetwork.name: tuning.network, MovingAverage.name: tuning.average}
    model = tuned.get(method, METHODS[method])
    return model if tuning.adjust else model.replace(adjust=False)
