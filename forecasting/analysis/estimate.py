"""A revenue estimate as one value, which can be kept as it stood. Amounts are in currency, by period."""

from datetime import date
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import AfterValidator

from forecasting.analysis.law import Schedule
from forecasting.analysis.scenario import Scenario
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.frozen import Frozen
from forecasting.models.assumption import Assumption
from forecasting.series.fiscal import Calendar
from forecasting.series.keys import Keys, folded
from forecasting.series.periods import label
from forecasting.series.units import Unit

Revenue = Literal["win", "tax"]
Amounts = tuple[float | None, ...]  # by period, as they are saved; None is not known
WHOLE = ""  # the name of the sum of all, which no group can have
NOW, TOTAL = "Now", "Total"


def amounts(values: Floats) -> Amounts:
    return tuple(None if value != value else value for value in values.tolist())


def floats(values: Amounts) -> Floats:
    return np.array(values, float)


class Figures(Frozen):
    values: Amounts
    lower_80: Amounts  # by fiscal year, from the current one on
    upper_80: Amounts


class Line(Frozen):
    """A source, or a sum of some."""

    name: str
    title: str = ""  # where its name alone does not say whose it is
    owner: str = ""  # a source's property
    group: str = ""
    assumed_as: str = ""  # the scenario's new property that it is, or has the real figures of
    known: int  # how many of the periods are actuals
    hold: float | None = None  # if its win comes from a typed one
    baseline: Amounts  # its win without the scenario
    win: Figures  # or its tax, where the data is of tax alone
    tax: Figures | None = None
    is_reconciliation: bool = False  # what a sum had beyond its parts, in an estimate adopted in format 2

    def of(self, measure: Revenue) -> Figures:
        return self.tax if measure == "tax" and self.tax else self.win


class Taxpayer(Frozen):
    """What it takes to tax a source's win again under another law."""

    name: str
    keys: Keys = Keys()
    source: str  # whose win is its own; empty for a game outside the estimate, which only fills its property's brackets
    part: Amounts = ()  # its share of that win, if not the whole. With no source, its win
    deductions: tuple[tuple[str, Amounts], ...] = ()  # each series that may be deducted, as a share of its win
    paid: Amounts = ()  # as the file has it


class Estimate(Frozen):
    name: str = NOW
    adopted_on: date | None = None
    scenario: Scenario
    unit: Unit  # of the data
    frequency: str
    first: str  # the first period of a fiscal year
    fiscal_start: int
    year: int  # the first that is not all actuals
    sources: tuple[Line, ...]
    sums: tuple[Line, ...]  # the whole, and then the groups
    law: tuple[tuple[Schedule, ...], ...] = ()  # the scenario's, the current one and the file's effective rates
    payers: tuple[Taxpayer, ...] = ()
    untaxed: str = ""  # why some or all of its sources have no tax
    assumptions: tuple[Assumption, ...] = ()
    price_index: str = ""
    prices: Amounts = ()  # that index in each of its years, against the last year of actuals

    def __hash__(self) -> int:
        return hash((self.name, self.sums[0].win.lower_80))  # an analysis is a cache key, and may hold many

    @cached_property
    def calendar(self) -> Calendar:
        first, length = pd.Period(self.first, self.frequency), len(self.sums[0].baseline)
        return Calendar(first, length, self.fiscal_start, self.unit.fiscal_quarters)

    @property
    def years(self) -> list[int]:
        return np.unique(self.calendar.years).tolist()

    @property
    def last_actual(self) -> str:
        return label(self.calendar.first + (self.sums[0].known - 1))

    @property
    def measures(self) -> tuple[Revenue, ...]:
        if self.unit.kind == "tax":
            return ("tax",)
        return ("win", "tax") if self.sums[0].tax else ("win",)

    def totals(self, line: Line, measure: Revenue) -> Floats:
        """Return a line's total in each of the estimate's years."""
        return self.calendar.by_year(floats(line.of(measure).values))


def _named(estimates: tuple[Estimate, ...]) -> tuple[Estimate, ...]:
    names = [folded(estimate.name) for estimate in estimates]
    if not all(names):
        raise ValueError("An adopted estimate needs a name, such as October conference. Type one.")
    if len({folded(NOW), *names}) <= len(names):
        raise ValueError(f"“{estimates[-1].name}” is already the name of an estimate. Choose another.")
    return estimates


Adopted = Annotated[tuple[Estimate, ...], AfterValidator(_named)]
