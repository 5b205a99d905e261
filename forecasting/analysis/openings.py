"""A scenario's new property: as assumed, until its real figures take over."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.counterfactual import settled
from forecasting.analysis.own import final_fit, ledger_of, planning_horizon
from forecasting.core.arrays import Floats
from forecasting.core.errors import InputError
from forecasting.planning.effects import assumed_amounts, multipliers, sizes, with_effect
from forecasting.planning.ledger import Ledger
from forecasting.planning.scenario import Effect, Opening
from forecasting.series import Series
from forecasting.series.keys import Keys, folded


def followed(analysis: Analysis, opening: Opening) -> Series:
    if opening.follows not in analysis.dataset:
        raise InputError(f"{opening.name} follows {opening.follows}, which is not in the data. Choose another.")
    return analysis.member(opening.follows).completed


def newcomers(analysis: Analysis, opening: Opening) -> list[Series]:
    """The series that could be its real figures: like the one that it follows, and at most a year older than it."""
    if opening.follows not in analysis.dataset:
        return []
    earliest = (pd.Timestamp(opening.start) - pd.DateOffset(years=1)).date()
    alike = analysis.catalogue.alike(opening.follows)
    return [each for each in alike if each.name != opening.follows and each.start.start_time.date() >= earliest]


def real_figures(analysis: Analysis, opening: Opening) -> str:
    """The series that was chosen, or else that has its name, or its name as property. Empty while there is none."""
    name = folded(opening.name)
    for each in newcomers(analysis, opening):
        is_its = folded(each.keys.property) == name and each.keys.game == analysis.catalogue[opening.follows].keys.game
        if each.name == opening.figures if opening.figures else is_its or folded(each.name) == name:
            return each.name
    return ""


def as_opened(analysis: Analysis, opening: Opening) -> Opening:
    """On the date that its real figures show, if that is in another period."""
    if not (name := real_figures(analysis, opening)):
        return opening
    first = analysis.member(name).start
    is_as_assumed = pd.Period(opening.start, first.freq) == first
    return opening if is_as_assumed else opening.replace(start=first.start_time.date())


@lru_cache(maxsize=16)
def blank(like: Ledger, name: str, keys: Keys) -> Ledger:
    """Nothing, over the same periods."""
    history = replace(like.history, name=name, keys=keys, values=np.zeros(len(like.history)))
    return Ledger(history, np.zeros(like.horizon), np.zeros_like(like.paths))


def _at(values: Floats, first: pd.Period, like: Ledger) -> Floats:
    """Values that begin at `first`, by the ledger's periods: 0 before them, and NaN after."""
    at = np.arange(len(like.values)) - like.history.position(first)
    return np.where(at < 0, 0, np.append(values, np.nan)[at.clip(0, len(values))])


def gross(analysis: Analysis, opening: Opening, effects: Sequence[Effect], like: Ledger) -> Ledger:
    """Over the periods of another ledger, and in its scale. `effects` are those that touch the new property."""
    opening, history, known = as_opened(analysis, opening), like.history, len(like.history)
    values = assumed_amounts(opening, followed(analysis, opening), history.start, len(like.values)) / history.unit.scale
    paths = np.outer(sizes(opening, len(like.paths)) / opening.size, values[known:])
    ledger = Ledger(
        replace(history, values=values[:known], estimated=bool(values[:known].any())), values[known:], paths
    )
    for effect in effects:
        ledger = with_effect(ledger, effect)
    name = real_figures(analysis, opening)
    return _taken_over(ledger, analysis.alone(name), effects) if name else ledger


def _taken_over(assumed: Ledger, alone: Analysis, effects: Sequence[Effect]) -> Ledger:
    """Its actuals, and then the assumed climb from their level. In its second year, its own forecast takes over."""
    real, known = alone.series.completed, len(assumed.history)
    scale = real.unit.scale / assumed.history.unit.scale
    actual = _at(real.amounts * scale, real.start, assumed)
    # Its first period is left out of its level, as it may have been open for any part of it.
    compared = np.flatnonzero((actual > 0) & (assumed.values > 0))[1:][-real.frequency.per_year :]
    level = actual[compared].sum() / assumed.values[compared].sum() if len(compared) else 1.0
    values, paths = assumed.values * level, assumed.paths * level
    if share := settled(len(real), real):
        reach = max(planning_horizon(alone), real.position(assumed.history.end) + 1 + assumed.horizon - len(real))
        own = ledger_of(final_fit(alone), reach)
        for effect in effects:  # what they had done by its last actual is in its own forecast already
            own, done = with_effect(own, effect), multipliers(effect, real.end, 1)[0]
            own = own.with_values(own.values / (done or 1), own.paths / (done or 1))
        steps = (own.history.position(assumed.history.end) + 1 - len(own.history) + np.arange(assumed.horizon)).clip(0)
        values = values + share * (_at(own.values * scale, own.history.start, assumed) - values)
        paths = paths + share * (own.paths[: len(paths), steps] * scale - paths)
    values = np.where(np.isnan(actual), values, actual)
    history = replace(assumed.history, values=values[:known], estimated=bool(np.isnan(actual[:known]).any()))
    return Ledger(history, values[known:], np.where(np.isnan(actual[known:]), paths, actual[known:]))
