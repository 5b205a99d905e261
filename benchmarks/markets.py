"""The default forecast on ten sets of real gaming series, beside the best peer and our own simple methods.

The sets are not in the repository: set FLOORCAST_MARKETS to their folder.
"""

from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.command import few, markets_folder, parser
from benchmarks.common import over, report
from forecasting import Combination, InputError, read
from forecasting.models import METHODS
from forecasting.models.base import fitted
from forecasting.models.forecast import range_80
from forecasting.models.naive import NaiveFit

SIMPLE = ("naive", "seasonal_naive", "steady", "theta", "ets", "sma")
DESIGN, HELD_BACK = "design", "held back"
_MISS_WEIGHT = 10  # Winkler's, at 80%


@cache
def tasks(half=None):
    """Give each set's tasks: a series with its context up to a cutoff, and the actuals after it or NaN."""
    if half:
        return {name: in_half(of_set, half) for name, of_set in tasks().items()}
    table, found = pd.read_csv(markets_folder() / "tasks.csv", dtype={"last": str}), {}
    files = {name: read(markets_folder() / name) for name in table.file.unique()}
    for row in table.itertuples():
        whole = replace(files[row.file][row.series], country=row.country)
        known = whole.position(pd.Period(row.last, whole.start.freq)) + 1
        actual = np.append(whole.values, np.full(row.horizon, np.nan))[known : known + row.horizon]
        found.setdefault(row.set, []).append((whole.head(known), actual))
    return found


def is_design(tasks):
    """Mark a set's design tasks: those of every other property, or of every other cutoff if there is only one."""
    keys = [series.keys.property for series, _ in tasks]
    keys = keys if len(set(keys)) > 1 else [series.end for series, _ in tasks]
    return np.array([sorted(set(keys)).index(key) % 2 == 0 for key in keys])


def in_half(tasks, half):
    return [task for task, design in zip(tasks, is_design(tasks), strict=True) if design == (half == DESIGN)]


class Score(NamedTuple):
    """The scores of a task or a set. The first four are in percent."""

    error: float
    interval: float
    coverage_80: float
    coverage_95: float
    periods: float


def score(actual, point, bounds=None):
    """Score one task. `bounds` are as in `Forecast.bounds`; without them only the error is known."""
    known = ~np.isnan(actual)
    size = np.abs(actual[known]).mean() / 100
    error = np.abs(actual - point)[known].mean() / size
    if bounds is None:
        return Score(error, np.nan, np.nan, np.nan, known.sum())
    outside = {
        level: (np.maximum(bounds[f"lower_{level}"] - actual, 0) + np.maximum(actual - bounds[f"upper_{level}"], 0))[
            known
        ]
        for level in (80, 95)
    }
    interval = np.mean((bounds["upper_80"] - bounds["lower_80"])[known] + _MISS_WEIGHT * outside[80]) / size
    return Score(error, interval, *(100 * np.mean(misses == 0) for misses in outside.values()), known.sum())


def pooled(scores):
    """Pool scores: errors and interval scores are means over the tasks, and coverage is over all their periods."""
    scores = np.array(scores, float)
    periods = scores[:, -1]
    return Score(*scores[:, :2].mean(axis=0), *np.average(scores[:, 2:4], axis=0, weights=periods), periods.sum())


def model_score(model, series, actual, ranges=True):
    fit = fitted(model, series)
    unfinished = len(series) - len(fit.source)  # a last period in progress is forecast too
    forecast = fit.forecast(unfinished + len(actual))
    bounds = {side: values[unfinished:] for side, values in forecast.bounds.items()} if ranges else None
    return score(actual, forecast.point[unfinished:], bounds)


def total_score(actual, point, paths):
    """Give the miss of a task's total in percent, positive if it is too high, and whether its 80% range holds it."""
    known = ~np.isnan(actual)
    total, expected = actual[known].sum(), point[known].sum()
    low, high = range_80(paths[:, known].sum(axis=1), expected)
    return 100 * (expected - total) / np.abs(actual[known]).sum(), low <= total <= high


def model_total_score(model, series, actual):
    fit = fitted(model, series)
    forecast = fit.forecast(len(series) - len(fit.source) + len(actual))
    return total_score(actual, forecast.point[-len(actual) :], forecast.paths[:, -len(actual) :])


def last_year_score(series, actual):
    """The peers' seasonal naive, which repeats last year even on days."""
    fit = NaiveFit(series, series.frequency.year_lag)
    return score(actual, fit.simulate(series, np.zeros((1, len(actual))))[0])


def simple_error(method, series, actual):
    try:
        return model_score(METHODS[method], series, actual, ranges=False).error
    except InputError:  # too short for it, which rules it out for the set
        return np.inf


