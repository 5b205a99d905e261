"""What the user has changed about one series or total. The values as read stay untouched underneath."""

import re
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd

from forecasting.core.errors import InputError
from forecasting.core.frozen import Frozen
from forecasting.market.totals import Subject
from forecasting.series import Series
from forecasting.series.events import Event, EventKind
from forecasting.series.keys import Role
from forecasting.series.periods import is_label, parse_period
from forecasting.series.status import Status
from forecasting.series.units import Unit
from forecasting.structural.drivers import with_driver_values

EventRow = tuple[str, EventKind, str, str]  # name, kind, first and last
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def _event(row: EventRow, like: pd.Period) -> Event | None:
    """Place an event on a series' periods. Once days are rolled up, it keeps the months that it covers half of."""
    name, kind, first, last = row
    if kind == "shift" or not all(_DAY.fullmatch(text) and not is_label(text, like) for text in (first, last)):
        return Event(name, kind, parse_period(first, like), parse_period(last, like))
    days = pd.period_range(first, last, freq="D").asfreq(like.freq).value_counts()
    covered = [period for period, count in days.items() if 2 * count > (period.end_time - period.start_time).days]
    return Event(name, kind, min(covered), max(covered)) if covered else None


class KeyEdits(Frozen):
    """Corrections to a series' keys. None leaves a key as it was guessed."""

    property: str | None = None
    game: str | None = None
    group: str | None = None
    role: Role | None = None


class Edits(Frozen):
    """What the user has changed about one subject. Periods are held as their labels."""

    name: Subject
    unit: Unit | None = None
    keys: KeyEdits = KeyEdits()
    counted: bool | None = None  # in the market's totals; None goes by its keys
    formerly: str | None = None  # the series that it continues under a new name
    values: tuple[tuple[str, float | None], ...] = ()  # corrections and new periods; None clears a value
    statuses: tuple[tuple[str, Status], ...] = ()
    reopens: str | None = None  # a period, or "never"
    events: tuple[EventRow, ...] = ()
    country: str | None = None
    drivers: tuple[str, ...] = ()
    driver_values: tuple[tuple[str, str, float], ...] = ()  # a driver, a future period and its value
    elasticities: tuple[tuple[str, float], ...] = ()  # by driver, where history cannot tell it from the trend
    growth: tuple[tuple[int, float], ...] = ()  # of a driver itself: a calendar year, and its percent on the last

    @property
    def is_empty(self) -> bool:
        return self == Edits(name=self.name)

    @property
    def of_keys(self) -> "Edits":
        """The edits that say what the series is, which hold no figures."""
        return Edits(name=self.name, unit=self.unit, keys=self.keys, counted=self.counted, formerly=self.formerly)

    def keyed(self, series: Series) -> Series:
        """Apply only the edits of keys and unit to a series."""
        keys = series.keys._replace(**self.keys.model_dump(exclude_none=True))
        return replace(series, keys=keys, unit=self.unit or series.unit)

    def under(self, whole: "Edits") -> Self:
        """Add what was entered on a total that holds the series, wherever it has no entry of its own."""
        return self.replace(
            statuses=tuple((dict(whole.statuses) | dict(self.statuses)).items()),
            reopens=self.reopens or whole.reopens,
            events=tuple(dict.fromkeys([*whole.events, *self.events])),
            country=self.country or whole.country,
            drivers=[driver for driver in dict.fromkeys([*self.drivers, *whole.drivers]) if driver != self.name],
            driver_values=(*whole.driver_values, *self.driver_values),
            elasticities=tuple((dict(whole.elasticities) | dict(self.elasticities)).items()),
        )

    def with_event(self, name: str, kind: str, first: str, last: str | None) -> Self:
        return self.replace(events=(*self.events, (name, kind, first, last if last and kind != "shift" else first)))

    def without_event(self, row: EventRow) -> Self:
        return self.replace(events=tuple(event for event in self.events if event != row))

    def with_driver_value(self, driver: str, period: str, value: float | None) -> Self:
        others = tuple(row for row in self.driver_values if row[:2] != (driver, period))
        return self.replace(driver_values=others if value is None else (*others, (driver, period, value)))

    def drive(self, series: Series, drivers: tuple[Series, ...]) -> Series:
        return with_driver_values(replace(series, drivers=drivers, elasticities=self.elasticities), self.driver_values)

    def apply(self, series: Series) -> Series:
        def period(text: str) -> pd.Period:
            return parse_period(text, series.start)

        if typed := [(text, value) for text, value in self.values if is_label(text, series.start)]:
            values = series.to_pandas()
            for text, value in typed:
                values[period(text)] = np.nan if value is None else value
            corrected = {period(text) for text, _ in typed}
            incomplete = tuple(partial for partial in series.incomplete if partial not in corrected)
            series = series.with_values(values.index, values.to_numpy(), incomplete)
        events = tuple(event for row in self.events if (event := _event(row, series.start)))
        if backwards := [event.name for event in events if event.last < event.first]:
            raise InputError(f"{backwards[0]} ends before it begins. Swap its periods.")
        return replace(
            self.keyed(series),
            events=events,
            country=self.country or series.country,
            overrides=tuple((period(text), status) for text, status in self.statuses if is_label(text, series.start)),
            reopens=(self.reopens or series.reopens) if self.reopens in (None, "never") else period(self.reopens),
        )
