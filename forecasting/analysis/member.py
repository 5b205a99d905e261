"""One series' part in a total: its forecast, its record and its flags."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.edits import KeyEdits
from forecasting.analysis.methods import model_of
from forecasting.analysis.own import final_fit, planning_horizon
from forecasting.analysis.parallel import run_all
from forecasting.core.arrays import Floats
from forecasting.core.errors import InputError
from forecasting.market.correlation import correlated_shocks
from forecasting.models import SeasonalNaive
from forecasting.models.assumption import Assumption
from forecasting.models.base import Fit, Model, refitted
from forecasting.models.calibration import calibration_split
from forecasting.models.forecast import Forecast
from forecasting.planning.ledger import Ledger
from forecasting.series import Series
from forecasting.structural.model.fit import structure_of

_OUT_OF_RANGE = 2.1  # deviations: the end of a 95% range, with its heavier tails
_FEWEST_VALUES = 8  # two seasons of quarters, for a series that has no season


@dataclass(frozen=True, eq=False)
class Member:
    fit: Fit  # gives its own paths again, which are too many to keep
    ledger: Ledger  # for adding up: its paths correlate with the other members'
    forecast: pd.DataFrame  # as for the series alone
    variance: Floats  # by the model itself, before calibration
    error: float  # backtest MAPE
    benchmark_error: float  # seasonal naive's
    flags: tuple[str, ...]
    assumptions: tuple[Assumption, ...]

    @property
    def is_gone(self) -> bool:
        return self.fit.source.reopens == "never" and not self.fit.source.ends_closed


Outcome = Member | InputError
KNOWN: WeakValueDictionary[Analysis, Outcome] = WeakValueDictionary()  # by job, for as long as anything holds them


def _backtest_error(model: Model[Fit], series: Series) -> float:
    """In percent, at the cutoffs that calibrating a method's ranges uses."""
    split = calibration_split(series)
    return refitted(model, split, calibrated=False).miss if split.in_percent else np.nan


def _flags(fit: Fit) -> list[str]:
    series, structure, flags = fit.source, structure_of(fit.source), []
    if structure.expected_last and not structure.is_constant:
        expected, deviation = structure.expected_last
        if abs(miss := structure.scale.apply(series.observed[-1:])[0] - expected) > _OUT_OF_RANGE * deviation:
            flags.append(f"latest {series.frequency.noun} {'below' if miss < 0 else 'above'} its range")
    flags += ["level shift"] * bool(structure.shifts[-series.frequency.per_year :].any())
    flags += ["too short"] * (series.observed_count < max(2 * series.season, _FEWEST_VALUES))
    return flags + ["closed"] * series.ends_closed


def _ahead(fit: Fit, horizon: int) -> tuple[Forecast, Ledger, Floats]:
    forecast = fit.forecast(horizon)
    paths = forecast.simulate(correlated_shocks(fit.source, horizon))
    ledger = Ledger.of(fit.source, forecast.point, paths.astype(np.float32))  # half the memory
    return forecast, ledger, paths.var(axis=0) / fit.widening**2


def forecast_member(job: Analysis, scored: bool = True) -> Member:
    fit = final_fit(job)
    forecast, ledger, variance = _ahead(fit, job.horizon)
    error, benchmark = (
        _backtest_error(each, fit.source) if scored else np.nan
        for each in (model_of(job.tuning, job.method), SeasonalNaive())
    )
    return Member(
        fit, ledger, forecast.to_frame(), variance, error, benchmark, tuple(_flags(fit)), forecast.assumptions
    )


def lengthened(member: Member, horizon: int) -> Member:
    """Carried further with the same fit."""
    if horizon <= member.ledger.horizon:
        return member
    forecast, ledger, variance = _ahead(member.fit, horizon)
    return replace(member, ledger=ledger, forecast=forecast.to_frame(), variance=variance)


def _job(alone: Analysis, horizon: int) -> Analysis:
    """Without the settings that cannot change the forecast, so that changing those refits nothing."""
    return Analysis(
        dataset=alone.dataset,
        selection=alone.selection,
        edits=[rest for each in alone.edits if not (rest := each.replace(keys=KeyEdits())).is_empty],
        own_tuning=alone.tuning.only_for(alone.method),
        method=alone.method,
        own_horizon=horizon,
    )


def jobs_for(members: Sequence[Analysis]) -> dict[str, Analysis]:
    """Each series' analysis, which is also the key to its result. One that reports late is forecast further."""
    ends = [alone.series.completed.end for alone in members]
    latest = {end.freqstr: end for end in sorted(ends, key=lambda end: end.ordinal)}
    jobs = {}
    for alone, end in zip(members, ends, strict=True):
        lag, edits = latest[end.freqstr].ordinal - end.ordinal, alone.edits_of(alone.name)
        if lag >= alone.series.frequency.per_year and not edits.reopens:  # long gone from the file
            alone, lag = alone.with_edits(edits.replace(reopens="never")), 0
        jobs[alone.name] = _job(alone, planning_horizon(alone) + lag)
    return jobs


@lru_cache(maxsize=4)
def _held(jobs: tuple[Analysis, ...]) -> dict[Analysis, Outcome]:
    """Filled as results come, so that work which is interrupted is kept."""
    return {}


def outcomes_of(jobs: dict[str, Analysis], progress: Callable[[int, int], object]) -> dict[str, Outcome]:
    """Forecasts those that are not known yet, and tells `progress` how many are done of how many."""
    held = _held(tuple(jobs.values()))
    held |= {job: known for job in jobs.values() if (known := KNOWN.get(job)) is not None}
    if waiting := [job for job in jobs.values() if job not in held]:
        progress(len(held), len(jobs))
        with closing(run_all(forecast_member, waiting)) as results:
            for job, outcome in zip(waiting, results, strict=True):
                held[job] = KNOWN[job] = outcome
                progress(len(held), len(jobs))
    return {name: held[job] for name, job in jobs.items()}
