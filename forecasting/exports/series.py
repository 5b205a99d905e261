"""What goes into the workbook and the report of one series or total, in order."""

from collections.abc import Iterator

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.budget import exports as budget
from forecasting.budget.drafting import Draft
from forecasting.effects import exports as effects
from forecasting.exports import settings
from forecasting.outlook import exports as outlooks
from forecasting.outlook import why_charts
from forecasting.outlook.sentences import fiscal_finding, period_finding, under_its_scenario, year_finding
from forecasting.outlook.tables import over_time
from forecasting.outlook.view import Outlook
from forecasting.outlook.why import parts_finding
from forecasting.overview.tables import values
from forecasting.presenting import forecast_chart
from forecasting.presenting.assumptions import in_brief, in_full
from forecasting.presenting.parts import Table
from forecasting.presenting.report import Part, Sections, to_report
from forecasting.presenting.workbook import Sheets, to_workbook
from forecasting.scenarios import exports as scenarios
from forecasting.series.units import Kind
from forecasting.study import exports as study
from forecasting.updates import earlier_forecasts


def _findings(outlook: Outlook, measure: Kind) -> Iterator[str]:
    yield period_finding(outlook)
    yield year_finding(outlook)
    if measure != outlook.measures[0]:
        ledger = outlook.projection.ledger(outlook.subject, measure)
        yield under_its_scenario(outlook, fiscal_finding(ledger, outlook.analysis.plan.fiscal_start, {}))


def _in_measure(outlook: Outlook, measure: Kind) -> Table:
    """Return the outlook as win or tax, if the plan asks for that and the series is something else."""
    if measure == outlook.measures[0]:
        return Table("", pd.DataFrame())
    return outlooks.years(outlook.projection.ledger(outlook.subject, measure), outlook.analysis.plan.fiscal_start)


def _assumptions(outlook: Outlook, measure: Kind, draft: Draft | None) -> Table:
    """Tabulate the series' assumptions, and those of the other rows of its budget sheet."""
    others = [line for line in draft.assumptions if line.series != outlook.subject] if draft else []
    return in_full([*outlook.assumptions(measure), *others])


def workbook(analysis: Analysis) -> bytes:
    outlook, draft, start = Outlook.of(analysis), budget.leading(analysis), analysis.plan.fiscal_start
    measure, note = outlook.planned_measure()

    def summary() -> Table:
        notes = [*_findings(outlook, measure), note, *in_brief(outlook.assumptions(measure))]
        return Table("Summary", over_time(outlook.history, outlook.forecast), notes, plot=outlooks.OVER_TIME)

    sheets: Sheets = {
        **budget.first_sheets(draft),
        "Summary": summary,
        "Forecast": lambda: outlooks.periods(outlook),
        "Months": lambda: outlooks.months(outlook),
        "Outlook": lambda: outlooks.years(outlook.ledger, start),
        "Quarters": lambda: outlooks.quarters(outlook.ledger, start),
        f"Outlook in {measure}": lambda: _in_measure(outlook, measure),
        "Budget": lambda: outlooks.budgets(outlook),
        **scenarios.sheets(outlook, measure),
        **effects.sheets(analysis),
        "Assumptions": lambda: _assumptions(outlook, measure, draft),
        **study.sheets(analysis),
        "Data": lambda: Table("The data", values(analysis).drop(columns="series")),
        "Settings": lambda: settings.of_series(analysis, in_full=True),
    }
    return to_workbook(analysis.name, sheets)


def report(analysis: Analysis) -> bytes:
    outlook, draft, start = Outlook.of(analysis), budget.leading(analysis), analysis.plan.fiscal_start
    measure, note = outlook.planned_measure()

    def summary() -> Iterator[Part]:
        yield from _findings(outlook, measure)
        yield list(filter(None, [note, *in_brief(outlook.assumptions(measure))]))
        yield forecast_chart.outlook(outlook.history, analysis.method, outlook.forecast, height=340)

    def why() -> Iterator[Part]:
        table = outlook.parts()
        yield parts_finding(outlook.history, table)
        yield why_charts.level(outlook.history, table, analysis.method)

    def fiscal() -> Iterator[Part]:
        yield outlooks.years(outlook.ledger, start)._replace(notes=())
        yield _in_measure(outlook, measure)._replace(notes=())
        yield from (outlooks.budgets(outlook), outlooks.quarters(outlook.ledger, start), outlooks.months(outlook))

    sections: Sections = {
        **budget.first_sections(draft),
        "Summary": summary,
        "Why": why,
        "Fiscal outlook": fiscal,
        "Scenarios": lambda: scenarios.parts(outlook, measure),
        **effects.sections(analysis),
        "Against the earlier forecast": lambda: earlier_forecasts.parts(analysis),
        "Forecast": lambda: [outlooks.periods(outlook)],
        **study.sections(analysis),
        "Assumptions": lambda: [_assumptions(outlook, measure, draft), settings.of_series(analysis, in_full=False)],
    }
    series = analysis.series
    return to_report(f"{analysis.name}: forecast of {series.unit.measure}", series.end, sections)
