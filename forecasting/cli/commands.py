"""The `floorcast` command. Tables go to standard output as CSV, and notes to standard error.

The library is imported on first use, so that --help answers at once.
"""

import math
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import click

from forecasting.core.batch import collect_seldom
from forecasting.core.errors import InputError
from forecasting.core.lazy import LazyModule

estimating, job, opening, outputs, reviewing, running = (
    LazyModule(f"forecasting.cli.{name}")
    for name in ("estimating", "jobs", "opening", "outputs", "reviewing", "running")
)

Command = Callable[..., None]
POSITIVE = click.IntRange(min=1)


def _options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


reads_files = _options(
    click.argument("files", metavar="FILE...", nargs=-1, required=True),
    click.option("--series", multiple=True, metavar="NAME", help="Only this series; may be repeated."),
    click.option("--sheet", metavar="NAME", help="Only this sheet of a workbook."),
    click.option("--header-row", type=POSITIVE, metavar="N", help="The header's row; rows above are ignored."),
    click.option("--date-column", metavar="NAME", help="The heading or letter of the column of dates."),
    click.option("--day-first/--month-first", default=None, help="How to read 03/04/2024."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--monthly", is_flag=True, help="Roll days and weeks up to months."),
    click.option(
        "--join-anyway", is_flag=True, help="Join a doubtful or older file to a saved analysis; its figures win."
    ),
    click.option(
        "--key",
        "keys",
        nargs=3,
        multiple=True,
        metavar="NAME KEY VALUE",
        help="Correct a series' property, game, group, measure, role, counted or formerly; may be repeated.",
    ),
    click.option("--country", metavar="CODE", help="Whose holidays apply, such as MO or US-NJ.  [default: US]"),
    click.option("--driver", "drivers", multiple=True, metavar="NAME", help="A regressor; may be repeated."),
    click.option("--confirm-last", is_flag=True, help="A doubted last value or recent move is real."),
)
in_parallel = _options(
    click.option("--jobs", type=POSITIVE, metavar="N", help="Series at once.  [default: all cores]"),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
)
to_output, to_output_or_report = (
    click.option("--output", multiple=True, metavar="FILE", help=f"A {kinds} file, or - to print; may be repeated.")
    for kinds in (".csv or .xlsx", ".csv, .xlsx or .html")
)
with_method = click.option("--method", help="A method's name as compare prints it.  [default: auto]")
with_fiscal_start = click.option("--fiscal-start", type=click.IntRange(1, 12), metavar="MONTH", help="[default: 7]")


def _opened(
    settings: dict[str, Any],
    output: tuple[str, ...],
    has_report: bool = False,
    others: tuple[str, ...] = (),
    **source: Any,
) -> tuple[Any, list[str], Any]:
    """Open the analysis, its series and the outputs. A saved analysis keeps the settings that are not given."""
    destinations = outputs.checked(output, [*source["files"], *others], has_report)
    analysis, names = opening.open_files(**source)
    for path, value in settings.items():
        if value is not None and value is not False and value != ():
            analysis = analysis.with_setting(path, value)
    if settings.get("method") and names:  # it forecasts a total column whole only if that is all that is asked for
        analysis = analysis.replace(chosen_on=names[0] if len(names) == 1 else None)
    return analysis, names, destinations


def _run(title: str, settings: dict[str, Any], jobs: int | None = 1, scheduler: str | None = None, **rest: Any) -> Any:
    analysis, names, destinations = _opened(settings, **rest)
    return running.CommandRun(title, analysis, names or [analysis.subject], destinations, jobs, scheduler)


def _years_for(run: Any, horizon: int | None, spare: int = 0) -> int:
    """Count the years that cover every series' horizon, and some `spare` periods after it."""
    analysis = run.analysis
    needs = (
        ((horizon or analysis.horizon_of(subject)) + spare) / analysis.market.lead(subject).frequency.per_year
        for subject in run.subjects
    )
    return math.ceil(max(needs))


def _of_market(settings: dict[str, Any], **rest: Any) -> tuple[Any, Any]:
    """Open the analysis and the outputs, with any `--series` as its sources, each forecast by any `--method`."""
    analysis, names, destinations = _opened(settings, **rest)
    if rest["series"]:
        analysis = analysis.with_setting("portfolio.series", names)
    return analysis.replace(chosen_on=None) if settings["method"] else analysis, destinations


@click.group()
@click.version_option(package_name="floorcast")
def commands() -> None:
    """Forecasts of casino revenue. With no command, opens the dashboard; Streamlit's --server.* flags apply.

    FILE is a table of figures or a saved analysis.
    """


@commands.command()
@_options(reads_files, to_output)
def read(**rest: Any) -> None:
    """Print the series found in the files."""
    analysis, names, destinations = _opened({}, **rest)
    sys.exit(
        running.CommandRun("The data", analysis, names or list(analysis.dataset), destinations).in_workers(job.read)
    )


@commands.command()
@_options(reads_files, to_output)
def sources(**rest: Any) -> None:
    """Print every series with its keys, whether the total counts it, and why not."""
    analysis, names, destinations = _opened({}, **rest)
    estimating.run_sources(analysis, names if rest["series"] else [], destinations)


@commands.command()
@click.option("--holdout", type=POSITIVE, help="Periods to hold out.  [default: two seasons, at most a quarter]")
@click.option("--study", is_flag=True, help="Apply the study's settings.")
@click.option("--one-step", is_flag=True, help="Forecast each period from the actuals before it.")
@click.option("--add", multiple=True, metavar="METHOD", help="Another method to compare; may be repeated.")
@_options(reads_files, in_parallel, to_output)
def compare(holdout: int | None, study: bool, one_step: bool, add: tuple[str, ...], **rest: Any) -> None:
    """Score the methods on a holdout."""
    from forecasting.analysis.settings import STUDY

    given = {"tuning": study and STUDY, "tuning.holdout": holdout, "tuning.one_step": one_step, "rivals.added": add}
    sys.exit(_run("Errors in the holdout, up to each horizon", given, **rest).in_workers(job.compare))


@commands.command()
@click.option("--horizon", type=POSITIVE, help="Periods from each cutoff.  [default: a year, or eight weeks]")
@_options(reads_files, in_parallel, to_output)
def backtest(horizon: int | None, **rest: Any) -> None:
    """Refit the methods at up to 12 cutoffs, and print their records."""
    sys.exit(_run("Rolling backtest", {"backtest_horizon": horizon}, **rest).in_workers(job.backtest))


@commands.command()
@click.option("--horizon", type=POSITIVE, help="Periods to forecast.  [default: 12, or 56 days]")
@_options(with_method, reads_files, in_parallel, to_output_or_report)
def forecast(horizon: int | None, method: str | None, **rest: Any) -> None:
    """Fit on all the data and forecast ahead."""
    run = _run("Forecast", {"horizon": horizon, "method": method}, has_report=True, **rest)
    sys.exit(run.projected(job.forecast, _years_for(run, horizon)))


@commands.command()
@click.option("--horizon", type=POSITIVE, help="Periods that the months must reach.  [default: 56 days, or 12 weeks]")
@_options(with_method, reads_files, in_parallel, to_output)
def months(horizon: int | None, method: str | None, **rest: Any) -> None:
    """Forecast days or weeks, and print each month's total."""
    run = _run("Totals by month", {"horizon": horizon, "method": method}, **rest)
    sys.exit(run.projected(job.months, _years_for(run, horizon, spare=31)))


@commands.command()
@click.option("--horizon", type=POSITIVE, help="Periods to forecast.  [default: two years]")
@_options(with_fiscal_start, with_method, reads_files, in_parallel, to_output)
def outlook(horizon: int | None, method: str | None, fiscal_start: int | None, **rest: Any) -> None:
    """Print each complete fiscal year's actuals to date plus forecast."""
    run = _run(
        "Outlook by fiscal year", {"method": method, "horizon": horizon, "plan.fiscal_start": fiscal_start}, **rest
    )
    sys.exit(run.projected(partial(job.fiscal_years, horizon=horizon), max(_years_for(run, horizon), 2)))


@commands.command()
@_options(with_method, reads_files, in_parallel, to_output)
def pace(method: str | None, **rest: Any) -> None:
    """Print where the month in progress will finish, from daily figures."""
    sys.exit(reviewing.run_pace(_run("The month in progress", {"method": method}, **rest)))


@commands.command()
@click.option("--days", type=click.IntRange(1, 366), default=7, help="How far to look back.  [default: 7]")
@click.option("--jobs", type=POSITIVE, metavar="N", help="Series at once.  [default: all cores]")
@_options(with_fiscal_start, with_method, reads_files, to_output_or_report)
def review(days: int, jobs: int | None, fiscal_start: int | None, method: str | None, **rest: Any) -> None:
    """Print each source's latest win against what was expected, and whether it was luck."""
    analysis, destinations = _of_market({"method": method, "plan.fiscal_start": fiscal_start}, has_report=True, **rest)
    reviewing.run_review(analysis, list(analysis.portfolio.series) if rest["series"] else [], days, jobs, destinations)


@commands.command()
@click.option("--from", "first", metavar="PERIOD", help="When it began.")
@click.option("--to", "last", metavar="PERIOD", help="The last period to count.  [default: a year on]")
@click.option("--control", multiple=True, metavar="NAME", help="A series that it did not touch; may be repeated.")
@click.option("--together", is_flag=True, help="Measure the series' total.")
@_options(reads_files, to_output)
def effect(
    first: str | None,
    last: str | None,
    control: tuple[str, ...],
    together: bool,
    **source: Any,
) -> None:
    """Measure what began on a date, or else what each --driver brings."""
    from forecasting.cli import measuring

    analysis, names, destinations = _opened({}, **source)
    question = measuring.question_of(analysis, first, last, control)
    if question and not source["series"]:
        names = [name for name in names if name not in question.controls]
    sys.exit(measuring.run(analysis, names, question, together, destinations))


@commands.command()
@_options(reads_files, in_parallel, to_output)
def advise(**rest: Any) -> None:
    """Print the advisor's probability for each of its nine methods."""
    sys.exit(_run("The advisor's probabilities", {}, **rest).in_workers(job.advise))


@commands.command()
@click.option(
    "--group", "groups", nargs=2, multiple=True, metavar="GROUP NAME", help="Put a series in a group; may be repeated."
)
@click.option("--horizon", type=POSITIVE, help="Periods to forecast.  [default: 12, or 56 days]")
@_options(with_fiscal_start, with_method, reads_files, in_parallel, to_output_or_report)
def portfolio(
    groups: tuple[tuple[str, str], ...],
    horizon: int | None,
    fiscal_start: int | None,
    method: str | None,
    jobs: int | None,
    scheduler: str | None,
    **rest: Any,
) -> None:
    """Forecast every property, with totals that add up."""
    settings = {"horizon": horizon, "method": method, "plan.fiscal_start": fiscal_start}
    analysis, destinations = _of_market(settings, has_report=True, **rest)
    sys.exit(estimating.run_portfolio(opening.with_groups(analysis, groups), jobs, scheduler, destinations))


@commands.command()
@click.option("--tax", metavar="RATES", help="A table of applies_to, from, above and rate.")
@click.option("--years", type=click.IntRange(1, 10), help="Fiscal years, from the one in progress.  [default: 3]")
@click.option("--scenario", metavar="NAME", help="One of a saved analysis.  [default: its official one]")
@click.option("--since", metavar="NAME", help="Print the change on this adopted estimate, by cause.")
@click.option("--title", help="Of the report and the workbook.")
@_options(with_fiscal_start, with_method, reads_files, in_parallel, to_output_or_report)
def estimate(
    tax: str | None,
    years: int | None,
    scenario: str | None,
    since: str | None,
    title: str | None,
    fiscal_start: int | None,
    method: str | None,
    jobs: int | None,
    scheduler: str | None,
    **rest: Any,
) -> None:
    """Print each source's win and tax by fiscal year, with their total."""
    settings = {
        "method": method,
        "plan.fiscal_start": fiscal_start,
        "plan.layout.years": years,
        "plan.layout.title": title,
    }
    analysis, destinations = _of_market(settings, has_report=True, others=(tax,) if tax else (), **rest)
    sys.exit(
        estimating.run_estimate(estimating.prepared(analysis, tax, scenario), since, jobs, scheduler, destinations)
    )


@commands.command()
@click.option("--lead", type=click.IntRange(0, 24), metavar="MONTHS", help="Before each year began.  [default: 6]")
@_options(with_fiscal_start, with_method, reads_files, to_output)
def track(lead: int | None, fiscal_start: int | None, method: str | None, **rest: Any) -> None:
    """Estimate each past fiscal year from the data known before it, and print the misses."""
    settings = {"method": method, "plan.fiscal_start": fiscal_start, "plan.layout.lead": lead}
    estimating.run_track(*_of_market(settings, **rest))


def main() -> None:
    arguments = sys.argv[1:]
    try:
        if not arguments or (arguments[0].startswith("--") and "." in arguments[0]):
            from forecasting.ui.serving.launch import launch

            launch(arguments)
        else:
            collect_seldom()
            commands(prog_name="floorcast")
    except (InputError, OSError) as error:  # Click itself exits quietly when a pipe's reader has gone
        click.echo(f"Error: {error}", err=True)
        _drop_unwritable_output()
        sys.exit(2)


def _drop_unwritable_output() -> None:
    """Give up on output that cannot be written, or Python would try again on exit and report the failure twice."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        sys.stdout = None
