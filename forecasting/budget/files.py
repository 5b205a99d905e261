"""Budgets from a file, and what they would do to the plan. Amounts are in their series' scale."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.plan import Plan
from forecasting.budget.standing import account_of
from forecasting.core.errors import InputError
from forecasting.market.totals import Subject, Total
from forecasting.reading import File, read_files
from forecasting.reading.options import ReadOptions
from forecasting.reading.rollup import to_months
from forecasting.series import Series
from forecasting.series.dataset import Dataset
from forecasting.series.fiscal import fiscal_quarters, fiscal_year_of, year_start
from forecasting.series.keys import folded
from forecasting.series.periods import labels

_TIMES_LAST_YEAR = 2  # beyond this, either way, a budget is likely of another game, measure or scale


def checked(amount: float, series: Series, may_be_shut: bool = False) -> float:
    if (amount < 0 if may_be_shut else amount <= 0) and not (series.values < 0).any():
        least = "0 or more" if may_be_shut else "more than 0"
        raise InputError(f"A budget for {series.name} must be {least}, not {series.unit.format(amount)}.")
    return amount


def budget_series(file: Dataset, series: Series) -> Series:
    """Find the budget among a file's series, by its name, property, role, game and measure in turn."""
    candidates = list(file.series)
    for fits in (
        lambda other: folded(other.name) == folded(series.name),
        lambda other: folded(other.keys.property) == folded(series.keys.property),
        lambda other: other.keys.role == "derived",
        lambda other: (other.keys.game, other.unit.kind) == (series.keys.game, series.unit.kind),
    ):
        candidates = list(filter(fits, candidates)) or candidates
    if len(candidates) > 1:
        raise InputError(f"The file has several series. Name the budget's column “Budget” or “{series.name}”.")
    return candidates[0]


def read_budget(file: File, series: Series) -> Series:
    """Read a budget file. A lone date does not show whether it is a month or a year, so the amount's size does."""
    budget = budget_series(read_files([file], ReadOptions(), "M"), series)
    if len(budget) > 1:
        return budget
    usual_year = np.nanmean(np.abs(series.values[-series.frequency.per_year :])) * series.frequency.per_year
    if series.unit.adds_up and abs(_in_scale(budget, series)[0]) < usual_year / np.sqrt(12):
        return budget
    return budget_series(read_files([file], ReadOptions(), "Y"), series)


def _subject_of(budget: Series, analysis: Analysis) -> Subject | None:
    """Find the series or total that a column is the budget of, by its name or else by its keys."""
    market = analysis.market
    if market.has(budget.name):
        return budget.name
    owners = {folded(owner): owner for owner in market.catalogue.by_property}
    in_view = {source.keys.property for source in market.sources_of(analysis.subject)}
    if budget.keys.property and folded(budget.keys.property) in owners:
        owner = owners[folded(budget.keys.property)]
    elif not budget.keys.property or budget.keys.role == "total":
        owner = in_view.pop() if len(in_view) == 1 and not budget.keys.property else ""
    else:
        return None
    if budget.unit.kind not in ("win", "volume"):
        return None
    total = Total(measure=budget.unit.kind, property=owner or None, game=budget.keys.game or None)
    if not market.has(total):
        return None
    return names[0] if len(names := market.names_in(total)) == 1 else total


def read_budgets(file: File, analysis: Analysis) -> dict[Subject, Series]:
    """Read a budget for each series or total that a file's columns name, or else one for what is in view."""
    columns = read_files([file], ReadOptions(), "M").series
    budgets = [column for column in columns if column.keys.role == "derived"] or columns  # and not actuals beside them
    found = {subject: budget for budget in budgets if len(budget) > 1 and (subject := _subject_of(budget, analysis))}
    return found if len(found) > 1 else {analysis.subject: read_budget(file, analysis.series)}


