"""The command line's work: load what was asked for, run one job over every series, and deliver the result."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.errors import InputError
from forecasting.evaluation.backtest import backtest
from forecasting.evaluation.verdict import recommendation
from forecasting.exports import handover, tables
from forecasting.exports.csv import to_csv
from forecasting.findings import closure_assumption
from forecasting.models import Advisor
from forecasting.planning import tables as planning
from forecasting.planning.review import remembering, with_new_data
from forecasting.planning.whatif import baseline
from forecasting.portfolio import tables as portfolio_tables
from forecasting.portfolio.parallel import run_all
from forecasting.portfolio.portfolio import Portfolio
from forecasting.reading import load, read_files
from forecasting.reading.options import ReadOptions
from forecasting.saving import file
from forecasting.saving.atomic import write_atomically

Result = tuple[pd.DataFrame, list[str]]  # a table, and notes on it


def say(message: object) -> None:
    print(message, file=sys.stderr)


def open_files(
    files: Sequence[str], series: Sequence[str], country: str | None, drivers: Sequence[str], **options: Any
) -> tuple[Analysis, list[str]]:
    """The analysis and the series to work on. A saved analysis brings its own choice, and other files add to it."""
    contents = [load(Path(path)) for path in files]
    saved = [file.loads(*each) for each in contents if file.is_saved_analysis(*each)]
    data = [each for each in contents if not file.is_saved_analysis(*each)]
    if len(saved) > 1:
        raise InputError("Give one saved analysis at a time.")
    dataset = (
        read_files(data, ReadOptions(**options), saved[0].series.start.freqstr if saved else None) if data else None
    )
    analysis = saved[0] if saved else Analysis(dataset=dataset)
    if saved and dataset:
        analysis = remembering(with_new_data(analysis, dataset), analysis)
    driving = [each.name for each in analysis.dataset.select(drivers)]
    names = [each.name for each in analysis.dataset.select(series)]
    changes = {"country": country.upper() if country else None, "drivers": driving}
    if given := {setting: value for setting, value in changes.items() if value}:
        for name in names or ([analysis.name] if saved else analysis.dataset):
            analysis = analysis.with_edits(analysis.edits_of(name).replace(**given))
    for note in analysis.dataset.notes[: len(analysis.dataset.notes) - (len(saved[0].dataset.notes) if saved else 0)]:
        say(f"{note.kind}: {note}")
    return analysis, names or ([] if saved else [name for name in analysis.dataset if name not in driving])


def deliver(parts: Iterable[bytes], output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.writelines(parts)
    elif content := b"".join(parts):
        try:
            write_atomically(output, content)
        except OSError as error:
            raise InputError(f"{output} cannot be written: {error.strerror}.") from None


def read_one(analysis: Analysis) -> Result:
    return tables.data(analysis), []


def _caveats(analysis: Analysis, failures: dict[str, str], unscored: int) -> list[str]:
    notes = [f"{method} could not run: {reason}" for method, reason in failures.items()]
    return notes + [f"Not observed, so not scored: {analysis.series.frequency.count(unscored)}."] * bool(unscored)


def compare_one(analysis: Analysis) -> Result:
    comparison = analysis.comparison()
    return tables.metrics(analysis), _caveats(analysis, comparison.failures, comparison.unscored)


def backtest_one(analysis: Analysis) -> Result:
    result = backtest(analysis.series, analysis.compared)
    return tables.backtest_summary(analysis), [
        *_caveats(analysis, result.failures, result.unscored),
        recommendation(result),
    ]


def _closure(analysis: Analysis) -> list[str]:
    return [closure_assumption(analysis.series)] if analysis.series.ends_closed else []


def forecast_one(analysis: Analysis) -> Result:
    return tables.forecast(analysis), _closure(analysis)


def _outlook_one(horizon: int | None, analysis: Analysis) -> Result:
    table = planning.outlook(baseline(analysis, horizon), analysis.plan.fiscal_start).drop(columns="growth_percent")
    notes = [
        f"Fiscal year {year} is left out, as some of its periods are missing."
        for year in table.fiscal_year[table.total.isna()]
    ]
    notes += ["No fiscal year ends within the horizon. Lengthen it."] * table.empty
    return tables.named(analysis.series, table.dropna(subset="total")), notes + _closure(analysis)


def outlook_over(horizon: int | None) -> Callable[[Analysis], Result]:
    return partial(_outlook_one, horizon)


def advise_one(analysis: Analysis) -> Result:
    return tables.named(analysis.series, analysis.as_set(Advisor()).fit(analysis.series).probabilities), []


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
                for note in result[1]:
                    say(f"note: {each.name}: {note}")
                yield to_csv(result[0], header=number == len(failed)).encode()

    deliver(csv(), output)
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
            write = {".xlsx": handover.portfolio_workbook, ".html": handover.portfolio_report}.get(
                output.suffix.lower() if output else ""
            )
            deliver([write(roll_up) if write else to_csv(portfolio_tables.forecasts(roll_up)).encode()], output)
    return _status(len(roll_up.failures), len(roll_up.outcomes))
