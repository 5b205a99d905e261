"""The trained networks as plain numbers, and the probabilities that they give."""

from functools import cache
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from forecasting.core.arrays import TINY, Floats
from forecasting.core.lazy import special

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
EDGE = 3  # standard deviations, by convention: a series far from all training series is treated as one at the edge
_SAME_FORECAST = 1e-9  # forecasts that differ by this share of their size differ only by rounding


class Classifier(BaseModel):
    """A tanh hidden layer and a softmax over three classes. The last row of each layer is its bias."""

    hidden: list[list[float]]
    output: list[list[float]]

    def probabilities(self, inputs: Floats) -> Floats:
        hidden, output = np.array(self.hidden), np.array(self.output)
        return special.softmax(np.tanh(inputs @ hidden[:-1] + hidden[-1]) @ output[:-1] + output[-1], axis=-1)


class Selector(BaseModel):
    mean: list[float]
    scale: list[float]
    group: Classifier  # stage I
    methods: list[Classifier]  # stage II, one a group
    sharpness: float = 1.0

    def standardised(self, features: Floats) -> Floats:
        return ((features - self.mean) / self.scale).clip(-EDGE, EDGE)

    def probabilities(self, features: Floats) -> Floats:
        """Give the probabilities of the nine methods, group by group."""
        inputs = self.standardised(features)
        within = np.stack([network.probabilities(inputs) for network in self.methods], axis=-2)
        by_group = self.group.probabilities(inputs)[..., None] * within
        joint = by_group.reshape(*features.shape[:-1], -1) ** self.sharpness
        return joint / joint.sum(axis=-1, keepdims=True)

    def advise(self, features: Floats, forecasts: Floats) -> Floats:
        """Weigh the methods for one series. One whose forecast strays from the blend is marked down as risky."""
        chances = self.probabilities(features)
        distances = np.abs(forecasts - chances @ forecasts).mean(axis=1)
        chances = chances * np.exp(-distances / (chances @ distances + _SAME_FORECAST * np.abs(forecasts).max() + TINY))
        return chances / chances.sum()


class AdvisorScores(BaseModel):
    """Mean MASE on series that were used for neither training nor tuning."""

    series: int
    blend: float
    pick: float
    best_single: float
    hit_rate: float  # how often the pick was the best of the nine


class Shipped(BaseModel):
    selector: Selector
    population: dict[str, list[float]]  # each shape feature's quantiles over the training series
    record: AdvisorScores


@cache
def shipped() -> Shipped:
    return Shipped.model_validate_json(WEIGHTS_FILE.read_bytes())
