"""Which of a file's columns are totals, what each one holds, and what it has beyond its parts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.series import Series
from forecasting.series.catalogue import Catalogue
from forecasting.series.keys import Keys, is_within
from forecasting.series.totals import can_be_added

OTHER_GAMES = "other games"  # the game of what one property's total has beyond its listed games
_ROUNDING = 1e-4  # of a period's total
_LEAST_REST = 5e-4  # of a year's total
_MOST_EXCESS = 0.02  # of a total, by which its parts may exceed it, as where it is net of adjustments
_YEARS_CHECKED = 3


def _beyond(column: Series, parts: Sequence[Series]) -> Floats:
    """Give the column less its parts, in currency. It is unknown where a part that is merely late may explain it."""
    span = column.start, len(column)
    whole = column.in_currency(*span)
    rest = whole - np.sum([part.in_currency(*span, after=0) for part in parts], axis=0)
    rest[np.abs(rest) <= _ROUNDING * np.abs(whole)] = 0
    for part in parts:
        lag = column.end.ordinal - part.end.ordinal
        if 0 < lag <= column.frequency.longest_delay and rest[-lag:].any():
            rest[-lag:] = np.nan
    return rest


def _without_late_parts(column: Series, parts: Sequence[Series]) -> tuple[pd.Period, ...]:
    """List the last periods in which a column only adds up the parts that have reported, as a sheet's SUM does."""
    lags = [column.end.ordinal - part.end.ordinal for part in parts if part.values[-1] != 0]
    lag = max((lag for lag in lags if lag <= column.frequency.longest_delay), default=0)
    return tuple(column.periods[-lag:]) if lag > 0 and not _beyond(column, parts)[-lag:].any() else ()


def _misfit(column: Series, parts: Sequence[Series]) -> float:
    """Return the share of a column's recent years that its parts leave unexplained, or infinity if too large."""
    recent = slice(-_YEARS_CHECKED * column.frequency.per_year, None)
    rest = _beyond(column, parts)[recent]
    whole = np.nansum(np.abs(column.values[recent])) * column.unit.scale or 1.0
    if -np.nansum(rest.clip(max=0)) > _MOST_EXCESS * whole:
        return np.inf
    return float(np.nansum(np.abs(rest)) / whole)


def _is_more_than_rounding(rest: Floats, column: Series) -> bool:
    """Whether a rest is real. Rounding is small and falls on both sides, whereas a real rest adds up over a year."""
    year_starts = np.arange(len(rest) % column.frequency.per_year, len(rest), column.frequency.per_year)
    edges = np.unique([0, *year_starts])
    net, gross, whole = (
        np.add.reduceat(np.nan_to_num(values), edges)
        for values in (rest, np.abs(rest), np.abs(column.values) * column.unit.scale)
    )
    return bool((np.abs(net) > np.maximum(_LEAST_REST * whole, gross / 2)).any())


def _rest_series(column: Series, parts: Sequence[Series], taken: Catalogue) -> Series | None:
    rest = _beyond(column, parts)
    if not _is_more_than_rounding(rest, column):
        return None
    name, keys = f"Rest of {column.name}", column.keys
    if all(part.keys.property == keys.property for part in parts) and not all(part.keys.game == "" for part in parts):
        keys = Keys(keys.property, f"other {keys.game}" if keys.game else OTHER_GAMES, parts[0].keys.group)
    else:
        groups = {part.keys.group for part in parts}
        keys = Keys(f"Rest of {keys.property or 'the market'}", keys.game, groups.pop() if len(groups) == 1 else "")
    while name in taken.dataset:
        name += " (unlisted)"
    series = column.with_values(column.periods, rest / column.unit.scale, column.incomplete)
    return replace(series, name=name, keys=keys, reopens="never" if series.values[-1] == 0 else None)


@dataclass(eq=False)
class TotalColumns:
    catalogue: Catalogue
    parts: dict[str, tuple[str, ...]] = field(default_factory=dict)  # of each total, at the finest level
    rests: dict[str, Series] = field(default_factory=dict)  # by their own names
    partial: dict[str, Series] = field(default_factory=dict)  # the totals that lack a late part, marked as such

    def __post_init__(self) -> None:
        self._tried: set[str] = set()
        for series in self.catalogue.dataset.series:
            self._finest(series.name)
        self._add_rests()
        for name, parts in self.parts.items():
            column = self.catalogue[name]
            if periods := _without_late_parts(column, self._series(parts)):
                self.partial[name] = replace(column, incomplete=tuple(sorted({*column.incomplete, *periods})))

    def _series(self, names: Sequence[str]) -> list[Series]:
        return [self.rests.get(name) or self.catalogue[name] for name in names]

    def _finest(self, name: str) -> tuple[str, ...]:
        """Return the parts of a total whose arithmetic agrees, or else the series itself."""
        if name not in self._tried:
            self._tried.add(name)
            column = self.catalogue[name]
            if can_be_added(column) and (options := self.catalogue.possible_parts(name)):
                self._settle(column, options)
        return self.parts.get(name, (name,))

    def _settle(self, column: Series, options: list[list[str]]) -> None:
        """Choose a column's best parts. One that is not keyed as a total is one only if it has nothing beyond them."""
        best = np.inf if column.keys.role == "total" else _LEAST_REST
        for option in options:
            finest = tuple(dict.fromkeys(name for part in option for name in self._finest(part)))
            if column.name not in finest and (misfit := _misfit(column, self._series(finest))) < best:
                self.parts[column.name], best = finest, misfit

    def _add_rests(self) -> None:
        """Add the rests from the narrowest total out, since a wider one holds the narrower ones' rests too."""
        with_rest: list[tuple[Series, set[str], str]] = []
        for name in sorted(self.parts, key=lambda name: (len(self.parts[name]), self.catalogue[name].last_year)):
            column, listed = self.catalogue[name], set(self.parts[name])
            self.parts[name] += tuple(
                rest_name
                for inner, inner_parts, rest_name in with_rest
                if inner_parts <= listed
                and (inner.keys.game == column.keys.game or is_within(inner.keys.game, column.keys.game))
            )
            if rest := _rest_series(column, self._series(self.parts[name]), self.catalogue):
                self.rests[rest.name] = rest
                self.parts[name] += (rest.name,)
                with_rest.append((column, listed, rest.name))
