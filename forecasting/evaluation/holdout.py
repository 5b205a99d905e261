"""The study's comparison: fit every method before the holdout, and score it at eight horizons."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import ceil

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.evaluation.metrics import naive_scale, score
from forecasting.evaluation.past_forecasts import long_table
from forecasting.models import COMPARED, Naive, SeasonalNaive
from forecasting.models.base import Fit, Model, fitted
from forecasting.models.forecast import Forecast
from forecasting.series import Series

BENCHMARKS = (Naive.name, SeasonalNaive.name)


def holdout_length(series: Series, asked: int | None = None) -> int:
    """By default two seasons (six periods without a season) or a quarter of the series, whichever is less."""
    if asked is None:
        return min(2 * series.season if series.season > 1 else 6, len(series) // 4)
    if not 0 < asked < len(series):
        raise InputError(
            f"A holdout of {series.frequency.count(asked)} needs at least {asked + 1} in the series, "
            f"which has {len(series)}. Shorten the holdout."
        )
    return asked


def horizons(holdout: int) -> list[int]:
    step = ceil(holdout / 8)
    return [*range(step, holdout, step), holdout]


@dataclass(frozen=True, eq=False)
class Comparison:
    series: Series
    holdout: int
    methods: tuple[str, ...]
    forecasts: dict[str, list[Forecast]]  # of each method that ran: one, or one a step
    descriptions: dict[str, str]
    failures: dict[str, str]  # the reason, for each method that could not run
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict, repr=False)

    @property
    def training(self) -> Series:
        return self.series.head(len(self.series) - self.holdout)

    @property
    def unscored(self) -> int:
        return int(np.count_nonzero(self.series.status[-self.holdout :]))

    def points(self, method: str) -> Floats:
        """NaN for a method that could not run."""
        if method in self.failures:
            return np.full(self.holdout, np.nan)
        return np.concatenate([forecast.point for forecast in self.forecasts[method]])

    def table_of(self, method: str) -> pd.DataFrame:
        """With ranges. They take four more fits to calibrate, so they are made only when asked for."""
        if method not in self._tables:
            # Copies, so that their paths are not kept.
            self._tables[method] = long_table(self.series, ((method, replace(each)) for each in self.forecasts[method]))
        return self._tables[method]

    @property
    def table(self) -> pd.DataFrame:
        return pd.concat([*map(self.table_of, self.forecasts)] or [long_table(self.series, [])], ignore_index=True)

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """A row for each method and horizon, over the periods up to that horizon. A failed method's are blank."""
        actual, scale = self.series.observed[-self.holdout :], naive_scale(self.training)
        rows = []
        for method in self.methods:
            forecast = self.points(method)
            rows += [
                {"method": method, "horizon": horizon, **score(actual[:horizon], forecast[:horizon], scale)}
                for horizon in horizons(self.holdout)
            ]
        return pd.DataFrame(rows)

    @cached_property
    def headline_metric(self) -> str:
        """MAPE, unless an actual of 0 leaves it undefined."""
        return "mape" if self.metrics.mape[self.metrics.horizon == self.holdout].notna().any() else "mae"

    @cached_property
    def best(self) -> str | None:
        """Over the whole holdout. A naive method keeps a tie, as it is no effort."""
        tied = [method for method, won in winners(self.by_horizon(self.headline_metric)).iloc[:, -1].items() if won]
        return min(tied, key=lambda method: method not in BENCHMARKS, default=None)

    def by_horizon(self, metric: str) -> pd.DataFrame:
        errors = self.metrics[metric].to_numpy().reshape(len(self.methods), -1)
        return pd.DataFrame(
            errors, pd.Index(self.methods, name="method"), pd.Index(horizons(self.holdout), name="horizon")
        )


def winners(errors: pd.DataFrame) -> pd.DataFrame:
    """True for the least error in each column, and for any that ties with it."""
    return errors.le(errors.min() * (1 + 1e-9))


def compare(
    series: Series, models: Iterable[Model[Fit]] | None = None, holdout: int | None = None, one_step: bool = False
) -> Comparison:
    """With `one_step` each period is forecast from the actuals before it, with parameters from training alone."""
    length = holdout_length(series, holdout)
    if not length:
        raise InputError(f"A comparison needs at least {series.frequency.count(4)}, and has {len(series)}.")
    cutoff, models = len(series) - length, list(COMPARED if models is None else models)
    histories = [series.head(known) for known in range(cutoff, len(series) if one_step else cutoff + 1)]
    forecasts, descriptions, failures = {}, {}, {}
    for model in models:
        try:
            fit = fitted(model, histories[0])
            forecasts[model.name] = [fit.forecast(1 if one_step else length, history) for history in histories]
            descriptions[model.name] = fit.description
        except InputError as error:
            failures[model.name] = str(error)
    names = tuple(model.name for model in models)
    return Comparison(series, length, names, forecasts, descriptions, failures)
