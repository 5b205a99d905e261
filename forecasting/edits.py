"""What the user has changed about one series. The values as read stay untouched underneath."""

from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd

from forecasting.frozen import Frozen
from forecasting.series import Series
from forecasting.status import Status
from forecasting.units import Unit


class Edits(Frozen):
    """Periods are held as their labels."""

    name: str
    unit: Unit | None = None
    values: tuple[tuple[str, float | None], ...] = ()  # corrections and new periods; None clears a value
    statuses: tuple[tuple[str, Status], ...] = ()
    reopens: str | None = None  # a period, or "never"

    def with_value(self, period: str, value: float | None) -> Self:
        return self.replace(values=tuple({**dict(self.values), period: value}.items()))

    def with_status(self, period: str, status: Status) -> Self:
        return self.replace(statuses=tuple({**dict(self.statuses), period: status}.items()))

    def apply(self, series: Series) -> Series:
        def period(text: str) -> pd.Period:
            return pd.Period(text, series.start.freq)

        if self.values:
            values = series.to_pandas()
            for text, value in self.values:
                values[period(text)] = np.nan if value is None else value
            corrected = {period(text) for text, _ in self.values}
            incomplete = tuple(at for at in series.incomplete if at not in corrected)
            series = Series.from_periods(
                series.name, values.index, values.to_numpy(), unit=series.unit, incomplete=incomplete
            )
        return replace(
            series,
            unit=self.unit or series.unit,
            overrides=tuple((period(text), status) for text, status in self.statuses),
            reopens=self.reopens if self.reopens in (None, "never") else period(self.reopens),
        )
