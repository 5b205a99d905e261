"""What goes into the estimate's and the portfolio's workbook and report, in order."""

import re
from collections.abc import Iterator
from contextlib import suppress

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.estimate import exports as estimated
from forecasting.estimate.estimating import estimate, has_estimate, scope_of
from forecasting.exports import settings
from forecasting.outlook import exports as outlooks
from forecasting.outlook.sentences import fiscal_finding, under_its_scenario
from forecasting.outlook.tables import over_time
from forecasting.portfolio import charts, tables
from forecasting.portfolio.portfolio import PORTFOLIO_TOTAL, Portfolio
from forecasting.presenting import forecast_chart
from forecasting.presenting.assumptions import RANGES, in_brief, in_full
from forecasting.presenting.columns import units_of
from forecasting.presenting.parts import Plot, Table, statement
from forecasting.presenting.report import Part, Sections, to_report
from forecasting.presenting.workbook import Sheets, to_workbook
from forecasting.scenarios import exports as scenarios

_MOST_BARS = 25
_FILE_ENDING = re.compile(r"\.(csv|tsv|xlsx?|pdf|txt|ods|html|zip|parquet)\b", re.I)
_ERRORS = "Errors are the average miss from up to four recent cutoffs. Seasonal naive repeats the year before."


def title_of(analysis: Analysis, name: str = "") -> str:
    """Give the document's title: the analyst's, or else the analysis' name, or else that of its data."""
    return analysis.plan.layout.title or _FILE_ENDING.sub("", name or analysis.dataset.title or analysis.name)


def _findings(portfolio: Portfolio) -> list[str]:
    outlook, total = portfolio.outlook, portfolio.sums[0]
    budgets = outlook.budgets if total.history.unit.kind == outlook.measures[0] else {}
    year = fiscal_finding(total, portfolio.analysis.plan.fiscal_start, budgets)
    return [tables.finding(portfolio), under_its_scenario(outlook, year)]


def _each_series(portfolio: Portfolio) -> Table:
    """Tabulate the series, with their sums below where they can be added."""
    summary = tables.summary(portfolio)
    rows = listed = summary.assign(series=summary.series.map(portfolio.title_of), flags=summary["flags"].map(statement))
    with suppress(InputError):
        rows = pd.concat([listed, tables.sums(portfolio)], ignore_index=True)
    texts = [name for name in ("group", "flags") if name in rows]
    rows = rows.fillna(dict.fromkeys(texts, "")).drop(columns=[name for name in texts if not listed[name].any()])
    plot = Plot("bar", "series", ["next_year"]) if len(listed) <= _MOST_BARS and len(units_of(rows)) == 1 else None
    return Table("The next year, series by series", rows, [_ERRORS], len(rows) - len(listed), plot)


def _is_estimated(portfolio: Portfolio) -> bool:
    """Whether the estimate works and covers the portfolio's very series, so that the document has one total."""
    if portfolio.subject != scope_of(portfolio.analysis):
        return False
    with suppress(InputError):
        return has_estimate(portfolio.analysis) and bool(estimate(portfolio.analysis))
    return False


def _assumptions(portfolio: Portfolio) -> Table:
    if _is_estimated(portfolio):
        return in_full(estimate(portfolio.analysis).assumptions)
    return in_full(portfolio.outlook.assumptions(portfolio.measure))


def workbook(portfolio: Portfolio, name: str = "") -> bytes:
    analysis, outlook = portfolio.analysis, portfolio.outlook

    def summary() -> Table:
        table = _each_series(portfolio)
        try:
            findings = _findings(portfolio)
        except InputError as error:
            findings = [f"There are no totals. {error}"]
        return table._replace(notes=[*findings, *in_brief(outlook.assumptions(portfolio.measure)), *table.notes])

    def total() -> Table:
        ledger = portfolio.sums[0].head(analysis.horizon_of(portfolio.subject))
        return Table(PORTFOLIO_TOTAL, over_time(ledger.history, ledger.forecast), plot=outlooks.OVER_TIME)

    sheets: Sheets = {
        **(estimated.first_sheets(analysis) if _is_estimated(portfolio) else {}),
        "Summary": summary,
        "Total": total,
        "Forecast": lambda: Table("Forecast by period", tables.forecasts(portfolio), [RANGES]),
        "Outlook": lambda: Table("Outlook by fiscal year", tables.outlook(portfolio), [RANGES]),
        "Budget": lambda: outlooks.budgets(outlook),
        **scenarios.sheets(outlook, portfolio.measure or analysis.market.lead(portfolio.subject).unit.kind),
        "Assumptions": lambda: _assumptions(portfolio),
        "Settings": lambda: settings.of_portfolio(portfolio),
    }
    return to_workbook(title_of(analysis, name), sheets)


def report(portfolio: Portfolio, name: str = "") -> bytes:
    analysis, outlook, is_estimated = portfolio.analysis, portfolio.outlook, _is_estimated(portfolio)

    def summary() -> Iterator[Part]:
        total = portfolio.sums[0]
        yield from _findings(portfolio)
        yield [] if is_estimated else in_brief(outlook.assumptions(portfolio.measure))
        yield forecast_chart.outlook(total.history, analysis.method, total.forecast, height=340)
        if not is_estimated or total.history.unit.kind not in ("win", "tax"):
            yield Table("Outlook by fiscal year", tables.outlook(portfolio, with_series=False), [RANGES])
        yield outlooks.budgets(outlook)

    sections: Sections = {
        **(estimated.first_sections(analysis) if is_estimated else {}),
        "Summary": summary,
        "Each series": lambda: [_each_series(portfolio), charts.small_multiples(portfolio)],
        "Share of the total": lambda: [charts.shares(portfolio)] if len(portfolio.names) > 1 else [],
        "Scenarios": lambda: scenarios.parts(outlook, portfolio.sums[0].history.unit.kind),
        "Assumptions": lambda: [_assumptions(portfolio), settings.of_portfolio(portfolio)],
    }
    latest = max((analysis.market.edited(name).end for name in portfolio.names), key=lambda period: period.end_time)
    return to_report(title_of(analysis, name), latest, sections)
