"""The actuals over what would have happened without an event or a driver."""

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.effects.measured import Measured
from forecasting.models.forecast import bounds_of
from forecasting.presenting.chart import Chart, amount_axis, dates, past_title, time_axis
from forecasting.presenting.colours import BLUE, INK, ORANGE, VIOLET

_WITHOUT = "Without it"
_MOST_DAYS = 92  # that are drawn one by one
_FEWEST_SHOWN = 24  # periods before an event
_DRIVEN_SHOWN = 90  # periods, up to a driver's last


def _frame(effect: Measured) -> Chart:
    chart = Chart(f"The actuals, and what they would have been without “{effect.cause}”", 330, legend="above")
    chart.layout["hovermode"] = "x unified"
    return chart


def _driver(effect: Measured) -> Chart:
    chart, series = _frame(effect), effect.series.head(int(effect.counted[-1]) + 2)
    since, scale = max(len(series) - _DRIVEN_SHOWN, 0), series.unit.scale
    panel, shown = chart.panel(x=time_axis(series), y=amount_axis(series)), effect.counted >= since
    panel.actuals(series, since)
    x = dates(effect.periods[shown])
    if effect.rise:
        panel.line(x, effect.without[shown] * scale, VIOLET, f"Without the {effect.rise:g}% more", 2, "dash")
    else:
        panel.dots(x, effect.actuals[shown] * scale, ORANGE, "With it")
        panel.dots(x, effect.without[shown] * scale, VIOLET, _WITHOUT, symbol="diamond")
    return chart


def _weekly(values: Floats) -> Floats:
    """Return the mean of each whole week along the last axis, as the weekly swing would hide the difference."""
    whole = values.shape[-1] // 7 * 7
    return values[..., :whole].reshape(*values.shape[:-1], -1, 7).mean(axis=-1)


def _event(effect: Measured) -> Chart:
    chart, start, stop = _frame(effect), int(effect.counted[0]), int(effect.counted[-1]) + 1
    series, periods, without, paths = effect.series, effect.periods, effect.without, effect.paths
    series = series.head(stop + max((stop - start) // 4, 3))
    since, scale = max(start - max(stop - start, _FEWEST_SHOWN), 0), series.unit.scale
    panel = chart.panel(x=time_axis(series), y=amount_axis(series))
    if series.season == 7 and len(periods) > _MOST_DAYS:
        since += (start - since) % 7
        means = _weekly(series.amounts[since:]) * scale
        title = f"{past_title(series)} (both lines are weekly means)"
        panel.line(dates(series.periods[since + 3 :: 7][: len(means)]), means, INK, title)
        without, paths = _weekly(without), _weekly(paths)
        periods = periods[3::7][: len(without)]
    else:
        panel.actuals(series, since)
    bounds = bounds_of(paths * scale, without * scale)
    x, lower, upper = dates(periods), bounds["lower_80"], bounds["upper_80"]
    if len(x) > 1:
        panel.band(x, lower, upper, VIOLET, 0.2, "80% range")
    else:
        panel.line(x * 2, np.append(lower, upper), VIOLET, "80% range", 10, opacity=0.3, hoverinfo="skip")
    panel.line(x, without * scale, VIOLET, _WITHOUT, 2.5, "dash")
    panel.shade(effect.periods[0], effect.periods[-1], BLUE, 0.08)
    return chart


def measured(effect: Measured) -> Chart:
    return _driver(effect) if effect.driver else _event(effect)
