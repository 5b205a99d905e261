"""Actuals followed by a forecast and its paths: what totals, scenarios, tax and roll-ups all work on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.models.forecast import Forecast
from forecasting.series import Series


def ratio(amounts: Floats, base: Floats) -> Floats:
    """0 where the base is."""
    return amounts / np.where(base == 0, np.inf, base)


@dataclass(frozen=True, eq=False)
class Ledger:
    history: Series
    point: Floats
    paths: Floats
    source: "Ledger | None" = None  # before hold and tax: in the series' own measure, as its budget is

    @classmethod
    def of(cls, series: Series, point: Floats, paths: Floats) -> Self:
        past = series.completed
        return cls(Series(past.name, past.start, past.amounts, past.unit, keys=past.keys), point, paths)

    @property
    def horizon(self) -> int:
        return len(self.point)

    @cached_property
    def values(self) -> Floats:
        return np.append(self.history.values, self.point)

    @cached_property
    def forecast(self) -> Forecast:
        return Forecast(self.history.future(self.horizon), self.point, lambda _: self.paths)

    def head(self, horizon: int | None) -> Self:
        return replace(self, point=self.point[:horizon], paths=self.paths[:, :horizon])

    def with_values(self, values: Floats, paths: Floats) -> "Ledger":
        """`values` has the past and then the forecast."""
        past, point = np.split(values, [len(self.history)])
        is_same = np.array_equal(past, self.history.values, equal_nan=True)
        return Ledger(self.history if is_same else replace(self.history, values=past), point, paths)


@dataclass(frozen=True, eq=False, kw_only=True)
class Begun(Ledger):
    """A scenario that has begun. Its own past is the actuals, which need not be what it assumed."""

    baseline: Ledger  # what would have happened without it
    assumed: Ledger  # that baseline with the scenario's changes, in the past too

    @classmethod
    def between(cls, own: Ledger, baseline: Ledger, assumed: Ledger) -> Self:
        return cls(own.history, own.point, own.paths, own.source, baseline=baseline, assumed=assumed)

    @property
    def is_baseline(self) -> bool:
        """Listed among scenarios as one that assumes nothing."""
        return self.baseline is self.assumed


def against(ledger: Ledger, usual: Ledger) -> tuple[Ledger, Ledger]:
    """The two whose difference is a scenario's effect. `usual` is the baseline unless it has begun."""
    return (ledger.baseline, ledger.assumed) if isinstance(ledger, Begun) else (usual, ledger)


def in_proportion(part: Ledger, whole: Ledger, new: Ledger) -> Ledger:
    """What stands to `new` as `part` does to `whole`. A period beyond those two goes by their nearest."""
    at = (whole.history.position(new.history.start) + np.arange(len(new.values))).clip(0, len(whole.values) - 1)
    values, known = new.values * ratio(part.values, whole.values)[at], len(new.history)
    history = replace(part.history, start=new.history.start, values=values[:known])
    return Ledger(history, values[known:], new.paths * ratio(part.paths, whole.paths))


def add_up(name: str, ledgers: Iterable[Ledger], first: pd.Period, last_actual: pd.Period, horizon: int) -> Ledger:
    """Path by path. A member counts 0 before it opens, and its actuals after `last_actual` enter every path."""
    known = last_actual.ordinal - first.ordinal + 1
    values, paths, unit = np.zeros(known + horizon), np.zeros((1, horizon)), None
    estimated = False
    for ledger in ledgers:
        unit, estimated = unit or ledger.history.unit, estimated or ledger.history.estimated
        scale, opens = ledger.history.unit.scale / unit.scale, -ledger.history.position(first)
        own = np.append(np.zeros(opens), ledger.values * scale)[: len(values)]
        values += own
        certain = min(opens + len(ledger.history) - known, horizon)
        if len(paths) == 1:
            paths = np.repeat(paths, len(ledger.paths), axis=0)
        paths[:, :certain] += own[known : known + certain]
        paths[:, certain:] += ledger.paths[:, : horizon - certain] * scale
    return Ledger(Series(name, first, values[:known], unit or Series.unit, estimated=estimated), values[known:], paths)
