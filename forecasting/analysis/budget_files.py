"""What a file of budgets would do to an analysis' plan."""

from typing import NamedTuple

import pandas as pd

from forecasting.analysis.analysis import Analysis
from forecasting.planning.budget import budgets_in, monthly_budgets_in
from forecasting.planning.fiscal import fiscal_year_of, year_start
from forecasting.planning.plan import Plan
from forecasting.series import Series


class Taken(NamedTuple):
    plan: Plan
    read: str  # the years or months that are used, in words
    past: str  # the years that are not, as they are over


def _years(years: set[int]) -> str:
    return ", ".join(f"FY{year}" for year in sorted(years))


def taken(analysis: Analysis, budget: Series) -> Taken:
    """By month if the file has months, weeks or days, and else by year."""
    series, plan = analysis.series, analysis.plan
    start = 1 if series.frequency.per_year == 1 else year_start(series, plan.fiscal_start)
    this_year = fiscal_year_of((series.completed.end + 1).asfreq("M", how="end"), start)
    if budget.frequency.per_year < 12:
        given = budgets_in(budget, series, plan.fiscal_start)
        years = {year: amount for year, amount in given.items() if year >= this_year}
        return Taken(plan.with_budgets(analysis.name, years), _years(set(years)), _years(given.keys() - years))
    found = monthly_budgets_in(budget, series)
    year_of = {month: fiscal_year_of(pd.Period(month, "M"), plan.fiscal_start) for month in found}
    months = {month: amount for month, amount in found.items() if year_of[month] >= this_year}
    read = " to ".join(dict.fromkeys([min(months), max(months)])) if months else ""
    past = _years({year for year in year_of.values() if year < this_year})
    return Taken(plan.with_monthly_budgets(analysis.name, months), read, past)
