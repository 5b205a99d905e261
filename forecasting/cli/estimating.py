"""The commands that take the market as a whole: `portfolio`, `estimate`, `track` and `sources`."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.estimate import TOTAL
from forecasting.analysis.scenario import BASELINE
from forecasting.cli.jobs import noted
from forecasting.cli.outputs import Output
from forecasting.cli.running import as_workbook, deliver, exit_status, say
from forecasting.core.errors import InputError
from forecasting.estimate import exports, tables, track_record
from forecasting.estimate.estimating import estimate, projection_for, scope_of
from forecasting.estimate.rate_file import read_rates
from forecasting.estimate.sentences import track_finding
from forecasting.exports import portfolio as files
from forecasting.overview.sources import sources, sources_finding
from forecasting.portfolio.portfolio import Portfolio
from forecasting.portfolio.tables import forecasts
from forecasting.presenting.csv import to_csv
from forecasting.presenting.parts import statement
from forecasting.projection import project
from forecasting.reading import load
from forecasting.series.keys import folded


def _position_of(name: str, names: Sequence[str], what: str) -> int:
    if folded(name) not in map(folded, names):
        choices = f" Choose from: {', '.join(names)}" if names else ""
        raise InputError(f"There is no {what} named {name}.{choices}")
    return list(map(folded, names)).index(folded(name))


def prepared(analysis: Analysis, rates: str | None, scenario: str | None) -> Analysis:
    if rates:
        analysis = analysis.with_plan(law=read_rates(load(Path(rates)), analysis), measure="tax")
    if scenario:
        names = [saved.name for saved in (BASELINE, *analysis.plan.scenarios)]
        analysis = analysis.replace(plan=analysis.plan.with_official(names[_position_of(scenario, names, "scenario")]))
    return analysis


def _only_csv(outputs: Sequence[Output]) -> bool:
    return all(output.format == "csv" for output in outputs)


def _say_what_failed(portfolio: Portfolio) -> None:
    for name, reason in portfolio.failures.items():
        say(f"Error: {name}: {reason} It is left out of the totals.")


def run_portfolio(analysis: Analysis, jobs: int | None, scheduler: str | None, outputs: Sequence[Output]) -> int:
    years = ceil(analysis.horizon / analysis.market.lead(analysis.subject).frequency.per_year)
    projection = project(analysis, years=years) if _only_csv(outputs) else None
    portfolio = Portfolio.of(analysis, projection).run(jobs, scheduler, scored=not _only_csv(outputs))
    _say_what_failed(portfolio)
    if len(portfolio.failures) < len(portfolio.names):
        columns = []
        try:
            columns = portfolio.sums and portfolio.columns
        except InputError as error:
            say(f"note: there are no totals. {error}")
        for column in columns:
            say(f"note: {column.history.name} is a total of other series, so it is their sum, and is not added in.")
        if (left := len(analysis.catalogue.dataset) - len(portfolio.names) - len(columns)) > 0:
            say(f"note: {left} other series are left out. Choose with --series.")
        for assumption in portfolio.outlook.assumptions(portfolio.measure):
            say(f"note: {noted(assumption)}")
        deliver(
            outputs,
            {
                "csv": lambda: to_csv(forecasts(portfolio)).encode(),
                "xlsx": lambda: files.workbook(portfolio),
                "html": lambda: files.report(portfolio),
            },
        )
    return exit_status(len(portfolio.failures), len(portfolio.names))


def run_estimate(
    analysis: Analysis, since: str | None, jobs: int | None, scheduler: str | None, outputs: Sequence[Output]
) -> int:
    names = [adopted.name for adopted in analysis.adopted]
    old = analysis.adopted[_position_of(since, names, "adopted estimate")] if since else None
    portfolio = Portfolio(analysis, projection_for(analysis), scope_of(analysis))
    if analysis.market.has(portfolio.subject):
        portfolio = portfolio.run(jobs, scheduler, scored=not old and not _only_csv(outputs))
    now = estimate(analysis)
    if now.untaxed and (analysis.plan.measure == "tax" or analysis.plan.law):
        raise InputError(f"{statement(now.untaxed)} Give its rates with --tax.")
    _say_what_failed(portfolio)
    table = tables.by_year(now)
    if now.untaxed:
        lack = "Some sources have" if now.law else "There is"
        say(f"note: {lack} no tax. {statement(now.untaxed)} Give the rates with --tax.")
    for year in table.fiscal_year[(table.row == "total") & table[now.measures[0]].isna()]:
        say(f"note: Fiscal year {year} has no total, as some of its periods are not known.")
    for assumption in now.assumptions:
        say(f"note: {noted(assumption)}")
    if len(now.sources) <= 1:
        table = table[(table.series != TOTAL) | (table.row == "total")]
    title = files.title_of(analysis)
    deliver(
        outputs,
        {
            "csv": lambda: to_csv(tables.changes_by_year(old, now) if old else table).encode(),
            "xlsx": lambda: (
                exports.comparison_workbook(title, old, now, analysis) if old else files.workbook(portfolio)
            ),
            "html": lambda: exports.comparison_report(title, old, now, analysis) if old else files.report(portfolio),
        },
    )
    return exit_status(len(portfolio.failures), len(portfolio.names))


def deliver_table(title: str, analysis: Analysis, table: pd.DataFrame, outputs: Sequence[Output]) -> None:
    about = files.title_of(analysis)
    deliver(outputs, {"csv": lambda: to_csv(table).encode(), "xlsx": lambda: as_workbook(title, about, table)})


def run_track(analysis: Analysis, outputs: Sequence[Output]) -> None:
    if not analysis.market.has(scope_of(analysis)):
        raise InputError("A track record is of win or tax, and no series is either. If one is, say so with --key.")
    table = track_record.as_table(analysis, track_record.past_years(analysis))
    say(f"note: {track_finding(table)}")
    deliver_table("Past years, estimated again", analysis, table, outputs)


def run_sources(analysis: Analysis, names: Sequence[str], outputs: Sequence[Output]) -> None:
    market, table = analysis.market, sources(analysis.market)
    say(f"note: {sources_finding(market)}")
    for old, new in market.renamings:
        say(f'note: {old} seems to go on as {new}. To join them, pass --key "{new}" formerly "{old}".')
    deliver_table("Sources", analysis, table[table.series.isin(names)] if names else table, outputs)
