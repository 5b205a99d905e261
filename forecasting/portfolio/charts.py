"""Charts of many series at once."""

from heapq import nlargest
from itertools import cycle

import numpy as np
import pandas as pd

from forecasting.market.ledger import Ledger, regrouped
from forecasting.portfolio import tables
from forecasting.portfolio.portfolio import Portfolio
from forecasting.presenting.chart import Chart, amount_axis, dates, text, time_axis
from forecasting.presenting.colours import INK, PALETTE, VIOLET

MOST_PANELS = 12
_LONGEST_TITLE = 36  # characters. A longer one loses its middle, as it starts with a property and ends with a game


def _size(ledger: Ledger) -> float:
    series = ledger.history
    return float(np.abs(ledger.point).mean()) * series.frequency.per_year * series.unit.scale


def small_multiples(portfolio: Portfolio) -> Chart:
    """Draw a panel for each of the largest series."""
    largest = nlargest(MOST_PANELS, portfolio.rows(), key=_size)
    rows = max(1, -(-len(largest) // 3))
    chart = Chart("The recent values and the forecast of each of the largest series", 60 + 175 * rows, rows, 3)
    for ledger in largest:
        if ledger.history.frequency.name == "daily" and ledger.history.unit.adds_up:  # days would be a solid block
            ledger = regrouped(ledger, "M", portfolio.analysis.plan.fiscal_start)
        series, scale = ledger.history, ledger.history.unit.scale
        ahead = ledger.forecast.to_frame()[: max(series.frequency.per_year, 3)] * scale
        title = portfolio.title_of(series.name)
        if len(title) > _LONGEST_TITLE:
            title = f"{title[: _LONGEST_TITLE // 2 - 1]}…{title[-_LONGEST_TITLE // 2 :]}"
        panel = chart.panel(text(title), time_axis(series), amount_axis(series))
        recent, x = slice(-3 * len(ahead), None), dates(pd.PeriodIndex(ahead.index))
        panel.line(dates(series.periods[recent]), series.values[recent] * scale, INK, width=1.4)
        panel.band(x, ahead.lower_80.to_numpy(), ahead.upper_80.to_numpy(), VIOLET, 0.2)
        from_last_actual = np.append(series.values[-1:] * scale, ahead.forecast)
        panel.line(dates(series.periods[-1:]) + x, from_last_actual, VIOLET)
    return chart


def shares(portfolio: Portfolio) -> Chart:
    table = tables.shares(portfolio)
    chart = Chart("Each series' share of the total over the year to each period", 460, legend="above")
    chart.layout["hovermode"] = "x unified"
    series = portfolio.sums[0].history
    y = {
        "title": f"Share of the past year's {series.unit.measure}",
        "ticksuffix": "%",
        "range": [0, 100],
        "hoverformat": ".1f",
    }
    panel = chart.panel(x=time_axis(series), y=y)
    for name, colour in zip(table, cycle(PALETTE), strict=False):
        panel.line(
            dates(pd.PeriodIndex(table.index)),
            table[name].to_numpy(),
            colour,
            portfolio.title_of(name),
            1,
            stackgroup="all",
        )
    return chart
