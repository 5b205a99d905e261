"""Which method is the more accurate. The holdout reports what happened; only the rolling backtest gives advice."""

import numpy as np

from forecasting.core.errors import InputError
from forecasting.evaluation.backtest import Backtest, backtest_split, p_value
from forecasting.evaluation.holdout import BENCHMARKS, TIE, Comparison, winners
from forecasting.evaluation.metrics import METRICS
from forecasting.evaluation.tuning import tuning_record
from forecasting.identification.correlogram import SIGNIFICANT
from forecasting.models import DEFAULT_METHOD, Naive, SeasonalNaive
from forecasting.models.base import Fit, Model, refitted
from forecasting.models.lineup import title_of
from forecasting.models.rolling import Replay, Split
from forecasting.presenting.readable import written
from forecasting.series import Series
from forecasting.structural.disruptions import find_disruptions

WORTHWHILE = 0.1  # the share of an error that must be saved to be worth any effort


def miss(error: float, split: Split) -> str:
    """A backtest error, as every page writes it."""
    return f"{error:z.2f}%" if split.in_percent else split.series.unit.format(error)


def caveats(result: Comparison | Backtest) -> list[str]:
    series, tested = result.series, result.tested
    notes = [f"{title_of(method)} could not run. {reason}" for method, reason in result.failures.items()]
    if isinstance(result, Comparison):
        notes += [f"{title_of(key)}: {fit.adjustment_note}" for key, fit in result.fits.items() if fit.adjustment_note]
    if unscored := int(np.count_nonzero(series.status[tested])):
        notes.append(f"Closed, partial or missing, so not scored: {series.frequency.count(unscored)}.")
    if in_events := int((find_disruptions(series).left_out & (series.status == 0))[tested].sum()):
        notes.append(
            f"The scores include {series.frequency.count(in_events)} of events. Adjusted models do not learn from "
            "those, but they happened, so every method is scored on them."
        )
    return notes


def verdict(comparison: Comparison, metric: str | None = None) -> str:
    metric = metric or comparison.headline_metric
    errors, name = comparison.by_horizon(metric), METRICS[metric]
    overall = errors.iloc[:, -1].dropna()
    if comparison.best("mae") is None:
        return "Nothing can be scored: no method ran, or the holdout has no observed values. Change the holdout."
    if (best := comparison.best(metric)) is None:
        return f"{name} is not defined on this holdout, as it would divide by zero. Choose another measure."

    def amount(method: str) -> str:
        return written(overall[method], metric, comparison.series.unit)

    holdout = f"the {comparison.holdout}-{comparison.series.frequency.noun} holdout"
    holdout += ", one step ahead" * comparison.one_step
    if len(overall) > 1 and overall.max() <= overall.min() * (1 + TIE) + TIE:
        return f"No method wins {holdout}: {name} is {amount(best)} for all."
    sentence = f"{title_of(best)} wins {holdout}: its {name} is {amount(best)}"
    if (count := errors.shape[1]) > 1:
        sentence += f", and it is best at {winners(errors).loc[best].sum()} of {count} horizons"
    naive = overall.filter(BENCHMARKS)
    if best in naive:
        return f"{sentence}. No model repaid the effort here."
    if naive.empty:
        return f"{sentence}."
    rival = naive.idxmin()
    saving = 1 - overall[best] / overall[rival]
    worth = "so the effort paid" if saving >= WORTHWHILE else "which hardly repays the effort"
    shown = saving if saving >= WORTHWHILE else min(saving, WORTHWHILE - 0.01)  # never rounded up to the mark
    return f"{sentence}. That is {shown:.0%} less than {title_of(rival).lower()} ({amount(rival)}), {worth}."


def benchmarks(comparison: Comparison) -> str:
    metric = comparison.headline_metric
    misses = [
        f"{title_of(method).lower()} misses by {written(error, metric, comparison.series.unit)}"
        for method, error in comparison.by_horizon(metric).iloc[:, -1].dropna().items()
    ]
    return f"The benchmarks that a model must beat: on the holdout, {' and '.join(misses) or 'neither can be scored'}."


def _clearly_beats(one: Replay, other: Replay) -> bool:
    return one.miss < other.miss and p_value(one, other) < SIGNIFICANT


def recommendation(backtest: Backtest) -> str:
    """Names a winner only if it beats every other method by more than chance would."""
    records, split = backtest.records, backtest.split
    best, *others = ranked = backtest.summary.index.tolist()
    record = (
        f"{title_of(best)} had the smallest average miss, {miss(records[best].miss, split)} "
        f"over {len(split.cutoffs)} cutoffs"
    )
    if not others:
        return f"{record}, but no other method ran."
    level = [other for other in others if not _clearly_beats(records[best], records[other])]
    if not level:
        return f"{record}, and clearly beat every other method here. Use it."
    rivals = title_of(level[0]) + (f" and {len(level) - 1} more" if len(level) > 1 else "")
    sentence = f"No clear winner. {record}, but its lead over {rivals} could be chance."
    if DEFAULT_METHOD not in records:
        return sentence
    if better := [each for each in ranked if _clearly_beats(records[each], records[DEFAULT_METHOD])]:
        return f"{sentence} {title_of(better[0])} did clearly beat the default, so prefer it here."
    return f"{sentence} The default, {title_of(DEFAULT_METHOD)}, will do."


def against_the_default(model: Model[Fit], default: Model[Fit], series: Series, subject: str) -> str:
    """Two rows of the rolling backtest, judged by the same test."""
    split = backtest_split(series)
    own, other = (refitted(each, split) for each in (model, default))
    if np.isnan(own.miss + other.miss):
        raise InputError(f"There is no backtest of {subject}. {own.failure or other.failure}")
    lead = "too close to call"
    if _clearly_beats(own, other) or _clearly_beats(other, own):
        lead = f"clearly {'better' if own.miss < other.miss else 'worse'}"
    return (
        f"In the rolling backtest {subject} misses by {miss(own.miss, split)}, "
        f"against {miss(other.miss, split)} for the default forecast: {lead}."
    )


def record(model: Model[Fit], training: Series, subject: str) -> str:
    """The model's error beside a naive method's. The holdout plays no part, so tuning by it leaks nothing."""
    benchmark = SeasonalNaive() if training.season > 1 else Naive()
    try:
        own, other = (tuning_record(each, training) for each in (model, benchmark))
    except InputError as error:
        return f"There is no telling how well {subject} forecasts. {error}"
    return (
        f"From {len(own.split.cutoffs)} cutoffs inside the training data, {subject} misses by "
        f"{miss(own.miss, own.split)} a {training.frequency.noun}, "
        f"against {miss(other.miss, own.split)} for {benchmark.title.lower()}."
    )
