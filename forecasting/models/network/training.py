"""One hidden tanh layer and a linear output, trained by Levenberg-Marquardt with validation stopping.

SciPy's optimiser will not do: it refuses fewer rows than weights and cannot stop on validation error.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.core.lazy import lapack

# These are conventions.
_MOST_EPOCHS = 60
_PATIENCE = 6  # epochs without a better validation error
_LEAST_GAIN = 1e-6  # the share of the loss that an epoch must remove
_DAMPING_STEP = 10  # the damping rises by this factor after a failed step, and falls by it after a good one
_LEAST_DAMPING, _MOST_DAMPING = 1e-6, 1e10
_OUTPUT_SCALE = 0.5  # of the starting output weights, against the usual 1 / √inputs


class Network(NamedTuple):
    """The last row of `hidden` and the last entry of `output` are the biases."""

    hidden: Floats
    output: Floats

    @classmethod
    def from_weights(cls, weights: Floats, units: int) -> "Network":
        return cls(weights[: -units - 1].reshape(-1, units), weights[-units - 1 :])

    def activations(self, inputs: Floats) -> Floats:
        return np.tanh(inputs @ self.hidden[:-1] + self.hidden[-1])

    def predict(self, inputs: Floats) -> Floats:
        return self.activations(inputs) @ self.output[:-1] + self.output[-1]

    def jacobian(self, inputs: Floats) -> Floats:
        """Return the derivative of each row's prediction by each weight."""
        active, ones = self.activations(inputs), np.ones((len(inputs), 1))
        slopes = (1 - active**2) * self.output[:-1]
        hidden = np.hstack([inputs, ones])[:, :, None] * slopes[:, None, :]
        return np.hstack([hidden.reshape(len(inputs), -1), active, ones])


@dataclass(frozen=True, eq=False)
class Training:
    network: Network  # as it was at the best epoch
    errors: Floats  # mean squared error by epoch (rows) on the training, validation and test rows (columns)
    best_epoch: int

    @property
    def validation_error(self) -> float:
        return float(self.errors[self.best_epoch, 1])


def train(
    inputs: Floats, targets: Floats, ends: tuple[int, int], units: int, decay: float, random: np.random.Generator
) -> Training:
    """Train on the rows before ends[0], validate on those from there to ends[1], and only watch the rest."""
    rows, width = ends[0], inputs.shape[1] + 1
    weights = np.r_[
        random.normal(0, width**-0.5, width * units), random.normal(0, _OUTPUT_SCALE * units**-0.5, units + 1)
    ]
    identity = np.eye(len(weights))

    def evaluate(weights: Floats) -> tuple[Floats, float]:
        misses = targets - Network.from_weights(weights, units).predict(inputs)
        return misses, float(misses[:rows] @ misses[:rows] + decay * weights @ weights)

    def mean_squares(misses: Floats) -> list[float]:
        parts = misses[: ends[0]], misses[ends[0] : ends[1]], misses[ends[1] :]
        return [float(part @ part) / len(part) if len(part) else np.nan for part in parts]

    misses, loss = evaluate(weights)
    errors, history, best, damping = [mean_squares(misses)], [weights], 0, 1.0
    while len(errors) <= min(_MOST_EPOCHS, best + _PATIENCE):
        jacobian = Network.from_weights(weights, units).jacobian(inputs[:rows])
        curvature, gradient = jacobian.T @ jacobian, jacobian.T @ misses[:rows] - decay * weights
        while damping < _MOST_DAMPING:
            trial = weights + lapack.dposv(curvature + (decay + damping) * identity, gradient)[1]
            trial_misses, trial_loss = evaluate(trial)
            if trial_loss < loss:
                break
            damping *= _DAMPING_STEP
        if not trial_loss < loss * (1 - _LEAST_GAIN):
            break
        weights, misses, loss, damping = trial, trial_misses, trial_loss, max(damping / _DAMPING_STEP, _LEAST_DAMPING)
        errors.append(mean_squares(misses))
        history.append(weights)
        if not best or errors[-1][1] < errors[best][1]:  # the untrained start is never kept
            best = len(errors) - 1
    return Training(Network.from_weights(history[best], units), np.array(errors), best)
