"""The month in progress of a ledger of days: where it will finish, and what the days left must bring."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.core.arrays import Floats, ratio
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.market.ledger import Ledger
from forecasting.market.totals import Subject
from forecasting.models.assuming import VALUES
from forecasting.models.assumption import Assumption
from forecasting.models.forecast import range_80
from forecasting.projection import project
from forecasting.projection.assumptions import assumptions
from forecasting.series.periods import label


@dataclass(frozen=True, eq=False)
class Pace:
    """The month in progress or, once that is over, the next. A count or a rate is averaged instead of added."""

    ledger: Ledger  # with at least a month of forecast
    month_paths: Floats | None = None  # where the days are rolled up: the finish on each path of the monthly forecast

    @property
    def month(self) -> pd.Period:
        return (self.ledger.ahead[0] + len(self.ledger.early)).asfreq("M")

    @cached_property
    def days(self) -> pd.PeriodIndex:
        """The month's days, from the series' first day on."""
        first = max(self.month.asfreq("D", how="start"), self.ledger.history.start)
        return pd.period_range(first, self.month.asfreq("D", how="end"))

    @cached_property
    def actual(self) -> Floats:
        """The amount of each day so far. A missing day has the estimate that every total counts."""
        return np.nan_to_num(self.ledger.history.values[self.ledger.history.position(self.days[0]) :])

    @property
    def days_left(self) -> int:
        return len(self.days) - len(self.actual)

    @cached_property
    def early(self) -> Floats:
        """What some sources of a total have reported already, for each of the days left."""
        return self.ledger.reported(self.days[-self.days_left], self.days_left)

    @cached_property
    def values(self) -> Floats:
        return np.append(self.actual, self.ledger.over(self.days[-self.days_left], self.days_left))

    @cached_property
    def paths(self) -> Floats:
        """The paths of every day, with one possible month in each row."""
        return np.nan_to_num(self.ledger.paths_over(self.days[0], len(self.days))).astype(float)

    def _combined(self, values: Floats) -> Floats:
        return self.ledger.history.unit.combined(values)

    @property
    def to_date(self) -> float:
        return float((self._combined(self.actual) if len(self.actual) else 0) + self.early.sum())

    @property
    def total(self) -> float:
        return float(self._combined(self.values))

    @cached_property
    def finishes(self) -> Floats:
        return self._combined(self.paths) if self.month_paths is None else self.month_paths

    @cached_property
    def range_80(self) -> tuple[float, float]:
        return range_80(self.finishes, self.total)

    def chance(self, budget: float) -> float:
        return float(np.mean(self.finishes >= budget))

    def shortfall(self, budget: float) -> float:
        """Return what the days left must add up to."""
        return budget * (1 if self.ledger.history.unit.adds_up else len(self.days)) - float(
            self.actual.sum() + self.early.sum()
        )

    def needed(self, budget: float) -> Floats:
        """Return the shortfall, shared among the days left as their forecasts are. NaN if all of them are shut."""
        weights = np.maximum(self.values[-self.days_left :] - self.early, 0)
        return self.early + max(self.shortfall(budget), 0) * weights / (weights.sum() or np.nan)

    def finishing_as(self, months: Ledger) -> "Pace":
        """Scale the days left to the finish that the monthly forecast has for this month."""
        finish = float(months.over(self.month, 1)[0])
        factor = ratio(np.array(self.shortfall(finish) + self.early.sum()), self.values[-self.days_left :].sum())
        days = Ledger(
            self.ledger.history, self.ledger.point * factor, self.ledger.paths * factor, early=self.ledger.early
        )
        return Pace(days, months.paths_over(self.month, 1)[:, 0].astype(float))


def has_days(analysis: Analysis, subject: Subject) -> bool:
    names, catalogue = analysis.market.names_in(subject), analysis.catalogue
    in_file = [name for name in names if name not in analysis.market.register.rests] or names
    return all(name in analysis.days or catalogue[name].frequency.name == "daily" for name in in_file)


def pace(analysis: Analysis, subject: Subject) -> Pace:
    frequency = analysis.market.lead(subject).frequency.name
    if not has_days(analysis, subject):
        raise InputError(f"Pacing needs daily figures, and these are {frequency}. Load the days.")
    if frequency == "daily":
        return Pace(project(analysis).ledger(subject))
    days = Pace(project(analysis.in_days(), years=1).ledger(subject))
    with suppress(InputError):  # too few months for the method, and then the days stand alone
        return days.finishing_as(project(analysis).ledger(subject))
    return days


def pace_assumptions(analysis: Analysis, subject: Subject, found: Pace) -> list[Assumption]:
    in_days = analysis.in_days()
    assumed = assumptions(in_days, project(in_days, years=None if in_days is analysis else 1), subject)
    if found.days[0].day == 1:
        return assumed
    words = f"The month is counted from {label(found.days[0])}, when the data begins."
    return [Assumption("part month", words, VALUES), *assumed]
