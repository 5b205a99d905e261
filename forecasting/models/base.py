"""What every method is: a model is a specification, fitting it gives a fit, and a fit gives forecasts."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Generic, TypeVar

import numpy as np
import pandas as pd

from forecasting.arrays import Floats
from forecasting.errors import InputError
from forecasting.frozen import Frozen
from forecasting.models.forecast import Forecast
from forecasting.series import Series

MAX_HORIZON = 1100


@dataclass(frozen=True, eq=False)
class Fit(ABC):
    """Parameters learnt from `series`."""

    series: Series

    @property
    @abstractmethod
    def description(self) -> str:
        """The fitted model in a few words."""

    @abstractmethod
    def simulate(self, history: Series, shocks: Floats) -> Floats:
        """A path on from `history` for each row of standard normal shocks. Zeros give the point forecast."""

    def forecast(self, horizon: int, history: Series | None = None) -> Forecast:
        """From the end of the fitted series or, with the same parameters, from the end of a longer `history`."""
        if not 1 <= horizon <= MAX_HORIZON:
            raise InputError(f"The horizon must be between 1 and {MAX_HORIZON:,} periods.")
        past = self.series if history is None else history
        floor = 0.0 if np.nanmin(past.observed) >= 0 else -np.inf

        def simulate(shocks: Floats) -> Floats:
            paths = np.maximum(self.simulate(past, shocks), floor)
            paths[:, : past.closed_ahead(horizon)] = 0
            return paths

        return Forecast(past.future(horizon), simulate(np.zeros((1, horizon)))[0], simulate)


FitType = TypeVar("FitType", bound=Fit, covariant=True)


class Model(Frozen, Generic[FitType]):
    name: ClassVar[str]  # as on the command line
    title: ClassVar[str]

    def minimum_length(self, season: int) -> int:
        """The fewest observed periods that it can be fitted to."""
        return 1

    @abstractmethod
    def _fit(self, series: Series) -> FitType: ...

    def fit(self, data: Series | pd.Series) -> FitType:
        series = data if isinstance(data, Series) else Series.from_pandas(data)
        series.require(self.minimum_length(series.season), self.title)
        return self._fit(series)


@lru_cache(maxsize=256)
def _remembered_fit(model: Model[Fit], series: Series) -> Fit:
    return model.fit(series)


def fitted(model: Model[FitType], series: Series) -> FitType:
    """`model.fit`, remembered by the whole content of both, so that pages, backtests and exports share fits."""
    return _remembered_fit(model, series)  # type: ignore[return-value]
