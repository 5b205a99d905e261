"""Where each row will finish the month, the quarter and the fiscal year in progress. Amounts are in currency."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.budget.standing import monthly_budgets, yearly_budgets
from forecasting.core.caching import remembered
from forecasting.core.errors import InputError
from forecasting.market.ledger import Ledger
from forecasting.market.totals import Subject
from forecasting.projection import project
from forecasting.projection.fiscal import Outturn, totals
from forecasting.projection.months import is_finer_than_months, months
from forecasting.review.rows import ReviewRow, last_period, rows_of
from forecasting.series.fiscal import fiscal_quarters, months_of, year_start
from forecasting.series.periods import frequency_of, label, labels


class Finish(NamedTuple):
    row: ReviewRow
    span: str
    to_date: float
    finish: float
    lower_80: float
    upper_80: float
    growth_percent: float
    budget: float
    budget_chance_percent: float


def month_in_progress(analysis: Analysis, scope: Subject) -> pd.Period:
    return (last_period(analysis.market, scope).asfreq("D", how="end") + 1).asfreq("M")


def _of_month(ledger: Ledger, month: pd.Period) -> Outturn | None:
    if is_finer_than_months(ledger.history):
        return next((found for found in months(ledger, ledger.horizon) if found.month == month), None)
    before, *_, total = ledger.over(month - 12, 13)
    to_date = ledger.so_far.to_date if ledger.so_far and ledger.ahead[0] == month else ledger.reported(month, 1)[0]
    return Outturn(to_date, total, ledger.paths_over(month, 1)[:, 0], before)


def _of_row(analysis: Analysis, row: ReviewRow, month: pd.Period, coming: pd.Period) -> Iterator[Finish]:
    ledger, start = project(analysis).ledger(row.subject), analysis.plan.fiscal_start
    unit, per_year = ledger.history.unit, frequency_of(coming).per_year
    by_month = monthly_budgets(analysis, row.subject)
    year, quarter = divmod(int(fiscal_quarters(coming, 1, year_start(ledger.history, start))[0]), 4)
    budgets = {f"FY{year}": yearly_budgets(analysis, row.subject).get(year, np.nan)}
    outturns: dict[str, Outturn | None] = {total.label: total for total in totals(ledger, start)}
    if per_year >= 4:
        in_quarter = labels(months_of(year, start)[3 * quarter : 3 * quarter + 3])
        budgets[f"FY{year} Q{quarter + 1}"] = float(
            unit.combined(np.array([by_month.get(name, np.nan) for name in in_quarter]))
        )
        outturns |= {total.label: total for total in totals(ledger, start, by_quarter=True)}
    if per_year >= 12:
        budgets[month.strftime("%B")] = by_month.get(label(month), np.nan)
        outturns[month.strftime("%B")] = _of_month(ledger, month)
    for span, budget in reversed(budgets.items()):
        if (outturn := outturns.get(span)) and np.isfinite(outturn.total):
            to_date, total, low, high = unit.scale * np.array(
                [outturn.actual_to_date, outturn.total, *outturn.range_80]
            )
            growth, chance = 100 * outturn.growth, 100 * outturn.chance(budget)
            yield Finish(row, span, to_date, total, low, high, growth, unit.scale * budget, chance)


@remembered(2)
def finishes(analysis: Analysis, scope: Subject) -> list[Finish]:
    """Give every row's finishes. A source that has ended, or that cannot be forecast, has none."""
    market = analysis.market
    found: list[Finish] = []
    project(analysis).ledger(scope)  # forecasts them all at once, or says why not
    month, coming = month_in_progress(analysis, scope), last_period(market, scope) + 1
    for row in rows_of(market, scope):
        has_ended = market.ended.issuperset(source.name for source in row.sources)
        if not has_ended and market.measure_of(row.subject) == market.measure_of(scope):
            with suppress(InputError):
                found += _of_row(analysis, row, month, coming)
    if not found:
        raise InputError("No finish can be given, as some periods are missing. Fill them in on Data.")
    return found
