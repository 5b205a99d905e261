from typing import NamedTuple

import numpy as np

from forecasting.core.errors import InputError
from forecasting.planning.fiscal import Total, fiscal_quarters, year_start
from forecasting.series import Series
from forecasting.series.dataset import Dataset


class Standing(NamedTuple):
    budget: float
    variance: float
    chance: float
    needed: float  # what each remaining period must average


def standing(total: Total, budget: float, adds_up: bool = True) -> Standing:
    needed = (budget - total.actual_to_date) * (1 if adds_up else total.periods) / total.periods_left
    return Standing(
        budget, total.total - budget, np.nan if np.isnan(total.total) else float(np.mean(total.paths >= budget)), needed
    )


def budgets_in(file: Dataset, series: Series, fiscal_start: int) -> dict[int, float | None]:
    """By fiscal year, from a file of yearly amounts or of whole fiscal years of shorter periods."""
    named = [each for each in file.series if each.name.casefold() == series.name.casefold()]
    candidates = named or [each for each in file.series if "budget" in each.name.casefold()] or file.series
    if len(candidates) > 1:
        raise InputError(f"The file has several series. Name the budget's column “Budget” or “{series.name}”.")
    budget = candidates[0]
    years = fiscal_quarters(budget.start - 1, len(budget) + 2, year_start(budget, fiscal_start)) // 4
    values = budget.values * (1 if budget.unit.scale == 1 else budget.unit.scale / series.unit.scale)
    amounts = {year: series.unit.combined(values[years[1:-1] == year]) for year in range(years[0] + 1, years[-1])}
    if found := {year: float(amount) for year, amount in amounts.items() if not np.isnan(amount)}:
        return dict(found)
    raise InputError("The budget covers no whole fiscal year. Check its months, and the month that the year starts in.")
