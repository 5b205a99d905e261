"""The validated series: regular periods, the values as given, and a status for each."""

from dataclasses import dataclass, field, fields, replace
from hashlib import blake2b
from typing import Any, Literal, Self
from zlib import crc32

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Ints, Mask, runs, window
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.series import closures
from forecasting.series.events import Event
from forecasting.series.keys import Keys
from forecasting.series.periods import NO_DATE, Frequency, check_span, frequency_of, label, labels, ordinals_of
from forecasting.series.resampling import resampled
from forecasting.series.status import STATUS_NAMES, Status, detect
from forecasting.series.units import Unit

LARGEST_VALUE = 1e30  # far above any real amount, and far below where squares overflow
_SEED_VALUES = 4


@dataclass(frozen=True, eq=False)
class Series:
    """Values in regular periods. Statuses are derived, so `head` knows nothing of the periods that it cuts off."""

    name: str
    start: pd.Period
    values: Floats = field(repr=False)
    unit: Unit = field(default=Unit())
    incomplete: tuple[pd.Period, ...] = ()  # periods that the file shows to be only partly reported
    overrides: tuple[tuple[pd.Period, Status], ...] = ()
    reopens: pd.Period | Literal["never"] | None = None  # if it ends closed; None leaves it to `closed_ahead`

    events: tuple[Event, ...] = ()  # the user's; they replace whatever would be detected over their spans
    country: str = "US"  # whose holidays apply
    drivers: tuple["Series", ...] = ()  # other series that explain it; they may run on past the end
    elasticities: tuple[tuple[str, float], ...] = ()  # by a driver's name; taken as known instead of estimated
    settled: bool = False  # already cleaned, so that only its gaps are unobserved
    keys: Keys = field(default=Keys())
    estimated: bool = False  # worked out with a typed hold, and so not to be called actual

    # What the rest of its file tells, from series/context.py. Both take its country, and never run past its end.
    market: "Series | None" = field(default=None, repr=False)  # an index of its like
    volume: "Series | None" = field(default=None, repr=False)  # of a win

    def __post_init__(self) -> None:
        values = np.array(self.values, dtype=float)
        values.flags.writeable = False
        object.__setattr__(self, "values", values)
        if self.drivers:
            object.__setattr__(self, "drivers", tuple(driver.at_frequency_of(self.start) for driver in self.drivers))
        if (too_large := np.abs(values) > LARGEST_VALUE).any():
            period = label(self.start + int(too_large.argmax()))
            raise InputError(f"{self.name}: the value for {period} is infinite or too large. Correct or clear it.")
        for name, other in (("market", self.market), ("volume", self.volume)):
            if other is not None:
                object.__setattr__(self, name, other._as_known_to(self))

    def _as_known_to(self, series: "Series") -> "Series | None":
        known = self.values[: max(0, self.position(series.start) + len(series))]
        if len(known) == len(self) and self.country == series.country:
            return self
        if not len(present := np.flatnonzero(~np.isnan(known))):
            return None
        return replace(self.head(int(present[-1]) + 1), country=series.country)

    @classmethod
    def from_periods(cls, name: str, periods: pd.PeriodIndex, values: Floats, **details: Any) -> Self:
        """Put values in order, keep gaps as gaps, and trim what lies before the opening or after the end."""
        frequency_of(periods)
        return cls._from_ordinals(name, periods.freq, periods.asi8, values, **details)

    @classmethod
    def _from_ordinals(
        cls, name: str, freq: pd.DateOffset | str, ordinals: Ints, values: Floats, **details: Any
    ) -> Self:
        known, numbers = ~np.isnan(values), ordinals.tolist()
        if not known.any():
            raise InputError(f"{name} has no values.")
        if NO_DATE in (distinct := set(numbers)):
            raise InputError(f"{name} has a value without a date. Give it one, or remove it.")
        if len(distinct) < len(numbers):
            repeated = pd.Period(ordinal=ordinals[pd.Index(ordinals).duplicated()][0], freq=freq)
            raise InputError(f"{name} has two values for {label(repeated)}. Keep one.")
        ordinals, values = ordinals[known], values[known]
        trading = ordinals[values != 0]
        first = int((trading if len(trading) else ordinals).min())
        start, length = pd.Period(ordinal=first, freq=freq), int(ordinals.max()) - first + 1
        check_span(start, start + (length - 1))
        regular, opened = np.full(length, np.nan), ordinals >= first
        regular[ordinals[opened] - first] = values[opened]
        return cls(name, start, regular, **details)

    @classmethod
    def from_pandas(cls, data: pd.Series) -> Self:
        index = data.index if isinstance(data, pd.Series) else None
        if not isinstance(index, pd.DatetimeIndex | pd.PeriodIndex):
            raise InputError("Give a pandas Series with a period or datetime index.")
        try:
            values = data.to_numpy() if data.dtype == float else data.to_numpy(dtype=float, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise InputError(f"The series must hold numbers: {error}.") from None
        name = "series" if data.name is None else str(data.name)
        if isinstance(index, pd.PeriodIndex):
            return cls.from_periods(name, index, values)
        return cls._from_ordinals(name, *ordinals_of(index), values)

    def with_values(self, periods: pd.PeriodIndex, values: Floats, incomplete: tuple[pd.Period, ...]) -> Self:
        """Give the series other figures, keeping every other detail."""
        ordered = Series.from_periods(self.name, periods, values)
        return replace(self, start=ordered.start, values=ordered.values, incomplete=incomplete)

    def at_frequency_of(self, period: pd.Period) -> Self:
        """Bring a level, such as income at a yearly rate, to periods of another length."""
        if period.freq == self.start.freq:
            return self
        start, values = resampled(self.start, self.values, period)
        return replace(self, start=start, values=values, incomplete=(), overrides=(), reopens=None, events=())

    def __len__(self) -> int:
        return len(self.values)

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Series) and self._identity == other._identity

    @cached_property
    def _identity(self) -> tuple[Any, ...]:
        rest = (getattr(self, item.name) for item in fields(self) if item.name != "values")
        return (blake2b(self.values.tobytes()).digest(), *rest)

    @property
    def seed(self) -> int:
        """The seed of the series' draws. It comes from the first values, so no new name or period moves it."""
        return crc32(np.nan_to_num(self.values[:_SEED_VALUES]).tobytes())

    @cached_property
    def frequency(self) -> Frequency:
        return frequency_of(self.start)

    @property
    def season(self) -> int:
        return self.frequency.season

    @property
    def end(self) -> pd.Period:
        return self.start + (len(self) - 1)

    @cached_property
    def periods(self) -> pd.PeriodIndex:
        return self._periods(0, len(self))

    def future(self, horizon: int) -> pd.PeriodIndex:
        return self._periods(len(self), len(self) + horizon)

    def _periods(self, start: int, stop: int) -> pd.PeriodIndex:
        return pd.PeriodIndex.from_ordinals(self.start.ordinal + np.arange(start, stop), freq=self.start.freq)

    def position(self, period: pd.Period) -> int:
        return period.ordinal - self.start.ordinal

    def _closures(self, ahead: int) -> closures.Closures:
        """Find the closures that recur, with the user's statuses as evidence. An absent hold or count is no 0."""
        values = self.values.copy() if self.unit.adds_up else np.nan_to_num(self.values, nan=np.inf)
        for period, marked in self.overrides:
            if 0 <= (position := self.position(period)) < len(self):
                values[position] = 0 if marked == Status.CLOSED else np.inf
        return closures.find(values, self.start, self.country, ahead)

    @cached_property
    def recurring(self) -> closures.Closures:
        """The closures that recur, over the history."""
        if self.settled or (not self.overrides and (self.values > 0).all()):
            return closures.Closures(np.zeros(len(self), bool), ())
        return self._closures(0)

    @cached_property
    def status(self) -> Ints:
        if self.settled:
            return np.isnan(self.values).astype(np.int64)
        status = detect(self.values, self.frequency, self.recurring.shut)
        for period, marked in [*((period, Status.PARTIAL) for period in self.incomplete), *self.overrides]:
            position = self.position(period)
            needs_no_value = marked in (Status.CLOSED, Status.MISSING)
            if 0 <= position < len(self) and (needs_no_value or not np.isnan(self.values[position])):
                status[position] = marked
        return status

    @cached_property
    def observed(self) -> Floats:
        """What models see: the values, with a gap for each period that is missing, closed or partial."""
        return np.where(self.status == 0, self.values, np.nan)

    @property
    def amounts(self) -> Floats:
        """What totals count: the real values of closed and partial periods, with a gap only for a missing one."""
        return np.where(self.status == Status.MISSING, np.nan, np.nan_to_num(self.values))

    def in_currency(self, first: pd.Period, length: int, after: float = np.nan) -> Floats:
        """Give its amounts in currency over other periods: 0 before it opens, and `after` once it ends."""
        return window(self.amounts * self.unit.scale, self.position(first), length, after=after)

    @property
    def last_year(self) -> float:
        """What its last year came to, in currency."""
        return float(np.nansum(self.values[-self.frequency.per_year :])) * self.unit.scale

    @cached_property
    def observed_count(self) -> int:
        return len(self) - int(np.count_nonzero(self.status))

    @cached_property
    def is_positive(self) -> bool:
        return bool(self.observed_count and np.nanmin(self.observed) > 0)

    def require(self, needed: int, purpose: str) -> None:
        if self.observed_count < needed:
            raise InputError(
                f"{purpose} needs at least {self.frequency.count(needed)} of observed values, "
                f"and has {self.observed_count}. Load a longer series."
            )

    def spans(self, shortest_recurring: float = np.inf) -> list[tuple[pd.Period, pd.Period, Status]]:
        """List the stretches that are not observed, and why. A closure that recurs is left out unless that long."""
        found = [
            (start, stop, why)
            for why in Status
            for start, stop in (runs(self.status == why) if why else ())
            if stop - start >= shortest_recurring or not self.recurring.shut[start:stop].all()
        ]
        return [(self.start + start, self.start + (stop - 1), why) for start, stop, why in sorted(found)]

    @property
    def ends_closed(self) -> bool:
        """Whether it ends in a closure. One that recurs counts only if the user has said when it reopens."""
        if self.status[-1] != Status.CLOSED:
            return False
        start, _ = runs(self.status == Status.CLOSED)[-1]
        return self.reopens is not None or not self.recurring.shut[start:].all()

    def closed_ahead(self, horizon: int) -> int:
        """Count how many forecast periods are still closed. Unless told, a closure of a year or more is for good."""
        if not self.ends_closed:
            return 0
        if isinstance(self.reopens, pd.Period):
            return int(np.clip(self.position(self.reopens) - len(self), 0, horizon))
        start, stop = runs(self.status == Status.CLOSED)[-1]
        return horizon if self.reopens == "never" or stop - start >= self.frequency.per_year else 0

    def shut(self, horizon: int) -> Mask:
        """Mark the forecast periods in which it is closed, whether still or again."""
        shut = self._closures(horizon).shut[len(self) :] if self.recurring.when else np.zeros(horizon, bool)
        closed = self.closed_ahead(horizon)
        if self.ends_closed and isinstance(self.reopens, pd.Period):  # the user's word ends this season early
            shut[closed:] &= ~np.logical_and.accumulate(shut[closed:])
        shut[:closed] = True
        return shut

    def head(self, length: int) -> Self:
        """Give the series as it stood after its first `length` periods."""
        if length >= len(self):
            return self
        drivers = tuple(
            driver.head(known) for driver in self.drivers if (known := driver.position(self.start) + length) > 0
        )
        return replace(self, values=self.values[:length], reopens=None, drivers=drivers)

    @property
    def completed(self) -> Self:
        """The series without a last period that is still in progress, which is forecast instead."""
        *before, last = self.status[-2:].tolist()
        in_progress = last == Status.PARTIAL and before and (before == [Status.OBSERVED] or self.recurring.shut[-2])
        return replace(self, values=self.values[:-1]) if in_progress else self

    def to_pandas(self) -> pd.Series:
        return pd.Series(self.values, index=self.periods, name=self.name)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"period": labels(self.periods), "value": self.values, "status": STATUS_NAMES[self.status]})
