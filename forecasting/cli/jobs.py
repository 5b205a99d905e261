"""What each command makes of one series or total."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.models.assumption import Assumption
from forecasting.outlook import tables
from forecasting.outlook.view import Outlook
from forecasting.overview.tables import values
from forecasting.presenting.columns import named
from forecasting.presenting.csv import to_csv
from forecasting.study import results
from forecasting.study import tables as study_tables
from forecasting.study.recommendation import recommend
from forecasting.study.sentences.accuracy import caveats


class Result(NamedTuple):
    table: pd.DataFrame
    notes: Sequence[str] = ()
    for_workbook: pd.DataFrame | None = None  # where the CSV's columns would be misread


class Written(NamedTuple):
    csv: str
    table: pd.DataFrame | None
    notes: Sequence[str]


def written(job: Callable[[Analysis], Result], with_table: bool, analysis: Analysis) -> Written:
    """Do a job and write its rows in the worker. The table is sent back only if needed, as that is slow."""
    return as_written(job(analysis), with_table)


def as_written(result: Result, with_table: bool) -> Written:
    table = result.table if result.for_workbook is None else result.for_workbook
    return Written(to_csv(result.table), table if with_table else None, result.notes)


def noted(assumption: Assumption) -> str:
    return f"{assumption} If it is real, pass --confirm-last." if assumption.confirms else str(assumption)


# These study a series on its own.


def read(analysis: Analysis) -> Result:
    return Result(values(analysis))


def compare(analysis: Analysis) -> Result:
    return Result(study_tables.metrics(analysis), caveats(results.comparison(analysis)))


def backtest(analysis: Analysis) -> Result:
    result = results.backtest(analysis)
    return Result(study_tables.backtest_summary(analysis), [*caveats(result), recommend(analysis).sentence])


def advise(analysis: Analysis) -> Result:
    return Result(study_tables.probabilities(analysis))


# These read a slice of the projection.


def _assumed(outlook: Outlook) -> list[str]:
    return list(map(noted, outlook.assumptions()))


def forecast(outlook: Outlook) -> Result:
    return Result(tables.by_period(outlook), _assumed(outlook))


def months(outlook: Outlook) -> Result:
    return Result(tables.by_month(outlook), _assumed(outlook))


def fiscal_years(outlook: Outlook, horizon: int | None) -> Result:
    """Total the fiscal years within the horizon or, without one, this year and the next."""
    ledger = outlook.ledger.head(horizon)
    table = tables.fiscal(ledger, outlook.analysis.plan.fiscal_start).drop(columns="growth_percent")
    table = table if horizon else table[:2]
    unknown = table.fiscal_year[table.total.isna()]
    notes = [f"Fiscal year {year} is left out, as some of its periods are missing." for year in unknown]
    if table.empty:
        notes.append("No fiscal year ends within the horizon. Lengthen it.")
    return Result(named(ledger.history, table.dropna(subset="total")), notes + _assumed(outlook))
