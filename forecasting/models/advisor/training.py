"""Trains the two stages with scikit-learn. `make advisor` runs this on the M-competition series."""

import warnings

import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from forecasting.core.arrays import ROUNDING, Floats
from forecasting.models.advisor.networks import EDGE, Classifier, Selector

STAGE_ONE_UNITS, STAGE_TWO_UNITS = 11, 11  # the paper gives the second; the first is our choice
_DECIMALS = 5  # keeps the file of weights small

# Our own settings, not the paper's. The advisor was tuned on M1 and Tourism.
_MOST_ITERATIONS = 400
_TOLERANCE = 0.5  # the extra error, as a share of the methods' mean, at which a method's merit falls to 1/e
_DECAY = 3.0  # the penalty on the weights' squares
_SHARPNESS = 3.5  # merits are soft, so the probabilities are raised to this power


def train_classifier(inputs: Floats, merits: Floats, units: int, decay: float, seed: int) -> Classifier:
    """Train on rows that stand for all three classes, weighted by their merits. A plain label is a merit of 1."""
    rows, classes = np.indices(merits.shape).reshape(2, -1)
    network = MLPClassifier([units], "tanh", solver="lbfgs", alpha=decay, max_iter=_MOST_ITERATIONS, random_state=seed)
    with warnings.catch_warnings(action="ignore"):  # stopping at max_iter is intended
        network.fit(inputs[rows], classes, sample_weight=merits.ravel())
    hidden, output = (
        np.vstack(layer).round(_DECIMALS).tolist() for layer in zip(network.coefs_, network.intercepts_, strict=True)
    )
    return Classifier(hidden=hidden, output=output)


def train_selector(features: Floats, errors: Floats, seed: int) -> Selector:
    """Train on every method's error rather than the best one's name, so that a costly wrong pick counts for more."""
    regret = (errors - errors.min(axis=1, keepdims=True)) / (errors.mean(axis=1, keepdims=True) + ROUNDING)
    merits = np.exp(-regret / _TOLERANCE)
    merits = (merits / merits.sum(axis=1, keepdims=True)).reshape(-1, 3, 3)  # by series, group and method
    scaler = StandardScaler().fit(features)
    inputs = scaler.transform(features).clip(-EDGE, EDGE)
    return Selector(
        mean=scaler.mean_.round(_DECIMALS).tolist(),
        scale=scaler.scale_.round(_DECIMALS).tolist(),
        group=train_classifier(inputs, merits.sum(axis=2), STAGE_ONE_UNITS, _DECAY, seed),
        methods=[train_classifier(inputs, merits[:, group], STAGE_TWO_UNITS, _DECAY, seed) for group in range(3)],
        sharpness=_SHARPNESS,
    )
