"""Runs a job over every series, or a portfolio, and delivers the result."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.parallel import run_all
from forecasting.cli.jobs import Result, noted, written
from forecasting.cli.outputs import Format, Output
from forecasting.core.errors import InputError
from forecasting.portfolio.portfolio import Portfolio, RollUp
from forecasting.presenting.csv import to_csv
from forecasting.presenting.parts import Table, statement
from forecasting.presenting.workbook import to_workbook
from forecasting.reporting.exports import analysis as analysis_files
from forecasting.reporting.exports import portfolio as portfolio_files
from forecasting.reporting.exports.planning import subject
from forecasting.reporting.tables import portfolio as portfolio_tables

_PRINTED = Output(None)


def say(message: object) -> None:
    print(message, file=sys.stderr)


def deliver(outputs: Sequence[Output], contents: Mapping[Format, Callable[[], bytes]]) -> None:
    for output in outputs:
        output.write(contents[output.format]())


def _workbook(title: str, about: str, rows: pd.DataFrame, notes: list[tuple[str, str]]) -> bytes:
    sheets = {
        "Results": lambda: Table(title, rows, ["See also the sheet of notes."] * bool(notes)),
        "Notes": lambda: Table("Notes and assumptions", pd.DataFrame(notes, columns=["series", "note"])),
    }
    return to_workbook(about, sheets)


def exit_status(failed: int, count: int) -> int:
    return 0 if not failed else 1 if failed < count else 2


def run(
    job: Callable[[Analysis], Result],
    analysis: Analysis,
    names: list[str],
    jobs: int | None,
    scheduler: str | None,
    outputs: Sequence[Output],
    title: str,
) -> int:
    """Returns the exit status: 0, 1 if some series failed, or 2 if all did."""
    if len(names) > 1 and any(output.format == "html" for output in outputs):
        raise InputError("A report is of one series. Choose it with --series, or use `floorcast portfolio`.")
    analyses = [analysis.alone(name) for name in names] or [analysis]
    work = partial(written, job, any(output.format == "xlsx" for output in outputs))
    texts: list[str] = []
    tables: list[pd.DataFrame | None] = []
    notes: list[tuple[str, str]] = []
    with closing(run_all(work, analyses, jobs, scheduler)) as results:
        for each, result in zip(analyses, results, strict=True):
            if isinstance(result, InputError):
                say(f"Error: {each.name}: {result}")
                notes.append((each.name, f"Left out. {statement(result)}"))
                continue
            for note in result.notes:
                say(f"note: {each.name}: {note}")
                notes.append((each.name, statement(note)))
            texts.append(result.csv.partition("\n")[2] if texts else result.csv)  # one header
            if _PRINTED in outputs:  # as each series is done
                _PRINTED.write(texts[-1].encode())
            tables.append(result.table)

    contents: dict[Format, Callable[[], bytes]] = {
        "csv": lambda: "".join(texts).encode(),
        "xlsx": lambda: _workbook(
            title, subject(analysis, names or analysis.names, "{} series"), pd.concat(tables), notes
        ),
        "html": lambda: analysis_files.report(analysis.replace(selection=names) if names else analysis),
    }
    if tables:
        deliver([output for output in outputs if output != _PRINTED], contents)
    return exit_status(len(analyses) - len(tables), len(analyses))


def say_what_is_left_out(roll_up: RollUp) -> None:
    for name, reason in roll_up.failures.items():
        say(f"Error: {name}: {reason} It is left out of the totals.")
    for name in roll_up.portfolio.totals_of_others:
        say(f"note: {name} is a total of other series, so it is not added in.")


def run_portfolio(analysis: Analysis, jobs: int | None, scheduler: str | None, outputs: Sequence[Output]) -> int:
    roll_up = Portfolio(analysis).run(jobs, scheduler, scored=any(output.format != "csv" for output in outputs))
    say_what_is_left_out(roll_up)
    if left := len(analysis.dataset) - len(roll_up.portfolio.names):
        say(f"note: {left} other series are left out. Choose with --series.")
    if roll_up.members:
        try:
            roll_up.totals  # noqa: B018
        except InputError as error:
            say(f"note: there are no totals. {error}")
        for assumed in roll_up.assumptions:
            say(f"note: {noted(assumed)}")
        contents: dict[Format, Callable[[], bytes]] = {
            "csv": lambda: to_csv(portfolio_tables.forecasts(roll_up)).encode(),
            "xlsx": lambda: portfolio_files.workbook(roll_up),
            "html": lambda: portfolio_files.report(roll_up),
        }
        deliver(outputs, contents)
    return exit_status(len(roll_up.failures), len(roll_up.outcomes))