@cache
def peers():
    """Read the peers' scores, by set and method."""
    table = pd.read_csv(markets_folder() / "peers.csv", index_col=["set", "method"])
    return table[~table.index.get_level_values("method").str.startswith("Floorcast")]


def best_peer(name):
    """The lowest error and the lowest interval score in a set, which need not be one peer's."""
    return peers().loc[name, ["error", "interval_score"]].min().to_numpy()


def geometric_mean(ratios):
    return np.exp(np.log(list(ratios)).mean(axis=0))


def overall(scores):
    """Compare each whole set's error and interval score with the best peer's, and average the ratios."""
    return geometric_mean(np.array(of_set[:2]) / best_peer(name) for name, of_set in scores.items())


def best_simple(errors, among):
    """The method with the lowest error over some tasks of a set, and that error."""
    means = {method: found[among].mean() for method, found in errors.items()}
    return min(means.items(), key=lambda pair: pair[1])


def report_whole(ours, simple):
    scores, rows, leads = {name: pooled(of_set) for name, of_set in ours.items()}, [], []
    for name, of_set in scores.items():
        (error, interval), (method, its_error) = best_peer(name), best_simple(simple[name], slice(None))
        leads.append(of_set.error / its_error)
        errors = f"{of_set.error:.2f}", f"{error:.2f}", f"{of_set.error / error:.2f}"
        ranges = (
            f"{of_set.interval:.1f}",
            f"{of_set.interval / interval:.2f}",
            *(f"{share:.0f}%" for share in of_set[2:4]),
        )
        rows.append((name, len(ours[name]), *errors, f"{its_error:.2f} ({method})", f"{leads[-1]:.2f}", *ranges))
    every = np.concatenate(list(ours.values()))
    error, interval, lead = (f"{ratio:.3f}" for ratio in (*overall(scores), geometric_mean(leads)))
    coverage = (f"{share:.1f}%" for share in pooled(every)[2:4])
    rows.append(("Overall", len(every), "", "", error, "", lead, "", interval, *coverage))
    header = ["Set", "Tasks", "Error", "Best peer", "Ratio", "Our best simple method", "Ratio", "Interval score"]
    report([*header, "Ratio to the best peer's", "80% coverage", "95% coverage"], rows)


def report_totals(model, sets):
    scores = {name: over(of_set, partial(model_total_score, model)) for name, of_set in sets.items()}
    years = [scores[name] for name, of_set in sets.items() if len(of_set[0][1]) == of_set[0][0].frequency.per_year]
    rows = []
    for name, found in (scores | {"All years ahead": np.concatenate(years)}).items():
        misses, inside = found.T
        biases = f"{misses.mean():+.1f}%", f"{np.median(misses):+.1f}%"
        rows.append((name, len(found), f"{np.abs(misses).mean():.1f}%", *biases, f"{inside.mean():.0%}"))
    report(["Set", "Tasks", "Error of the total", "Bias, mean", "Bias, median", "In its 80% range"], rows)


def report_half(half, sets, ours, simple):
    """The peers' figures are of whole sets, so the yardsticks here are last year and our best simple method."""
    rows, ratios = [], []
    for name, of_set in sets.items():
        if (among := is_design(of_set) == (half == DESIGN)).any():
            floorcast, last_year = (
                pooled(ours[name][among]),
                pooled([last_year_score(*task) for task in in_half(of_set, half)]),
            )
            ratios.append((floorcast.error / last_year.error, floorcast.error / best_simple(simple[name], among)[1]))
            figures = (floorcast.error, last_year.error, *ratios[-1], floorcast.interval)
            rows.append((name, among.sum(), *(f"{figure:.2f}" for figure in figures), f"{floorcast.coverage_80:.0f}%"))
    means = (f"{ratio:.3f}" for ratio in geometric_mean(ratios))
    rows.append(("Overall", sum(row[1] for row in rows), "", "", *means, "", ""))
    header = [f"Set, {half} half", "Tasks", "Error", "Last year repeated", "Ratio", "Ratio to our best simple method"]
    report([*header, "Interval score", "80% coverage"], rows)


def main(model):
    sets = {name: few(of_set) for name, of_set in few(list(tasks().items()))}
    ours = {name: over(of_set, partial(model_score, model)) for name, of_set in sets.items()}
    simple = {
        name: {method: over(of_set, partial(simple_error, method)) for method in few(SIMPLE)}
        for name, of_set in sets.items()
    }
    report_whole(ours, simple)
    report_totals(model, sets)
    for half in few([DESIGN, HELD_BACK], 1):
        report_half(half, sets, ours, simple)


if __name__ == "__main__":
    command = parser(__doc__)
    command.add_argument("--method", choices=METHODS, default=Combination.name, help="score this one instead")
    method = command.parse_args().method
    main(METHODS[method])
