"""Hold, the win for each unit of volume, as a slow level with luck around it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from forecasting.core.arrays import TINY, Floats, Mask, bent, median, window
from forecasting.core.caching import cached_property
from forecasting.series import Series
from forecasting.structural.model.dated import WAVES, dated_terms
from forecasting.structural.model.design import is_constant, window_of
from forecasting.structural.model.learning import Learnt, learn
from forecasting.structural.model.marks import Marks
from forecasting.structural.model.scale import Scale, first_guesses
from forecasting.structural.model.system import System
from forecasting.structural.model.terms import Part, Term

_FEWEST = 3  # periods with both figures, or a month's
_LEAST_COVER = 0.75  # of the win's periods, in which the volume must be known
_SETTLED_WEEKS = 6  # that a new hold must have lasted to be more than a run of luck, and at least two periods
_BEYOND_LUCK = 8  # deviations; such a figure is an event or an error
_ANOTHER_UNIT = 1.5  # on the scale; no hold jumps so far, so the two figures no longer belong together
_REACH = 0.12  # how far its trend may take it
_SHARED = 0.5  # of luck's variance at the usual volume, which more volume does not average away
_DEVIATION_PER_MISS = 1.2533  # of a normal distribution, for its mean absolute value
# Tuned across many series.
_LEAST_SLOPE, _DRIFT, _SEASON = 0.002, 0.01, 0.1  # in a year, over years, and through the year


def _terms(win: Series, length: int, noise: float) -> list[Term]:
    """List the hold's terms. One that is wild from month to month, as in sports, also has more of a trend."""
    per_year, ones = win.frequency.per_year, np.ones((1, length))
    slope = np.hypot(_LEAST_SLOPE, noise**2 * min(12 / per_year, 1))
    waves = [term for term in dated_terms(win.start, length, win.country, adds_up=False) if term.name == WAVES]
    return [
        Term("Start", Part.LEVEL, ones, 2.0),
        Term("Slope", Part.LEVEL, 0 * ones, slope / per_year, 6, 1.5),
        Term("Years", Part.LEVEL, ones, _DRIFT, 10, 2.5),
        *(term._replace(deviation=_SEASON, memory=np.inf, doubt=1.5) for term in waves),
    ]


def _noisiness(volumes: Floats, usual_volume: float) -> Floats:
    """Give luck's variance at each volume, as a multiple of that at the usual one."""
    return _SHARED + (1 - _SHARED) * usual_volume / np.fmax(volumes, usual_volume / 100)


def _volumes_beside(win: Series, volume: Series) -> Floats:
    """Give the volume in each period of the win, with a gap where there is none."""
    volumes = window(volume.observed, volume.position(win.start), len(win), before=np.nan)
    return np.where(volumes > 0, volumes, np.nan)


@dataclass(frozen=True, eq=False)
class Hold:
    """A win's usual hold and its luck. Arrays run over the win's periods; a hold is win for each unit of volume."""

    win: Series
    scale: Scale
    learnt: Learnt
    offset: float  # on the scale; it turns the middle hold into the mean one, so that luck adds up to nothing
    volumes: Floats
    usual: Floats
    is_luck: Mask  # whether a period's hold is known, and near enough to the usual one

    @classmethod
    def of(cls, win: Series) -> Self | None:
        """Fit the hold, or give None unless the volume is known for most of the win's periods and for its latest."""
        if win.volume is None or is_constant(win):
            return None
        recent, per_year = window_of(win), win.frequency.per_year
        volumes = _volumes_beside(win, win.volume)
        holds, traded = (win.observed / volumes)[recent], win.status[recent] == 0
        known = ~np.isnan(holds)
        if known.sum() < max(_FEWEST, per_year / 12, _LEAST_COVER * traded.sum()) or not known[traded][-1]:
            return None
        scale = Scale.of(holds, win.frequency)
        values = scale.apply(holds)
        noise = first_guesses(values, 1)[0]
        terms = [term.over(recent) for term in _terms(win, len(win), noise)]
        system = System.of(terms, per_year, _noisiness(volumes[recent], median(volumes[-per_year:])))
        unsettled = max(1, round(_SETTLED_WEEKS * per_year / 52))
        marks = Marks.of(win, recent, plain=False).over(recent)
        confirmed = marks.shifts & (np.arange(len(values)) >= len(values) - unsettled)
        learnt = learn(system, values, None, marks.none()._replace(shifts=confirmed), noise, unsettled=unsettled)

        middle = learnt.parts[Part.LEVEL] + learnt.parts[Part.YEAR]
        is_luck = np.abs(values - middle) < _BEYOND_LUCK * np.sqrt(learnt.variances[-1] * system.noisiness)
        if not is_luck.any() or np.abs(learnt.jumps).max() > _ANOTHER_UNIT:
            return None
        played, plain = volumes[recent][is_luck], scale.invert(middle[is_luck])
        offset = played @ (holds[is_luck] - plain) / (played @ scale.slope_at(plain) + TINY)
        before = recent.start, 0
        usual = np.pad(scale.invert(middle + offset), before, constant_values=np.nan)
        return cls(win, scale, learnt, float(offset), volumes, usual, np.pad(is_luck, before))

    @cached_property
    def luck(self) -> Floats:
        """What each period won beyond its volume at the usual hold, or 0 where luck does not explain that."""
        return np.where(self.is_luck, self.win.observed - self.volumes * self.usual, 0)

    @property
    def is_current(self) -> bool:
        """Whether the latest win is in keeping with its volume."""
        return bool(self.is_luck[self.win.status == 0][-1])

    def ahead(self, horizon: int) -> Floats:
        """Give the expected hold in each period to come."""
        count = len(self.win)
        terms = [term.over(slice(count, None)) for term in _terms(self.win, count + horizon, 0.0)]
        parts = System.of(terms, self.win.frequency.per_year).expected(self.learnt.state)
        latest = self.learnt.parts[Part.LEVEL][-1]
        return self.scale.invert(latest + bent(parts[Part.LEVEL] - latest, _REACH) + parts[Part.YEAR] + self.offset)

    def deviations(self, volumes: Floats) -> Floats:
        """Give the standard deviation of luck, as an amount of win, in periods with these volumes."""
        played, luck = self.volumes[self.is_luck], self.luck[self.is_luck]
        usual_volume = median(played[-self.win.frequency.per_year :])
        misses = np.abs(luck / played) / np.sqrt(_noisiness(played, usual_volume))
        deviation = _DEVIATION_PER_MISS * misses.sum() / max(len(misses) - 1, 1)
        return deviation * volumes * np.sqrt(_noisiness(volumes, usual_volume))

    @cached_property
    def latest(self) -> float:
        """The hold of the last year, without its luck."""
        played, usual = (values[self.is_luck][-self.win.frequency.per_year :] for values in (self.volumes, self.usual))
        return float(played @ usual / played.sum())

    @property
    def doubt(self) -> float:
        """The standard deviation of the hold's latest level, as a proportion."""
        level = [0, 2]  # the states that add up to it
        return float(np.sqrt(max(self.learnt.covariance[np.ix_(level, level)].sum(), 0)))
