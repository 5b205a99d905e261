"""Budgets by fiscal year and by month, and how a total stands against one. Amounts are in their series' scale."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from forecasting.core.errors import InputError
from forecasting.core.frozen import Frozen
from forecasting.planning.fiscal import Total, fiscal_quarters, fiscal_year_of, year_start
from forecasting.reading import File, read_files
from forecasting.reading.options import ReadOptions
from forecasting.reading.rollup import to_months
from forecasting.series import Series
from forecasting.series.dataset import Dataset
from forecasting.series.keys import folded
from forecasting.series.periods import labels

_MONTH = r"^[12]\d{3}-(0[1-9]|1[0-2])$"


class Budget(Frozen):
    series: str
    fiscal_start: int  # a year that starts in another month has another budget
    fiscal_year: int
    amount: float

    def is_for(self, series: str, fiscal_start: int) -> bool:
        return (self.series, self.fiscal_start) == (series, fiscal_start)


class Monthly(Frozen):
    """A figure for one month of a series: its budget, or its hold in percent."""

    series: str
    month: str = Field(pattern=_MONTH)
    amount: float


def by_month(entries: Collection[Monthly], series: str) -> dict[str, float]:
    return {each.month: each.amount for each in entries if each.series == series}


def with_months(entries: Collection[Monthly], series: str, amounts: Mapping[str, float | None]) -> list[Monthly]:
    """None clears a month."""
    merged = {**by_month(entries, series), **amounts}
    own = [Monthly(series=series, month=month, amount=each) for month, each in merged.items() if each is not None]
    return sorted([*(each for each in entries if each.series != series), *own], key=lambda it: (it.series, it.month))


def whole_years(months: Mapping[str, float], fiscal_start: int, adds_up: bool = True) -> dict[int, float]:
    """The budget of each fiscal year that has all of its months."""
    years = defaultdict(list)
    for month, amount in months.items():
        years[fiscal_year_of(pd.Period(month, "M"), fiscal_start)].append(amount)
    return {year: sum(each) / (1 if adds_up else 12) for year, each in years.items() if len(each) == 12}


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


def checked(amount: float, series: Series, may_be_shut: bool = False) -> float:
    if (amount < 0 if may_be_shut else amount <= 0) and not (series.values < 0).any():
        least = "0 or more" if may_be_shut else "more than 0"
        raise InputError(f"A budget for {series.name} must be {least}, not {series.unit.format(amount)}.")
    return amount


def budget_series(file: Dataset, series: Series) -> Series:
    """The file's only one, or else the one that shares the most with the series, or else the one that is a budget."""
    candidates = list(file.series)
    for fits in (
        lambda each: folded(each.name) == folded(series.name),
        lambda each: folded(each.keys.property) == folded(series.keys.property),
        lambda each: each.keys.role == "derived",
        lambda each: (each.keys.game, each.unit.kind) == (series.keys.game, series.unit.kind),
    ):
        candidates = list(filter(fits, candidates)) or candidates
    if len(candidates) > 1:
        raise InputError(f"The file has several series. Name the budget's column “Budget” or “{series.name}”.")
    return candidates[0]


def read_budget(file: File, series: Series) -> Series:
    """A lone date does not show whether its amount is a month's or a year's, so the size does."""
    budget = budget_series(read_files([file], ReadOptions(), "M"), series)
    if len(budget) > 1:
        return budget
    usual_year = np.nanmean(np.abs(series.values[-series.frequency.per_year :])) * series.frequency.per_year
    if series.unit.adds_up and abs(_in_scale(budget, series)[0]) < usual_year / np.sqrt(12):
        return budget
    return budget_series(read_files([file], ReadOptions(), "Y"), series)


def other_owner(budget: Series, series: Series, known: Collection[str]) -> str:
    """The property that a budget names, if that is not the series' own. A file about one property may not name it."""
    owner, own = budget.keys.property, series.keys.property
    is_own = folded(owner) in (folded(own), folded(series.name))
    return "" if is_own or not any(known) else owner


def _in_scale(budget: Series, series: Series) -> np.ndarray:
    if budget.unit.kind in ("hold", "rate") and series.unit.kind not in ("hold", "rate"):
        raise InputError(f"“{budget.name}” holds percentages. A budget is a whole amount.")
    return budget.values * (1 if budget.unit.scale == 1 else budget.unit.scale / series.unit.scale)


def budgets_in(budget: Series, series: Series, fiscal_start: int) -> dict[int, float]:
    """By fiscal year, from yearly amounts or from whole fiscal years of shorter periods."""
    years = fiscal_quarters(budget.start - 1, len(budget) + 2, year_start(budget, fiscal_start)) // 4
    values = _in_scale(budget, series)
    amounts = {year: series.unit.combined(values[years[1:-1] == year]) for year in range(years[0] + 1, years[-1])}
    if found := {year: checked(float(amount), series) for year, amount in amounts.items() if not np.isnan(amount)}:
        return found
    raise InputError("The budget covers no whole fiscal year. Check its months, and the month that the year starts in.")


def monthly_budgets_in(budget: Series, series: Series) -> dict[str, float]:
    """From months, or from whole months of days or weeks."""
    months = Series(budget.name, budget.start, _in_scale(budget, series), series.unit)
    months = months if months.frequency.name == "monthly" else to_months(months)
    whole = months.to_pandas().drop(list(months.incomplete), errors="ignore").dropna()
    if whole.empty:
        raise InputError("The budget covers no whole month. Check its dates.")
    return {month: checked(amount, series, True) for month, amount in zip(labels(whole.index), whole, strict=True)}
