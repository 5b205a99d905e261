"""The planning settings of an analysis. Periods are held as their labels, and amounts in the file's scale."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import chain, count
from typing import Annotated, Literal, Self

import pandas as pd
from pydantic import AfterValidator, Field

from forecasting.analysis.law import Schedules
from forecasting.analysis.scenario import BASELINE, Scenario
from forecasting.core.frozen import Frozen
from forecasting.market.totals import Subject
from forecasting.series.fiscal import fiscal_year_of, months_of
from forecasting.series.periods import labels

Measure = Literal["series", "volume", "win", "tax"]


class Budget(Frozen):
    series: Subject
    fiscal_start: int  # a year that starts in another month has another budget
    fiscal_year: int
    amount: float

    def is_for(self, subject: Subject, fiscal_start: int) -> bool:
        return (self.series, self.fiscal_start) == (subject, fiscal_start)


class Monthly(Frozen):
    """A figure for one month of a series or a total: its budget, or its hold in percent."""

    series: Subject
    month: str = Field(pattern=r"^[12]\d{3}-(0[1-9]|1[0-2])$")
    amount: float


def by_month(entries: Collection[Monthly], subject: Subject) -> dict[str, float]:
    return {entry.month: entry.amount for entry in entries if entry.series == subject}


def with_months(entries: Collection[Monthly], subject: Subject, amounts: Mapping[str, float | None]) -> list[Monthly]:
    """Set some months' amounts for a subject. An amount of None clears its month."""
    merged = {**by_month(entries, subject), **amounts}
    of_subject = [
        Monthly(series=subject, month=month, amount=amount) for month, amount in merged.items() if amount is not None
    ]
    others = [entry for entry in entries if entry.series != subject]
    return sorted(others + of_subject, key=lambda entry: (str(entry.series), entry.month))


def whole_years(months: Mapping[str, float], fiscal_start: int, adds_up: bool = True) -> dict[int, float]:
    """Return the budget of each fiscal year that has all of its months."""
    years = defaultdict(list)
    for month, amount in months.items():
        years[fiscal_year_of(pd.Period(month, "M"), fiscal_start)].append(amount)
    return {year: sum(amounts) / (1 if adds_up else 12) for year, amounts in years.items() if len(amounts) == 12}


class Question(Frozen):
    """What is to be measured: a driver, or else whatever began in `first`."""

    subject: Subject | None = None  # what it was asked of; None is whatever is in view
    name: str = ""
    first: str = ""
    last: str = ""  # empty if it goes on
    controls: tuple[str, ...] = ()
    driver: str = ""


class Layout(Frozen):
    """How the estimate's table is set out."""

    title: str = Field("", max_length=200, title="the estimate's title")  # empty is the analysis' name
    years: int = Field(3, ge=1, le=10, title="the estimate's years")
    scale: float | None = Field(None, gt=0, title="the estimate's unit")  # None is millions, unless amounts are small
    decimals: int = Field(1, ge=0, le=3, title="the estimate's decimals")
    lead: int = Field(6, ge=0, le=24, title="the track record's lead")  # in months before a year begins
    price_index: str = Field("", title="the price index")  # the series that puts the estimate in constant prices


def _distinct(scenarios: tuple[Scenario, ...]) -> tuple[Scenario, ...]:
    if len({scenario.name for scenario in (BASELINE, *scenarios)}) <= len(scenarios):
        raise ValueError("Another scenario has that name. Choose a different one.")
    return scenarios


class Plan(Frozen):
    fiscal_start: int = Field(7, ge=1, le=12)
    budgets: tuple[Budget, ...] = ()
    monthly_budgets: tuple[Monthly, ...] = Field((), title="the budget by month")
    typed_holds: tuple[Monthly, ...] = Field((), title="the hold on the budget sheet")
    budget_year: int | None = Field(None, title="the budget sheet's year")
    scenarios: Annotated[tuple[Scenario, ...], AfterValidator(_distinct)] = ()
    question: Question | None = Field(None, title="the effect to measure")
    measure: Measure = "series"
    hold: float | None = Field(None, gt=0, le=100)  # in percent, for a volume that has no win or hold in the data
    hold_deviation: float = Field(0.0, ge=0, le=100)
    law: Schedules = Field((), title="the tax law")
    layout: Layout = Layout()

    @property
    def official(self) -> Scenario:
        """The scenario that every page but What-if shows."""
        return next((scenario for scenario in self.scenarios if scenario.official), BASELINE)

    def with_official(self, name: str) -> Self:
        return self.replace(scenarios=[scenario.replace(official=scenario.name == name) for scenario in self.scenarios])

    def scenario_named(self, name: str) -> Scenario:
        """Find a scenario by name, or give the baseline if there is none."""
        return next((scenario for scenario in self.scenarios if scenario.name == name), BASELINE)

    def with_new_scenario(self, scenario: Scenario) -> Self:
        """Add a scenario, numbered if its name is taken."""
        taken = {other.name for other in self.scenarios}
        names = chain([scenario.name], (f"{scenario.name} {number}" for number in count(2)))
        named = scenario.replace(name=next(name for name in names if name not in taken))
        return self.replace(scenarios=[*self.scenarios, named])

    def with_scenario(self, name: str, new: Scenario) -> Self:
        """Put `new` in the place of the scenario of that name."""
        return self.replace(scenarios=[new if scenario.name == name else scenario for scenario in self.scenarios])

    @property
    def budgeted(self) -> list[Subject]:
        entries: list[Budget | Monthly] = [*self.budgets, *self.monthly_budgets]
        return list(dict.fromkeys(entry.series for entry in entries))

    def monthly_budgets_of(self, subject: Subject) -> dict[str, float]:
        return by_month(self.monthly_budgets, subject)

    def budgets_of(self, subject: Subject, adds_up: bool = True) -> dict[int, float]:
        """Give a subject's budgets by fiscal year. A year that has a budget for each of its months goes by those."""
        yearly = (budget for budget in self.budgets if budget.is_for(subject, self.fiscal_start))
        given = {budget.fiscal_year: budget.amount for budget in yearly}
        return given | whole_years(self.monthly_budgets_of(subject), self.fiscal_start, adds_up)

    def _with_years(self, subject: Subject, amounts: Mapping[int, float | None]) -> Self:
        start = self.fiscal_start
        kept = [old for old in self.budgets if not (old.is_for(subject, start) and old.fiscal_year in amounts)]
        given = ((year, amount) for year, amount in amounts.items() if amount is not None)
        new = [Budget(series=subject, fiscal_start=start, fiscal_year=year, amount=amount) for year, amount in given]
        return self.replace(budgets=sorted(kept + new, key=lambda budget: (str(budget.series), budget.fiscal_year)))

    def with_budgets(self, subject: Subject, amounts: Mapping[int, float | None]) -> Self:
        """Set budgets by year. A year's amount replaces its twelve months', so that it never has two budgets."""
        years = whole_years(self.monthly_budgets_of(subject), self.fiscal_start).keys() & amounts.keys()
        months = dict.fromkeys(month for year in years for month in labels(months_of(year, self.fiscal_start)))
        monthly = with_months(self.monthly_budgets, subject, months)
        return self._with_years(subject, amounts).replace(monthly_budgets=monthly)

    def with_monthly_budgets(self, subject: Subject, amounts: Mapping[str, float | None]) -> Self:
        """Set budgets by month. Twelve months replace their year's amount."""
        new = self.replace(monthly_budgets=with_months(self.monthly_budgets, subject, amounts))
        return new._with_years(subject, dict.fromkeys(whole_years(new.monthly_budgets_of(subject), self.fiscal_start)))
