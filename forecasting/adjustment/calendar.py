"""Calendar effects, each estimated with a prior and weighted by the probability that it exists at all."""

from calendar import day_name
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from forecasting.adjustment import days
from forecasting.arima.likelihood import Differencing, Likelihood, Orders
from forecasting.core.arrays import Floats, Mask, present, root_mean_square
from forecasting.core.lazy import special
from forecasting.series import Series
from forecasting.series.periods import DAYS_IN_YEAR

MONTH_LENGTH = "Length"
_FEWEST_VALUES = 12  # a rule of thumb
_BLOCK = 512  # periods; terms are built in whole blocks, so that cutoffs share them
_MUCH_OF_A_PERIOD = 0.4  # just under the three days that a holiday takes of a week
_ROUGH_FIT = 1e-4  # the noise model only has to whiten the terms
_FAINTEST_TERM = 1e-2  # a holiday that varies less than this, once the seasons are out, cannot be told from them
_LEAST_VARIANCE = 1e-8  # keeps a series without noise from dividing by 0

# The priors' widths and odds are rules of thumb.
_WEEK_STRENGTH_DEVIATION = 0.5  # of the whole pattern below, as a multiple of it
_WEEKDAY_DEVIATION = 0.1  # of each day on its own
_HOLIDAY_DEVIATION = 0.3
_TRADING_DAY_LOG_ODDS, _HOLIDAY_LOG_ODDS = -1.0, -2.0  # that the effect exists: 27% and 12%
_LEAST_PROBABILITY = 0.25
# A day's takings against the average, Monday to Sunday, in a typical casino. Only the prior: the data moves it.
_CASINO_WEEK = np.array([-0.2, -0.22, -0.17, -0.12, 0.28, 0.38, 0.05])


class _Prior(NamedTuple):
    terms: list[str]
    mean: Floats
    covariance: Floats
    log_odds: float


_TRADING_DAYS = _Prior(
    [MONTH_LENGTH, *day_name],
    np.r_[1.0, _CASINO_WEEK],
    np.pad(
        _WEEK_STRENGTH_DEVIATION**2 * np.outer(_CASINO_WEEK, _CASINO_WEEK)
        + _WEEKDAY_DEVIATION**2 * (np.eye(7) - 1 / 7),
        (1, 0),
    ),
    _TRADING_DAY_LOG_ODDS,
)


def _holiday_prior(name: str) -> _Prior:
    return _Prior([name], np.zeros(1), np.full((1, 1), _HOLIDAY_DEVIATION**2), _HOLIDAY_LOG_ODDS)


@lru_cache(maxsize=64)
def _terms(first: pd.Period, length: int, country: str) -> dict[str, Floats]:
    lengths = days.lengths(first, length)
    terms = days.holiday_shares(first, length, country)
    if 7 < lengths[0] < 365:  # months and quarters
        terms[MONTH_LENGTH] = np.log(lengths / (DAYS_IN_YEAR / round(DAYS_IN_YEAR / lengths[0])))
        terms |= dict(zip(day_name, days.weekday_shares(first, length), strict=True))
    return terms


def calendar_terms(series: Series, length: int) -> dict[str, Floats]:
    """Over the series' first `length` periods, which may run past its end."""
    whole = _terms(series.start, -(-length // _BLOCK) * _BLOCK, series.country)
    return {name: values[:length] for name, values in whole.items()}


def holiday_periods(series: Series) -> Mask:
    """The days or weeks that a holiday takes up much of."""
    if series.frequency.per_year <= 12:
        return np.zeros(len(series), bool)
    return np.max(list(calendar_terms(series, len(series)).values()), axis=0) > _MUCH_OF_A_PERIOD


@dataclass(frozen=True, eq=False)
class Calendar:
    """Slopes of the logarithm on each term. For a weekday or a holiday, that is one such day's lift."""

    slopes: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, series: Series, logs: Floats) -> Self:
        count, season = len(present(logs)), series.season
        if season == 1 or count < _FEWEST_VALUES:
            return cls()
        first = int(np.isnan(logs).argmin())
        terms = calendar_terms(series, len(logs))
        # Noise is taken to follow the airline model, which absorbs trend and seasons.
        seasonal = int(count >= season + _FEWEST_VALUES)
        likelihood = Likelihood(logs[first:], np.zeros((0, len(logs) - first)), Differencing(1, seasonal, season))
        estimate = likelihood.maximise(Orders(0, 1, 0, seasonal), tolerance=_ROUGH_FIT)
        white = dict(zip(terms, estimate.whiten(np.array(list(terms.values()))[:, first:]), strict=True))
        rest = np.nan_to_num(estimate.residuals)
        priors = [
            _holiday_prior(name)
            for name in terms
            if name not in _TRADING_DAYS.terms and np.abs(white[name]).max() > _FAINTEST_TERM
        ]
        if MONTH_LENGTH in terms and series.unit.adds_up:
            priors.insert(0, _TRADING_DAYS)
        slopes: dict[str, float] = {}
        for prior in priors:
            columns = np.array([white[name] for name in prior.terms])
            noise = max(root_mean_square(rest) ** 2 * len(rest) / likelihood.count, _LEAST_VARIANCE)
            found = _shrunk_slopes(prior, columns, rest, noise)
            rest = rest - found @ columns
            slopes |= dict(zip(prior.terms, found.tolist(), strict=True))
        return cls({name: slope for name, slope in slopes.items() if slope})

    def factors(self, series: Series, length: int) -> Floats:
        """What the calendar multiplies each of the series' first `length` periods by."""
        terms = calendar_terms(series, length) if self.slopes else {}
        return np.exp(sum((slope * terms[name] for name, slope in self.slopes.items()), np.zeros(length)))


def _shrunk_slopes(prior: _Prior, columns: Floats, values: Floats, noise: float) -> Floats:
    """The posterior mean, times the posterior probability of any effect; 0 if that is too low."""
    information, surprise = columns @ columns.T / noise, values - prior.mean @ columns
    score, inflation = columns @ surprise / noise, np.eye(len(columns)) + prior.covariance @ information
    update = np.linalg.solve(inflation, prior.covariance @ score)
    evidence = ((values @ values - surprise @ surprise) / noise + score @ update - np.linalg.slogdet(inflation)[1]) / 2
    probability = special.expit(evidence + prior.log_odds)
    return (prior.mean + update) * probability * (probability > _LEAST_PROBABILITY)
