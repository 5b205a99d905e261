"""The rolling backtest: every method refitted at each of many cutoffs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.evaluation.past_forecasts import long_table
from forecasting.evaluation.significance import diebold_mariano
from forecasting.models import COMPARED
from forecasting.models.base import Fit, Model, fitted
from forecasting.models.calibration import backtest_horizon, stride
from forecasting.series import Series

CUTOFFS = 12
_SHORTEST_TRAINING = 6


@dataclass(frozen=True, eq=False)
class Backtest:
    """Errors are in percent of the actual or, where an actual is not positive, in the series' units."""

    series: Series
    table: pd.DataFrame
    failures: dict[str, str]

    @cached_property
    def in_percent(self) -> bool:
        return bool((self.table.actual.dropna() > 0).all())

    @cached_property
    def scored(self) -> pd.DataFrame:
        rows = self.table.dropna(subset="actual")
        bias = (rows.forecast - rows.actual) / (rows.actual / 100 if self.in_percent else 1)
        inside = {
            f"inside_{level}": rows.actual.between(rows[f"lower_{level}"], rows[f"upper_{level}"]) for level in (80, 95)
        }
        return rows.assign(bias=bias, error=bias.abs(), **inside)

    @cached_property
    def unscored(self) -> int:
        """The periods that were forecast but are closed, partial or missing."""
        return self.table.period[self.table.actual.isna()].nunique()

    @cached_property
    def errors_by(self) -> dict[str, pd.DataFrame]:
        """A row a method, and a column a "step" or a "cutoff"."""
        return {what: self.scored.pivot_table("error", "method", what) for what in ("step", "cutoff")}

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Best first. `p_value` is that of the difference from the best."""
        table = self.scored.groupby("method", sort=False).agg(
            error=("error", "mean"),
            bias=("bias", "mean"),
            coverage_80=("inside_80", "mean"),
            coverage_95=("inside_95", "mean"),
            forecasts=("error", "size"),
        )
        table = table.sort_values("error", kind="stable")
        return table.assign(p_value=[self.p_value(table.index[0], method) for method in table.index])

    def p_value(self, one: str, other: str) -> float:
        losses = self.errors_by["cutoff"].T
        return diebold_mariano(
            (losses[one] - losses[other]).to_numpy(), backtest_horizon(self.series) // stride(self.series)
        )


def backtest(
    series: Series,
    models: Iterable[Model[Fit]] | None = None,
    cutoffs: int = CUTOFFS,
    progress: Callable[[float], object] = lambda done: None,
) -> Backtest:
    """Each cutoff has a whole horizon after it and half the series before it; a short series gets fewer."""
    horizon = backtest_horizon(series)
    ends = len(series) - horizon - stride(series) * np.arange(cutoffs)[::-1]
    ends = ends[(ends >= _SHORTEST_TRAINING) & (2 * ends >= len(series))].tolist()
    if not ends:
        needed = horizon + max(horizon, _SHORTEST_TRAINING)
        raise InputError(f"A backtest needs at least {series.frequency.count(needed)}, and has {len(series)}.")
    models = tuple(COMPARED if models is None else models)
    for number, model in enumerate(models, 1):
        _record(model, series, tuple(ends))
        progress(number / len(models))
    return _gathered(models, series, tuple(ends))


@lru_cache(maxsize=64)
def _record(model: Model[Fit], series: Series, ends: tuple[int, ...]) -> pd.DataFrame | str:
    """Or why there is none: a method is scored at every cutoff or at none, so that all share the same periods."""
    forecasts = (fitted(model, series.head(end)).forecast(backtest_horizon(series)) for end in ends)
    try:
        return long_table(series, ((model.name, forecast) for forecast in forecasts))
    except InputError as error:
        return f"At the first cutoff: {error}"


@lru_cache(maxsize=8)
def _gathered(models: tuple[Model[Fit], ...], series: Series, ends: tuple[int, ...]) -> Backtest:
    records = [(model.name, _record(model, series, ends)) for model in models]
    tables = [record for _, record in records if not isinstance(record, str)]
    failures = {name: record for name, record in records if isinstance(record, str)}
    result = Backtest(series, pd.concat(tables or [long_table(series, [])], ignore_index=True), failures)
    if result.scored.empty:
        raise InputError("The backtest has nothing to score: no method ran, or its periods are not observed.")
    return result
