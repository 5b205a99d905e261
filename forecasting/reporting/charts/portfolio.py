"""Charts of many series at once."""

from heapq import nlargest
from itertools import cycle
from textwrap import shorten

import numpy as np
import pandas as pd

from forecasting.portfolio.portfolio import RollUp
from forecasting.presenting.chart import Chart, amount_axis, dates, text, time_axis
from forecasting.presenting.colours import INK, PALETTE, VIOLET
from forecasting.reporting.tables import portfolio as tables

MOST_PANELS = 12


def small_multiples(roll_up: RollUp) -> Chart:
    """Of the largest series."""
    sizes = {
        name: np.abs(each.ledger.point).mean() * each.ledger.history.unit.scale
        for name, each in roll_up.members.items()
    }
    largest = [roll_up.ledger(name) for name in nlargest(MOST_PANELS, sizes, key=sizes.__getitem__)]
    rows = max(1, -(-len(largest) // 3))
    chart = Chart("The recent values and the forecast of each of the largest series", 60 + 175 * rows, rows, 3)
    for ledger in largest:
        series, scale = ledger.history, ledger.history.unit.scale
        ahead = ledger.forecast.to_frame()[: max(series.frequency.per_year, 3)] * scale
        panel = chart.panel(text(shorten(series.name, 36, placeholder="…")), time_axis(series), amount_axis(series))
        recent, x = slice(-3 * len(ahead), None), dates(pd.PeriodIndex(ahead.index))
        panel.line(dates(series.periods[recent]), series.values[recent] * scale, INK, width=1.4)
        panel.band(x, ahead.lower_80.to_numpy(), ahead.upper_80.to_numpy(), VIOLET, 0.2)
        panel.line(x, ahead.forecast.to_numpy(), VIOLET)
    return chart


def shares(roll_up: RollUp) -> Chart:
    table = tables.shares(roll_up)
    chart = Chart("Each series' share of the total over the year to each period", 460, legend="above")
    chart.layout["hovermode"] = "x unified"
    series = roll_up.ledger(roll_up.counted[0]).history
    y = {
        "title": f"Share of the past year's {series.unit.measure}",
        "ticksuffix": "%",
        "range": [0, 100],
        "hoverformat": ".1f",
    }
    panel = chart.panel(x=time_axis(series), y=y)
    for name, colour in zip(table, cycle(PALETTE), strict=False):
        panel.line(dates(pd.PeriodIndex(table.index)), table[name].to_numpy(), colour, name, 1, stackgroup="all")
    return chart
