"""A revenue estimate as one value, which can be kept as it stood. Amounts are in currency, by period."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Annotated, Literal, NamedTuple

import numpy as np
import pandas as pd
from pydantic import AfterValidator

from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.frozen import Frozen
from forecasting.models.assumption import Assumption
from forecasting.planning.law import Schedule
from forecasting.planning.scenario import Scenario
from forecasting.planning.tax import Amounts, Calendar, Payer, column
from forecasting.series.keys import folded
from forecasting.series.periods import label
from forecasting.series.units import Unit

Measure = Literal["win", "tax"]
WHOLE = ""  # the name of the sum of all, which no group can have
NOW, TOTAL, RECONCILIATION = "Now", "Total", "Reconciliation"
_ROUNDING = 1e-9  # of a sum


class Figures(Frozen):
    values: Amounts
    lower_80: Amounts  # by fiscal year, from the current one on
    upper_80: Amounts


class Line(Frozen):
    """A source, or a sum of some."""

    name: str
    owner: str = ""  # a source's property
    group: str = ""
    known: int  # how many of the periods are actuals
    hold: float | None = None  # if its win comes from a typed one
    baseline: Amounts  # its win without the scenario
    win: Figures  # or its tax, where the data is of tax alone
    tax: Figures | None = None

    def of(self, measure: Measure) -> Figures:
        return self.tax if measure == "tax" and self.tax else self.win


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
    payers: tuple[Payer, ...] = ()
    untaxed: str = ""  # why it has no tax
    assumptions: tuple[Assumption, ...] = ()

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
    def measures(self) -> tuple[Measure, ...]:
        return ("tax",) if self.unit.kind == "tax" else ("win", "tax") if self.sums[0].tax else ("win",)

    @property
    def group_of(self) -> dict[str, str]:
        return {each.name: each.group for each in self.sources}

    def totals(self, line: Line, measure: Measure) -> Floats:
        """For each of its years."""
        return self.calendar.by_year(column(line.of(measure).values))[:, 0]


def _named(estimates: tuple[Estimate, ...]) -> tuple[Estimate, ...]:
    names = [folded(each.name) for each in estimates]
    if not all(names):
        raise ValueError("An adopted estimate needs a name, such as October conference. Type one.")
    if len({folded(NOW), *names}) <= len(names):
        raise ValueError(f"“{estimates[-1].name}” is already the name of an estimate. Choose another.")
    return estimates


Adopted = Annotated[tuple[Estimate, ...], AfterValidator(_named)]


class Row(NamedTuple):
    name: str
    kind: Literal["source", "reconciliation", "group", "total"]
    amounts: Floats


def laid_out(group_of: Mapping[str, str], sources: Mapping[str, Floats], sums: Mapping[str, Floats]) -> Iterator[Row]:
    """Each sum under its parts, with a row for whatever it has beyond them."""

    def under(parts: list[Floats], name: str) -> Iterator[Row]:
        rest = sums[name] - np.sum(parts, axis=0)
        if (np.abs(rest) > _ROUNDING * np.fmax.reduce(np.abs(sums[name]))).any():
            yield Row(RECONCILIATION + f" of {name}" * bool(name), "reconciliation", rest)
        yield Row(name, "group", sums[name]) if name else Row(TOTAL, "total", sums[name])

    groups = [name for name in sums if name != WHOLE]
    for group in groups:
        members = [name for name in sources if group_of[name] == group]
        yield from (Row(name, "source", sources[name]) for name in members)
        yield from under([sources[name] for name in members], group)
    loose = [name for name in sources if group_of[name] not in groups]
    yield from (Row(name, "source", sources[name]) for name in loose)
    yield from under([*(sums[name] for name in groups), *(sources[name] for name in loose)], WHOLE)
