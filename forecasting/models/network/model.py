"""The network as a forecasting method: what it is fed, and how its output is fed back."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import Field

from forecasting.core.arrays import Floats, present, root_mean_square
from forecasting.core.errors import InputError
from forecasting.identification.boxcox import BoxCox
from forecasting.models.base import FEWEST_ROWS, Fit, Model
from forecasting.models.network.lags import LagRule, choose_lags, longest_lag
from forecasting.models.network.training import Training, train
from forecasting.series import Series
from forecasting.structural.cleaning import recent_seasons
from forecasting.structural.seasonal import SeasonalIndices, fill
from forecasting.structural.stretches import running_median

_STARTS = 5  # enough to steady their mean
_DECAY = 1.0  # the weights' penalty, beside squared errors on a scale of ±1
_TREND_REACH, _WIDEST = 6, 1.0  # periods on each side of a running median, and how far past it a logarithm may go
_LEAST_RADIUS = 1e-12  # keeps a constant series from dividing by zero
MOST_UNITS = 24
TRAINING_SHARES = 40, 90  # in percent; either part needs some rows


@dataclass(frozen=True, eq=False)
class Coding:
    """Turns values into what the network sees, within [-1, 1] on the fitted series, and back."""

    transform: BoxCox
    seasons: SeasonalIndices
    differenced: bool
    centre: float = 0.0
    radius: float = 1.0

    @classmethod
    def of(cls, series: Series, plain: bool) -> Self:
        transform = BoxCox.of(series.observed, 1.0 if plain or np.nanmin(series.observed) <= 0 else 0.0)
        seasons = SeasonalIndices(np.zeros(1), additive=True) if plain else recent_seasons(series)
        seen = present(cls(transform, seasons, not plain).encode(series.observed))
        low, high = seen.min(initial=np.inf), seen.max(initial=-np.inf)
        if plain:
            return cls(transform, seasons, False, (low + high) / 2, max((high - low) / 2, _LEAST_RADIUS))
        # Centred on 0, so that no change is the neutral answer.
        return cls(transform, seasons, True, 0.0, max(high, -low, _LEAST_RADIUS))

    def levels(self, values: Floats) -> Floats:
        return self.transform.apply(self.seasons.remove(values))

    def encode(self, values: Floats) -> Floats:
        levels = self.levels(values)
        return ((np.diff(levels) if self.differenced else levels) - self.centre) / self.radius

    def decode(self, outputs: Floats, history: Floats) -> Floats:
        levels = outputs * self.radius + self.centre
        if self.differenced:
            past = present(self.levels(history))
            # Its own errors would feed on each other without end, and wild values are no sign of a trend.
            trend = running_median(past, _TREND_REACH)
            reach = np.ptp(trend) / 2 + min(self.radius, _WIDEST if self.transform.gamma == 0 else np.inf)
            lowest, highest = trend.min() - reach, trend.max() + reach
            levels = (past[-1] + levels.cumsum(axis=1)).clip(lowest, highest)
        return self.seasons.restore(self.transform.invert(levels), len(history))


@dataclass(frozen=True, eq=False)
class NetworkFit(Fit):
    coding: Coding
    lags: tuple[int, ...]
    trainings: list[Training]  # those whose outputs are averaged, best first
    sigma: float

    @property
    def units(self) -> int:
        return self.trainings[0].network.hidden.shape[1]

    @property
    def description(self) -> str:
        starts = f"mean of {len(self.trainings)} starts" if len(self.trainings) > 1 else f"best of {_STARTS} starts"
        return f"{len(self.lags)}-{self.units}-1 network, {starts}"

    def simulate(self, history: Series, shocks: Floats) -> Floats:
        values = fill(history.observed, history.season)
        lags, reach = np.array(self.lags), self.lags[-1]
        recent = np.nan_to_num(self.coding.encode(values)[-reach:])
        coded = np.hstack([np.tile(recent, (len(shocks), 1)), self.sigma * shocks])
        for step in range(reach, coded.shape[1]):
            coded[:, step] += _mean_output(self.trainings, coded[:, step - lags])
        return self.coding.decode(coded[:, reach:], values)


def _mean_output(trainings: list[Training], inputs: Floats) -> Floats:
    return np.mean([training.network.predict(inputs) for training in trainings], axis=0)


class NeuralNetwork(Model[NetworkFit]):
    """A network that by default learns seasonally adjusted growth, with weight decay, and averages its starts.

    `plain` is the study's network, which overfits: the values as they are, no decay, the best start alone.
    `hidden` is half the inputs when None. The oldest `train_share` percent of the rows train it, and the rest
    are halved into validation and test rows.
    """

    name = "ann"
    title = "Neural network"

    lags: LagRule = "season"
    hidden: int | None = Field(None, ge=1, le=MOST_UNITS)
    train_share: int = Field(80, ge=TRAINING_SHARES[0], le=TRAINING_SHARES[1])
    seed: int = Field(0, ge=0)
    plain: bool = False

    def minimum_length(self, season: int) -> int:
        return longest_lag(self.lags, season) + FEWEST_ROWS + (0 if self.plain else 1)

    def _windows(self, series: Series, filled: bool = False) -> tuple[Coding, tuple[int, ...], Floats]:
        """Give a row for each target whose inputs have no gap or are `filled`, with the target first."""
        coding = Coding.of(series, self.plain)
        coded = coding.encode(series.observed).round(9)  # training would magnify the rounding of a change of units
        lags = choose_lags(self.lags, coded, series.season) if len(present(coded)) else (1,)
        inputs = coding.encode(fill(series.observed, series.season)).round(9) if filled else coded
        lagged = sliding_window_view(inputs, lags[-1] + 1)[:, [-1 - lag for lag in lags]]
        windows = np.column_stack([coded[lags[-1] :], lagged])
        return coding, lags, windows[~np.isnan(windows).any(axis=1)]

    def usable_rows(self, series: Series) -> float:
        return len(self._windows(series)[2]) if series.observed_count >= self.minimum_length(series.season) else 0

    def _fit(self, series: Series) -> NetworkFit:
        coding, lags, windows = self._windows(series)
        if len(windows) < FEWEST_ROWS:  # as when it closes every weekend or winter
            coding, lags, windows = self._windows(series, filled=True)
        if len(windows) < FEWEST_ROWS:
            raise InputError(
                f"{self.title} needs at least {FEWEST_ROWS} lag windows, and has {len(windows)}. "
                "Use fewer lags or a longer series."
            )
        inputs, targets = windows[:, 1:], windows[:, 0]
        trained = len(windows) * self.train_share // 100
        ends = trained, (trained + len(windows) + 1) // 2
        units, random = self.hidden or max(1, len(lags) // 2), np.random.default_rng(self.seed)
        trainings = [train(inputs, targets, ends, units, 0 if self.plain else _DECAY, random) for _ in range(_STARTS)]
        kept = sorted(trainings, key=lambda training: training.validation_error)[: 1 if self.plain else _STARTS]
        misses = targets - _mean_output(kept, inputs)
        return NetworkFit(series, coding, lags, kept, max(root_mean_square(misses), root_mean_square(misses[trained:])))
