"""Labels the M-competition series, runs the paper's protocol, trains the shipped advisor and scores it.

It rewrites forecasting/models/advisor/weights.json, except in a tiny run. All draws are seeded.
"""

from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from benchmarks.command import TINY, few, parser, sized
from benchmarks.common import FREQUENCIES, competition, gaming_sets, report, seconds
from forecasting import Advisor, Series
from forecasting.models.advisor.features import SHAPE_FEATURES
from forecasting.models.advisor.model import GROUPS, NINE, gather_evidence
from forecasting.models.advisor.networks import WEIGHTS_FILE, AdvisorScores, Shipped
from forecasting.models.advisor.training import STAGE_ONE_UNITS, STAGE_TWO_UNITS, train_classifier, train_selector
from forecasting.structural.cleaning import clean
from tests.support.accuracy import mape, mase

SEED = 0


class Case(NamedTuple):
    series: Series
    actual: np.ndarray
    features: np.ndarray
    ahead: np.ndarray  # what the advisor sees of the forecasts
    forecasts: np.ndarray  # a row a method

    def errors(self, measure):
        return [measure(self.series, self.actual, forecast) for forecast in self.forecasts]


def _case(series, actual):
    cleaning = clean(series)
    fits, features, ahead = gather_evidence(cleaning.series)
    points = np.array([fit.forecast(len(actual)).point for fit in fits])
    return Case(series, actual, features, ahead, cleaning.restore(points, np.zeros_like(points)))


def label(tasks):
    return Parallel(-1)(delayed(_case)(*task) for task in tasks)


def earlier_origins(tasks):
    """Each series as it stood one and two horizons before, where enough of it is left."""
    return [
        (series.head(cut), series.values[cut : cut + len(actual)])
        for series, actual in tasks
        for cut in (len(series) - len(actual), len(series) - 2 * len(actual))
        if cut >= 2 * len(actual)
    ]


def _protocol_row(name, inputs, labels, sizes, units, paper, random):
    """An answer is good when the right output is at least 0.5; with a softmax the others are then below it."""
    train, *tests = np.split(random.permutation(len(labels)), np.cumsum(sizes))[:-1]
    if len(tests[-1]) < sizes[-1]:
        raise ValueError(f"{name} has {len(labels)} series, and the protocol needs {sum(sizes)}")
    inputs = (inputs - inputs[train].mean(axis=0)) / inputs[train].std(axis=0)
    outputs = train_classifier(inputs[train], np.eye(3)[labels[train]], units, 1.0, SEED).probabilities(inputs)
    good, tested = outputs[np.arange(len(labels)), labels] >= 0.5, np.concatenate(tests)
    return (
        name,
        f"{good[train].mean():.0%} of {len(train)}",
        ", ".join(f"{good[test].mean():.0%}" for test in tests) + f" of {sizes[-1]} each",
        f"{np.mean(outputs.argmax(axis=1)[tested] == labels[tested]):.0%}",
        f"{np.mean(labels[tested] == np.bincount(labels[train]).argmax()):.0%}",
        paper,
    )


def papers_protocol(cases):
    inputs = np.array([case.features[: len(SHAPE_FEATURES)] for case in cases])
    groups, methods = np.divmod([np.argmin(case.errors(mape)) for case in cases], 3)
    random = np.random.default_rng(SEED)
    rows = [
        _protocol_row(
            "Stage I", inputs, groups, sized((180, 86, 86), (30, 5, 5)), STAGE_ONE_UNITS, "70% on its tests", random
        )
    ]
    for number, name in enumerate(GROUPS):
        in_group = groups == number
        rows.append(
            _protocol_row(
                f"Stage II, {name}",
                inputs[in_group],
                methods[in_group],
                sized((150, 20, 20, 20), (6, 1, 1, 1)),
                STAGE_TWO_UNITS,
                "about 73% in training",
                random,
            )
        )
    report(
        ["Network", "Good in training", "Good in tests", "Highest output right", "Commonest class", "The paper"], rows
    )


def train(cases):
    return train_selector(
        np.array([case.features for case in cases]), np.array([case.errors(mase) for case in cases]), SEED
    )


def scores(selector, cases, measure):
    """Mean errors of the blend, the pick, the plain average and each method, and the pick's hit rates."""
    weights = np.array([selector.advise(case.features, case.ahead) for case in cases])
    errors, picks = np.array([case.errors(measure) for case in cases]), weights.argmax(axis=1)
    blend, average = (
        np.mean(
            [
                measure(case.series, case.actual, share @ case.forecasts)
                for case, share in zip(cases, shares, strict=True)
            ]
        )
        for shares in (weights, np.full_like(weights, 1 / 9))
    )
    picked = errors[np.arange(len(cases)), picks]
    hits = np.mean(picked <= errors.min(axis=1)), np.mean(picks // 3 == errors.argmin(axis=1) // 3)
    return blend, picked.mean(), average, errors.mean(axis=0), hits


def main():
    m1 = [task for frequency in FREQUENCIES for task in few(competition("M1", frequency), 20)]
    cases = label([*m1, *earlier_origins(few(m1))])
    with threadpool_limits(1):
        papers_protocol(cases[: len(m1)])
        selector = train(cases)
    m3 = {f"M3 {frequency}": label(few(competition("M3", frequency))) for frequency in FREQUENCIES}
    rows = []
    whole = [case for tested in m3.values() for case in tested]
    for name, tested in (
        m3 | {"All of M3": whole} | {name: label(tasks) for name, tasks in gaming_sets().items()}
    ).items():
        for measure in (mase, mape):
            *advised, single, hits = scores(selector, tested, measure)
            best = f"{single.min():.3f} ({NINE[single.argmin()].title})"
            rows.append(
                (
                    name,
                    measure.__name__.upper(),
                    *(f"{error:.3f}" for error in advised),
                    best,
                    *(f"{hit:.0%}" for hit in hits),
                )
            )
    report(["Set", "Measure", "Blend", "Pick", "Plain average", "Best single method", "Method hit", "Group hit"], rows)

    blend, pick, _, single, hits = scores(selector, whole, mase)
    record = AdvisorScores(
        series=len(whole),
        blend=round(blend, 3),
        pick=round(pick, 3),
        best_single=round(single.min(), 3),
        hit_rate=round(hits[0], 3),
    )
    quantiles = np.quantile([case.features for case in cases[: len(m1)]], np.linspace(0, 1, 21), axis=0).round(4)
    population = dict(zip(SHAPE_FEATURES, quantiles.T.tolist(), strict=False))
    shipped = Shipped(selector=selector, population=population, record=record).model_dump_json()
    if not TINY:
        WEIGHTS_FILE.write_text(shipped + "\n")
    long = [series.head(180) for series, _ in competition("Tourism")[::30] if len(series) >= 180]
    times = [seconds(lambda series=series: Advisor().fit(series)) for series in few(long)]
    print(f"Advice for 180 months: median {np.median(times):.3f} s")


if __name__ == "__main__":
    parser(__doc__).parse_args()
    main()