def doubt_about(budget: Series, series: Series, known: Collection[str]) -> str:
    """Say why a budget seems to be for something else: it names another property, or is of another size."""
    if owner := other_owner(budget, series, known):
        return f"This budget seems to be for {owner}, not for {series.name}."
    if not series.unit.adds_up or series.last_year <= 0 or len(series) < series.frequency.per_year:
        return ""
    yearly = np.nanmean(_in_scale(budget, series)) * budget.frequency.per_year * series.unit.scale
    if 1 / _TIMES_LAST_YEAR < yearly / series.last_year < _TIMES_LAST_YEAR:
        return ""
    money = series.unit.replace(scale=1).format
    return f"This budget comes to {money(yearly)} a year, but {series.name} had {money(series.last_year)} in the last."


def other_owner(budget: Series, series: Series, known: Collection[str]) -> str:
    """Name a budget's property, if it is not the series' own. A file about one property may not name it."""
    owner, series_owner = budget.keys.property, series.keys.property
    is_same = folded(owner) in (folded(series_owner), folded(series.name))
    return "" if is_same or not any(known) else owner


def _in_scale(budget: Series, series: Series) -> np.ndarray:
    if budget.unit.kind in ("hold", "rate") and series.unit.kind not in ("hold", "rate"):
        raise InputError(f"“{budget.name}” holds percentages. A budget is a whole amount.")
    return budget.values * (1 if budget.unit.scale == 1 else budget.unit.scale / series.unit.scale)


def budgets_in(budget: Series, series: Series, fiscal_start: int) -> dict[int, float]:
    """Give the budget of each fiscal year, from yearly amounts or from whole years of shorter periods."""
    years = fiscal_quarters(budget.start - 1, len(budget) + 2, year_start(budget, fiscal_start)) // 4
    values = _in_scale(budget, series)
    amounts = {year: series.unit.combined(values[years[1:-1] == year]) for year in range(years[0] + 1, years[-1])}
    if budgets := {year: checked(float(amount), series) for year, amount in amounts.items() if not np.isnan(amount)}:
        return budgets
    raise InputError("The budget covers no whole fiscal year. Check its months, and the month that the year starts in.")


def monthly_budgets_in(budget: Series, series: Series) -> dict[str, float]:
    """Give the budget of each month, from months or from whole months of days or weeks."""
    months = Series(budget.name, budget.start, _in_scale(budget, series), series.unit)
    months = months if months.frequency.name == "monthly" else to_months(months)
    whole = months.to_pandas().drop(list(months.incomplete), errors="ignore").dropna()
    if whole.empty:
        raise InputError("The budget covers no whole month. Check its dates.")
    return {month: checked(amount, series, True) for month, amount in zip(labels(whole.index), whole, strict=True)}


class Taken(NamedTuple):
    plan: Plan
    read: str  # the years or months that are used, in words
    past: str  # the years that are not, as they are over


def _years(years: Collection[int]) -> str:
    return ", ".join(f"FY{year}" for year in sorted(years))


def taken(analysis: Analysis, budget: Series) -> Taken:
    """Put a budget into the plan: by month if the file has months, weeks or days, and else by year."""
    series, plan, account = analysis.series, analysis.plan, account_of(analysis, analysis.subject)
    this_year = fiscal_year_of(series.completed.end + 1, year_start(series, plan.fiscal_start))
    if budget.frequency.per_year < 12:
        given = budgets_in(budget, series, plan.fiscal_start)
        years = {year: amount for year, amount in given.items() if year >= this_year}
        return Taken(plan.with_budgets(account, years), _years(years), _years(given.keys() - years))
    by_month = monthly_budgets_in(budget, series)
    year_of = {month: fiscal_year_of(pd.Period(month, "M"), plan.fiscal_start) for month in by_month}
    months = {month: amount for month, amount in by_month.items() if year_of[month] >= this_year}
    read = " to ".join(dict.fromkeys([min(months), max(months)])) if months else ""
    past = _years({year for year in year_of.values() if year < this_year})
    return Taken(plan.with_monthly_budgets(account, months), read, past)


def all_taken(analysis: Analysis, budgets: Mapping[Subject, Series]) -> Taken:
    """Put several budgets into the plan. They come from one file, and so have the same periods."""
    result = Taken(analysis.plan, "", "")
    for subject, budget in budgets.items():
        result = taken(analysis.replace(plan=result.plan, selection=subject), budget)
    return result
