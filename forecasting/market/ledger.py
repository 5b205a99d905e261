"""A ledger is actuals followed by a forecast and its paths. Totals, scenarios and tax all work on ledgers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, ratio, window
from forecasting.core.caching import cached_property
from forecasting.models.forecast import Forecast
from forecasting.series import Series
from forecasting.series.fiscal import months_to_january
from forecasting.series.units import Kind, Unit


class MonthSoFar(NamedTuple):
    """What the days say of a first forecast period that is already in progress."""

    to_date: float
    next_day: pd.Period
    days_left: Floats  # the forecast of each


@dataclass(frozen=True, eq=False)
class _ExactlyRanged(Forecast):
    ranges: Mapping[str, Floats] | None = None

    @cached_property
    def bounds(self) -> dict[str, Floats]:
        return dict(self.ranges or {})


@dataclass(frozen=True, eq=False)
class Ledger:
    history: Series
    point: Floats
    paths: Floats  # one possible future a row
    ranges: Mapping[str, Floats] | None = None  # by period, as the method gives them, until anything moves the paths
    so_far: MonthSoFar | None = None
    early: Floats = field(default_factory=lambda: np.zeros(0))  # of a sum: its parts' actuals in its first forecasts

    @property
    def horizon(self) -> int:
        return len(self.point)

    @property
    def span(self) -> tuple[pd.Period, int]:
        """The first period and the length of the actuals and the forecast together."""
        return self.history.start, len(self.history) + self.horizon

    @cached_property
    def ahead(self) -> tuple[pd.Period, int]:
        """The first period and the length of the forecast."""
        return self.history.end + 1, self.horizon

    @cached_property
    def values(self) -> Floats:
        return np.append(self.history.values, self.point)

    @cached_property
    def forecast(self) -> Forecast:
        periods = self.history.future(self.horizon)
        if self.ranges:
            return _ExactlyRanged(periods, self.point, lambda _: self.paths, ranges=self.ranges)
        return Forecast(periods, self.point, lambda _: self.paths)

    def over(self, first: pd.Period, length: int) -> Floats:
        """Give its actuals and forecast over other periods: 0 before it opens, and its last value beyond its end."""
        return window(self.values, self.history.position(first), length, after=self.values[-1])

    def paths_over(self, first: pd.Period, length: int) -> Floats:
        """Give its paths over other periods. An actual is the same in all of them."""
        first_step = self.history.position(first) - len(self.history)
        if first_step >= 0 and first_step + length <= self.horizon:
            return self.paths[:, first_step : first_step + length]
        steps = first_step + np.arange(length)
        paths = self.paths[:, steps.clip(0, self.horizon - 1)].astype(float)
        paths[:, steps < 0] = self.over(first, length)[steps < 0]
        return paths

    def reported(self, first: pd.Period, length: int) -> Floats:
        """Give its actuals over other periods and then, while one of its parts is late, those of the others."""
        return window(np.append(self.history.values, self.early), self.history.position(first), length, after=0)

    def head(self, horizon: int | None) -> Self:
        ranges = self.ranges and {side: bounds[:horizon] for side, bounds in self.ranges.items()}
        return replace(self, point=self.point[:horizon], paths=self.paths[:, :horizon], ranges=ranges)

    def with_values(self, values: Floats, paths: Floats) -> "Ledger":
        """Replace its figures. `values` has the past and then the forecast."""
        past, point = values[: len(self.history)], values[len(self.history) :]
        is_same = np.array_equal(past, self.history.values, equal_nan=True)
        history = self.history if is_same else replace(self.history, values=past)
        return Ledger(history, point, paths, None, self.so_far, self.early)

    def with_forecast(self, point: Floats, paths: Floats) -> Self:
        return replace(self, point=point, paths=paths, ranges=None)

    def known_to(self, last_actual: pd.Period) -> "Ledger":
        """Take its forecast up to that period as actual."""
        count = min(last_actual.ordinal - self.history.end.ordinal, self.horizon - 1)
        if count <= 0:
            return self
        history = replace(self.history, values=self.values[: len(self.history) + count])
        return Ledger(history, self.point[count:], self.paths[:, count:], early=self.early[count:])

    def as_measure(self, measure: Kind) -> Self:
        return replace(self, history=replace(self.history, unit=self.history.unit.replace(kind=measure)))

    def converted(self, name: str, unit: Unit, factor: float) -> "Ledger":
        """Give it another name and unit, and multiply every figure by `factor`."""
        history = replace(self.history, name=name, unit=unit, values=self.history.values * factor)
        if factor == 1:
            return replace(self, history=history)
        ranges = self.ranges and {side: bounds * factor for side, bounds in self.ranges.items()}
        so_far = self.so_far and self.so_far._replace(to_date=self.so_far.to_date * factor)
        return Ledger(history, self.point * factor, self.paths * factor, ranges, so_far, self.early * factor)


def rate_between(old: Ledger, other: Ledger) -> Floats:
    """Return how much of the other there is for each unit of the first, in each of the other's periods.

    Between volume and win that is the hold. A period that has none, such as a closed one, takes the forecast's.
    """
    base = old.over(*other.span)
    is_known = np.nan_to_num(base * other.values) != 0
    recent = np.flatnonzero(is_known)[-other.horizon :]
    return np.where(is_known, ratio(other.values, base), ratio(other.values[recent].sum(), base[recent].sum()))


def carried(other: Ledger, old: Ledger, new: Ledger) -> Ledger:
    """Move a source's volume with its win, or its win with its volume, so that the hold stays as it is."""
    rate = rate_between(old, other)
    values = other.values + rate * np.nan_to_num(new.over(*other.span) - old.over(*other.span))
    moved = new.paths_over(*other.ahead) - old.paths_over(*other.ahead)
    return other.with_values(values, other.paths + rate[len(other.history) :] * moved)


