"""What the figures themselves show: which series are sums, averages or last year's copies of others."""

from collections.abc import Iterator, Sequence, Set

import numpy as np

from forecasting.core.arrays import Floats, window
from forecasting.core.lazy import optimize
from forecasting.series import Series

# These two bound the time that the search takes.
MOST_TO_SEARCH = 60
_PERIODS = 120
# Rules of thumb: a published total is rounded, and a few of its periods may have been revised.
_TOLERANCE = 2e-4
_AGREEING_SHARE = 0.9
_FEWEST_PERIODS = 3
_COPIED_PERIODS = 6
_MOST_ITERATIONS = 10_000  # generous, as nnls raises an error when they run out


def _stop(series: Series) -> int:
    return int(series.start.ordinal) + len(series)


def recent(members: Sequence[Series]) -> Floats:
    """Return a row for each series, over the latest periods that none is missing. It is 0 outside a span."""
    first = max(map(_stop, members)) - _PERIODS
    rows = np.zeros((len(members), _PERIODS))
    for row, member in zip(rows, members, strict=True):
        row[:] = window(member.values, first - member.start.ordinal, _PERIODS, after=0) * member.unit.scale
    return rows[:, ~np.isnan(rows).any(axis=0) & rows.any(axis=0)]


def _agree(figures: Floats, others: Floats) -> bool:
    return bool(np.mean(np.isclose(figures, others, rtol=_TOLERANCE)) >= _AGREEING_SHARE)


def sums(members: Sequence[Series], called_totals: Set[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each series that is the sum of two or more others, with those. A few periods only confirm a name."""
    rows = recent(members)
    is_short = rows.shape[1] < _FEWEST_PERIODS
    sizes, trading = rows.sum(axis=1), rows.any(axis=1)
    for whole in np.argsort(-sizes)[:MOST_TO_SEARCH]:
        if is_short and members[whole].name not in called_totals:
            continue
        total, size = rows[whole], sizes[whole]
        smaller = (sizes < size) & trading
        parts = np.flatnonzero(smaller)
        if not is_short and 1 < len(parts) <= MOST_TO_SEARCH and size and not _agree(smaller @ rows, total):
            shares, _ = optimize.nnls(rows[parts].T / size, total / size, maxiter=_MOST_ITERATIONS)
            smaller[parts[shares < 0.5]] = False  # a part's share is near 1, and any other's near 0
        if smaller.sum() > 1 and _agree(smaller @ rows, total):
            yield members[whole].name, tuple(members[part].name for part in np.flatnonzero(smaller).tolist())


def is_net_of(net: Series, gross: Series, deductions: Sequence[Series]) -> bool:
    """Whether one series is another less some of the deductions, which a file may show with either sign."""
    rows = recent([net, gross, *deductions])
    if rows.shape[1] < _FEWEST_PERIODS or not deductions:
        return False
    amounts = rows[2:] * np.sign(rows[2:].sum(axis=1, keepdims=True))
    shares, _ = optimize.nnls(amounts.T, rows[1] - rows[0], maxiter=_MOST_ITERATIONS)
    return bool(shares.max() > 0.5) and _agree(rows[1] - (shares > 0.5) @ amounts, rows[0])


def is_fixed_share(part: Series, whole: Series) -> bool:
    """Whether one series is the same share of another in most periods, as a flat tax is of its base."""
    parts, wholes = recent([part, whole])
    shares = parts[wholes > 0] / wholes[wholes > 0]
    if len(shares) < _FEWEST_PERIODS or not 0 < (usual := np.median(shares)) < 1:
        return False
    return bool(np.mean(np.isclose(shares, usual, rtol=_TOLERANCE)) > 0.5)


def ends_with_average(members: Sequence[Series]) -> bool:
    """Whether the last is the mean of the rest. Series that only move in step prove nothing."""
    rows = recent(members)
    if rows.shape[1] < _FEWEST_PERIODS or not _agree(rows[:-1].mean(axis=0), rows[-1]):
        return False
    return not _agree(rows[0] * rows[-1].sum(), rows[-1] * rows[0].sum())


def copies_of_last_year(members: Sequence[Series]) -> list[str]:
    """Name the series whose latest figures are another's of a year before."""

    def stretch(series: Series, back: int) -> tuple[int, bytes]:
        return _stop(series), series.values[: max(len(series) - back, 0)][-_COPIED_PERIODS:].tobytes()

    stretches = {series.name: (stretch(series, 0), stretch(series, series.frequency.per_year)) for series in members}
    earlier = {then for now, then in stretches.values() if now != then}
    copies = (series for series in members if stretches[series.name][0] in earlier)
    return [series.name for series in copies if len(np.unique(series.values[-_COPIED_PERIODS:])) >= _FEWEST_PERIODS]
