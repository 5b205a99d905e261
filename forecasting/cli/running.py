"""Runs a job over every series, and delivers the result."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.cli.jobs import Result, Written, as_written, written
from forecasting.cli.outputs import Format, Output
from forecasting.core.errors import InputError
from forecasting.core.words import and_more
from forecasting.exports import series as series_files
from forecasting.market.parallel import run_all
from forecasting.market.totals import Subject
from forecasting.outlook.view import Outlook
from forecasting.presenting.parts import Table, statement
from forecasting.presenting.sentences import AS_ONE_SERIES
from forecasting.presenting.workbook import to_workbook
from forecasting.projection import project

_PRINTED = Output(None)


def say(message: object) -> None:
    print(message, file=sys.stderr)


def deliver(outputs: Sequence[Output], contents: Mapping[Format, Callable[[], bytes]]) -> None:
    for output in outputs:
        output.write(contents[output.format]())


def as_workbook(title: str, about: str, rows: pd.DataFrame, notes: Sequence[tuple[str, str]] = ()) -> bytes:
    sheets = {
        "Results": lambda: Table(title, rows, ["See also the sheet of notes."] if notes else []),
        "Notes": lambda: Table("Notes and assumptions", pd.DataFrame(notes, columns=["series", "note"])),
    }
    return to_workbook(about, sheets)


def exit_status(failed: int, count: int) -> int:
    """Give 0, or 1 if some series failed, or 2 if all did."""
    if not failed:
        return 0
    return 1 if failed < count else 2


@dataclass(frozen=True)
class CommandRun:
    """One command over some series. Each of its ways of running gives the exit status."""

    title: str
    analysis: Analysis
    subjects: Sequence[Subject]
    outputs: Sequence[Output]
    jobs: int | None = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if len(self.subjects) > 1 and any(output.format == "html" for output in self.outputs):
            raise InputError("A report is of one series. Choose it with --series, or use `floorcast portfolio`.")

    @property
    def _needs_tables(self) -> bool:
        return any(output.format == "xlsx" for output in self.outputs)

    def _in_turn(self, job: Callable[[Subject], Result]) -> Iterator[Written | InputError]:
        for subject in self.subjects:
            try:
                yield as_written(job(subject), self._needs_tables)
            except InputError as error:
                yield error

    def here(self, job: Callable[[Subject], Result]) -> int:
        return self._deliver(self._in_turn(job))

    def in_workers(self, job: Callable[[Analysis], Result]) -> int:
        """Run a job that studies each series on its own."""
        if any(not isinstance(subject, str) for subject in self.subjects):
            say(f"note: {AS_ONE_SERIES}")
        alone = [self.analysis.alone(subject) for subject in self.subjects]
        with closing(run_all(partial(written, job, self._needs_tables), alone, self.jobs, self.scheduler)) as results:
            return self._deliver(results)

    def projected(self, job: Callable[[Outlook], Result], years: int | None) -> int:
        """Run a job that reads each series' slice of one projection, whose forecasts are made in parallel first."""
        projection, market = project(self.analysis, years=years), self.analysis.market
        names = [
            name
            for subject in self.subjects
            for name in projection.unshared.series_behind(market.sources_of(subject), market.measure_of(subject))
        ]
        projection.unshared.forecasts.prepare(names, jobs=self.jobs, scheduler=self.scheduler)
        return self.here(lambda subject: job(Outlook(self.analysis, projection, subject)))

    def _deliver(self, results: Iterable[Written | InputError]) -> int:
        titles = list(map(self.analysis.market.title_of, self.subjects))
        texts: list[str] = []
        tables: list[pd.DataFrame | None] = []
        notes: list[tuple[str, str]] = []
        for title, result in zip(titles, results, strict=True):
            if isinstance(result, InputError):
                say(f"Error: {title}: {result}")
                notes.append((title, f"Left out. {statement(result)}"))
                continue
            for note in result.notes:
                say(f"note: {title}: {note}")
                notes.append((title, statement(note)))
            texts.append(result.csv.partition("\n")[2] if texts else result.csv)  # one header
            if _PRINTED in self.outputs:  # as each series is done
                _PRINTED.write(texts[-1].encode())
            tables.append(result.table)

        contents: dict[Format, Callable[[], bytes]] = {
            "csv": lambda: "".join(texts).encode(),
            "xlsx": lambda: as_workbook(self.title, and_more(titles), pd.concat(tables), notes),
            "html": lambda: series_files.report(self.analysis.replace(selection=self.subjects[0])),
        }
        if tables:
            deliver([output for output in self.outputs if output != _PRINTED], contents)
        return exit_status(len(titles) - len(tables), len(titles))
