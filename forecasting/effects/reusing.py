"""A measured effect as a scenario's: the timing that fits it best, and the size that gives the same amount."""

from collections.abc import Iterator

import numpy as np

from forecasting.analysis.scenario import Effect
from forecasting.core.arrays import Floats
from forecasting.effects.measured import Measured
from forecasting.projection.timing import strength
from forecasting.series.periods import span_label
from forecasting.structural.days import day_edges

_MOST_BLOCKS = 24  # days and weeks are judged in this many blocks, and by as many ramps
_PLAINLY_BETTER = 2.0  # in chi-squared: what a ramp or a fade must gain, as a forecast's own drift looks like one
_LOOSENESS = 0.1  # of the effect's size: no real effect keeps exactly to a straight ramp


def _length(found: Measured, periods: int) -> int:
    """Convert a number of periods to months or, for days and weeks, to days."""
    if (per_year := found.series.frequency.per_year) <= 12:
        return periods * 12 // per_year
    return int(np.ptp(day_edges(found.periods[0], periods)))


def _strengths(found: Measured, effect: Effect) -> Floats:
    offsets = found.counted - found.counted[0]
    return strength(effect, found.periods[0], int(offsets[-1]) + 1)[offsets]


def _timings(found: Measured, sudden: Effect) -> Iterator[Effect]:
    """Every ramp that is over within the periods measured and, if the effect has ended, every fade."""
    seen = int(np.ptp(found.counted)) + 1
    lengths = [_length(found, int(count)) for count in np.unique(np.linspace(1, seen, _MOST_BLOCKS).round())]
    yield from (sudden.replace(ramp=length) for length in lengths)
    if sudden.duration and found.lasts == seen:
        yield from (sudden.replace(duration=length, recovery=sudden.duration - length) for length in lengths[:-1])


def _best_timing(found: Measured, sudden: Effect) -> Effect:
    """Choose a ramp or a fade by generalised least squares, under the errors that the paths show."""
    edges = np.unique(np.linspace(0, len(found.counted), _MOST_BLOCKS, endpoint=False).astype(int))
    size = np.abs(found.without).sum() / len(edges)

    def blocks(amounts: Floats) -> Floats:
        return np.add.reduceat(amounts, edges, axis=-1) / size

    seen, errors = blocks(found.actuals - found.without), blocks(found.paths - found.without)
    errors *= np.clip(1 + found.percent / 100, 0, 1)  # what is left of the series has that much of its noise
    loose = (_LOOSENESS * found.amount / found.expected) ** 2 + 1e-8
    weights = np.linalg.inv(errors.T @ errors / len(errors) + loose * np.eye(len(edges)))

    def misfit(effect: Effect) -> float:
        shape = blocks(found.without * _strengths(found, effect))
        explained = (shape @ weights @ seen) ** 2 / (shape @ weights @ shape) if shape.any() else 0.0
        return float(-explained if effect == sudden else _PLAINLY_BETTER - explained)

    return min([sudden, *_timings(found, sudden)], key=misfit)


def as_effect(found: Measured) -> Effect:
    """Turn a measured effect into a scenario's. It keeps its own date until `templates.placed` moves it."""
    first, last = found.periods[[0, -1]]
    effect = Effect(
        name=found.cause if found.driver else f"{found.cause}, again",
        start=first.start_time.date(),
        size=0,
        duration=found.lasts and _length(found, found.lasts),
        unit="months" if found.series.frequency.per_year <= 12 else "days",
        measured=f"{found.series.name}, {span_label(first, last)}",
    )
    share = 1.0
    if found.is_clear and found.expected > 0 and not found.driver:
        effect = _best_timing(found, effect)
        share = np.average(_strengths(found, effect), weights=np.abs(found.without))
    low, high, size = (np.array([*found.range_80, found.percent]) / share).clip(-100, 1000).round(1).tolist()
    return effect.with_range(low, high, size)
