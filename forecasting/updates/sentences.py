"""What an update would do, and what is known of an issued forecast."""

from forecasting.analysis.records import Issued
from forecasting.analysis.settings import Tuning
from forecasting.core.words import with_and
from forecasting.models import METHODS
from forecasting.series.periods import span_label
from forecasting.updates.updating import Update


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _effects(update: Update) -> list[str]:
    join = update.join
    pairs = [pair.shown for pair in join.pairs.values()]
    new = [(pair, periods) for pair in pairs if len(periods := pair.periods[pair.taken & ~pair.before.known])]
    effects = []
    if new:
        pair, _ = new[0]
        periods = sorted({period for _, added in new if added.freq == pair.periods.freq for period in added})
        which = f" to {len(new):,} series" if len(join.old) > 1 else ""
        effects.append(f"adds {pair.old.frequency.count(len(periods))} ({span_label(periods[0], periods[-1])}){which}")
    if revised := sum(difference.taken for difference in join.differences):
        effects.append(f"revises {_count(revised, 'value')}")
    if update.replaced:
        effects.append(f"replaces {_count(len(update.replaced), 'typed value')}")
    if join.added:
        effects.append(f"brings {len(join.added):,} new series")
    return effects


def update_finding(update: Update) -> str:
    name = update.upload.title
    if update.doubts:
        return f"{name} may not belong with this data. {update.doubts[0]}"
    effects = with_and(_effects(update) or ["completes a period" if update.changes_data else "brings nothing new"])
    if update.verdict == "older":
        effects = f"is older than this data, and {effects}"
    sentence = f"{name} {effects}."
    if unused := sum(not difference.taken for difference in update.join.differences):
        sentence += f" It differs in {_count(unused, 'value')}, where yours are kept as later or more complete."
    return sentence


def provenance(issued: Issued) -> str:
    if issued.kept_on is None or issued.method is None or issued.tuning is None:
        return "Its date, method and settings are unknown: the version that kept it did not record them."
    title = METHODS[issued.method].title if issued.method in METHODS else issued.method
    tuned = ", ".join(issued.tuning.differences_from(Tuning()))
    settings = f"Set by hand: {tuned}." if tuned else "Every setting was automatic."
    return f"Kept on {issued.kept_on}, and never recomputed. {title}: {issued.description}. {settings}"
