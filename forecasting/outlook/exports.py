"""A forecast's tables as parts of a workbook and a report."""

import pandas as pd

from forecasting.budget.tables import against_budget
from forecasting.market.ledger import Ledger
from forecasting.outlook import tables
from forecasting.outlook.view import Outlook
from forecasting.presenting.assumptions import RANGES
from forecasting.presenting.parts import Plot, Table
from forecasting.projection.months import is_finer_than_months

OVER_TIME = Plot("line", "period", ["actual", "forecast", "lower_80", "upper_80"])


def periods(outlook: Outlook) -> Table:
    series = outlook.ledger.history
    rows = tables.with_total(tables.by_period(outlook).drop(columns="series"), outlook.forecast, series.unit)
    return Table(f"Forecast by {series.frequency.noun}", rows, [RANGES], totals=1)


def months(outlook: Outlook) -> Table:
    has_months = is_finer_than_months(outlook.ledger.history)
    rows = tables.by_month(outlook).drop(columns="series") if has_months else pd.DataFrame()
    return Table("Totals by month", rows, plot=Plot("column", "month", ["total"]))


def years(ledger: Ledger, fiscal_start: int) -> Table:
    return Table("Outlook by fiscal year", tables.fiscal(ledger, fiscal_start), [RANGES])


def quarters(ledger: Ledger, fiscal_start: int) -> Table:
    rows = tables.fiscal(ledger, fiscal_start, by_quarter=True) if ledger.history.season > 1 else pd.DataFrame()
    return Table("Outlook by fiscal quarter", rows, plot=Plot("column", "quarter", ["total"]))


def budgets(outlook: Outlook) -> Table:
    rows = against_budget(outlook.ledger, outlook.budgets, outlook.analysis.plan.fiscal_start)
    return Table("Outlook against the budget", rows)
