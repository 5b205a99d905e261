"""Charts of many series at once."""

from itertools import cycle
from textwrap import shorten

import numpy as np
import pandas as pd

from forecasting.portfolio.portfolio import RollUp
from forecasting.reporting.charts.chart import Chart, amount_axis, dates, text, time_axis
from forecasting.reporting.charts.colours import INK, PALETTE, VIOLET
from forecasting.reporting.tables import portfolio as tables

MOST_PANELS = 12


def small_multiples(roll_up: RollUp) -> Chart:
    """Of the largest series."""
    largest = sorted(roll_up.members.values(), key=lambda member: -np.abs(member.ledger.point).mean())[:MOST_PANELS]
    rows = max(1, -(-len(largest) // 3))
    chart = Chart("The recent values and the forecast of each of the largest series", 60 + 175 * rows, rows, 3)
    for member in largest:
        series, scale = member.ledger.history, member.ledger.history.unit.scale
        ahead = member.forecast[: max(series.frequency.per_year, 3)] * scale
        panel = chart.panel(
            text(shorten(series.name, 36, placeholder="…")), time_axis(series), amount_axis(series, " ")
        )
        recent, x = slice(-3 * len(ahead), None), dates(pd.PeriodIndex(ahead.index))
        panel.line(dates(series.periods[recent]), series.values[recent] * scale, INK, width=1.4)
        panel.band(x, ahead.lower_80.to_numpy(), ahead.upper_80.to_numpy(), VIOLET, 0.2)
        panel.line(x, ahead.forecast.to_numpy(), VIOLET)
    return chart


def shares(roll_up: RollUp) -> Chart:
    table = tables.shares(roll_up)
    chart = Chart("Each series' share of the total over the year to each period", 460, legend="above")
    chart.layout["hovermode"] = "x unified"
    y = {"title": "Share of the past year's total", "ticksuffix": "%", "range": [0, 100], "hoverformat": ".1f"}
    panel = chart.panel(x=time_axis(roll_up.members[roll_up.counted[0]].ledger.history), y=y)
    for name, colour in zip(table, cycle(PALETTE), strict=False):
        panel.line(dates(pd.PeriodIndex(table.index)), table[name].to_numpy(), colour, name, 1, stackgroup="all")
    return chart
