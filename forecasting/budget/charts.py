"""The month in progress: its running total, and its days."""

import numpy as np

from forecasting.budget.pace import Pace
from forecasting.core.arrays import Floats
from forecasting.models.forecast import bounds_of
from forecasting.presenting.chart import Chart, amount_axis, dates, time_axis
from forecasting.presenting.colours import INK, ORANGE, VIOLET, tint


def month(pace: Pace, budget: float | None) -> Chart:
    series, known, x = pace.ledger.history, len(pace.actual), dates(pace.days)
    scale, adds_up = series.unit.scale, series.unit.adds_up
    chart = Chart("The month's running total to its projected finish, and each day's part", 320, 1, 2, "below")
    time = time_axis(series) | {"tickformat": "%-d %b"}

    def running(values: Floats) -> Floats:
        return scale * values.cumsum(axis=-1) / (1 if adds_up else np.arange(1, len(x) + 1))

    point, since = running(pace.values), max(known - 1, 0)
    bounds = bounds_of(running(pace.paths), point)
    panel = chart.panel("Month to date", time, amount_axis(series, "Total" if adds_up else "Average"))
    panel.band(x[since:], bounds["lower_80"][since:], bounds["upper_80"][since:], VIOLET, 0.2, "80% range")
    panel.line(x[:known], point[:known], INK, "Actual", 2.5)
    panel.line(x[since:], point[since:], VIOLET, "Forecast", 2.5)
    if budget is not None:
        panel.line([x[0], x[-1]], [budget * scale] * 2, ORANGE, "Budget", dash="dash")

    panel = chart.panel("By day", time, amount_axis(series))
    colours = [INK] * known + [tint(VIOLET, 0.7)] * pace.days_left
    panel.bars(x, np.append(pace.actual, pace.values[known:]) * scale, colours)
    if budget is not None and pace.shortfall(budget) > 0:
        panel.dots(x[known:], pace.needed(budget) * scale, ORANGE, "Needed for budget", 7, "diamond")
    return chart
