"""Charts of the data itself."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from forecasting.presenting.chart import Chart, Panel, amount_axis, dates, season_names, time_axis
from forecasting.presenting.colours import BLUE, GREY, ORANGE, VIOLET, tint
from forecasting.series import Series
from forecasting.series.events import Event
from forecasting.structural.disruptions import ONE_OFF
from forecasting.structural.effects import calendar_effects, yearly_growth
from forecasting.structural.model.fit import Structure

_MOST_CYCLES = 12
_MOST_SHADED, _MOST_NAMED = 40, 6  # events


def _mark(panel: Panel, series: Series, events: Sequence[Event]) -> None:
    """Shade the events, but only ring the one-offs that nobody has named, as a noisy series may have dozens."""
    rings = [event for event in events if event.name == ONE_OFF and event.kind == "spike"]
    spans = [event for event in events if event.kind != "ordinary" and event not in rings]
    for number, event in enumerate(spans[-_MOST_SHADED:]):
        last = event.first if event.kind == "shift" else event.last
        name = event.name if len(spans) <= _MOST_NAMED else ""
        panel.shade(event.first, last, VIOLET, 0.13, name, 1 - 0.07 * (number % 3))
    ringed = np.zeros(len(series), bool)
    for event in rings:
        ringed[max(series.position(event.first), 0) : series.position(event.last) + 1] = True
    if ringed.any():
        values = series.observed[ringed] * series.unit.scale
        panel.dots(
            dates(series.periods[ringed]), values, VIOLET, ONE_OFF, 9 if len(rings) < _MOST_SHADED else 6, "circle-open"
        )


def history(series: Series, holdout: int, events: Sequence[Event] = (), height: int = 470) -> Chart:
    chart = Chart(
        f"The {series.frequency.name} series over time, with the holdout, closures and events marked",
        height,
        legend="above",
    )
    panel = chart.panel(x=time_axis(series), y=amount_axis(series))
    panel.actuals(series)
    _mark(panel, series, events)
    if holdout:
        panel.shade(series.end - (holdout - 1), series.end, BLUE, 0.1, "Holdout")
    return chart


def year_over_year(series: Series) -> Chart:
    """Draw a line for each year or, for days, for each week."""
    cycles = series.periods.asfreq("W") if series.season == 7 else series.periods.asfreq("Y")
    names = np.array(season_names(series, series.periods))
    year = pd.period_range("2024-01-01", periods=series.season + 1, freq=series.start.freq)
    chart = Chart("The same series with one line for each cycle, the latest strongest", 360, legend="above")
    order = {
        "type": "category",
        "categoryorder": "array",
        "categoryarray": list(dict.fromkeys(season_names(series, year))),
    }
    panel = chart.panel(x=order, y=amount_axis(series))
    shown = cycles.unique()[-_MOST_CYCLES:]
    for age, cycle in zip(range(len(shown) - 1, -1, -1), shown, strict=True):
        colour = tint(BLUE, round(max(0.28, 0.72 ** (age - 1)), 2)) if age else ORANGE
        name = f"{cycle.start_time:%d %b}" if series.season == 7 else str(cycle.year)
        panel.line(
            names[cycles == cycle].tolist(),
            series.observed[cycles == cycle] * series.unit.scale,
            colour,
            name,
            2 if age else 3.5,
        )
    return chart


def calendar(structure: Structure) -> Chart:
    series, effects, growth = structure.series, calendar_effects(structure), yearly_growth(structure)
    about = "Each calendar effect in percent, and yearly growth with and without the calendar"
    chart = Chart(about, max(400, 120 + 22 * len(effects)), columns=2 if len(effects) else 1, legend="below")
    percent = {"ticksuffix": "%", "hoverformat": "+.1f"}
    if len(effects):
        names = {"type": "category", "autorange": "reversed", "dtick": 1}
        panel = chart.panel(f"Effect on a {series.frequency.noun}", percent, names)
        colours = [BLUE if size > 0 else ORANGE for size in effects]
        panel.bars(effects.to_numpy(), list(effects.index), colours, orientation="h", texttemplate="%{x:+.1f}%")
    panel = chart.panel("Growth on a year earlier", time_axis(series), percent)
    # Growth on a month that was all but shut runs to thousands of percent, and would flatten the rest.
    depressed = pd.Series(structure.depressed, series.periods)
    growth = growth.mask((depressed | depressed.shift(series.frequency.year_lag, fill_value=False)), axis=0)
    recent = growth[-max(36, 2 * series.season) :]
    recent = recent.loc[recent.first_valid_index() :]
    for name, colour in zip(recent, (GREY, BLUE), strict=True):
        panel.line(dates(recent.index), recent[name].to_numpy(), colour, name)
    return chart
