"""What every method is: a model is a specification, fitting it gives a fit, and a fit gives forecasts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import NormalDist
from typing import ClassVar, Generic, TypeVar

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, spare_scores
from forecasting.core.caching import cached_property, remembered
from forecasting.core.errors import InputError, whole_number
from forecasting.core.frozen import Frozen
from forecasting.models import assuming, calibration
from forecasting.models.assumption import Assumption
from forecasting.models.forecast import Forecast, margin_scores
from forecasting.models.limits import chance_closed_for_good, within_limits
from forecasting.models.rolling import Replay, Split, replay
from forecasting.series import Series
from forecasting.structural.allowance import Allowance
from forecasting.structural.cleaning import Cleaning, clean
from forecasting.structural.drivers import is_itself
from forecasting.structural.model.fit import Structure, structure_of
from forecasting.structural.model.prospect import prospect_of

MAX_HORIZON = 1100  # three years of days
FEWEST_ROWS = 10  # to train a network on, or to draw a correlogram from


def checked_horizon(horizon: int) -> int:
    if not 1 <= whole_number(horizon, "The horizon") <= MAX_HORIZON:
        raise InputError(f"The horizon must be between 1 and {MAX_HORIZON:,} periods.")
    return int(horizon)


@dataclass(frozen=True, eq=False)
class Fit(ABC):
    """Parameters learnt from `series`, which is the cleaned one if there is a `cleaning`."""

    series: Series
    model: "Model[Fit] | None" = field(default=None, kw_only=True)
    cleaning: Cleaning | None = field(default=None, kw_only=True)
    given: Series | None = field(default=None, kw_only=True)  # with a last period that is still in progress, if any

    @property
    @abstractmethod
    def description(self) -> str:
        """The fitted model in a few words."""

    @abstractmethod
    def simulate(self, history: Series, shocks: Floats) -> Floats:
        """Give a path on from `history` for each row of standard normal shocks. Zeros give the point forecast."""

    @property
    def source(self) -> Series:
        return self.cleaning.source if self.cleaning else self.series

    @property
    def structure(self) -> Structure | None:
        """The structure that it takes events, the calendar and drivers from, if it is adjusted."""
        return self.cleaning.structure if self.cleaning else None

    @property
    def adjustment_note(self) -> str:
        """A note that adjustment was asked for and not made, or else nothing."""
        starved = self.model is not None and self.model.adjust and self.structure is None
        return "Fitted to the file's values, as leaving out the events would leave too few." if starved else ""

    @cached_property
    def widening(self) -> float:
        """What the method's record on this series multiplies the width of its own ranges by."""
        model = self.model
        if model is None or not model.calibrate:
            return 1.0
        return calibration.widening(self.source, partial(refitted, model, calibrated=False))

    def _unlimited(self, past: Series, shocks: Floats) -> Floats:
        if cleaning := self.cleaning and self.cleaning.on(past):
            return cleaning.restore(self.simulate(cleaning.series, shocks), shocks)
        return self.simulate(past, shocks)

    def expected(self, past: Series, horizon: int) -> Floats:
        """Give the point forecast, before closures and limits."""
        return self._unlimited(past, np.zeros((1, horizon)))[0]

    def _point(self, past: Series, horizon: int) -> Floats:
        return np.where(past.shut(horizon), 0, within_limits(past, self.expected(past, horizon)))

    def shocks_to_come(self, past: Series, horizon: int) -> tuple[Allowance, Floats] | None:
        """Give the shocks that were left out of the fit but will recur, and the amounts that they are shares of."""
        if self.structure is None:
            return None
        prospect = prospect_of(self.structure, past, horizon)
        return (prospect.structure.allowance, prospect.sizes) if len(prospect.structure.allowance.shocks) else None

    def at_scores(self, past: Series, centre: Floats) -> Callable[[Floats], Floats] | None:
        """Give a function from normal scores to each period's values, or None if ranges need simulation."""
        return None

    def forecast(self, horizon: int, history: Series | pd.Series | None = None, calibrated: bool = True) -> Forecast:
        """Forecast from the last whole period or, with the same parameters, from the end of a longer `history`."""
        checked_horizon(horizon)
        past = self.source if history is None else as_series(history)
        centre, trading = self.expected(past, horizon), ~past.shut(horizon)

        to_come = self.shocks_to_come(past, horizon)

        def finished(paths: Floats, scores: Floats) -> Floats:
            """Bring in the shocks that recur, in place of their mean."""
            if calibrated and self.widening != 1:
                paths = centre + self.widening * (paths - centre)
            if to_come and scores.any():
                allowance, sizes = to_come
                paths = paths + (allowance.drawn(scores) - allowance.mean) * sizes
            return np.where(trading, within_limits(past, paths), 0)

        def simulate(shocks: Floats) -> Floats:
            paths = finished(self._unlimited(past, shocks), spare_scores(shocks, 1))
            if closed_for_good and shocks.any():
                paths[spare_scores(shocks[:, 0], 2) < NormalDist().inv_cdf(closed_for_good)] = 0
            return paths

        closed_for_good = chance_closed_for_good(past)
        exact = None if closed_for_good else self.at_scores(past, centre)
        scores, shuffled = margin_scores()
        return Forecast(
            past.future(horizon),
            np.where(trading, within_limits(past, centre), 0),
            simulate,
            partial(self._assumed, history, horizon),
            exact and (lambda: finished(exact(scores), shuffled)),
        )

    def _assumed(self, history: Series | pd.Series | None, horizon: int) -> Iterator[Assumption]:
        past = self.source if history is None else as_series(history)
        per_year = past.frequency.per_year
        reach = max(horizon, per_year)  # the forecast's own, which is remembered, if that is long enough
        year = self._point(past, reach)[:per_year]
        yield from assuming.closure(past, year)
        if history is None:
            yield from assuming.part_period(self.given or past, past, year)
            yield from assuming.last_value(past, adjusted=self.structure is not None)
            yield from self._implied_hold(year, reach)
            if self.structure:
                yield from assuming.borrowed(self.structure)
        if self.structure:
            yield from assuming.events(prospect_of(self.structure, past, reach), year)
        yield from assuming.unobserved(past)
        used = self.structure is not None or (self.model is not None and self.model.uses_drivers)
        yield from assuming.drivers(past, horizon, used)
        if self.adjustment_note:
            yield Assumption("not adjusted", self.adjustment_note, assuming.EVENTS)

    def _implied_hold(self, year: Floats, reach: int) -> Iterator[Assumption]:
        hold, volume = structure_of(self.source).hold, self.source.volume
        if self.model and hold and volume and volume.completed.end == self.source.end:
            with suppress(InputError):
                volumes = fitted(self.model, volume)._point(volume.completed, reach)[: len(year)]
                yield from assuming.implied_hold(hold, year, volume, volumes)


