"""What a series would have been without the changes that have begun in its actuals. See docs/scenarios.md."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecasting.analysis.correlation import correlated_shocks
from forecasting.core.arrays import Floats, Mask, runs
from forecasting.models.base import MAX_HORIZON, Fit, Model, fitted
from forecasting.planning.ledger import Ledger
from forecasting.series import Series

_LEAST_LEFT = 0.1  # of a period's amount. With less, such as in a closure, it says nothing of what it would have been.
Spans = tuple[tuple[int, int], ...]


def settled(periods: int, series: Series) -> float:
    """How far the actuals have taken over from what was known before a change: 0 in its first year, 1 after two."""
    return float(np.clip(periods / series.frequency.per_year - 1, 0, 1))


class Trace(NamedTuple):
    """What a change is assumed to have done to each past period."""

    touched: Mask
    factors: Floats | float = 1.0
    taken: Floats | float = 0.0


@dataclass(frozen=True, eq=False)
class Counterfactual:
    ledger: Ledger
    watched: Mask  # the past periods that were forecast from before their change
    expected: Floats  # that forecast, a column for each of them
    expected_paths: Floats


def _cut(series: Series, length: int) -> Series:
    """Unlike `head`, it keeps the drivers' later values, which are known."""
    return series if length == len(series) else replace(series, values=series.values[:length], reopens=None)


def _ahead(model: Model[Fit], series: Series, stop: int, correlated: bool) -> tuple[Floats, Floats]:
    """The point and the paths from the series' end to position `stop`. Past the longest horizon, a year repeats."""
    fit, year = fitted(model, series), series.frequency.year_lag
    steps = np.arange(len(series), stop) - len(fit.source)
    steps -= year * -((MAX_HORIZON - 1 - steps) // year).clip(max=0)
    horizon = int(steps.max()) + 1
    forecast = fit.forecast(horizon)
    paths: Any = (
        forecast.simulate(correlated_shocks(fit.source, horizon)).astype(np.float32) if correlated else forecast.paths
    )
    return forecast.point[steps], paths[:, steps]


def _with_gaps(series: Series, periods: pd.PeriodIndex) -> Series:
    values = np.where(series.periods.isin(periods), np.nan, series.values)
    return replace(series, values=values, volume=series.volume and _with_gaps(series.volume, periods))


def _forecast_across(model: Model[Fit], series: Series, spans: Spans, horizon: int, correlated: bool) -> Counterfactual:
    """Each span is forecast from before it, and is a gap to all that comes later."""
    known, watched = len(series), np.zeros(len(series), bool)
    values, past_paths, gapped, future = series.amounts.copy(), [], series, None
    for start, stop in spans:
        point, paths = _ahead(model, _cut(gapped, start), stop + horizon * (stop == known), correlated)
        values[start:stop], watched[start:stop] = point[: stop - start], True
        past_paths.append(paths[:, : stop - start])
        gapped = _with_gaps(gapped, series.periods[start:stop])
        future = (point[stop - start :], paths[:, stop - start :]) if stop == known else None
    point, paths = future or _ahead(model, gapped, known + horizon, correlated)
    history = Series(series.name, series.start, values, series.unit, keys=series.keys)
    return Counterfactual(
        Ledger(history, point, paths), watched, values[watched], np.hstack([paths[:, :0], *past_paths])
    )


# A total has many parts, whose paths are small. Those of a series on its own are not.
_of_part, _of_series = lru_cache(maxsize=256)(_forecast_across), lru_cache(maxsize=8)(_forecast_across)


def without(
    model: Model[Fit], series: Series, traces: Sequence[Trace], horizon: int, correlated: bool
) -> Counterfactual:
    """A young change's periods are forecast from before it. An old one is taken out of them, as it is assumed."""
    needed = max(model.minimum_length(series.season), series.season)

    def weight(trace: Trace) -> float:
        if np.count_nonzero(series.status[: trace.touched.argmax()] == 0) < needed:
            return 1.0  # nothing to forecast from
        return settled(int(trace.touched.sum()), series) * bool(np.min(trace.factors) >= _LEAST_LEFT)

    def view(old: Sequence[bool]) -> Counterfactual:
        values, hidden = series.values, np.zeros(len(series), bool)
        for trace, is_old in zip(traces[::-1], old[::-1], strict=True):
            if is_old:
                values = (values + trace.taken) / np.where(np.less(trace.factors, _LEAST_LEFT), 1, trace.factors)
            else:
                hidden |= trace.touched
        own = replace(series, values=values, market=None, volume=None) if any(old) else series
        spans = tuple((int(start), int(stop)) for start, stop in runs(hidden))
        return (_of_part if correlated else _of_series)(model, own, spans, horizon, correlated)

    weights = list(map(weight, traces))
    young = view([each == 1 for each in weights])
    if not (share := max((each for each in weights if each < 1), default=0)):
        return young
    first, second = young.ledger, view([each > 0 for each in weights]).ledger
    values, paths = (
        first.values + share * (second.values - first.values),
        first.paths + share * (second.paths - first.paths),
    )
    return replace(young, ledger=first.with_values(values, paths))
