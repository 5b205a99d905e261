"""Which method to forecast with: one answer from the backtest and the holdout, and the table that supports it."""

from typing import NamedTuple

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.holdout import Comparison
from forecasting.identification.correlogram import SIGNIFICANT
from forecasting.models import DEFAULT_METHOD
from forecasting.models.lineup import title_of
from forecasting.presenting.columns import in_unit
from forecasting.presenting.readable import written
from forecasting.series.units import p_value_words
from forecasting.study import results
from forecasting.study.sentences.accuracy import miss

RULE = (
    "A method is recommended over the default only if it leads the backtest by more than chance would (p below 0.05, "
    "by Diebold and Mariano's test against the leader) and is no worse on the holdout."
)


class Recommendation(NamedTuple):
    method: str | None  # None where the evidence endorses nothing
    sentence: str
    table: pd.DataFrame


def evidence(comparison: Comparison, backtest: Backtest | None) -> pd.DataFrame:
    """Tabulate each method's errors in both tests, with the best in the backtest first."""
    metric = comparison.headline_metric
    table = comparison.errors(metric).rename(f"holdout_{metric}").sort_values().to_frame()
    if backtest:
        error = "backtest_mape" if backtest.split.in_percent else "backtest_mae"
        table = pd.concat([backtest.ranking.rename(columns={"error": error}), table], axis=1)
    return in_unit(table.reset_index(), comparison.series.unit)


def _choice(comparison: Comparison, backtest: Backtest) -> tuple[str | None, str]:
    ranking, cutoffs = backtest.ranking, len(backtest.split.cutoffs)
    metric, leader = comparison.headline_metric, ranking.index[0]
    holdout = comparison.errors(metric)

    def on_holdout(method: str, other: str) -> str:
        return " against ".join(written(holdout[key], metric, comparison.series.unit) for key in (method, other))

    lead = f"{title_of(leader)} leads the backtest with {miss(ranking.error[leader], backtest.split)}"
    if len(ranking) == 1:
        return None, f"No method is recommended: only {title_of(leader)} ran at every cutoff."
    if ranking.p_value.isna().all():
        return None, f"Too few cutoffs to test ({cutoffs}), so no method is recommended. {lead}, which could be luck."
    if leader == DEFAULT_METHOD:
        sentence = f"Keep the default: {lead} over {cutoffs} cutoffs."
        if (best := comparison.best(metric)) and holdout[best] < holdout[leader]:
            sentence += f" {title_of(best)} did better on the holdout ({on_holdout(best, leader)}), which is one test."
        return leader, sentence

    # Without the default, as under the study's settings, the leader must beat whichever rival comes closest.
    has_default = DEFAULT_METHOD in ranking.index
    rival = DEFAULT_METHOD if has_default else ranking.p_value.idxmax()
    fallback, opening = (rival, f"Keep the default, {title_of(rival)}") if has_default else (None, "No clear winner")
    lead += f" against {miss(ranking.error[rival], backtest.split)} for {title_of(rival)}"
    chance = p_value_words(ranking.p_value[rival])
    if round(ranking.p_value[rival], 3) >= SIGNIFICANT:  # as the table shows it
        return fallback, f"{opening}. {lead}, but that could be chance ({chance})."
    if holdout[leader] > holdout[rival]:
        return fallback, f"{opening}. {lead} ({chance}), but did worse on the holdout ({on_holdout(leader, rival)})."
    agrees = f", and the holdout agrees ({on_holdout(leader, rival)})" if holdout[leader] <= holdout[rival] else ""
    return leader, f"Forecast with {title_of(leader)}. {lead} ({chance}){agrees}."


def weighed(comparison: Comparison, backtest: Backtest) -> Recommendation:
    return Recommendation(*_choice(comparison, backtest), evidence(comparison, backtest))


def recommend(analysis: Analysis) -> Recommendation:
    comparison = results.comparison_of(analysis)
    try:
        return weighed(comparison, results.backtest(analysis))
    except InputError as error:
        sentence = f"No method is recommended, as one holdout is too little evidence. {error}"
        return Recommendation(None, sentence, evidence(comparison, None))
