"""What a series would have been without the changes that have begun in its actuals. See docs/reference/scenarios.md."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Mask, ratio, runs
from forecasting.core.caching import remembered
from forecasting.market.forecasts import paths_of
from forecasting.market.ledger import Ledger
from forecasting.models.base import MAX_HORIZON, Fit, Model, fitted
from forecasting.series import Series

_LEAST_LEFT = 0.1  # of a period's amount. With less, such as in a closure, it says nothing of what it would have been.
Spans = tuple[tuple[int, int], ...]


def settled(periods: int, series: Series) -> float:
    """Weigh the actuals against what was known before a change: 0 in its first year, and 1 after two."""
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
    """Shorten a series but, unlike `head`, keep its drivers' later values, which are known."""
    return series if length == len(series) else replace(series, values=series.values[:length], reopens=None)


def _ahead(model: Model[Fit], series: Series, stop: int, correlated: bool) -> tuple[Floats, Floats]:
    """Forecast the point and the paths up to position `stop`. Past the longest horizon, a year repeats."""
    fit, year = fitted(model, series), series.frequency.year_lag
    steps = np.arange(len(series), stop) - len(fit.source)
    steps -= year * -((MAX_HORIZON - 1 - steps) // year).clip(max=0)
    horizon = int(steps.max()) + 1
    return fit.forecast(horizon).point[steps], paths_of(fit, horizon, correlated)[:, steps]


def _with_gaps(series: Series, periods: pd.PeriodIndex) -> Series:
    values = np.where(series.periods.isin(periods), np.nan, series.values)
    return replace(series, values=values, volume=series.volume and _with_gaps(series.volume, periods))


def _forecast_across(model: Model[Fit], series: Series, spans: Spans, horizon: int, correlated: bool) -> Counterfactual:
    """Forecast each span from before it, and leave it as a gap to all that comes later."""
    known, watched = len(series), np.zeros(len(series), bool)
    values, past_paths, gapped, future = series.amounts.copy(), [], series, None
    for start, stop in spans:
        point, paths = _ahead(model, _cut(gapped, start), stop + horizon if stop == known else stop, correlated)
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
_of_part, _of_series = remembered(256)(_forecast_across), remembered(8)(_forecast_across)


def _undone(values: Floats, traces: Sequence[Trace], share: float = 1.0) -> Floats:
    """Take a share of the changes out of the values. Rounding makes equal changes give equal values."""
    for trace in reversed(traces):
        factors = np.asarray(1 + share * (trace.factors - 1), np.float32)
        taken = np.asarray(share * trace.taken, np.float32)
        values = np.where(values > 0, np.maximum(values + taken, _LEAST_LEFT * values), values)  # shut stays shut
        values = values / np.where(factors < _LEAST_LEFT, 1, factors)
    return values


def _scaled(counterfactual: Counterfactual, factors: Floats) -> Counterfactual:
    """Multiply by a factor for each past period. The last factor holds for the forecast."""
    ledger, watched = counterfactual.ledger, factors[counterfactual.watched]
    values = ledger.values * np.pad(factors, (0, ledger.horizon), "edge")
    scaled = ledger.with_values(values, ledger.paths * float(factors[-1]))
    return Counterfactual(
        scaled, counterfactual.watched, counterfactual.expected * watched, counterfactual.expected_paths * watched
    )


@dataclass(frozen=True)
class Rewinder:
    """Takes changes out of a series. A young one's periods are forecast from before it; an old one is as assumed."""

    model: Model[Fit]
    series: Series
    horizon: int
    correlated: bool  # whether its paths move with those of a total's other members

    def without(self, traces: Sequence[Trace]) -> Counterfactual:
        weights = list(map(self._weight, traces))
        young = self._view(traces, [weight == 1 for weight in weights])
        if not (share := max((weight for weight in weights if weight < 1), default=0)):
            return young
        as_young, as_old = young.ledger, self._view(traces, [weight > 0 for weight in weights]).ledger
        values = as_young.values + share * (as_old.values - as_young.values)
        ledger = as_young.with_values(values, as_young.paths + share * (as_old.paths - as_young.paths))
        return replace(young, ledger=ledger)

    def _has_a_before(self, trace: Trace) -> bool:
        season, observed = self.series.season, self.series.status[: trace.touched.argmax()] == 0
        return int(observed.sum()) >= max(self.model.minimum_length(season), season)

    def _weight(self, trace: Trace) -> float:
        if not self._has_a_before(trace):
            return 1.0
        if np.min(trace.factors) < _LEAST_LEFT:
            return 0.0
        return settled(int(trace.touched.sum()), self.series)

    def _across(self, series: Series, hidden: Mask) -> Counterfactual:
        spans = tuple((int(start), int(stop)) for start, stop in runs(hidden))
        return (_of_part if self.correlated else _of_series)(self.model, series, spans, self.horizon, self.correlated)

    def _view(self, traces: Sequence[Trace], is_old: Sequence[bool]) -> Counterfactual:
        """Forecast without the changes. An old one is removed as it was seen, so a wrong size is not learnt."""
        series, old = self.series, list(compress(traces, is_old))
        young = (trace.touched for trace, aged in zip(traces, is_old, strict=True) if not aged)
        hidden = reduce(np.logical_or, young, np.zeros(len(series), bool))
        if not old:
            return self._across(series, hidden)
        as_seen, in_turn = series, sorted(old, key=lambda trace: int(trace.touched.argmax()))
        for count, trace in enumerate(in_turn, 1):
            mixed = reduce(np.logical_or, (later.touched for later in in_turn[count:]), hidden)
            values = _undone(as_seen.values, [trace], self._share_seen(as_seen, trace, mixed))
            as_seen = replace(series, values=values, market=None, volume=None)
        found = self._across(as_seen, hidden)
        factors = pd.Series(_undone(series.values, old) / np.where(as_seen.values > 0, as_seen.values, np.nan))
        return _scaled(found, factors.ffill().fillna(1).to_numpy())

    def _share_seen(self, series: Series, trace: Trace, hidden: Mask) -> float:
        """Estimate by least squares what share of the assumed change was seen in its first year."""
        if not self._has_a_before(trace):
            return 1.0
        start = int(trace.touched.argmax())
        stop = min(start + series.frequency.per_year, len(series))
        before = self._across(_cut(series, stop), np.arange(stop) >= start).ledger.history.values
        expected = np.pad(before, (0, len(series) - stop), constant_values=np.nan)
        assumed, seen = expected * (trace.factors - 1) - trace.taken, series.observed - expected
        usable = ~hidden & ~np.isnan(assumed + seen)
        return float(ratio(assumed[usable] @ seen[usable], assumed[usable] @ assumed[usable]))
