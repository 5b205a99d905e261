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
from forecasting.series.status import Status


def completed(series: Series) -> Series:
    """Without a last period that is still in progress, which is forecast instead."""
    in_progress = series.status[-2:].tolist() == [Status.OBSERVED, Status.PARTIAL]
    return series.head(len(series) - 1) if in_progress else series


@dataclass(frozen=True, eq=False)
class Ledger:
    history: Series
    point: Floats
    paths: Floats

    @classmethod
    def of(cls, series: Series, point: Floats, paths: Floats) -> Self:
        return cls(Series(series.name, series.start, series.amounts, series.unit, keys=series.keys), point, paths)

    @property
    def horizon(self) -> int:
        return len(self.point)

    @cached_property
    def values(self) -> Floats:
        return np.append(self.history.values, self.point)

    @cached_property
    def forecast(self) -> Forecast:
        return Forecast(self.history.future(self.horizon), self.point, lambda _: self.paths)

    def times(self, factors: Floats) -> Self:
        return replace(self, point=self.point * factors, paths=self.paths * factors)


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
