"""The study's question in a sentence: which method wins, and is it worth the effort over naive?"""

import numpy as np

from forecasting.core.errors import InputError
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.holdout import BENCHMARKS, Comparison, winners
from forecasting.evaluation.tuning import tuning_record
from forecasting.models import DEFAULT_METHOD, METHODS, Naive, SeasonalNaive
from forecasting.models.base import Fit, Model
from forecasting.series import Series

_SIGNIFICANT = 0.05
_WORTHWHILE = 0.1  # the share of naive's error that a method must save


def miss(error: float, in_percent: bool, series: Series) -> str:
    return f"{error:.1f}%" if in_percent else series.unit.format(error)


def caveats(result: Comparison | Backtest) -> list[str]:
    notes = [f"{METHODS[method].title} could not run. {reason}" for method, reason in result.failures.items()]
    if unscored := int(np.count_nonzero(result.series.status[result.tested])):
        notes.append(f"Closed, partial or missing, so not scored: {result.series.frequency.count(unscored)}.")
    return notes


def verdict(comparison: Comparison) -> str:
    metric = comparison.headline_metric
    errors = comparison.by_horizon(metric)
    overall = errors.iloc[:, -1].dropna()
    if (best := comparison.best(metric)) is None:
        return "Nothing can be scored: no method ran, or the holdout has no observed values. Change the holdout."

    def amount(method: str) -> str:
        return miss(overall[method], metric == "mape", comparison.series)

    noun = comparison.series.frequency.noun
    if overall.max() <= overall.min() * (1 + 1e-9) + 1e-9 and len(overall) > 1:
        return f"No method wins: all miss by {amount(best)} a {noun}, so the naive forecast will do."
    sentence = (
        f"{METHODS[best].title} wins: it misses by {amount(best)} a {noun} over the {comparison.holdout}-{noun} holdout"
    )
    sentence += (
        f", and is best at {winners(errors).loc[best].sum()} of {errors.shape[1]} horizons."
        if errors.shape[1] > 1
        else "."
    )
    benchmarks = overall.filter(BENCHMARKS)
    if best in benchmarks:
        return f"{sentence} No model is worth the effort over it here."
    if benchmarks.empty:
        return sentence
    rival = benchmarks.idxmin()
    saving = 1 - overall[best] / overall[rival]
    worth = "so it is worth the effort" if saving >= _WORTHWHILE else "which is hardly worth the effort"
    return f"{sentence} That is {saving:.0%} less than {METHODS[rival].title.lower()} ({amount(rival)}), {worth}."


def recommendation(backtest: Backtest) -> str:
    """Names a winner only if it beats every other method by more than chance would."""
    summary = backtest.summary
    best, error = summary.index[0], summary.error.iloc[0]
    amount = miss(error, backtest.split.in_percent, backtest.series)
    record = f"{METHODS[best].title} had the smallest average miss, {amount} over {len(backtest.split.cutoffs)} cutoffs"
    level = summary.index[1:][~(summary.p_value.iloc[1:] < _SIGNIFICANT)]
    if level.empty:
        return f"{record}, and clearly beat every other method. Use it."
    pick = DEFAULT_METHOD if DEFAULT_METHOD in (best, *level) else best
    rivals = METHODS[level[0]].title + (f" and {len(level) - 1} more" if len(level) > 1 else "")
    advice = (
        f"The default, {METHODS[pick].title}, will do"
        if pick == DEFAULT_METHOD
        else "It did clearly beat the default, so prefer it here"
    )
    return f"No clear winner. {record}, but its lead over {rivals} could be chance. {advice}."


def record(model: Model[Fit], training: Series, subject: str) -> str:
    """The model's error beside a naive method's. The holdout plays no part, so tuning by it leaks nothing."""
    benchmark = SeasonalNaive() if training.season > 1 else Naive()
    try:
        own, other = (tuning_record(each, training) for each in (model, benchmark))
    except InputError as error:
        return f"There is no telling how well {subject} forecasts. {error}"
    misses = [miss(each.miss, each.split.in_percent, training) for each in (own, other)]
    return (
        f"From {len(own.split.cutoffs)} cutoffs inside the training data, {subject} misses by {misses[0]} "
        f"a {training.frequency.noun}, against {misses[1]} for {benchmark.title.lower()}."
    )
