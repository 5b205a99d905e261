"""What an update would do, and what is known of an issued forecast."""

from forecasting.analysis.records import Issued
from forecasting.analysis.settings import Tuning
from forecasting.models import METHODS
from forecasting.series.periods import span_label
from forecasting.updates.updating import Update


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _effects(update: Update) -> list[str]:
    join = update.join
    pairs = [pair.shown for pair in join.pairs.values()]
    new = [(pair, periods) for pair in pairs if len(periods := pair.periods[pair.taken & ~pair.before.known])]
    effects = []
    if new:
        pair, _ = new[0]
        periods = sorted({at for _, each in new if each.freq == pair.periods.freq for at in each})
        which = f" to {len(new):,} series" * (len(join.old) > 1)
        effects.append(f"adds {pair.old.frequency.count(len(periods))} ({span_label(periods[0], periods[-1])}){which}")
    if revised := sum(each.taken for each in join.differences):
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
    *first, last = _effects(update) or ["completes a period" if update.changes_data else "brings nothing new"]
    effects = f"{', '.join(first)} and {last}" if first else last
    sentence = f"{name} {'is older than this data, and ' * (update.verdict == 'older')}{effects}."
    if unused := sum(not each.taken for each in update.join.differences):
        sentence += f" It differs in {_count(unused, 'value')}, where yours are kept as later or more complete."
    return sentence


def provenance(issued: Issued) -> str:
    if issued.kept_on is None or issued.method is None or issued.tuning is None:
        return "Its date, method and settings are unknown: the version that kept it did not record them."
    title = METHODS[issued.method].title if issued.method in METHODS else issued.method
    tuned = ", ".join(issued.tuning.differences_from(Tuning()))
    settings = f"Set by hand: {tuned}." if tuned else "Every setting was automatic."
    return f"Kept on {issued.kept_on}, and never recomputed. {title}: {issued.description}. {settings}"
