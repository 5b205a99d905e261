"""The study's comparison: fit every method before the holdout, and score it at eight horizons."""

from dataclasses import dataclass
from functools import partial
from math import ceil

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError, whole_number
from forecasting.evaluation.metrics import naive_scale, score
from forecasting.evaluation.past_forecasts import long_table
from forecasting.models import Naive, SeasonalNaive
from forecasting.models.base import Fit, as_series, fitted
from forecasting.models.forecast import Forecast
from forecasting.models.lineup import Models, keyed
from forecasting.models.rolling import Replay, Split, replay
from forecasting.series import Series

BENCHMARKS = (Naive.name, SeasonalNaive.name)
TIE = 1e-9  # errors this close, as a share, differ only by rounding
_HORIZONS = 8  # as in the study
_HOLDOUT_WITHOUT_SEASON = 6  # the M-competition's horizon for years
_SMALLEST_PART = 4  # the default holdout is at most one period in this many


def holdout_length(series: Series, asked: int | None = None) -> int:
    """Check a holdout, or choose two seasons (six periods without any) but at most a quarter of the series."""
    if asked is None:
        return min(2 * series.season if series.season > 1 else _HOLDOUT_WITHOUT_SEASON, len(series) // _SMALLEST_PART)
    if not 0 < whole_number(asked, "The holdout") < len(series):
        raise InputError(
            f"A holdout of {series.frequency.count(asked)} needs at least {asked + 1} in the series, "
            f"which has {len(series)}. Shorten the holdout."
        )
    return asked


def horizons(holdout: int) -> list[int]:
    step = ceil(holdout / _HORIZONS)
    return [*range(step, holdout, step), holdout]


@dataclass(frozen=True, eq=False)
class Comparison:
    series: Series
    holdout: int
    one_step: bool
    methods: tuple[str, ...]  # each model's key
    records: dict[str, Replay]  # of each that ran
    fits: dict[str, Fit]
    failures: dict[str, str]  # the reason, for each that could not run

    @property
    def training(self) -> Series:
        return self.series.head(len(self.series) - self.holdout)

    @property
    def tested(self) -> slice:
        """The periods that were forecast."""
        return slice(len(self.series) - self.holdout, None)

    def points(self, method: str) -> Floats:
        """Give a method's forecasts of the holdout, or NaN if it could not run."""
        return self.records[method].points.ravel() if method in self.records else np.full(self.holdout, np.nan)

    def table_of(self, *methods: str) -> pd.DataFrame:
        """Tabulate some methods' forecasts with ranges, which take four more fits and so are made only on demand."""
        return long_table(self.series, {method: self.records[method] for method in methods})

    @property
    def table(self) -> pd.DataFrame:
        return self.table_of(*self.records)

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

    def best(self, metric: str) -> str | None:
        """Name the best method over the whole holdout. A naive method keeps a tie, as it is no effort."""
        tied = [method for method, won in winners(self.by_horizon(metric)).iloc[:, -1].items() if won]
        return min(tied, key=lambda method: method not in BENCHMARKS, default=None)

    def errors(self, metric: str) -> pd.Series:
        """Return each method's error over the whole holdout."""
        return self.by_horizon(metric).iloc[:, -1]

    def by_horizon(self, metric: str) -> pd.DataFrame:
        errors = self.metrics[metric].to_numpy().reshape(len(self.methods), -1)
        return pd.DataFrame(
            errors, pd.Index(self.methods, name="method"), pd.Index(horizons(self.holdout), name="horizon")
        )


def winners(errors: pd.DataFrame) -> pd.DataFrame:
    """Mark the least error in each column, and any that ties with it."""
    return errors.le(errors.min() * (1 + TIE))


def compare(
    series: Series | pd.Series, models: Models | None = None, holdout: int | None = None, one_step: bool = False
) -> Comparison:
    """Score methods on a holdout. `one_step` forecasts each period from the actuals before it, without refitting."""
    series, lineup = as_series(series), keyed(models)
    length = holdout_length(series, holdout)
    if not length:
        needed = series.frequency.count(_SMALLEST_PART)
        raise InputError(f"A comparison needs at least {needed}, and has {len(series)}.")
    cutoff = len(series) - length
    split = Split(series, tuple(range(cutoff, len(series))), 1) if one_step else Split(series, (cutoff,), length)
    records, fits, failures = {}, {}, {}
    for key, model in lineup.items():
        try:
            fit = fitted(model, series.head(cutoff))
        except InputError as error:
            failures[key] = str(error)
            continue
        record = replay(split, partial(_carried_on, fit))
        if record.failures:
            failures[key] = record.failure
        else:
            records[key], fits[key] = record, fit
    return Comparison(series, length, one_step, tuple(lineup), records, fits, failures)


def _carried_on(fit: Fit, history: Series, horizon: int) -> Forecast:
    return fit.forecast(horizon, history)
