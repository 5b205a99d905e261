"""The scenarios of a series or a total, as parts of a workbook and a report."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import pandas as pd

from forecasting.outlook.view import Outlook
from forecasting.presenting.parts import Table
from forecasting.presenting.report import Part
from forecasting.presenting.waterfall import waterfall
from forecasting.presenting.workbook import Sheets
from forecasting.projection import project
from forecasting.scenarios import charts, comparing, tables, tracking
from forecasting.scenarios.sentences import cost_finding, opening_finding, so_far_finding
from forecasting.series.units import Kind

RowsAndFindings = tuple[pd.DataFrame, list[str]]


def _per_scenario(outlook: Outlook) -> list[Outlook]:
    analysis, years = outlook.analysis, outlook.projection.baseline.years
    return [replace(outlook, projection=project(analysis, scenario, years)) for scenario in analysis.plan.scenarios]


def _gathered(title: str, outlook: Outlook, make: Callable[[Outlook], RowsAndFindings]) -> Table:
    """Gather every scenario's rows and findings in one table."""
    by_scenario = {view.projection.scenario.name: make(view) for view in _per_scenario(outlook)}
    named = [rows.assign(scenario=name)[["scenario", *rows]] for name, (rows, _) in by_scenario.items()]
    rows = pd.concat([rows for rows in named if len(rows)] or named)  # an empty table would turn numbers into objects
    return Table(
        title, rows, [f"“{name}”: {words}" for name, (_, findings) in by_scenario.items() for words in findings]
    )


def _costs(outlook: Outlook) -> RowsAndFindings:
    return tables.costs(comparing.costs(outlook), outlook), []


def _so_far(outlook: Outlook) -> RowsAndFindings:
    seen = tracking.seen(outlook)
    return tables.so_far(seen), [so_far_finding(seen)] if seen else []


def _new_properties(outlook: Outlook) -> RowsAndFindings:
    properties, fiscal_start = list(tracking.opened(outlook)), outlook.analysis.plan.fiscal_start
    findings = [opening_finding(opened, fiscal_start) for opened in properties]
    return tables.new_properties(properties, fiscal_start, outlook.ledger.history.unit), findings


def _findings(outlook: Outlook, measure: Kind) -> list[str]:
    return [cost_finding(view, comparing.costs(view), measure) for view in _per_scenario(outlook)]


def _totals(outlook: Outlook, measure: Kind) -> Table:
    rows = tables.by_year(comparing.courses(outlook, measure), outlook.budgets, outlook.analysis.plan.fiscal_start)
    return Table("Scenarios by fiscal year", rows)


def _steps(outlook: Outlook, measure: Kind) -> Table:
    rows = [
        tables.steps_by_year(
            view.projection.scenario.name,
            list(comparing.steps(view.projection, view.subject, measure)),
            view.analysis.plan.fiscal_start,
        )
        for view in _per_scenario(outlook)
    ]
    return Table("From the baseline to each scenario, one change at a time", pd.concat(rows))


def _assumed(outlook: Outlook) -> Table:
    return Table("What each scenario assumes", tables.assumed(outlook.analysis))


def sheets(outlook: Outlook, measure: Kind) -> Sheets:
    if not outlook.analysis.plan.scenarios:
        return {}
    return {
        "Scenarios": lambda: _totals(outlook, measure)._replace(notes=_findings(outlook, measure)),
        "Scenario costs": lambda: _gathered(tables.COSTS, outlook, _costs),
        "Waterfall": lambda: _steps(outlook, measure),
        "Scenarios so far": lambda: _gathered(tables.SO_FAR, outlook, _so_far),
        "New properties": lambda: _gathered(tables.NEW_PROPERTIES, outlook, _new_properties),
        "Scenarios by period": lambda: Table(
            "Scenarios by period", tables.by_period(comparing.courses(outlook, measure))
        ),
        "Scenario assumptions": lambda: _assumed(outlook),
    }


def parts(outlook: Outlook, measure: Kind) -> Iterator[Part]:
    """Give the report's parts. A scenario's waterfall is of the year that it changes most."""
    if not outlook.analysis.plan.scenarios:
        return
    yield from _findings(outlook, measure)
    yield charts.scenarios(comparing.courses(outlook, measure))
    yield _totals(outlook, measure)
    if len(outlook.measures) > 1:
        yield _gathered(tables.COSTS, outlook, _costs)
    yield _gathered(tables.SO_FAR, outlook, _so_far)
    yield _gathered(tables.NEW_PROPERTIES, outlook, _new_properties)
    for view in _per_scenario(outlook):
        steps = list(comparing.steps(view.projection, view.subject, measure))
        levels = tables.waterfall(steps, view.analysis.plan.fiscal_start)
        if len(steps) > 1 and len(levels.columns):
            year = (levels.iloc[-1] - levels.iloc[0]).abs().idxmax()
            yield waterfall(levels[year], steps[0][1].history, f"{view.projection.scenario.name}, FY{year}")
    yield _assumed(outlook)
