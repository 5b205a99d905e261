"""Which series a scenario's effects and new properties reach, going by their keys."""

from datetime import date
from functools import lru_cache

import numpy as np
import pandas as pd

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.books import beside
from forecasting.planning.scenario import Effect, Opening
from forecasting.series.catalogue import Catalogue


@lru_cache(maxsize=64)
def _reach(catalogue: Catalogue, names: tuple[str, ...]) -> set[str]:
    """Those series, the parts of any that is a total, and the volume or win that is paired with each."""
    present = [name for name in names if name in catalogue.dataset]
    found = set(present).union(*map(catalogue.contained_in, present))
    paired = {"win": "volume", "volume": "win"}
    return {*names, *found} | {
        catalogue.partner(name, kind)  # type: ignore[arg-type]
        for name in found
        if (kind := paired.get(catalogue[name].unit.kind))
    }


def touches(analysis: Analysis, effect: Effect, name: str) -> bool:
    return not effect.series or name in _reach(analysis.catalogue, effect.series)


def as_felt(analysis: Analysis, effect: Effect, name: str) -> Effect | None:
    """By a series, if at all. A total in the file feels an effect on its parts by their share of it."""
    if touches(analysis, effect, name):
        return effect
    if name not in analysis.dataset or analysis.catalogue[name].keys.role != "total":
        return None
    if not (share := _share_touched(analysis, effect.series, effect.start, name)):
        return None
    return effect.replace(size=share * effect.size, below=share * effect.below, above=share * effect.above)


@lru_cache(maxsize=64)
def _share_touched(analysis: Analysis, names: tuple[str, ...], start: date, total: str) -> float:
    """Over the year before the start, or as near to it as the total has figures."""
    catalogue, whole = analysis.catalogue, analysis.member(total).completed
    touched = catalogue.contained_in(total) & _reach(catalogue, names)
    year = whole.frequency.per_year
    first = whole.start + max(min(whole.position(pd.Period(start, whole.start.freq)), len(whole)) - year, 0)
    outermost = sorted(touched.difference(*map(catalogue.contained_in, touched)))
    amounts = beside(whole, first, year)
    parts = [beside(analysis.member(name), first, year)[~np.isnan(amounts)] for name in outermost]
    return float(np.clip(np.nansum(parts) / (np.nansum(amounts) or np.inf), 0, 1))


def _inside(analysis: Analysis, name: str) -> set[str]:
    return {name, *analysis.catalogue.contained_in(name)} if name in analysis.dataset else set()


def share_taken(analysis: Analysis, opening: Opening, name: str) -> float:
    """Of a new property's amount, from a series or from its parts."""
    inside = _inside(analysis, name)
    return sum(share for neighbour, share in opening.takes if neighbour in inside) / 100


def stands_alone(analysis: Analysis, name: str) -> bool:
    """With nothing like it in the data, it may be one property or a whole market."""
    return len(analysis.catalogue.alike(name)) < 2


def holds_opening(analysis: Analysis, opening: Opening, name: str) -> bool:
    """Whether the series is a total in the file, such as a state's, that will include the new property."""
    if not opening.counted or opening.follows not in _inside(analysis, name):
        return False
    return analysis.catalogue[name].keys.role == "total" or stands_alone(analysis, name)
