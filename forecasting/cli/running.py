"""Runs a job over every series, or a portfolio, and delivers the result."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from forecasting.analysis import Analysis
from forecasting.cli.jobs import Result
from forecasting.core.errors import InputError
from forecasting.portfolio.parallel import run_all
from forecasting.portfolio.portfolio import Portfolio
from forecasting.reporting.exports import handover
from forecasting.reporting.exports.csv import to_csv
from forecasting.reporting.tables import portfolio as portfolio_tables
from forecasting.saving.atomic import write_atomically

_WRITERS = {".xlsx": handover.portfolio_workbook, ".html": handover.portfolio_report}


def say(message: object) -> None:
    print(message, file=sys.stderr)


def _print(content: bytes) -> None:
    if sys.stdout is None:
        raise InputError("Standard output is closed. Name a file with --output.")
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise  # the reader has all it wants, as with `| head`, and Click exits quietly
    except OSError as error:
        raise InputError(f"Standard output cannot be written: {error.strerror}.") from None


def _deliver(parts: Iterable[bytes], output: Path | None) -> None:
    if output is None:
        for part in parts:
            _print(part)
    elif content := b"".join(parts):
        try:
            write_atomically(output, content)
        except OSError as error:
            raise InputError(f"{output} cannot be written: {error.strerror}.") from None


def _status(failed: int, count: int) -> int:
    return 0 if not failed else 1 if failed < count else 2


def run(
    job: Callable[[Analysis], Result],
    analysis: Analysis,
    names: list[str],
    jobs: int | None,
    scheduler: str | None,
    output: Path | None,
) -> int:
    """Returns the exit status: 0, 1 if some series failed, or 2 if all did."""
    analyses, failed = [analysis.alone(name) for name in names] or [analysis], []

    def csv() -> Iterable[bytes]:
        for number, (each, result) in enumerate(zip(analyses, run_all(job, analyses, jobs, scheduler), strict=True)):
            if isinstance(result, InputError):
                say(f"Error: {each.name}: {result}")
                failed.append(each.name)
            else:
                for note in result.notes:
                    say(f"note: {each.name}: {note}")
                yield to_csv(result.table, header=number == len(failed)).encode()

    _deliver(csv(), output)
    return _status(len(failed), len(analyses))


def run_portfolio(analysis: Analysis, jobs: int | None, scheduler: str | None, outputs: Sequence[Path]) -> int:
    roll_up = Portfolio(analysis).run(jobs, scheduler)
    for name, reason in roll_up.failures.items():
        say(f"Error: {name}: {reason} It is left out of the totals.")
    for name in roll_up.portfolio.totals_of_others:
        say(f"note: {name} is a total of other series, so it is not added in.")
    if left := len(analysis.dataset) - len(roll_up.portfolio.names):
        say(f"note: {left} other series are left out. Choose with --series.")
    if roll_up.members:
        try:
            roll_up.totals  # noqa: B018
        except InputError as error:
            say(f"note: there are no totals. {error}")
        destinations: Sequence[Path | None] = outputs or [None]
        for output in destinations:
            write = _WRITERS.get(output.suffix.lower()) if output else None
            _deliver([write(roll_up) if write else to_csv(portfolio_tables.forecasts(roll_up)).encode()], output)
    return _status(len(roll_up.failures), len(roll_up.outcomes))
