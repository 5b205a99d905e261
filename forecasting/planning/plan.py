"""The planning settings of an analysis. Periods are held as their labels, and amounts in the file's scale."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field

from forecasting.core.frozen import Frozen
from forecasting.planning.scenario import BASELINE, Scenario

Measure = Literal["series", "volume", "win", "tax"]


def _distinct(scenarios: tuple[Scenario, ...]) -> tuple[Scenario, ...]:
    if len({each.name for each in (BASELINE, *scenarios)}) <= len(scenarios):
        raise ValueError("Another scenario has that name. Choose a different one.")
    return scenarios


class Bracket(Frozen):
    above: float = Field(ge=0)  # of cumulative fiscal-year win, in currency whatever the file's scale
    rate: float = Field(ge=0, le=100)


def _rising(brackets: tuple[Bracket, ...]) -> tuple[Bracket, ...]:
    if len({bracket.above for bracket in brackets}) < len(brackets):
        raise ValueError("Two brackets start at the same amount. Change one.")
    return tuple(sorted(brackets, key=lambda bracket: bracket.above))


EXAMPLE_BRACKETS = (Bracket(above=0, rate=5), Bracket(above=1e6, rate=10), Bracket(above=3e6, rate=22))


class Budget(Frozen):
    series: str
    fiscal_start: int  # a year that starts in another month has another budget
    fiscal_year: int
    amount: float


class Plan(Frozen):
    fiscal_start: int = Field(7, ge=1, le=12)
    budgets: tuple[Budget, ...] = ()
    scenarios: Annotated[tuple[Scenario, ...], AfterValidator(_distinct)] = ()
    measure: Measure = "series"
    hold_sources: tuple[tuple[str, str], ...] = ()  # a volume series, and the series that has its win or hold, or ""
    hold: float | None = Field(None, gt=0, le=100)  # in percent, for a series with no such source
    hold_deviation: float = Field(0.0, ge=0, le=100)
    brackets: Annotated[tuple[Bracket, ...], AfterValidator(_rising)] = EXAMPLE_BRACKETS

    def _is_for(self, budget: Budget, series: str) -> bool:
        return (budget.series, budget.fiscal_start) == (series, self.fiscal_start)

    def budgets_of(self, series: str) -> dict[int, float]:
        return {budget.fiscal_year: budget.amount for budget in self.budgets if self._is_for(budget, series)}

    def with_budgets(self, series: str, amounts: dict[int, float | None]) -> Self:
        merged = self.budgets_of(series) | amounts
        own = [
            Budget(series=series, fiscal_start=self.fiscal_start, fiscal_year=year, amount=amount)
            for year, amount in merged.items()
            if amount is not None
        ]
        return self.replace(budgets=[budget for budget in self.budgets if not self._is_for(budget, series)] + own)
