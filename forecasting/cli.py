"""The `floorcast` command. Tables go to standard output as CSV, and notes to standard error.

The library is imported inside each command, so that --help answers at once.
"""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from forecasting.errors import InputError
from forecasting.home import APP_FOLDER

if TYPE_CHECKING:
    from forecasting.dataset import Dataset

Command = Callable[..., None]
_READING_OPTIONS = (
    click.argument("files", metavar="FILE...", nargs=-1, required=True),
    click.option("--series", multiple=True, metavar="NAME", help="Only this series; may be repeated."),
    click.option("--sheet", metavar="NAME", help="Only this sheet of a workbook."),
    click.option(
        "--header-row", type=click.IntRange(min=1), metavar="N", help="The header's row; rows above are ignored."
    ),
    click.option("--date-column", metavar="NAME", help="The heading or letter of the column of dates."),
    click.option("--day-first/--month-first", default=None, help="How to read 03/04/2024."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--country", metavar="CODE", help="Whose holidays apply.  [default: US]"),
    click.option(
        "--driver", "drivers", multiple=True, metavar="NAME", help="A series to use as a regressor; may be repeated."
    ),
    click.option("--monthly", is_flag=True, help="Roll days and weeks up to months."),
)


def reads_files(command: Command) -> Command:
    for option in reversed(_READING_OPTIONS):
        command = option(command)
    return command


def _load(
    files: tuple[str, ...], series: tuple[str, ...], country: str | None, drivers: tuple[str, ...], **options: Any
) -> "Dataset":
    from dataclasses import replace

    from forecasting.dataset import Dataset
    from forecasting.reading import read

    dataset = read(*files, **options)
    driving = tuple(dataset.select(drivers))
    wanted = dataset.select(series) if series else [each for each in dataset.series if each not in driving]
    chosen = Dataset(
        tuple(replace(each, country=(country or each.country).upper(), drivers=driving) for each in wanted)
    )
    for note in dataset.notes:
        click.echo(f"{note.kind}: {note}", err=True)
    return chosen


@click.group()
@click.version_option(package_name="floorcast")
def commands() -> None:
    """Forecasts of casino revenue. With no command, opens the dashboard; Streamlit's --server.* flags apply."""


@commands.command()
@reads_files
def read(**source: Any) -> None:
    """Print the series found in the files."""
    from forecasting.exports.csv import to_csv

    for number, series in enumerate(_load(**source).values()):
        table = series.to_frame()
        table.insert(0, "series", series.name)
        sys.stdout.write(to_csv(table, header=not number))


@commands.command()
@reads_files
@click.option(
    "--holdout", type=click.IntRange(min=1), help="Periods to hold out.  [default: two seasons, at most a quarter]"
)
@click.option("--study", is_flag=True, help="Apply the study's settings.")
@click.option("--one-step", is_flag=True, help="Forecast each period from the actuals before it.")
def compare(holdout: int | None, study: bool, one_step: bool, **source: Any) -> None:
    """Score every method on a holdout."""
    from forecasting.analysis import STUDY
    from forecasting.batch import compare_one, run

    settings = (STUDY if study else {}) | {"one_step": one_step} | ({"holdout": holdout} if holdout else {})
    sys.exit(run(compare_one, _load(**source), settings))


@commands.command()
@reads_files
@click.option("--horizon", type=click.IntRange(min=1), default=12, show_default=True, help="Periods to forecast.")
@click.option("--method", default="auto", show_default=True, help="auto, or a method's name as compare prints it.")
@click.option("--jobs", type=click.IntRange(min=1), default=1, help="Series to forecast at once.")
def forecast(horizon: int, method: str, jobs: int, **source: Any) -> None:
    """Fit on all the data and forecast ahead."""
    from forecasting.batch import forecast_one, run

    settings = {"horizon": horizon} | ({} if method == "auto" else {"method": method})
    sys.exit(run(forecast_one, _load(**source), settings, jobs))


@commands.command()
@reads_files
def backtest(**source: Any) -> None:
    """Refit every method at up to 12 cutoffs, and print its record."""
    from forecasting.batch import backtest_one, run

    sys.exit(run(backtest_one, _load(**source), {}))


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("--") and "." in arguments[0]):
        import runpy

        sys.argv = ["streamlit", "run", str(APP_FOLDER / "app.py"), *arguments]
        runpy.run_module("streamlit", run_name="__main__")
        return
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        commands(prog_name="floorcast")
    except InputError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
