from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from forecasting.core.errors import InputError
from forecasting.planning.fiscal import Total, fiscal_quarters, year_start
from forecasting.series import Series
from forecasting.series.dataset import Dataset
from forecasting.series.keys import folded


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


def checked(amount: float, series: Series) -> float:
    if amount <= 0 and not (series.values < 0).any():
        raise InputError(f"A budget for {series.name} must be more than 0, not {series.unit.format(amount)}.")
    return amount


def budget_series(file: Dataset, series: Series) -> Series:
    """The file's only one, or else the one with the series' name or property, or else the one that is a budget."""
    named = [each for each in file.series if folded(each.name) == folded(series.name)]
    owned = [each for each in file.series if folded(each.keys.property) == folded(series.keys.property)]
    candidates = named or owned or list(file.series)
    candidates = [each for each in candidates if each.keys.role == "derived"] or candidates
    if len(candidates) > 1:
        raise InputError(f"The file has several series. Name the budget's column “Budget” or “{series.name}”.")
    return candidates[0]


def other_owner(budget: Series, series: Series, known: Collection[str]) -> str:
    """The property that a budget names, if that is not the series' own. A file about one property may not name it."""
    owner, own = budget.keys.property, series.keys.property
    is_own = folded(owner) in (folded(own), folded(series.name))
    return "" if is_own or not any(known) else owner


def budgets_in(budget: Series, series: Series, fiscal_start: int) -> dict[int, float]:
    """By fiscal year, from yearly amounts or from whole fiscal years of shorter periods."""
    if budget.unit.kind in ("hold", "rate") and series.unit.kind not in ("hold", "rate"):
        raise InputError(f"“{budget.name}” holds percentages. A budget is the year's whole amount.")
    years = fiscal_quarters(budget.start - 1, len(budget) + 2, year_start(budget, fiscal_start)) // 4
    values = budget.values * (1 if budget.unit.scale == 1 else budget.unit.scale / series.unit.scale)
    amounts = {year: series.unit.combined(values[years[1:-1] == year]) for year in range(years[0] + 1, years[-1])}
    if found := {year: checked(float(amount), series) for year, amount in amounts.items() if not np.isnan(amount)}:
        return found
    raise InputError("The budget covers no whole fiscal year. Check its months, and the month that the year starts in.")
