"""What the user has changed about one series. The values as read stay untouched underneath."""

from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd

from forecasting.core.errors import InputError
from forecasting.core.frozen import Frozen
from forecasting.series import Series
from forecasting.series.events import Event, EventKind
from forecasting.series.keys import Role
from forecasting.series.periods import is_label, parse_period
from forecasting.series.status import Status
from forecasting.series.units import Unit
from forecasting.structural.drivers import with_driver_values

EventRow = tuple[str, EventKind, str, str]  # name, kind, first and last


class KeyEdits(Frozen):
    """None leaves a key as it was guessed."""

    property: str | None = None
    game: str | None = None
    group: str | None = None
    role: Role | None = None


class Edits(Frozen):
    """Periods are held as their labels."""

    name: str
    unit: Unit | None = None
    keys: KeyEdits = KeyEdits()
    values: tuple[tuple[str, float | None], ...] = ()  # corrections and new periods; None clears a value
    statuses: tuple[tuple[str, Status], ...] = ()
    reopens: str | None = None  # a period, or "never"
    events: tuple[EventRow, ...] = ()
    country: str | None = None
    drivers: tuple[str, ...] = ()
    driver_values: tuple[tuple[str, str, float], ...] = ()  # a driver, a future period and its value

    @property
    def changes_figures(self) -> bool:
        return bool(self.values or self.statuses or self.events)

    @property
    def is_empty(self) -> bool:
        return self == Edits(name=self.name)

    def keyed(self, series: Series) -> Series:
        """With only the keys and the unit changed."""
        keys = series.keys._replace(**self.keys.model_dump(exclude_none=True))
        return replace(series, keys=keys, unit=self.unit or series.unit)

    def with_event(self, name: str, kind: str, first: str, last: str | None) -> Self:
        return self.replace(events=(*self.events, (name, kind, first, last if last and kind != "shift" else first)))

    def without_event(self, row: EventRow) -> Self:
        return self.replace(events=tuple(event for event in self.events if event != row))

    def with_driver_value(self, driver: str, period: str, value: float | None) -> Self:
        others = tuple(row for row in self.driver_values if row[:2] != (driver, period))
        return self.replace(driver_values=others if value is None else (*others, (driver, period, value)))

    def drive(self, series: Series, drivers: tuple[Series, ...]) -> Series:
        return with_driver_values(replace(series, drivers=drivers), self.driver_values)

    def with_value(self, period: str, value: float | None) -> Self:
        return self.replace(values=tuple({**dict(self.values), period: value}.items()))

    def with_status(self, period: str, status: Status) -> Self:
        return self.replace(statuses=tuple({**dict(self.statuses), period: status}.items()))

    def apply(self, series: Series) -> Series:
        def period(text: str) -> pd.Period:
            return parse_period(text, series.start)

        if typed := [(text, value) for text, value in self.values if is_label(text, series.start)]:
            values = series.to_pandas()
            for text, value in typed:
                values[period(text)] = np.nan if value is None else value
            corrected = {period(text) for text, _ in typed}
            incomplete = tuple(at for at in series.incomplete if at not in corrected)
            series = series.with_values(values.index, values.to_numpy(), incomplete)
        events = tuple(Event(name, kind, period(first), period(last)) for name, kind, first, last in self.events)
        if backwards := [event.name for event in events if event.last < event.first]:
            raise InputError(f"{backwards[0]} ends before it begins. Swap its periods.")
        return replace(
            self.keyed(series),
            events=events,
            country=self.country or series.country,
            overrides=tuple((period(text), status) for text, status in self.statuses if is_label(text, series.start)),
            reopens=self.reopens if self.reopens in (None, "never") else period(self.reopens),
        )
