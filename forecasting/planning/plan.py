"""The planning settings of an analysis. Periods are held as their labels, and amounts in the file's scale."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field

from forecasting.core.frozen import Frozen
from forecasting.planning.budget import Budget, Monthly, by_month, whole_years, with_months
from forecasting.planning.fiscal import months_of
from forecasting.planning.law import Schedules
from forecasting.planning.question import Question
from forecasting.planning.scenario import BASELINE, Scenario
from forecasting.series.periods import labels

Measure = Literal["series", "volume", "win", "tax"]


def _distinct(scenarios: tuple[Scenario, ...]) -> tuple[Scenario, ...]:
    if len({each.name for each in (BASELINE, *scenarios)}) <= len(scenarios):
        raise ValueError("Another scenario has that name. Choose a different one.")
    return scenarios


class Layout(Frozen):
    """Of the estimate's table."""

    years: int = Field(3, ge=1, le=10, title="the estimate's years")
    scale: float | None = Field(None, gt=0, title="the estimate's unit")  # None is millions, unless amounts are small
    decimals: int = Field(1, ge=0, le=3, title="the estimate's decimals")


class Plan(Frozen):
    fiscal_start: int = Field(7, ge=1, le=12)
    budgets: tuple[Budget, ...] = ()
    monthly_budgets: tuple[Monthly, ...] = Field((), title="the budget by month")
    typed_holds: tuple[Monthly, ...] = Field((), title="the hold on the budget sheet")
    budget_year: int | None = Field(None, title="the budget sheet's year")
    reconcile_sheet: bool = Field(True, title="the budget sheet's reconciliation")
    scenarios: Annotated[tuple[Scenario, ...], AfterValidator(_distinct)] = ()
    question: Question | None = Field(None, title="the effect to measure")
    measure: Measure = "series"
    hold_sources: tuple[tuple[str, str], ...] = ()  # a volume series, and the series that has its win or hold, or ""
    hold: float | None = Field(None, gt=0, le=100)  # in percent, for a series with no such source
    hold_deviation: float = Field(0.0, ge=0, le=100)
    law: Schedules = Field((), title="the tax law")
    layout: Layout = Layout()

    @property
    def official(self) -> Scenario:
        """What the estimate and the budget sheet follow."""
        return next((each for each in self.scenarios if each.official), BASELINE)

    def with_official(self, name: str) -> Self:
        return self.replace(scenarios=[each.replace(official=each.name == name) for each in self.scenarios])

    def monthly_budgets_of(self, series: str) -> dict[str, float]:
        return by_month(self.monthly_budgets, series)

    def budgets_of(self, series: str, adds_up: bool = True) -> dict[int, float]:
        """By fiscal year. One that has a budget for each of its months goes by those."""
        given = {each.fiscal_year: each.amount for each in self.budgets if each.is_for(series, self.fiscal_start)}
        return given | whole_years(self.monthly_budgets_of(series), self.fiscal_start, adds_up)

    def _with_years(self, series: str, amounts: Mapping[int, float | None]) -> Self:
        start = self.fiscal_start
        kept = [each for each in self.budgets if not (each.is_for(series, start) and each.fiscal_year in amounts)]
        given = ((year, amount) for year, amount in amounts.items() if amount is not None)
        new = [Budget(series=series, fiscal_start=start, fiscal_year=year, amount=amount) for year, amount in given]
        return self.replace(budgets=sorted(kept + new, key=lambda each: (each.series, each.fiscal_year)))

    def with_budgets(self, series: str, amounts: Mapping[int, float | None]) -> Self:
        """A year's amount replaces its twelve months', so that it never has two budgets."""
        years = whole_years(self.monthly_budgets_of(series), self.fiscal_start).keys() & amounts.keys()
        months = dict.fromkeys(month for year in years for month in labels(months_of(year, self.fiscal_start)))
        return self._with_years(series, amounts).replace(
            monthly_budgets=with_months(self.monthly_budgets, series, months)
        )

    def with_monthly_budgets(self, series: str, amounts: Mapping[str, float | None]) -> Self:
        """Twelve months replace their year's amount."""
        new = self.replace(monthly_budgets=with_months(self.monthly_budgets, series, amounts))
        return new._with_years(series, dict.fromkeys(whole_years(new.monthly_budgets_of(series), self.fiscal_start)))
