"""Measures what began on a date, by forecasting its periods from before it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, Ints, runs
from forecasting.core.errors import InputError
from forecasting.core.words import in_a_list
from forecasting.effects.measured import Measured
from forecasting.models.base import MAX_HORIZON, as_series, fitted
from forecasting.models.combination import Combination
from forecasting.series import Series
from forecasting.series.context import market_index
from forecasting.series.events import Event
from forecasting.series.periods import is_label, label, parse_period, span_label
from forecasting.series.status import Status
from forecasting.series.units import Unit
from forecasting.structural.disruptions import find_disruptions

FEWEST_BEFORE = 4  # observed periods


def period_of(given: str | pd.Period, series: Series, is_end: bool = False) -> pd.Period:
    """Read a period. A longer one than the series' own, such as a month of days, stands for its first or last."""
    text = label(given) if isinstance(given, pd.Period) else str(given).strip()
    period = parse_period(text, series.start)
    return pd.Period(text).asfreq(period.freq, "end") if is_end and not is_label(text, series.start) else period


def _month(series: Series) -> int:
    return max(series.frequency.per_year // 12, 1)


def _usual_stop(series: Series, start: int) -> int:
    """Stop after a year, so that every season counts once, or where a later closure begins."""
    stop = min(start + series.frequency.per_year, len(series))
    shut = np.isin(series.status, (Status.CLOSED, Status.PARTIAL)) & ~series.recurring.shut
    return min([stop, *(int(begin) for begin, end in runs(shut) if begin > start and end - begin >= _month(series))])


def _span(series: Series, first: pd.Period, last: pd.Period | None) -> tuple[int, int]:
    start = series.position(first)
    if last is not None and last < first:
        raise InputError(f"It ends in {label(last)}, before it begins in {label(first)}. Change one of the two.")
    if start >= len(series):
        raise InputError(f"{series.name} has no whole period after {label(series.end)}. Choose an earlier start.")
    if np.count_nonzero(series.status[: max(start, 0)] == 0) < FEWEST_BEFORE:
        raise InputError(
            f"{series.name} needs {series.frequency.count(FEWEST_BEFORE)} of figures before {label(first)} to show "
            f"what would have happened, and begins in {label(series.start)}. Choose a later start."
        )
    stop = _usual_stop(series, start) if last is None else min(series.position(last) + 1, len(series))
    if stop - start >= MAX_HORIZON:
        raise InputError(f"An effect is measured over fewer than {MAX_HORIZON:,} periods. Choose an earlier end.")
    return start, stop


def why_no_control(control: Series, series: Series, first: pd.Period) -> str:
    """Say why a series cannot be a control, if it cannot. A property in its first year grows as no other does."""
    if control.start.freq != series.start.freq:
        return f"is not {series.frequency.name}"
    if control.name == series.name:
        return "is the series measured"
    if control.start > max(first - series.frequency.per_year, series.start):
        return f"begins in {label(control.start)}, without a year of figures before {label(first)}"
    if control.end < first:
        return f"ends in {label(control.end)}"
    return "" if (control.values > 0).sum() > (control.values <= 0).sum() else "is too often 0 or negative"


def _index(controls: Sequence[Series], series: Series, first: pd.Period) -> Floats:
    """Return how the controls moved together over the series' periods, with a gap where none of them has a figure."""
    for control in controls:
        if reason := why_no_control(control, series, first):
            raise InputError(f"{control.name} {reason}, so it cannot be a control. Choose another.")
    index = market_index([control.completed for control in controls], series.country)
    return np.full(len(series), np.nan) if index is None else index.to_pandas().reindex(series.periods).to_numpy()


def _forecast(series: Series, start: int, stop: int) -> tuple[Floats, Floats]:
    """Forecast from before `start`, with the drivers' later values. The market and the volume are cut too."""
    fit = fitted(Combination(), replace(series, values=series.values[:start], reopens=None))
    forecast = fit.forecast(stop - len(fit.source))
    return forecast.point[start - stop :], forecast.paths[:, start - stop :]


def _forecast_against(series: Series, index: Floats, start: int, stop: int) -> tuple[Floats, Floats]:
    """Forecast the ratio to the controls, so that whatever moved both alike is no part of the effect."""
    ratios = replace(series, values=series.amounts / index, unit=Unit(kind="rate"), market=None, volume=None)
    if np.count_nonzero(ratios.status[:start] == 0) < FEWEST_BEFORE:
        raise InputError(f"The controls share too few periods with {series.name} before it began. Choose others.")
    point, paths = _forecast(ratios, start, stop)
    return point * index[start:stop], paths * index[start:stop]


def _of_controls(plain: Measured, controls: Sequence[Series]) -> Iterator[str]:
    series, first, names = plain.series, plain.periods[0], [control.name for control in controls]
    yield (
        f"It is measured against {in_a_list(names)}, which it takes to have been untouched. "
        f"With no control it would be {plain.percent:+z.1f}%."
    )
    for control in controls:
        if any(
            event.kind == "shift" and abs(event.first.ordinal - first.ordinal) <= _month(series)
            for event in find_disruptions(control).events
        ):
            yield f"{control.name} shifted then too. If that had the same cause, it is no control."


def _of_other_events(series: Series, counted: Ints) -> Iterator[str]:
    """Name other events of a month or more. One that begins with the effect is taken for the effect itself."""
    (first, last), month = series.periods[counted[[0, -1]]], _month(series)
    events = [event for event in find_disruptions(series).events if event.kind in ("disruption", "spike", "shift")]
    closures = [Event("Closed", "disruption", start, end) for start, end, why in series.spans() if why == Status.CLOSED]
    long = {
        f"“{event.name}” ({span_label(event.first, event.last)})": event
        for event in (*events, *closures)
        if event.kind == "shift" or event.last >= event.first + (month - 1)
    }
    if later := [words for words, event in long.items() if first + month < event.first <= last]:
        yield f"These periods also hold {in_a_list(later)}."
    if earlier := [
        words for words, event in long.items() if event.kind == "disruption" and event.first < first <= event.last + 1
    ]:
        yield f"It begins in the wake of {earlier[0]}, so any recovery counts as its effect."


def _notes(series: Series, counted: Ints, skipped: int) -> Iterator[str]:
    earlier = counted - series.frequency.year_lag
    if earlier[0] >= 0 and np.ptp(counted) < series.frequency.year_lag and (series.observed[earlier] > 0).all():
        change = 100 * (series.amounts[counted].sum() / series.observed[earlier].sum() - 1)
        yield f"The plain change on a year before, with no trend or calendar allowed for, is {change:+z.1f}%."
    if skipped:
        yield f"It leaves out {series.frequency.count(skipped)} for which a figure is missing."
    if np.count_nonzero(~np.isnan(series.amounts[: counted[0]])) < series.frequency.year_lag:
        yield "There is under a year of figures before it, so a change of season may pass for its effect."
    for first, last, why in series.spans():
        is_long, since = last >= first + 2 * _month(series), counted[0] - series.position(last)
        if why == Status.MISSING and is_long and 0 < since <= 3 * _month(series):
            yield f"There are no figures for {span_label(first, last)}, so it includes whatever changed in that gap."
    if drivers := [driver.name for driver in series.drivers]:
        yield f"Whatever came through {in_a_list(drivers)} is not counted as its effect."
    yield from _of_other_events(series, counted)


def event_effect(
    data: Series | pd.Series,
    first: str | pd.Period,
    last: str | pd.Period | None = None,
    controls: Sequence[Series | pd.Series] = (),
    name: str = "",
) -> Measured:
    """Measure what began in `first`. With no `last` it is taken to go on, and is measured over its first year."""
    series, others = as_series(data).completed, list(map(as_series, controls))
    begins, ends = period_of(first, series), period_of(last, series, is_end=True) if last else None
    start, stop = _span(series, begins, ends)
    index = _index(others, series, begins) if others else np.ones(len(series))
    known = ~np.isnan(series.amounts + index) & ~series.periods.isin(series.incomplete)
    if not (known := known[start:stop]).any():
        whose = "The series and its controls have" if others else f"{series.name} has"
        raise InputError(f"{whose} no figures for {span_label(begins, series.start + (stop - 1))}. Choose other dates.")
    counted, lasts = start + np.flatnonzero(known), None if ends is None else series.position(ends) + 1 - start

    def against(point: Floats, paths: Floats) -> Measured:
        if not point[known].any():
            raise InputError(f"{series.name} was expected to be closed then anyway. Choose other dates.")
        return Measured(name or f"Change of {label(begins)}", series, counted, point[known], paths[:, known], lasts)

    effect = against(*_forecast(series, start, stop))
    notes = ["With no control, the figure includes whatever else changed then."]
    if others:
        effect, notes = against(*_forecast_against(series, index, start, stop)), list(_of_controls(effect, others))
    return replace(effect, notes=(*notes, *_notes(series, counted, stop - start - len(counted))))
