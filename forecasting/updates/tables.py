"""An update's changes, as tables of text. Figures are in full and in the data's scale, so that a revision shows."""

from collections.abc import Iterable, Iterator
from itertools import islice

import pandas as pd

from forecasting.series.periods import labels, span_label
from forecasting.updates.updating import Update

MOST_ROWS = 500
FIGURES = ("Value", "Yours", "The file's", "Change", "Typed")


def _figure(value: float | None) -> str:
    if value is None:
        return "cleared"
    return f"{value:,.2f}".removesuffix(".00") if abs(value) >= 100 else f"{value:.6g}"


def _table(rows: Iterable[tuple[str, ...]], *columns: str) -> pd.DataFrame:
    return pd.DataFrame(list(islice(rows, MOST_ROWS)), columns=list(columns), dtype=object)


def units(update: Update) -> str:
    return " · ".join(dict.fromkeys(series.unit.label(scaled=True) for series in update.join.old.series))


def new_values(update: Update) -> pd.DataFrame:
    def rows() -> Iterator[tuple[str, ...]]:
        for name, (_, pair) in update.join.pairs.items():
            is_new = pair.taken & ~pair.before.known
            values, partial = pair.offered.values[is_new], pair.offered.partial[is_new]
            for period, value, is_partial in zip(labels(pair.periods[is_new]), values, partial, strict=True):
                yield name, f"{period} (partial)" if is_partial else period, _figure(value)

    return _table(rows(), "Series", "Period", "Value")


def differences(update: Update) -> pd.DataFrame:
    rows = (
        (
            change.series,
            f"{change.period} (was partial)" if change.was_partial else change.period,
            _figure(change.old),
            _figure(change.new),
            f"{(change.new - change.old) / abs(change.old):+,.1%}" if change.old else "",
        )
        for change in update.join.differences
    )
    return _table(rows, "Series", "Period", "Yours", "The file's", "Change")


def replaced(update: Update) -> pd.DataFrame:
    rows = (
        (update.before.market.title_of(subject), period, _figure(typed), _figure(real))
        for subject, period, typed, real in update.replaced
    )
    return _table(rows, "Series", "Period", "Typed", "The file's")


def matching(update: Update) -> pd.DataFrame:
    """Tabulate how the series were matched, with what needs a look first."""
    join = update.join

    def span(name: str) -> str:
        return span_label(join.new.bare(name).start, join.new.bare(name).end)

    rows = [(ours, f"Taken to be “{theirs}”", span(theirs)) for ours, theirs in join.renamed.items()]
    rows += [(ours, "New", span(theirs)) for theirs, ours in join.added.items()]
    rows += [(name, "Not in the file; kept", "") for name in join.old if name not in join.matches]
    rows += [(ours, "Matched", span(theirs)) for ours, theirs in join.matches.items() if ours not in join.renamed]
    return _table(rows, "Series", "Match", "In the file")
