"""Effects to start a scenario from."""

from datetime import date
from itertools import count
from typing import Any

import numpy as np

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.scope import stands_alone
from forecasting.planning.scenario import Effect, Opening, Scenario
from forecasting.series import Series

# Starting points to edit, not estimates.
TEMPLATES: dict[str, dict[str, Any]] = {
    "A competitor opens": {"size": -10, "ramp": 6},
    "An expansion": {"size": 12, "ramp": 12},
    "A smoking ban": {"size": -15, "duration": 12, "recovery": 24},
    "Closed for some days": {"size": -100, "duration": 7, "unit": "days"},
    "A one-off event": {"size": 8, "duration": 1},
    "A recession": {"size": -8, "ramp": 6, "duration": 12, "recovery": 18},
}
NEW_PROPERTY = "A new property"
FIRST_SHARE = 10.0  # percent, from a neighbour that has just been named
_SPREAD, _RAMP = 0.2, 12  # of a new property: of its size each way, and in months


def next_day(series: Series) -> date:
    """The first of its forecast."""
    return (series.completed.end + 1).start_time.date()


def from_template(name: str, series: Series) -> Effect:
    """For every series, from this one's first forecast period."""
    return Effect(name=name, start=next_day(series), **TEMPLATES[name])


def placed(effect: Effect, analysis: Analysis) -> Effect:
    """An effect, perhaps one measured elsewhere, on the series in view from their first forecast period."""
    names, catalogue = analysis.names, analysis.catalogue
    peers = catalogue.peers(names[0])
    is_market = len(names) > 1 and set(names) >= set(peers) - set(catalogue.totals_among(peers))
    return effect.replace(start=next_day(analysis.series), series=() if is_market else names)


def offered(analysis: Analysis) -> list[str]:
    """A new property needs a win or a volume to be modelled on."""
    return [*TEMPLATES, *[NEW_PROPERTY] * (analysis.series.unit.kind in ("win", "volume"))]


def _last_year(series: Series) -> float:
    recent = series.amounts[-series.frequency.per_year :]
    return float(np.nan_to_num(recent).mean() * series.frequency.per_year * series.unit.scale)


def started(name: str, analysis: Analysis, scenario: Scenario | None = None) -> Effect | Opening:
    """One of those `offered`. A new property is like the middle one in view. It takes from a property on its own."""
    if name in TEMPLATES:
        return placed(from_template(name, analysis.series), analysis)
    catalogue = analysis.catalogue
    parts = [part for each in analysis.names for part in catalogue.parts(each) or [each]]
    year, follows = sorted((_last_year(analysis.member(each)), each) for each in parts)[len(parts) // 2]
    size = max(float(f"{year:.2g}"), 1.0)
    taken = [each.name for each in scenario.openings] if scenario else []
    names = (NEW_PROPERTY if number == 1 else f"New property {number}" for number in count(1))
    return Opening(
        name=next(each for each in names if each not in taken),
        start=next_day(analysis.series),
        size=size,
        below=_SPREAD * size,
        above=_SPREAD * size,
        ramp=_RAMP,
        follows=follows,
        takes=[(follows, FIRST_SHARE)] * (len(parts) == 1),
        counted=not stands_alone(analysis, follows),
    )
