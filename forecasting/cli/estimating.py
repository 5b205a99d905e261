"""`floorcast estimate`."""

from collections.abc import Sequence
from pathlib import Path

from forecasting.analysis import Analysis
from forecasting.analysis.rates import read_rates
from forecasting.cli.jobs import noted
from forecasting.cli.outputs import Output
from forecasting.cli.running import deliver, exit_status, say, say_what_is_left_out
from forecasting.core.errors import InputError
from forecasting.planning.estimate import TOTAL, Estimate
from forecasting.planning.scenario import BASELINE, Scenario
from forecasting.portfolio.estimating import estimate
from forecasting.portfolio.portfolio import Portfolio
from forecasting.presenting.csv import to_csv
from forecasting.presenting.parts import statement
from forecasting.reading import load
from forecasting.reporting.exports import portfolio as files
from forecasting.reporting.tables import estimate as tables
from forecasting.series.keys import folded


def _called(name: str, among: Sequence[Scenario] | Sequence[Estimate], what: str) -> int:
    names = [each.name for each in among]
    if folded(name) not in map(folded, names):
        raise InputError(f"There is no {what} named {name}." + f" Choose from: {', '.join(names)}" * bool(names))
    return list(map(folded, names)).index(folded(name))


def prepared(analysis: Analysis, rates: str | None, scenario: str | None) -> Analysis:
    if rates:
        analysis = analysis.with_plan(law=read_rates(load(Path(rates)), analysis), measure="tax")
    if scenario:
        scenarios = (BASELINE, *analysis.plan.scenarios)
        analysis = analysis.replace(
            plan=analysis.plan.with_official(scenarios[_called(scenario, scenarios, "scenario")].name)
        )
    return analysis


def run(analysis: Analysis, since: str | None, jobs: int | None, scheduler: str | None, to: Sequence[Output]) -> int:
    old = analysis.adopted[_called(since, analysis.adopted, "adopted estimate")] if since else None
    roll_up = Portfolio(analysis).run(jobs, scheduler, scored=not old and any(each.format != "csv" for each in to))
    now = estimate(roll_up)
    if now.untaxed and (analysis.plan.measure == "tax" or analysis.plan.law):
        raise InputError(f"{statement(now.untaxed)} Give its rates with --tax.")
    say_what_is_left_out(roll_up)
    table = tables.by_year(now)
    table = table[(table.series != TOTAL) | (table.row == "total") | (len(now.sources) > 1)]
    unknown = table.fiscal_year[(table.row == "total") & table[now.measures[-1]].isna()]
    notes = [
        *[f"There is no tax. {statement(now.untaxed)} Give the rates with --tax."] * bool(now.untaxed),
        *[f"It is under the scenario “{now.scenario.name}”."] * (now.scenario != BASELINE),
        *(f"Fiscal year {year} has no total, as some of its periods are not known." for year in unknown),
        *map(noted, now.assumptions),
    ]
    for note in notes:
        say(f"note: {note}")
    deliver(
        to,
        {
            "csv": lambda: to_csv(tables.changes_by_year(old, now) if old else table).encode(),
            "xlsx": lambda: files.comparison(roll_up, old, now, "xlsx") if old else files.workbook(roll_up),
            "html": lambda: files.comparison(roll_up, old, now, "html") if old else files.report(roll_up),
        },
    )
    return exit_status(len(roll_up.failures), len(roll_up.outcomes))