def as_series(data: Series | pd.Series) -> Series:
    return data if isinstance(data, Series) else Series.from_pandas(data)


FitType = TypeVar("FitType", bound=Fit, covariant=True)


class Model(Frozen, Generic[FitType]):
    name: ClassVar[str]  # as on the command line
    title: ClassVar[str]

    adjust: bool = True  # take events, the calendar and drivers out first
    calibrate: bool = True  # fit the ranges to backtest errors

    @property
    def label(self) -> str:
        """The whole specification in words: its title, and each setting that is not the default."""
        fields = type(self).model_fields
        return ", ".join([self.title, *(f"{name} = {value}" for name, value in self if value != fields[name].default)])

    @property
    def uses_drivers(self) -> bool:
        """Whether it uses drivers even when not adjusted. Adjustment takes their effect out for any method."""
        return False

    def minimum_length(self, season: int) -> int:
        """Give the fewest observed periods that it can be fitted to."""
        return 1

    def usable_rows(self, series: Series) -> float:
        """Count the rows left to learn from, for a method that loses many periods to each gap."""
        return np.inf

    def cleaning_of(self, series: Series) -> Cleaning | None:
        """Give the series' cleaning, or None if it is told not to adjust or if adjusting would leave too little."""
        if not self.adjust:
            return None
        cleaning = clean(series)
        if cleaning.series.observed_count < self.minimum_length(series.season):
            return None
        left = self.usable_rows(cleaning.series)
        return None if left < FEWEST_ROWS and left < self.usable_rows(series) else cleaning

    @abstractmethod
    def _fit(self, series: Series) -> FitType: ...

    def fit(self, data: Series | pd.Series) -> FitType:
        given = as_series(data)
        if any(is_itself(driver, given) for driver in given.drivers):
            raise InputError(f"{given.name} cannot be its own driver. Remove it from the drivers.")
        cleaning = self.cleaning_of(given.completed)
        series = cleaning.series if cleaning else given.completed
        series.require(self.minimum_length(series.season), self.title)
        return replace(self._fit(series), model=self, cleaning=cleaning, given=given)


@remembered(512)
def _remembered_fit(model: Model[Fit], series: Series) -> Fit:
    return model.fit(series)


def fitted(model: Model[FitType], series: Series) -> FitType:
    """Fit a model, and remember the fit by the content of both, so that pages, backtests and exports share it."""
    return _remembered_fit(model, series)  # type: ignore[return-value]


@remembered(512)
def _remembered_forecast(model: Model[Fit], calibrated: bool, history: Series, horizon: int) -> Forecast:
    return fitted(model, history).forecast(horizon, history, calibrated)


def refitted(model: Model[Fit], split: Split, calibrated: bool = True) -> Replay:
    """Give the model's record when it is fitted afresh at each origin."""
    return replay(split, partial(_remembered_forecast, model, calibrated))
