"""Terms as the kernel's arrays, and one pass of the kernel over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forecasting.core.arrays import Floats, Ints
from forecasting.core.caching import cached_property
from forecasting.core.lazy import kalman
from forecasting.structural.model.dated import OWN_SEASON
from forecasting.structural.model.terms import Part, Term

_WHITE_NOISE, _WHITE_DOUBT = 0.8, 1.0  # as a term's deviation, in noise, and its doubt
_EAGERNESS = 0.7  # under 1, a step makes up for the smoother's information being an upper bound
_LONGEST_STEP = 1.0  # of a variance's logarithm
_TINY = 1e-9
_WILDEST = 0.35  # a series that is noisier than this is not expected to swing further for it


class Pass(NamedTuple):
    """Arrays by period have a column for each state, and a last one for the white noise."""

    state: Floats  # after the last period
    covariance: Floats
    surprises: Floats  # in standard deviations, with NaN at a gap
    usual: Floats  # each step's variance without shocks
    steps: Floats  # and with them
    scores: Floats
    information: Floats
    spreads: Floats  # the variance of each surprise, or 0 at a gap


@dataclass(frozen=True, eq=False)
class System:
    """`variances` always has one for each term, and a last one for the white noise."""

    terms: Sequence[Term]
    per_year: int
    noisiness: Floats | float = 1.0  # each period's white noise, as a multiple of its variance

    @cached_property
    def columns(self) -> Floats:
        return np.ascontiguousarray(np.vstack([term.columns for term in self.terms]).T)

    @cached_property
    def _owners(self) -> Ints:
        """The term of each state, and of the white noise."""
        return np.repeat(np.arange(len(self.terms) + 1), [*(len(term.columns) for term in self.terms), 1])

    @cached_property
    def kept(self) -> Floats:
        return np.exp(-1 / self.per_year / np.array([term.memory for term in self.terms]))[self._owners[:-1]]

    @cached_property
    def _means(self) -> Floats:
        return np.array([term.mean for term in self.terms])[self._owners[:-1]]

    @cached_property
    def _renewed(self) -> Floats:
        """The share of each variance that is new in a period."""
        return np.append(1 - self.kept**2, 1)

    @cached_property
    def _membership(self) -> Floats:
        return np.array([[term.part == part for term in self.terms] for part in Part], float)[:, self._owners[:-1]]

    @cached_property
    def _states(self) -> dict[str, Ints]:
        ends = np.cumsum([len(term.columns) for term in self.terms]).tolist()
        return {term.name: np.arange(end - len(term.columns), end) for term, end in zip(self.terms, ends, strict=True)}

    def states_of(self, name: str) -> Ints:
        return self._states.get(name, np.zeros(0, int))

    @cached_property
    def shocked(self) -> tuple[Ints, Ints]:
        """The row and the column that each kind of shock enters, in each period."""
        count, size = self.columns.shape
        seasons = self.states_of(OWN_SEASON)
        own = seasons[self.columns[:, seasons].argmax(axis=1)] if len(seasons) else np.ones(count, int)
        return np.arange(count), np.array([np.full(count, size), np.zeros(count, int), own])

    def prior(self, noise: float) -> Floats:
        swing = noise / (1 + (noise / _WILDEST) ** 4) ** 0.25
        deviations = [term.deviation * (swing if term.in_noise else 1) for term in self.terms]
        return np.square([*deviations, _WHITE_NOISE * noise])

    def run(self, values: Floats, variances: Floats, shocks: Floats) -> Pass:
        usual = np.empty((len(values), len(self._owners)))
        usual[0] = variances[self._owners]
        usual[1:] = usual[0] * self._renewed
        usual[:, -1] *= self.noisiness
        steps = usual.copy()
        steps[self.shocked] += shocks
        state, covariance = self._means.copy(), np.zeros((len(self.kept),) * 2)
        surprises, spreads, gains = kalman.forward(values, self.columns, self.kept, steps, state, covariance)
        scores, information = kalman.backward(self.columns, self.kept, surprises, spreads, gains)
        standard = surprises / np.sqrt(np.where(spreads > 0, spreads, np.nan))
        return Pass(state, covariance, standard, usual, steps, scores, information, spreads)

    def improved(self, variances: Floats, prior: Floats, found: Pass) -> Floats:
        """One step up the likelihood, held back by each variance's doubt."""
        seen, expected = (
            np.maximum(np.bincount(self._owners, np.einsum("ti,ti->i", found.usual, each)), _TINY)
            for each in (found.scores**2, found.information)
        )
        firmness = 1 / (np.square([*(term.doubt for term in self.terms), _WHITE_DOUBT]) + _TINY)
        gradient = (seen - expected) / 2 - firmness * np.log(variances / prior)
        curvature = _EAGERNESS * (2 * np.sqrt(seen * expected) + (seen + expected) / 2) / 6 + firmness
        return variances * np.exp((gradient / curvature).clip(-_LONGEST_STEP, _LONGEST_STEP))

    def _parts(self, first: Floats, steps: Floats) -> dict[Part, Floats]:
        effects = kalman.accumulate(first.copy(), steps, self.kept) * self.columns
        return dict(zip(Part, self._membership @ effects.T, strict=True))

    def smoothed(self, found: Pass) -> dict[Part, Floats]:
        """Each part in each period, given all the values."""
        return self._parts(self._means, found.steps[:, :-1] * found.scores[:, :-1])

    def expected(self, state: Floats) -> dict[Part, Floats]:
        """Each part over periods that follow `state`."""
        return self._parts(state, np.zeros(self.columns.shape))

    def frozen(self, state: Floats) -> dict[Part, Floats]:
        """Each part if the coefficients were always as in `state`."""
        return dict(zip(Part, (self._membership * state) @ self.columns.T, strict=True))

    def error_factor(self, variances: Floats, covariance: Floats, luck: Floats | float = 0.0) -> Floats:
        """What standard shocks are multiplied by to give the errors, over periods that follow `covariance`."""
        count, size = self.columns.shape
        steps = np.tile(variances[self._owners] * self._renewed, (count, 1))
        steps[:, -1] += luck
        _, spreads, gains = kalman.forward(
            np.zeros(count), self.columns, self.kept, steps, np.zeros(size), covariance.copy()
        )
        return kalman.responses(self.columns, self.kept, spreads, gains)
