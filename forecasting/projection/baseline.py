"""The first stage: each source's own forecast. Volume × hold is win, so any two of them give the third."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from forecasting.analysis.inputs import Inputs
from forecasting.analysis.law import Law, Schedule
from forecasting.analysis.scenario import BASELINE
from forecasting.core.arrays import ratio, window
from forecasting.core.caching import remembered
from forecasting.core.errors import InputError
from forecasting.market.forecasts import Forecasts, Job, forecast_series
from forecasting.market.ledger import Ledger
from forecasting.market.sources import Source
from forecasting.market.totals import Subject
from forecasting.projection.levy import effective_rates
from forecasting.projection.sharing import shared_down, with_values_in
from forecasting.projection.stage import Stage
from forecasting.series.units import Kind

_LEAST_HOLD = 0.1  # of the expected one: a path's hold under this would imply any volume at all


def _needs_correlation(inputs: Inputs) -> bool:
    """Whether paths must move together. A lone source keeps its own, which for days are five times as many."""
    sources = [source for source in inputs.market.register.sources.values() if source.measure != "other"]
    return len(sources) > 1 or any(source.hold for source in sources)


def _job_maker(inputs: Inputs, years: int) -> Callable[[Subject], Job]:
    market, correlated, in_days = inputs.market, _needs_correlation(inputs), inputs.in_days()

    def job(subject: Subject) -> Job:
        series = market.series(subject)
        end, per_year = series.completed.end, series.frequency.per_year
        horizon = years * per_year + (years if per_year > 12 else 0)  # for leap days and 53rd weeks
        source = market.register.source_of.get(subject) if isinstance(subject, str) else None
        if source is None or (source.name in market.register.counted and source.name not in market.ended):
            horizon += max(pd.Period(market.last_day, end.freq).ordinal - end.ordinal, 0)  # it reports late
        days = inputs.days.get(subject) if isinstance(subject, str) else None
        if days is None or not (days.end + 1).asfreq("M") == days.end.asfreq("M") == end + 1:
            return Job(inputs.model_for(subject), series, horizon, correlated)
        pacing = in_days.model_for(subject), in_days.market.series(subject)
        return Job(inputs.model_for(subject), series, horizon, correlated, pacing)

    return job


@remembered(6)
def forecasts_of(inputs: Inputs, years: int) -> Forecasts:
    return Forecasts(_job_maker(inputs, years))


def _holds_over(hold: Ledger, other: Ledger) -> np.ndarray:
    return window(hold.values, hold.history.position(other.history.start), len(other.values), np.nan, hold.point[-1])


def _win_at(volume: Ledger, hold: Ledger) -> Ledger:
    values = np.where(volume.values == 0, 0, volume.values * _holds_over(hold, volume))
    win = volume.with_values(values, volume.paths * hold.paths_over(*volume.ahead))
    history = replace(win.history, unit=win.history.unit.replace(kind="win"), estimated=hold.history.estimated)
    so_far = win.so_far and win.so_far._replace(to_date=win.so_far.to_date * hold.over(*volume.ahead)[0])
    return replace(win, history=history, so_far=so_far)


def _volume_at(win: Ledger, hold: Ledger) -> Ledger:
    holds = _holds_over(hold, win)
    values = np.where(win.values == 0, 0, win.values / np.where(holds == 0, np.nan, holds))
    values[len(win.history) :] = ratio(win.point, holds[len(win.history) :])
    holds_ahead = np.maximum(hold.paths_over(*win.ahead), _LEAST_HOLD * np.abs(holds[len(win.history) :]))
    volume = win.with_values(values, ratio(win.paths, holds_ahead)).as_measure("volume")
    return replace(volume, so_far=win.so_far and win.so_far._replace(to_date=win.so_far.to_date / holds[-win.horizon]))


def _typed_hold(volume: Ledger, percent: float, deviation: float) -> Ledger:
    """Draw a typed hold's paths from the series' own seed, so that every scenario shares them."""
    draws = np.random.default_rng(volume.history.seed).standard_normal(volume.paths.shape[::-1]).T
    history = replace(volume.history, values=np.full(len(volume.history), percent / 100), estimated=True)
    return Ledger(history, np.full(volume.horizon, percent / 100), (percent + deviation * draws) / 100)


def _own_figures(forecasts: Forecasts, hold: float | None, deviation: float) -> Callable[[Source, Kind], Ledger]:
    def figures(source: Source, measure: Kind) -> Ledger:
        if name := source.series_of(measure):
            return forecasts[name].ledger
        if (source.measure, measure) == ("win", "volume") and source.hold:
            return _volume_at(forecasts[source.name].ledger, forecasts[source.hold].ledger)
        if (source.measure, measure) != ("volume", "win"):
            raise InputError(
                f"{source.name} has no {measure} in the data. If it should have, correct its keys on Data."
            )
        volume = forecasts[source.name].ledger
        if source.hold:
            return _win_at(volume, forecasts[source.hold].ledger)
        if hold is None:
            raise InputError(
                f"The file has no win or hold for {source.name}. Type its hold on What-if, or pair it with a series."
            )
        return _win_at(volume, _typed_hold(volume, hold, deviation))

    return lru_cache(maxsize=64)(figures)


@remembered(4)
def _whole_forecast(job: Job) -> Ledger:
    return forecast_series(job).ledger


def _with_chosen_model(stage: Stage, inputs: Inputs) -> Stage:
    if (total := inputs.forecast_whole) is None:
        return stage

    def as_forecast_whole(summed: Ledger) -> Ledger:
        whole = _whole_forecast(_job_maker(inputs, stage.years)(total))
        return Ledger(summed.history, whole.over(*summed.ahead), whole.paths_over(*summed.ahead))

    return shared_down(stage, BASELINE.name, total, inputs.market.measure_of(total), as_forecast_whole)


def _with_actuals_of_totals(stage: Stage) -> Stage:
    """Give a late part what the others leave of the file's total, in periods where that total has an actual."""
    market = stage.market
    for name, parts in sorted(market.register.columns.items(), key=lambda column: len(column[1])):
        column = market.catalogue[name]
        trading = [part for part in parts if market.register.source_of[part].name not in market.ended]
        last = min((market.edited(part).completed.end for part in trading), default=column.end)
        if column.unit.kind != "tax" and last < column.completed.end:
            actuals = column.to_pandas().drop(list(column.incomplete))[last + 1 :].dropna() * column.unit.scale
            stage = shared_down(stage, BASELINE.name, name, column.unit.kind, with_values_in(actuals.to_dict()))
    return stage


@remembered(6)
def baselines(
    inputs: Inputs, years: int, fiscal_start: int, hold: float | None, deviation: float, law: tuple[Schedule, ...]
) -> tuple[Stage, Stage]:
    """Give two stages: each source's own forecast, and that with what is known of its totals shared down."""
    market, forecasts = inputs.market, forecasts_of(inputs, years)
    figures = _own_figures(forecasts, hold, deviation)
    unshared = Stage(
        BASELINE.name, market, forecasts, figures, Law((), law, effective_rates(market)), fiscal_start, years
    )
    return unshared, _with_actuals_of_totals(_with_chosen_model(unshared, inputs))