def _plus(ledger: Ledger, other: Ledger) -> Ledger:
    """Add two ledgers. The sum's actuals end where the first of theirs do, and later actuals enter every path."""
    first = min(ledger.history.start, other.history.start)
    next_period = min(ledger.ahead[0], other.ahead[0])
    horizon = min(ledger.ahead[0].ordinal + ledger.horizon for ledger in (ledger, other)) - next_period.ordinal
    known = next_period.ordinal - first.ordinal
    values = ledger.over(first, known + horizon) + other.over(first, known + horizon)
    paths = [ledger.paths_over(next_period, horizon) for ledger in (ledger, other)]
    count = max(map(len, paths))  # days and weeks have fewer paths, which are then used several times
    paths = [rows if len(rows) == count else np.resize(rows, (count, horizon)) for rows in paths]
    estimated = ledger.history.estimated or other.history.estimated
    history = Series(ledger.history.name, first, values[:known], ledger.history.unit, estimated=estimated)
    lead = max(part.ahead[0].ordinal + len(part.early) for part in (ledger, other)) - next_period.ordinal
    early = ledger.reported(next_period, lead) + other.reported(next_period, lead) if lead else np.zeros(0)
    return Ledger(history, values[known:], np.add(*paths, dtype=float), early=np.nan_to_num(early))


def regrouped(ledger: Ledger, frequency: str, fiscal_start: int, fiscal_quarters: bool = False) -> Ledger:
    """Regroup into months or longer. A week is shared among its days' months, but stays in its date's fiscal year."""
    history = ledger.history
    if history.start.freq == pd.Period("2000", frequency).freq:
        return ledger
    pieces = 7 if history.frequency.name == "weekly" else 1
    periods = pd.period_range(history.start, periods=len(ledger.values) + 1)  # one more shows if the last is whole
    months = periods.asfreq("M", how="end").repeat(pieces)
    if pieces > 1:
        days = pd.period_range(end=periods[-1].asfreq("D", how="end"), periods=len(months))
        months = months.where(months.month == fiscal_start, days.asfreq("M"))
    if (fiscal_quarters or frequency.startswith("Y")) and not history.unit.fiscal_quarters:
        months += months_to_january(fiscal_start)
    targets = months.asfreq(frequency)
    edges = np.flatnonzero(np.diff(targets.asi8, prepend=targets.asi8[0] - 1))
    edges = edges[edges <= pieces * len(ledger.values)]
    known = int(edges.searchsorted(pieces * len(history), "right")) - 1

    def grouped(values: Floats, starts: np.ndarray) -> Floats:
        return np.add.reduceat(values.repeat(pieces, axis=-1)[..., : starts[-1]], starts[:-1], axis=-1) / pieces

    values, since = grouped(ledger.values, edges), int(edges[known]) // pieces
    paths = ledger.paths_over(history.start + since, len(ledger.values) - since).astype(float)
    unit = history.unit.replace(fiscal_quarters=fiscal_quarters)
    past = Series(history.name, targets[0], values[:known], unit, keys=history.keys, estimated=history.estimated)
    early = np.trim_zeros(np.nan_to_num(grouped(ledger.reported(*ledger.span), edges)[known:]), "b")
    return Ledger(past, values[known:], grouped(paths, edges[known:] - since * pieces), early=early)


def add_up(ledgers: Iterable[Ledger], fiscal_start: int) -> Ledger:
    """Add path by path. Different kinds of period are added in the longest of them, and at least in months."""
    sums: dict[str, Ledger] = {}
    for ledger in ledgers:
        frequency = ledger.history.start.freqstr
        sums[frequency] = _plus(sums[frequency], ledger) if frequency in sums else ledger
    whole, *others = sorted(sums.values(), key=lambda ledger: ledger.history.frequency.per_year)
    if others and whole.history.frequency.per_year > 12:
        whole = regrouped(whole, "M", fiscal_start)
    for other in others:
        like = whole.history
        whole = _plus(whole, regrouped(other, like.start.freqstr, fiscal_start, like.unit.fiscal_quarters))
    return whole
