"""Which of a file's series are plainly totals of others."""

import re
from functools import lru_cache

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.core.lazy import optimize
from forecasting.series.dataset import Dataset
from forecasting.series.series import Series

_TOTAL = re.compile(r"\b(totals?|statewide|all (casinos|properties))\b", re.I)
_GAMES = re.compile(r"slot|table|poker|sports|retail|mobile|online", re.I)
# These two bound the time that the search takes.
_MOST_TO_SEARCH = 60
_PERIODS = 120
# Rules of thumb: a published total is rounded, and a few of its periods may have been revised.
_SUM_TOLERANCE = 2e-4
_AGREEING_SHARE = 0.9
_FEWEST_PERIODS = 3
_MOST_ITERATIONS = 10_000  # generous, as nnls raises an error when they run out


def measure_of(series: Series) -> tuple[str, str, str]:
    """Series may be added only if they agree in this: in "Borgata / Win", what follows the last slash."""
    return (
        series.start.freqstr,
        series.unit.kind,
        series.name.rpartition(" / ")[2].casefold() if " / " in series.name else "",
    )


def _recent(members: list[Series]) -> Floats:
    """A row a series over the latest periods that none is missing; 0 outside a series' span."""
    ordinals = max(member.end.ordinal for member in members) - np.arange(_PERIODS)
    rows = np.zeros((len(members), _PERIODS))
    for row, member in zip(rows, members, strict=True):
        at = ordinals - member.start.ordinal
        inside = (at >= 0) & (at < len(member))
        row[inside] = member.amounts[at[inside]] * member.unit.scale
    return rows[:, ~np.isnan(rows).any(axis=0) & rows.any(axis=0)]


def _adds_up(parts: Floats, whole: Floats) -> bool:
    return len(parts) > 1 and np.mean(np.isclose(parts.sum(axis=0), whole, rtol=_SUM_TOLERANCE)) >= _AGREEING_SHARE


def _totals_among(members: list[Series]) -> dict[str, tuple[str, ...]]:
    rows, found = _recent(members), {}
    if rows.shape[1] < _FEWEST_PERIODS:
        return {}
    sizes = rows.sum(axis=1)
    for at in np.argsort(-sizes)[:_MOST_TO_SEARCH]:
        smaller = np.flatnonzero((sizes < sizes[at]) & rows.any(axis=1))
        parts = smaller
        if not _adds_up(rows[smaller], rows[at]) and 1 < len(smaller) <= _MOST_TO_SEARCH:
            shares, _ = optimize.nnls(rows[smaller].T / sizes[at], rows[at] / sizes[at], maxiter=_MOST_ITERATIONS)
            parts = smaller[shares > 0.5]  # a part's share is near 1, and any other's near 0
        if _adds_up(rows[parts], rows[at]):
            found[members[at].name] = tuple(members[part].name for part in parts)
        elif (
            _TOTAL.search(members[at].name.rpartition(" / ")[0] or members[at].name)
            and len(smaller) > 1
            and sizes[at] == sizes.max()
        ):
            found[members[at].name] = tuple(members[part].name for part in smaller)  # it may hold more than is listed
    return found


@lru_cache(maxsize=8)
def parts_of(dataset: Dataset) -> dict[str, tuple[str, ...]]:
    """Each total's parts, as declared or else as the figures show."""
    if dataset.parts:
        return dict(dataset.parts)
    alike: dict[tuple[str, str, str], list[Series]] = {}
    for series in dataset.series:
        if series.unit.kind != "rate":
            alike.setdefault(measure_of(series), []).append(series)
    return {
        name: parts for members in alike.values() if len(members) > 2 for name, parts in _totals_among(members).items()
    }


def is_several_properties(dataset: Dataset, name: str) -> bool:
    """A total of others, unless those are one property's games."""
    parts = parts_of(dataset).get(name, ())
    return bool(parts) and not any(_GAMES.search(part) and not _GAMES.search(name) for part in parts)


def contained_in(dataset: Dataset, name: str) -> set[str]:
    return {inner for part in parts_of(dataset).get(name, ()) for inner in (part, *contained_in(dataset, part))}
