"""Reasons to think that a file does not continue the data at hand."""

from collections.abc import Iterator

import numpy as np

from forecasting.reading.meaning.subjects import name_different_things
from forecasting.series.continuation import Continuation
from forecasting.series.periods import frequency_of, label, labels, span_label
from forecasting.updates.joining import Join

_ODD = 3  # times beyond the range of the last two years


def doubts(join: Join, typed: set[str]) -> Iterator[str]:
    """Yield the doubts, the gravest first. `typed` has the periods with a typed value, which are no gap."""
    if join.role == "beside":
        return
    if not join.matches:
        yield "None of its series is among those at hand."
    elif join.clash:
        yield join.clash
    else:
        pairs = [pair.finest for pair in join.pairs.values()]
        yield from _of_figures(pairs)
        yield from _of_titles(join, pairs)
        yield from _of_names(join, pairs)
        yield from _of_gaps(pairs, typed)
        yield from _of_partial_months(join)


def odd_figures(join: Join) -> Iterator[str]:
    """Name each series whose new figure is far outside its range, as when a digit is added or lost."""
    if join.clash:
        return
    for name, (pair, _) in join.pairs.items():
        usual = np.abs(pair.before.values[pair.before.whole][-2 * pair.old.frequency.per_year :])
        if not usual.any():
            continue
        sizes = np.abs(pair.offered.values)
        is_odd = (sizes > _ODD * usual.max()) | ((sizes > 0) & (sizes < usual.min() / _ODD))
        for first in np.flatnonzero(is_odd & pair.taken & pair.offered.whole)[:1]:
            span = f"{usual.min():,.10g} to {usual.max():,.10g}"
            value, period = pair.offered.values[first], label(pair.periods[first])
            yield f"{name} is {value:,.10g} in {period}, and is usually {span}."


def _of_titles(join: Join, pairs: list[Continuation]) -> Iterator[str]:
    """Compare titles, which alone tell whose a file is if no heading names the property and no figure agrees."""
    if any(pair.agrees for pair in pairs):
        return
    for old, new in join.matches.items():
        ours, theirs = join.old.origin(old).title, join.new.origin(new).title
        if not join.new.bare(new).keys.property and name_different_things(ours, theirs):
            yield f"It is titled “{theirs}”, and the data at hand “{ours}”. It may be another property's."
            return


def _of_figures(pairs: list[Continuation]) -> Iterator[str]:
    leaps = [(pair.old.name, pair.leap) for pair in pairs if pair.leap]
    if unlike := [pair for pair in pairs if pair.disagrees]:
        some = f" for {len(unlike):,} of {len(pairs):,} series, such as {unlike[0].old.name}"
        which = some if len(pairs) > 1 else ""
        count = sum(int(pair.differing.sum()) for pair in unlike)
        yield f"The file and the data at hand disagree throughout{which}: {count:,} values differ."
    elif 2 * len(leaps) >= len(pairs):  # one of many may well leap, as when it opens or closes
        name, leap = leaps[0]
        size = f"{leap:,.0f} times" if leap > 1 else f"1/{1 / leap:,.0f} of"
        yield f"Its figures for {name} are about {size} the usual. It may be another property's, or in another scale."
    for pair in pairs:
        ours, theirs = pair.old.unit.currency, pair.new.unit.currency
        if ours and theirs and ours != theirs and not pair.agrees:
            yield f"{pair.old.name} is in {ours}, but the file's is in {theirs}."
            break


def _of_names(join: Join, pairs: list[Continuation]) -> Iterator[str]:
    if 2 * len(pairs) < min(len(join.old), len(join.new)):
        yield f"Only {len(pairs):,} of its {len(join.new):,} series are among those at hand."
    elif len(join.renamed) == len(pairs) and not any(pair.agrees for pair in pairs):
        old, new = next(iter(join.renamed.items()))
        yield f"It has “{new}”, not “{old}”, and no shared figure shows that they are one series."


def _of_gaps(pairs: list[Continuation], typed: set[str]) -> Iterator[str]:
    if all(set(labels(pair.gap)) - typed for pair in pairs):
        gap = min((pair.gap for pair in pairs), key=len)
        size = frequency_of(gap).count(len(gap))
        yield f"It leaves a gap of {size}, {span_label(gap[0], gap[-1])}. A file may be missing."


def _of_partial_months(join: Join) -> Iterator[str]:
    for days in join.new.unrolled:
        name = next((ours for ours, theirs in join.matches.items() if theirs == days.name), "")
        if (pair := join.pairs.get(name)) and pair.finest is pair.shown:
            both = pair.shown.periods[pair.shown.before.partial & pair.shown.offered.partial & pair.shown.taken]
            if len(both) and days.start.start_time > both[0].start_time:
                yield (
                    f"Each has a part of {label(both[0])}, and the earlier days were not kept, so they would be lost. "
                    "Load a file that has the month from its first day."
                )
                break
