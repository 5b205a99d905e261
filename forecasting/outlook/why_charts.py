"""A forecast taken apart: its level, and what each other part adds to that."""

from calendar import day_abbr

import numpy as np
import pandas as pd

from forecasting.presenting.chart import Chart, Panel, Spec, amount_axis, dates, past_title, time_axis
from forecasting.presenting.colours import INK, ORANGE, colour_of, tint
from forecasting.series import Series
from forecasting.structural.effects import CLOSURES, REST, in_percent
from forecasting.structural.model.terms import Part

_YEARS_SHOWN = {365: 1, 52: 2, 12: 3, 4: 5, 1: 15}  # of the past, by periods in a year
_RECENT_DAYS, _FEWEST_OPEN = 56, 3
_MOST_BARS = 130
_LEAST_REACH = 2  # percent on each side of an axis, so that a part which hardly matters looks it
_ROW_HEIGHT = 180


def _since(series: Series, table: pd.DataFrame, periods: int = 0) -> int:
    """Return the first row to show: no older than what the model learnt from."""
    per_year = series.frequency.per_year
    learnt = int(table[Part.LEVEL].notna().argmax())
    return max(learnt, len(series) - (periods or _YEARS_SHOWN[per_year] * per_year))


def level(series: Series, table: pd.DataFrame, method: str) -> Chart:
    """Draw the level through the actuals and the forecast. Days are averaged over the open ones of a week."""
    chart = Chart("The actuals and the forecast, with the level that runs through them", 250, legend="above")
    chart.layout["hovermode"] = "x unified"
    panel, since = chart.panel(x=time_axis(series), y=amount_axis(series)), _since(series, table)
    values, how = table.sum(axis=1, skipna=False) * series.unit.scale, ""
    if series.season == 7:
        values, how = values.where(table.get(CLOSURES, 0 * values) == 0), ", 7-day average"
        values = values.rolling(7, _FEWEST_OPEN, center=True).mean().iloc[:-3].reindex(table.index)
    x, count = dates(pd.PeriodIndex(table.index)), len(series)
    panel.line(x[since:count], values.to_numpy()[since:count], INK, past_title(series) + how, 1.6)
    panel.line(x[count:], values.to_numpy()[count:], colour_of(method), "Forecast" + how, 2.2)
    panel.line(x[since:], table[Part.LEVEL].to_numpy()[since:] * series.unit.scale, ORANGE, "Level", 3)
    panel.shade_unobserved(series, since)
    return chart


def _when(period: pd.Period, series: Series) -> str:
    return {12: f"in {period.strftime('%b')}", 4: f"in Q{period.quarter}", 1: f"in {period.year}"}.get(
        series.frequency.per_year, f"on {period.day} {period.strftime('%b')}"
    )


def _title(name: str, ahead: pd.Series, series: Series) -> str:
    """Head a part with its extremes in the forecast."""
    if name == REST or not np.ptp(ahead.dropna().to_numpy() if ahead.count() else 0) >= 1:
        return name
    low, high = (f"{ahead[period]:+z.0f}% {_when(period, series)}" for period in (ahead.idxmin(), ahead.idxmax()))
    return f"{name}: {low} to {high}"


def _over_time(panel: Panel, past: pd.Series, ahead: pd.Series, colour: str) -> None:
    for values, shade in ((past, INK), (ahead, colour)):
        x = dates(pd.PeriodIndex(values.index))
        if len(past) + len(ahead) <= _MOST_BARS:
            panel.bars(x, values.to_numpy(), shade)
        else:
            panel.line(x, values.to_numpy(), shade, width=1.4, fill="tozeroy", fillcolor=tint(shade, 0.25))


def shares(series: Series, table: pd.DataFrame, method: str) -> Chart | None:
    """Draw what each part adds, in percent. There is no chart unless the level is above 0."""
    percent, colour, count = in_percent(table), colour_of(method), len(series)
    if not (table[Part.LEVEL].iloc[_since(series, table) :] > 0).all():
        return None
    if Part.SWINGS in percent:
        percent[REST] += percent.pop(Part.SWINGS)
    columns = min(len(percent.columns), 2)
    rows = -(-len(percent.columns) // columns)
    chart = Chart("What each part adds to the level, in percent", _ROW_HEIGHT * rows + 10, rows, columns)
    for name, values in percent.items():
        ahead = values.iloc[count:]
        axis: Spec = {
            "autorangeoptions": {"include": [-_LEAST_REACH, _LEAST_REACH]},
            "ticksuffix": "%",
            "hoverformat": "+.1f",
        }
        if name == Part.WEEK:
            week = values.dropna().iloc[-max(len(ahead), 7) :]
            week = week.groupby(pd.PeriodIndex(week.index).day_of_week).mean()
            low, high = (f"{week[day]:+z.0f}% on {day_abbr[day]}" for day in (week.idxmin(), week.idxmax()))
            panel = chart.panel(f"{name}: {low} to {high}", {"type": "category"}, axis)
            panel.bars([day_abbr[day] for day in week.index], week.to_numpy(), colour)
            continue
        since = _since(series, table, _RECENT_DAYS if series.season == 7 and name != Part.YEAR else 0)
        panel = chart.panel(_title(str(name), ahead, series), time_axis(series), axis)
        _over_time(panel, values.iloc[since:count], ahead, colour)
    if len(percent.columns) % columns:  # the last has its row to itself
        chart.layout[f"xaxis{len(percent.columns)}"]["domain"] = [0, 1]
    return chart
