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


def _length(measured: Measured, periods: int) -> int:
    """Convert a number of periods to months or, for days and weeks, to days."""
    if (per_year := measured.series.frequency.per_year) <= 12:
        return periods * 12 // per_year
    return int(np.ptp(day_edges(measured.periods[0], periods)))


def _strengths(measured: Measured, effect: Effect) -> Floats:
    offsets = measured.counted - measured.counted[0]
    return strength(effect, measured.periods[0], int(offsets[-1]) + 1)[offsets]


def _timings(measured: Measured, sudden: Effect) -> Iterator[Effect]:
    """Return every ramp that is over within the periods measured and, if the effect has ended, every fade."""
    seen = int(np.ptp(measured.counted)) + 1
    lengths = [_length(measured, int(count)) for count in np.unique(np.linspace(1, seen, _MOST_BLOCKS).round())]
    yield from (sudden.replace(ramp=length) for length in lengths)
    if sudden.duration and measured.lasts == seen:
        yield from (sudden.replace(duration=length, recovery=sudden.duration - length) for length in lengths[:-1])


def _best_timing(measured: Measured, sudden: Effect) -> Effect:
    """Choose a ramp or a fade by generalised least squares, under the errors that the paths show."""
    edges = np.unique(np.linspace(0, len(measured.counted), _MOST_BLOCKS, endpoint=False).astype(int))
    size = np.abs(measured.without).sum() / len(edges)

    def blocks(amounts: Floats) -> Floats:
        return np.add.reduceat(amounts, edges, axis=-1) / size

    seen, errors = blocks(measured.actuals - measured.without), blocks(measured.paths - measured.without)
    errors *= np.clip(1 + measured.percent / 100, 0, 1)  # what is left of the series has that much of its noise
    loose = (_LOOSENESS * measured.amount / measured.expected) ** 2 + 1e-8
    weights = np.linalg.inv(errors.T @ errors / len(errors) + loose * np.eye(len(edges)))

    def misfit(effect: Effect) -> float:
        shape = blocks(measured.without * _strengths(measured, effect))
        explained = (shape @ weights @ seen) ** 2 / (shape @ weights @ shape) if shape.any() else 0.0
        return float(-explained if effect == sudden else _PLAINLY_BETTER - explained)

    return min([sudden, *_timings(measured, sudden)], key=misfit)


def as_effect(measured: Measured) -> Effect:
    """Turn a measured effect into a scenario's. It keeps its own date until `templates.placed` moves it."""
    first, last = measured.periods[[0, -1]]
    effect = Effect(
        name=measured.cause if measured.driver else f"{measured.cause}, again",
        start=first.start_time.date(),
        size=0,
        duration=measured.lasts and _length(measured, measured.lasts),
        unit="months" if measured.series.frequency.per_year <= 12 else "days",
        measured=f"{measured.series.name}, {span_label(first, last)}",
    )
    share = 1.0
    if measured.is_clear and measured.expected > 0 and not measured.driver:
        effect = _best_timing(measured, effect)
        share = np.average(_strengths(measured, effect), weights=np.abs(measured.without))
    low, high, size = (np.array([*measured.range_80, measured.percent]) / share).clip(-100, 1000).round(1).tolist()
    return effect.with_range(low, high, size)
