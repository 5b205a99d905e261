"""What happened in the holdout and the backtests. Advice comes from `study.recommendation` alone."""

import numpy as np

from forecasting.core.errors import InputError
from forecasting.evaluation.backtest import Backtest, p_value
from forecasting.evaluation.holdout import BENCHMARKS, TIE, Comparison, winners
from forecasting.evaluation.metrics import METRICS
from forecasting.evaluation.tuning import tuning_record
from forecasting.identification.correlogram import SIGNIFICANT
from forecasting.models import DEFAULT_METHOD, Naive, SeasonalNaive
from forecasting.models.base import Fit, Model, refitted
from forecasting.models.lineup import title_of
from forecasting.models.rolling import Split
from forecasting.series import Series
from forecasting.series.units import p_value_words
from forecasting.structural.disruptions import find_disruptions
from forecasting.study.tables import written_errors

WORTHWHILE = 0.1  # the share of an error that must be saved to be worth any effort


def miss(error: float, split: Split) -> str:
    """Format a backtest error, as every page writes it."""
    return f"{error:z.2f}%" if split.in_percent else split.series.unit.format(error)


def caveats(result: Comparison | Backtest) -> list[str]:
    series, tested = result.series, result.tested
    test = "holdout" if isinstance(result, Comparison) else "backtest"
    notes = [f"{title_of(method)} could not run. {reason}" for method, reason in result.failures.items()]
    if isinstance(result, Comparison):
        notes += [f"{title_of(key)}: {fit.adjustment_note}" for key, fit in result.fits.items() if fit.adjustment_note]
    if unscored := int(np.count_nonzero(series.status[tested])):
        notes.append(f"Closed, partial or missing, so not scored: {series.frequency.count(unscored)}.")
    if in_events := int((find_disruptions(series).left_out & (series.status == 0))[tested].sum()):
        notes.append(
            f"The {test}'s scores include {series.frequency.count(in_events)} of events. Adjusted models do not learn "
            "from those, but they happened, so every method is scored on them."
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
        return written_errors(comparison, metric).loc[method].iloc[-1]

    holdout = f"the {comparison.holdout}-{comparison.series.frequency.noun} holdout"
    if comparison.one_step:
        holdout += ", one step ahead"
    if len(overall) > 1 and overall.max() <= overall.min() * (1 + TIE) + TIE:
        return f"No method is best on {holdout}: {name} is {amount(best)} for all."
    sentence = f"{title_of(best)} is best on {holdout}: its {name} is {amount(best)}"
    if (count := errors.shape[1]) > 1:
        sentence += f", and it leads at {winners(errors).loc[best].sum()} of {count} horizons"
    naive = overall.filter(BENCHMARKS)
    if best in naive:
        return f"{sentence}. No model repaid the effort here."
    if naive.empty:
        return f"{sentence}."
    rival = naive.idxmin()
    saving = 1 - overall[best] / overall[rival]
    worth = "so the effort paid in this one test" if saving >= WORTHWHILE else "which hardly repays the effort"
    shown = saving if saving >= WORTHWHILE else min(saving, WORTHWHILE - 0.01)  # never rounded up to the mark
    return f"{sentence}. That is {shown:.0%} less than {title_of(rival).lower()} ({amount(rival)}), {worth}."


def backtest_finding(backtest: Backtest) -> str:
    errors, split = backtest.ranking.error, backtest.split
    best, naive = errors.index[0], errors[errors.index.isin(BENCHMARKS)]
    sentence = f"{title_of(best)} has the smallest average miss in the backtest, {miss(errors[best], split)}"
    if best in BENCHMARKS or naive.empty:
        return f"{sentence}."
    return f"{sentence}, against {miss(naive.iloc[0], split)} for {title_of(naive.index[0]).lower()}."


def backtest_guide(backtest: Backtest) -> str:
    split = backtest.split
    cutoffs = "one cutoff" if len(split.cutoffs) == 1 else f"{len(split.cutoffs)} cutoffs"
    return (
        f"Each method is refitted at {cutoffs} over all the data, and forecasts "
        f"{split.series.frequency.count(split.horizon)} from what was known by then. Positive bias is forecasting too "
        "high. The p-value is that of the difference from the best method."
    )


def against_the_default(backtest: Backtest, method: str, subject: str) -> str:
    """Compare two rows of a backtest: a method's and the default's."""
    if backtest.failures:
        return f"There is no backtest of {subject} against the default. {next(iter(backtest.failures.values()))}"
    tested, default, split = backtest.records[method], backtest.records[DEFAULT_METHOD], backtest.split
    if np.isnan(chance := p_value(tested, default)):
        lead = "too few cutoffs to test"
    elif round(chance, 3) >= SIGNIFICANT:
        lead = f"too close to call ({p_value_words(chance)})"
    else:
        lead = f"clearly {'better' if tested.miss < default.miss else 'worse'} ({p_value_words(chance)})"
    return (
        f"In Compare's backtest, up to {split.series.frequency.count(split.horizon)} ahead, {subject} misses by "
        f"{miss(tested.miss, split)}, against {miss(default.miss, split)} for the default forecast: {lead}."
    )


def record(model: Model[Fit], training: Series, subject: str) -> str:
    """Return the model's error beside a naive method's. The holdout plays no part, so tuning by it leaks nothing."""
    try:
        tested = tuning_record(model, training)
    except InputError as error:
        return f"There is no telling how well {subject} forecasts. {error}"
    split = tested.split
    cutoffs = "one cutoff" if len(split.cutoffs) == 1 else f"{len(split.cutoffs)} cutoffs"
    has_season = 1 < training.season <= training.head(split.cutoffs[0]).observed_count
    benchmark = SeasonalNaive() if has_season else Naive()
    naive = refitted(benchmark, split)
    return (
        f"From {cutoffs} inside the training data, {subject} misses by {miss(tested.miss, split)} "
        f"a {training.frequency.noun}, against {miss(naive.miss, split)} for {benchmark.title.lower()}."
    )
