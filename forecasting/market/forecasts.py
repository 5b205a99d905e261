"""Each series' own forecast, as a ledger in currency whose paths can be added to the others'."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from forecasting.core.arrays import Floats, runs
from forecasting.core.errors import InputError
from forecasting.market.correlation import correlated_shocks
from forecasting.market.ledger import Ledger, MonthSoFar
from forecasting.market.parallel import run_all
from forecasting.models.assuming import PART_PERIOD, VALUES
from forecasting.models.assumption import Assumption
from forecasting.models.base import MAX_HORIZON, Fit, Model, fitted
from forecasting.series import Series
from forecasting.series.periods import label
from forecasting.series.status import Status
from forecasting.structural.seasonal import fill

Progress = Callable[[int, int], object]  # is told how many series are done, of how many
_LONGEST_MONTH = 31


class Job(NamedTuple):
    """All that one series' forecast depends on, so it is also the key to the result."""

    model: Model[Fit]
    series: Series
    horizon: int
    correlated: bool  # its paths move with those of the other series, as they have in the past
    days: tuple[Model[Fit], Series] | None = None  # behind months, if the last of those is in progress

    @property
    def name(self) -> str:
        return self.series.name


@dataclass(frozen=True, eq=False)
class SeriesForecast:
    fit: Fit
    ledger: Ledger
    assumptions: tuple[Assumption, ...]


Outcome = SeriesForecast | InputError


def estimated_gaps(series: Series) -> np.ndarray:
    """Mark the missing periods that totals estimate: those in gaps of up to three months."""
    is_short = np.zeros(len(series), bool)
    for start, stop in runs(series.status == Status.MISSING) if series.observed_count else ():
        is_short[start:stop] = stop - start <= max(series.frequency.per_year // 4, 1)
    return is_short


def actuals_of(series: Series) -> Series:
    """Return a series' whole periods as totals count them: in currency or, for a hold, as a share."""
    past = series.completed
    amounts, factor = past.amounts, to_currency(series)
    if (gaps := estimated_gaps(past)).any():
        amounts = np.where(gaps, fill(past.observed, past.season), amounts)
    return Series(past.name, past.start, amounts * factor, past.unit.replace(scale=1), keys=past.keys)


def to_currency(series: Series) -> float:
    """Return what to multiply a series by to have it in currency or, if it is a hold, as a share."""
    if series.unit.kind != "hold":
        return series.unit.scale
    return 0.01 if series.unit.suffix or np.nanmedian(series.values) > 1 else 1.0


def paths_of(fit: Fit, horizon: int, correlated: bool) -> Floats:
    forecast = fit.forecast(horizon)
    if not correlated:
        return forecast.paths
    return forecast.simulate(correlated_shocks(fit.source, horizon)).astype(np.float32)


def _with_month_in_progress(months: SeriesForecast, days: Ledger) -> SeriesForecast:
    """Take the first month's finish from its days. A path that was high in that month stays so."""
    ledger, unit, next_day = months.ledger, months.ledger.history.unit, days.ahead[0]
    left = next_day.days_in_month - next_day.day + 1
    first = max(next_day - (next_day.day - 1), days.history.start)
    count = next_day.ordinal - first.ordinal + left
    values = np.nan_to_num(days.over(first, count))
    finish, to_date = float(unit.combined(values)), float(unit.combined(np.append(values[:-left], np.zeros(left))))
    finishes = np.sort(unit.combined(np.nan_to_num(days.paths_over(first, count))))
    ranks = ledger.paths[:, 0].argsort(kind="stable").argsort()
    paths = np.column_stack([finishes[ranks * len(finishes) // len(ranks)], ledger.paths[:, 1:]])
    words = (
        f"{label(ledger.ahead[0])} is in progress, with {unit.format(to_date)} so far. "
        f"Its days give {unit.format(finish)}."
    )
    in_progress = Assumption(PART_PERIOD, words, VALUES, (finish - to_date) / months.fit.source.unit.scale)
    others = [assumption for assumption in months.assumptions if assumption.topic != PART_PERIOD]
    so_far = MonthSoFar(to_date, next_day, values[-left:])
    paced = Ledger(ledger.history, np.append(finish, ledger.point[1:]), paths, None, so_far)
    return SeriesForecast(months.fit, paced, (in_progress, *others))


def forecast_series(job: Job, fit: Fit | None = None) -> SeriesForecast:
    fit = fit or fitted(job.model, job.series)
    horizon = min(job.horizon, MAX_HORIZON)
    forecast, history = fit.forecast(horizon), actuals_of(job.series)
    in_file_scale = Ledger(history, forecast.point, paths_of(fit, horizon, job.correlated), forecast.bounds)
    ledger = replace(in_file_scale.converted(history.name, history.unit, to_currency(job.series)), history=history)
    months = SeriesForecast(fit, ledger, forecast.assumptions)
    if job.days:
        with suppress(InputError):  # too few days for the method
            days = forecast_series(Job(*job.days, _LONGEST_MONTH, job.correlated))
            return _with_month_in_progress(months, days.ledger)
    return months


# For as long as anything holds them, so that an edit to one series, or a longer reach, refits no other.
_KNOWN: WeakValueDictionary[Job, Outcome] = WeakValueDictionary()
_FITS: WeakValueDictionary[tuple[Model[Fit], Series], Fit] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class Forecasts:
    """Many series' forecasts by name, each made when it is first needed, and then kept."""

    job_of: Callable[[str], Job]
    _outcomes: dict[str, Outcome] = field(default_factory=dict, init=False)

    def keep(self, job: Job, outcome: Outcome) -> None:
        self._outcomes[job.name] = _KNOWN[job] = outcome
        if isinstance(outcome, SeriesForecast):
            _FITS[job.model, job.series] = outcome.fit

    def _unknown(self, names: Iterable[str]) -> Iterator[Job]:
        for name in names:
            if name not in self._outcomes:
                try:
                    job = self.job_of(name)
                except InputError as error:
                    self._outcomes[name] = error
                    continue
                if (known := _KNOWN.get(job)) is not None:
                    self._outcomes[name] = known
                elif fit := _FITS.get((job.model, job.series)):
                    self.keep(job, forecast_series(job, fit))
                else:
                    yield job

    def prepare(
        self,
        names: Iterable[str],
        progress: Progress = lambda done, count: None,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        """Forecast, in parallel, the series that are not known yet. Work that is interrupted is kept."""
        names = list(dict.fromkeys(names))
        if waiting := list(self._unknown(names)):
            done = len(names) - len(waiting)
            progress(done, len(names))
            with closing(run_all(forecast_series, waiting, jobs, scheduler)) as outcomes:
                for count, (job, outcome) in enumerate(zip(waiting, outcomes, strict=True), done + 1):
                    self.keep(job, outcome)
                    progress(count, len(names))

    def is_ready(self, name: str) -> bool:
        return name in self._outcomes

    def outcome(self, name: str) -> Outcome:
        if name not in self._outcomes:
            self.prepare([name])
        return self._outcomes[name]

    def __getitem__(self, name: str) -> SeriesForecast:
        if isinstance(outcome := self.outcome(name), InputError):
            raise InputError(str(outcome))
        return outcome
