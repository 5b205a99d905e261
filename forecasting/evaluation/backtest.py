"""The rolling backtest: every method refitted at each of many cutoffs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, present
from forecasting.core.caching import cached_property, remembered
from forecasting.core.errors import InputError, whole_number
from forecasting.evaluation.past_forecasts import long_table
from forecasting.evaluation.significance import diebold_mariano
from forecasting.models.base import Fit, Model, as_series, checked_horizon, fitted, refitted
from forecasting.models.forecast import Forecast
from forecasting.models.lineup import Models, keyed
from forecasting.models.rolling import EIGHT_WEEKS, STRIDES_AHEAD, Replay, Split, replay, stride
from forecasting.series import Series

CUTOFFS = 12  # three years of quarters
_DAYS_IN_WEEK = 7
_HORIZONS_NEEDED = 3  # for several cutoffs
_SHORTEST_TRAINING = 6  # with fewer values, most methods cannot run


def usual_horizons(series: Series) -> list[int]:
    """List the horizons, the default first. Days and weeks get eight weeks, or four if they are few, and a year."""
    per_year = series.frequency.per_year
    if per_year not in EIGHT_WEEKS:
        return [STRIDES_AHEAD * stride(series)]
    weeks = EIGHT_WEEKS[per_year]
    return [weeks if len(series) >= _HORIZONS_NEEDED * weeks else weeks // 2, per_year]


def _step(series: Series, horizon: int, cutoffs: int) -> int:
    """Space cutoffs a quarter of the horizon or four weeks apart, or down to an eighth of it if more then fit."""
    unit = min(stride(series), _DAYS_IN_WEEK)  # so that a short daily series gets a cutoff a week
    four_weeks = EIGHT_WEEKS.get(series.frequency.per_year, 0) // 2
    widest = max(horizon // STRIDES_AHEAD, four_weeks)
    fitting = (len(series) // 2 - horizon) // max(cutoffs - 1, 1)
    return unit * max(min(widest, max(fitting, horizon // (2 * STRIDES_AHEAD))) // unit, 1)


def backtest_split(series: Series, cutoffs: int = CUTOFFS, horizon: int | None = None) -> Split:
    """Choose cutoffs that each have a whole horizon after them. A short series gets fewer."""
    horizon = checked_horizon(usual_horizons(series)[0] if horizon is None else horizon)
    if whole_number(cutoffs, "The number of cutoffs") < 1:
        raise InputError("A backtest needs at least one cutoff.")
    step, count = _step(series, horizon, cutoffs), min(cutoffs, len(series))
    split = Split.rolling(series, horizon, step, count, shortest=_SHORTEST_TRAINING)
    if not split.cutoffs:
        needed = horizon + max(horizon, _SHORTEST_TRAINING)
        span = series.frequency.count
        raise InputError(
            f"A backtest needs at least {span(needed)} to look {span(horizon)} ahead, and has {len(series):,}."
        )
    return split


def _mean_miss(record: Replay, axis: int) -> Floats:
    """Average the errors' sizes along an axis, giving NaN where nothing is scored."""
    counts = np.count_nonzero(~np.isnan(record.errors), axis=axis)
    return np.nansum(np.abs(record.errors), axis=axis) / np.where(counts, counts, np.nan)


def p_value(record: Replay, other: Replay) -> float:
    """Test whether two methods' records in a backtest differ only by chance."""
    return diebold_mariano(present(_mean_miss(record, axis=1) - _mean_miss(other, axis=1)), record.split.overlap)


def _coverage(record: Replay, level: int) -> float:
    actual = record.split.actual
    inside = (record.bound(f"lower_{level}") <= actual) & (actual <= record.bound(f"upper_{level}"))
    return float(inside[~np.isnan(actual)].mean())


@dataclass(frozen=True, eq=False)
class Backtest:
    """Several methods' records. Each is scored at every cutoff or at none, so that all share the same periods."""

    split: Split
    records: dict[str, Replay]
    failures: dict[str, str]

    @property
    def series(self) -> Series:
        return self.split.series

    @property
    def tested(self) -> slice:
        """The periods that were forecast."""
        return slice(self.split.cutoffs[0], None)

    @cached_property
    def table(self) -> pd.DataFrame:
        return long_table(self.series, self.records)

    @cached_property
    def errors_by(self) -> dict[str, pd.DataFrame]:
        """Mean errors by "step" and by "cutoff", each a table with a row a method."""
        along = {
            "step": pd.RangeIndex(1, self.split.horizon + 1),
            "cutoff": self.series.periods[np.subtract(self.split.cutoffs, 1)],
        }
        methods = pd.Index(self.records, name="method")
        return {
            what: pd.DataFrame([_mean_miss(record, axis) for record in self.records.values()], methods, columns)
            for axis, (what, columns) in enumerate(along.items())
        }

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """Each method's error, best first, and the p-value of its difference from the best."""
        ranked = dict(sorted(self.records.items(), key=lambda pair: pair[1].miss))
        best, *others = ranked.values()
        columns = {
            "error": [record.miss for record in ranked.values()],
            "p_value": [np.nan, *(p_value(best, record) for record in others)],
        }
        return pd.DataFrame(columns, pd.Index(ranked, name="method"))

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The ranking, with each method's bias and how often its ranges held. The ranges take most of the time."""
        rows = [
            {
                "error": record.miss,
                "bias": np.nanmean(record.errors),
                "coverage_80": _coverage(record, 80),
                "coverage_95": _coverage(record, 95),
                "forecasts": len(present(record.errors)),
            }
            for record in map(self.records.__getitem__, self.ranking.index)
        ]
        return pd.DataFrame(rows, self.ranking.index).assign(p_value=self.ranking.p_value)


@runtime_checkable
class Searching(Protocol):
    """A model that chooses its own specification, which takes far longer than fitting it."""

    def specification(self, training: Series) -> Model[Fit]: ...


@remembered(64)
def _record(model: Model[Fit], split: Split) -> Replay:
    """Refit at every cutoff. A search is repeated every half year, on the data known by then."""
    if not isinstance(model, Searching):
        return refitted(model, split)
    interval, first = max(split.series.frequency.per_year // 2, 1), split.cutoffs[0]

    def forecast(history: Series, horizon: int) -> Forecast:
        due = len(history) - (len(history) - first) % interval
        searched_at = min(cutoff for cutoff in split.cutoffs if cutoff >= due)
        specification = model.specification(history.head(searched_at)).replace(calibrate=model.calibrate)
        return fitted(specification, history).forecast(horizon, history)

    return replay(split, forecast)


def growing_backtest(
    series: Series | pd.Series, models: Models | None = None, cutoffs: int = CUTOFFS, horizon: int | None = None
) -> Iterator[Backtest]:
    """Yield the backtest so far as each method finishes. The last one is whole."""
    split, records, failures = backtest_split(as_series(series), cutoffs, horizon), {}, {}
    if not np.isnan(split.actual).all():
        for key, model in keyed(models).items():
            if (record := _record(model, split)).failures:
                failures[key] = record.failure
            else:
                records[key] = record
            if records:
                yield Backtest(split, dict(records), dict(failures))
    if not records:
        raise InputError("The backtest has nothing to score: no method ran, or its periods are not observed.")


def backtest(
    series: Series | pd.Series, models: Models | None = None, cutoffs: int = CUTOFFS, *, horizon: int | None = None
) -> Backtest:
    *_, whole = growing_backtest(series, models, cutoffs, horizon)
    return whole
