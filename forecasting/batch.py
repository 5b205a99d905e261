"""Runs one of the command line's jobs over every series. One that fails never stops the rest."""

import sys
from collections.abc import Callable
from typing import Any

import pandas as pd
from joblib import Parallel, delayed

from forecasting.analysis import Analysis
from forecasting.dataset import Dataset
from forecasting.errors import InputError
from forecasting.evaluation.backtest import backtest
from forecasting.evaluation.verdict import recommendation
from forecasting.exports import tables
from forecasting.exports.csv import to_csv
from forecasting.findings import closure_assumption

Result = tuple[pd.DataFrame | None, list[str]]  # a table, unless it failed, and notes
Job = Callable[[Analysis], Result]


def compare_one(analysis: Analysis) -> Result:
    comparison = analysis.comparison()
    notes = [f"{method} could not run: {reason}" for method, reason in comparison.failures.items()]
    if comparison.unscored:
        notes.append(
            f"{comparison.series.frequency.count(comparison.unscored)} of the holdout not observed, so not scored."
        )
    return tables.metrics(analysis), notes


def forecast_one(analysis: Analysis) -> Result:
    return tables.forecast(analysis), [closure_assumption(analysis.series)] if analysis.series.ends_closed else []


def backtest_one(analysis: Analysis) -> Result:
    result = backtest(analysis.series)
    notes = [f"{method} could not run: {reason}" for method, reason in result.failures.items()]
    unscored = f"Not observed, so not scored: {analysis.series.frequency.count(result.unscored)}."
    return tables.backtest_summary(analysis), [*notes, recommendation(result), *[unscored] * bool(result.unscored)]


def _attempt(job: Job, analysis: Analysis) -> Result:
    try:
        return job(analysis)
    except InputError as error:
        return None, [str(error)]


def run(job: Job, dataset: Dataset, settings: dict[str, Any], jobs: int = 1) -> int:
    """Prints the tables, and returns the exit status: 0, 1 if some series failed, or 2 if all did."""
    analyses = [Analysis(dataset=Dataset((series,)), **settings) for series in dataset.values()]
    results = Parallel(jobs, return_as="generator")(delayed(_attempt)(job, analysis) for analysis in analyses)
    done = 0
    for name, (table, notes) in zip(dataset, results, strict=True):
        for note in notes:
            print(f"{'Error' if table is None else 'note'}: {name}: {note}", file=sys.stderr)
        if table is not None:
            sys.stdout.write(to_csv(table, header=not done))
            done += 1
    return 0 if done == len(dataset) else 1 if done else 2
