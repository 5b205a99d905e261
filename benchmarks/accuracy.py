"""The default forecast's accuracy on the competitions, its ranges, and what each ingredient contributes."""

from contextlib import nullcontext
from functools import partial
from unittest.mock import patch

import numpy as np
from forecasting.adjustment.calendar import Calendar

from benchmarks.command import chosen, few, parser
from benchmarks.common import (
    competition,
    gaming_sets,
    mape,
    mase,
    over,
    report,
    total_is_inside,
)
from forecasting import Combination, InputError, NeuralNetwork, SeasonalNaive, backtest
from forecasting.adjustment import cleaning, detectors, disruptions
from forecasting.analysis import Analysis
from forecasting.reading.samples import MADE_UP, SAMPLES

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
        MONTHLY | {f"M3 {each}": few(competition("M3", each)) for each in ("quarterly", "yearly")}
    ).items():
        errors = [
            over(tasks, partial(error, model, mase)) for model in (Combination(), NeuralNetwork(), SeasonalNaive())
        ]
        cells = [
            f"{np.nanmean(each):.3f}" + (f" ({np.isnan(each).sum()} too short)" if np.isnan(each).any() else "")
            for each in errors
        ]
        rows.append((name, len(tasks), *cells))
    report(["Set", "Series", "Combination MASE", "Neural network", "Seasonal naive"], rows)


def range_scores(calibrate, series, actual):
    """Winkler's score at 80% in percent of the actual, and the shares of actuals inside the two ranges."""
    bounds = Combination(calibrate=calibrate).fit(series).forecast(len(actual)).bounds
    lower, upper = bounds["lower_80"], bounds["upper_80"]
    winkler = upper - lower + 10 * (np.maximum(lower - actual, 0) + np.maximum(actual - upper, 0))
    inside = [
        np.mean((bounds[f"lower_{level}"] <= actual) & (actual <= bounds[f"upper_{level}"])) for level in (80, 95)
    ]
    return 100 * np.mean(winkler / actual), *inside


def ranges():
    rows = []
    for name, tasks in (
        GAMING | {f"{name}, every 8th": tasks[1::8] for name, tasks in MONTHLY.items() if "Tourism" not in name}
    ).items():
        for calibrate in (True, False):
            score, narrow, wide = over(tasks, partial(range_scores, calibrate)).mean(axis=0)
            rows.append(
                (name, "calibrated" if calibrate else "the model's own", f"{score:.1f}", f"{narrow:.0%}", f"{wide:.0%}")
            )
    report(["Set", "Ranges", "80% interval score", "80% coverage", "95% coverage"], rows)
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


def _left_out(ingredient):
    if ingredient == "Calendar":
        return patch.object(Calendar, "of", lambda *_: Calendar())
    return patch.object(detectors, DETECTORS[ingredient], lambda *_: []) if ingredient in DETECTORS else nullcontext()


DETECTORS = {
    "Depressed stretches": "depressed_stretches",
    "Opening ramps": "ramp",
    "Spikes": "spikes",
    "Level shifts": "shifts",
}


def forget():
    cleaning.clean.cache_clear()
    disruptions.find_disruptions.cache_clear()


def error_without(ingredient, measure, series, actual):
    forget()
    members = [member for member in Combination().members if member.title != ingredient]
    with _left_out(ingredient):
        found = error(Combination(members=members), measure, series, actual)
    forget()
    return found


def ingredients():
    whole = {
        series.name: series for tasks in GAMING.values() for series, _ in sorted(tasks, key=lambda task: len(task[0]))
    }
    young = [
        (series.head(age), series.values[age : age + 12]) for series in whole.values() for age in few((18, 21, 24), 1)
    ]
    young = {"Gaming, 18 to 24 months after opening": [task for task in young if task[1].all()]} if young else {}
    sets = GAMING | young | {f"{name}, every 4th": tasks[1::4] for name, tasks in MONTHLY.items()}
    rows = []
    for each in ("Nothing", *DETECTORS, "Calendar", *(member.title for member in Combination().members)):
        errors = [
            over(tasks, partial(error_without, each, mape if "Gaming" in name else mase))
            for name, tasks in sets.items()
        ]
        rows.append((each, *(f"{found.mean():.3f}" for found in errors)))
    report(["Left out", *sets], rows)


if __name__ == "__main__":
    for part in chosen((accuracy, ranges, samples, ingredients), parser(__doc__)):
        part()
