"""The default forecast's accuracy and ranges on the competitions' series and the samples."""

from functools import partial

import numpy as np

from benchmarks.command import chosen, few, parser
from benchmarks.common import competition, gaming_sets, over, report
from forecasting import Combination, InputError, NeuralNetwork, SeasonalNaive, backtest
from forecasting.analysis import Analysis
from forecasting.reading.samples import MADE_UP, SAMPLES
from tests.support.accuracy import mase, total_is_inside

GAMING = gaming_sets()
MONTHLY = {f"{name} monthly": few(competition(name)) for name in ("M1", "M3", "Tourism")}


def error(model, measure, series, actual):
    try:
        return measure(series, actual, model.fit(series).forecast(len(actual)).point)
    except InputError:
        return np.nan


def accuracy():
    rows = []
    for name, tasks in (
        MONTHLY | {f"M3 {frequency}": few(competition("M3", frequency)) for frequency in ("quarterly", "yearly")}
    ).items():
        errors = [
            over(tasks, partial(error, model, mase)) for model in (Combination(), NeuralNetwork(), SeasonalNaive())
        ]
        cells = [
            f"{np.nanmean(found):.3f}" + (f" ({np.isnan(found).sum()} too short)" if np.isnan(found).any() else "")
            for found in errors
        ]
        rows.append((name, len(tasks), *cells))
    report(["Set", "Series", "Combination MASE", "Neural network", "Seasonal naive"], rows)


def coverage(series, actual):
    bounds = Combination().fit(series).forecast(len(actual)).bounds
    return [np.mean((bounds[f"lower_{level}"] <= actual) & (actual <= bounds[f"upper_{level}"])) for level in (80, 95)]


def ranges():
    rows = [
        (name, *(f"{share:.0%}" for share in over(tasks, coverage).mean(axis=0))) for name, tasks in MONTHLY.items()
    ]
    report(["Set", "80% coverage", "95% coverage"], rows)
    for name, tasks in GAMING.items():
        print(f"{name}: {over(tasks, total_is_inside).mean():.0%} of 12-month totals fall inside their 80% range\n")


def samples():
    rows = []
    for load in few([load for name, load in SAMPLES.items() if name != MADE_UP], 1):
        series = Analysis(dataset=load()).series
        summary = backtest(series, [Combination(), SeasonalNaive()]).summary
        rows.append(
            (
                series.name,
                *(f"{summary.error[name]:.1f}" for name in ("combination", "seasonal_naive")),
                f"{summary.coverage_80['combination']:.0%}",
            )
        )
    report(["Sample, 12-cutoff backtest", "Combination MAPE", "Seasonal naive MAPE", "80% coverage"], rows)


if __name__ == "__main__":
    for part in chosen((accuracy, ranges, samples), parser(__doc__)):
        part()
