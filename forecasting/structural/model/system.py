"""Terms as the kernel's arrays, and one pass of the kernel over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import Floats, Ints
from forecasting.core.caching import cached_property
from forecasting.core.lazy import kalman
from forecasting.structural.model.dated import OWN_SEASON
from forecasting.structural.model.terms import Part, Term

_WHITE_NOISE, _WHITE_DOUBT = 0.8, 1.0  # as a term's deviation, in noise, and its doubt
_TINY = 1e-9
_WILDEST = 0.35  # a series that is noisier than this is not expected to swing further for it


_NO_COLUMNS = np.zeros((0, 0))
_PARTS = {part: number for number, part in enumerate(Part)}


class Pass(NamedTuple):
    """One pass of the kernel. Arrays by period have a column for each state, and a last one for the white noise."""

    state: Floats  # after the last period
    covariance: Floats
    misses: Floats  # of each value, as the earlier ones foretold it
    spreads: Floats  # their variances, or 0 at a gap
    steps: Floats  # each step's variance
    evidence: Floats  # each step's score, and then the scores' variances

    @property
    def scores(self) -> Floats:
        return self.evidence[0]

    @property
    def information(self) -> Floats:
        return self.evidence[1]

    @property
    def surprises(self) -> Floats:
        """The misses in standard deviations, with NaN at a gap."""
        return self.misses / np.sqrt(np.where(self.spreads > 0, self.spreads, np.nan))


class StateLayout:
    """Where each term's states lie, and what is expected of them. Variances have one more, for the white noise."""

    def __init__(self, terms: Sequence[Term], per_year: int) -> None:
        self.terms = [Term(term.name, term.part, _NO_COLUMNS, *term[3:]) for term in terms]  # which are large
        self.per_year = per_year
        counts = [len(term.columns) for term in terms]
        ends = accumulate(counts)
        self.states = {term.name: slice(end - len(term.columns), end) for term, end in zip(terms, ends, strict=True)}
        self.owners = np.repeat(np.arange(len(terms) + 1), [*counts, 1])
        memories, means, parts = np.array([(term.memory, term.mean, _PARTS[term.part]) for term in terms]).T
        self.kept, self.means = np.exp(-1 / per_year / memories)[self.owners[:-1]], means[self.owners[:-1]]
        self.parts = parts.astype(np.int64)[self.owners[:-1]]
        self.renewed = np.append(1 - self.kept**2, 1)  # the share of each variance that is new in a period
        self.firmness = 1 / (np.square([*(term.doubt for term in terms), _WHITE_DOUBT]) + _TINY)

    def states_of(self, name: str) -> slice:
        """Give the place of a term's states, which is empty if there is no such term."""
        return self.states.get(name, slice(0, 0))

    def prior(self, noise: float) -> Floats:
        swing = noise / (1 + (noise / _WILDEST) ** 4) ** 0.25
        deviations = [term.deviation * swing if term.in_noise else term.deviation for term in self.terms]
        return np.square([*deviations, _WHITE_NOISE * noise])


@dataclass(frozen=True, eq=False)
class System:
    """A layout over some periods."""

    layout: StateLayout
    columns: Floats  # a row a period
    noisiness: Floats  # each period's white noise, as a multiple of its variance

    @classmethod
    def of(cls, terms: Sequence[Term], per_year: int, noisiness: Floats | None = None) -> Self:
        columns = np.concatenate([term.columns for term in terms]).T.copy()
        return cls(StateLayout(terms, per_year), columns, np.ones(len(columns)) if noisiness is None else noisiness)

    @property
    def per_year(self) -> int:
        return self.layout.per_year

    @cached_property
    def entries(self) -> Ints:
        """The column of the steps that each kind of shock enters, in each period."""
        count, size = self.columns.shape
        seasons, entries = self.layout.states_of(OWN_SEASON), np.zeros((3, count), np.int64)
        entries[0] = size
        entries[2] = seasons.start + self.columns[:, seasons].argmax(axis=1) if seasons.stop else 1
        return entries

    def run(self, values: Floats, variances: Floats, shocks: Floats, informed: bool = True) -> Pass:
        """Filter and smooth. Leaving out the scores' variances, with `informed` false, saves half of the time."""
        layout = self.layout
        steps = kalman.step_variances(variances[layout.owners], layout.renewed, self.noisiness, shocks, self.entries)
        state, covariance = layout.means.copy(), np.zeros((len(layout.kept),) * 2)
        misses, spreads, gains = kalman.forward(values, self.columns, layout.kept, steps, state, covariance)
        evidence = kalman.backward(self.columns, layout.kept, misses, spreads, gains, informed)
        return Pass(state, covariance, misses, spreads, steps, evidence)

    def improved(self, variances: Floats, prior: Floats, found: Pass) -> Floats:
        layout = self.layout
        sums = kalman.tally(found.evidence, layout.renewed, self.noisiness, layout.owners)
        return kalman.improved(variances, prior, layout.firmness, sums)

    def _parts(self, first: Floats, steps: Floats, scores: Floats) -> dict[Part, Floats]:
        layout = self.layout
        effects = kalman.accumulate(first.copy(), steps, scores, self.columns, layout.kept, layout.parts, len(_PARTS))
        return dict(zip(_PARTS, effects, strict=True))

    def smoothed(self, found: Pass) -> dict[Part, Floats]:
        """Give each part in each period, given all the values."""
        return self._parts(self.layout.means, found.steps, found.scores)

    def expected(self, state: Floats) -> dict[Part, Floats]:
        """Give each part over periods that follow `state`."""
        still = np.zeros(self.columns.shape)
        return self._parts(state, still, still)

    def frozen(self, state: Floats) -> dict[Part, Floats]:
        """Give each part as if the coefficients were always as in `state`."""
        return {part: self.columns @ np.where(self.layout.parts == number, state, 0) for part, number in _PARTS.items()}

    def error_factor(self, variances: Floats, covariance: Floats, luck: Floats | float = 0.0) -> Floats:
        """Give what standard shocks are multiplied by to make the errors, over periods that follow `covariance`."""
        (count, size), layout = self.columns.shape, self.layout
        steps = np.empty((count, size + 1))
        steps[:] = variances[layout.owners] * layout.renewed
        steps[:, -1] += luck
        values, state = np.zeros(count), np.zeros(size)
        _, spreads, gains = kalman.forward(values, self.columns, layout.kept, steps, state, covariance.copy())
        return kalman.responses(self.columns, layout.kept, spreads, gains)
