"""The days behind figures that are rolled up to months, and what they say of the month in progress."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.edits import Edits
from forecasting.analysis.methods import model_of
from forecasting.analysis.settings import Tuning
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.models.assuming import PART_PERIOD, VALUES
from forecasting.models.assumption import Assumption
from forecasting.models.base import Fit, fitted
from forecasting.models.forecast import Forecast
from forecasting.planning.ledger import Ledger
from forecasting.planning.pace import LONGEST_MONTH, Pace
from forecasting.series import Series
from forecasting.series.periods import is_label, label, parse_period


def _kept_days(analysis: Analysis) -> dict[str, Series]:
    return {each.name: each for each in analysis.dataset.unrolled if each.frequency.name == "daily"}


def has_days(analysis: Analysis) -> bool:
    kept = _kept_days(analysis)
    return all(name in kept or analysis.catalogue[name].frequency.name == "daily" for name in analysis.names)


def in_days(analysis: Analysis) -> Analysis:
    """With the days in place of the months that they were rolled up to, and without what was tuned on months."""
    if not (kept := _kept_days(analysis)):
        return analysis
    day = next(iter(kept.values())).start

    def last_day(text: str) -> str:
        return text if is_label(text, day) else label(parse_period(text, day).asfreq("M").asfreq("D", how="end"))

    def for_days(edits: Edits) -> Edits:
        events = [
            (name, kind, first, last_day(last) if kind != "shift" else first)
            for name, kind, first, last in edits.events
        ]
        return edits.replace(events=events, drivers=[name for name in edits.drivers if name in kept])

    series = tuple(
        replace(kept[each.name], keys=each.keys, unit=each.unit) if each.name in kept else each
        for each in analysis.dataset.series
    )
    return analysis.replace(
        dataset=replace(analysis.dataset, series=series, unrolled=(), context=None),
        edits=[
            for_days(each) if kept.keys() >= set(analysis.members_of(each.name)) else each for each in analysis.edits
        ],
        own_tuning=Tuning(adjust=analysis.tuning.adjust),
        study=None,
    )


@lru_cache(maxsize=16)
def _pace(days: Fit) -> Pace:
    forecast = days.forecast(LONGEST_MONTH)
    return Pace(Ledger.of(days.source, forecast.point, forecast.paths))


def _fit_of_days(analysis: Analysis) -> Fit:
    days = in_days(analysis.alone(analysis.name))
    return fitted(model_of(days.tuning, days.method), days.series)


def own_pace(analysis: Analysis) -> Pace:
    """Of one series that is rolled up."""
    return _pace(_fit_of_days(analysis))


@dataclass(frozen=True, eq=False)
class Paced(Fit):
    """A fit of months, whose first forecast is the finish that the days of that month give."""

    months: Fit
    to_date: float
    finish: float
    finishes: Floats  # of each path, from the lowest

    @property
    def description(self) -> str:
        return self.months.description

    @cached_property
    def widening(self) -> float:
        return self.months.widening

    def simulate(self, history: Series, shocks: Floats) -> Floats:
        return self.months.simulate(history, shocks)

    def forecast(self, horizon: int, history: Series | pd.Series | None = None, calibrated: bool = True) -> Forecast:
        whole = self.months.forecast(horizon, history, calibrated)

        def simulate(shocks: Floats) -> Floats:
            """A path that was high in that month stays so."""
            paths = whole.simulate(shocks)
            ranks = paths[:, 0].argsort(kind="stable").argsort()
            first = self.finishes[((ranks + 0.5) / len(ranks) * len(self.finishes)).astype(int)]
            return np.column_stack([first, paths[:, 1:]])

        def assume() -> Iterator[Assumption]:
            money, month = self.source.unit.format, label(whole.periods[0])
            words = f"{month} is in progress, with {money(self.to_date)} so far. Its days give {money(self.finish)}."
            yield Assumption(PART_PERIOD, words, VALUES, self.finish - self.to_date)
            yield from (each for each in whole.assumptions if each.topic != PART_PERIOD)

        return Forecast(whole.periods, np.append(self.finish, whole.point[1:]), simulate, assume)


@lru_cache(maxsize=64)
def _paced(months: Fit, days: Fit) -> Fit:
    pace = _pace(days)
    return Paced(months.source, months, pace.to_date, pace.total, np.sort(pace.finishes))


def paced(analysis: Analysis, months: Fit) -> Fit:
    """As it is, unless the month after its last has begun in the days behind it."""
    days = _kept_days(analysis).get(analysis.name)
    if days is not None and (days.end + 1).asfreq("M") == days.end.asfreq("M") == months.source.end + 1:
        with suppress(InputError):  # too few days for the method
            return _paced(months, _fit_of_days(analysis))
    return months
