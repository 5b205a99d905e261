"""What each command does with one series."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import pandas as pd

from forecasting.analysis import Analysis, pacing
from forecasting.analysis.assumptions import assumptions
from forecasting.analysis.whatif import baseline
from forecasting.models.assumption import Assumption
from forecasting.presenting import columns
from forecasting.presenting.csv import to_csv
from forecasting.presenting.sentences import AS_ONE_SERIES
from forecasting.reporting.sentences.budget import pace_finding
from forecasting.reporting.tables import analysis as tables
from forecasting.reporting.tables import months as by_month
from forecasting.reporting.tables import planning
from forecasting.reporting.tables.budget import pace_row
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
    """Workers write their own rows, and send the table too only if it is needed: both are slow for one process."""
    table, notes, other = job(analysis)
    return Written(to_csv(table), (table if other is None else other) if with_table else None, notes)


def read(analysis: Analysis) -> Result:
    return Result(tables.data(analysis))


def compare(analysis: Analysis) -> Result:
    return Result(study_tables.metrics(analysis), [*caveats(results.comparison(analysis)), *_as_one(analysis)])


def backtest(analysis: Analysis) -> Result:
    result = results.backtest(analysis)
    return Result(
        study_tables.backtest_summary(analysis), [*caveats(result), recommend(analysis).sentence, *_as_one(analysis)]
    )


def forecast(analysis: Analysis) -> Result:
    return Result(tables.forecast(analysis), _assumed(analysis))


def months(analysis: Analysis) -> Result:
    return Result(by_month.named(analysis), _assumed(analysis))


def outlook(analysis: Analysis, horizon: int | None) -> Result:
    table = planning.outlook(baseline(analysis, horizon), analysis.plan.fiscal_start).drop(columns="growth_percent")
    notes = [
        f"Fiscal year {year} is left out, as some of its periods are missing."
        for year in table.fiscal_year[table.total.isna()]
    ]
    if table.empty:
        notes.append("No fiscal year ends within the horizon. Lengthen it.")
    return Result(columns.named(analysis.series, table.dropna(subset="total")), notes + _assumed(analysis))


def pace(analysis: Analysis) -> Result:
    found = pacing.pace(analysis)
    notes = [
        pace_finding(found, pacing.month_budget(analysis, found)),
        *map(noted, pacing.pace_assumptions(analysis, found)),
    ]
    return Result(columns.named(analysis.series, pace_row(found)), notes)


def advise(analysis: Analysis) -> Result:
    return Result(columns.named(analysis.series, results.advice(analysis).probabilities).drop(columns="unit"))


def noted(assumption: Assumption) -> str:
    return str(assumption) + " If it is real, pass --confirm-last." * bool(assumption.confirms)


def _assumed(analysis: Analysis) -> list[str]:
    return [noted(each) for each in assumptions(analysis.with_plan(measure="series"))]


def _as_one(analysis: Analysis) -> list[str]:
    return [AS_ONE_SERIES] * (len(analysis.names) > 1)
