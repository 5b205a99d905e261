"""The fiscal outlook, quarter by quarter."""

import numpy as np

from forecasting.market.ledger import Ledger
from forecasting.presenting.chart import Chart, amount_axis, past_title
from forecasting.presenting.colours import INK, ORANGE, VIOLET, tint
from forecasting.projection.fiscal import totals


def quarters(ledger: Ledger, fiscal_start: int) -> Chart:
    series, scale = ledger.history, ledger.history.unit.scale
    fiscal_totals = list(totals(ledger, fiscal_start, by_quarter=series.season > 1))
    chart = Chart(
        "Each fiscal quarter's actuals to date and forecast, with its 80% range and the year before",
        300,
        legend="above",
    )
    chart.layout["barmode"] = "relative"
    x = [quarter.label.replace(" ", "<br>") for quarter in fiscal_totals]
    panel = chart.panel(x={"type": "category"}, y=amount_axis(series, "Total" if series.unit.adds_up else "Average"))
    rows = [
        (quarter.actual_to_date, quarter.total, quarter.year_before, *quarter.range_80) for quarter in fiscal_totals
    ]
    actual, total, before, low, high = np.reshape(rows, (-1, 5)).T * scale
    panel.bars(x, actual, INK, f"{past_title(series)} to date")
    panel.bars(
        x,
        total - actual,
        tint(VIOLET, 0.7),
        "Forecast, with 80% range",
        error_y={"array": high - total, "arrayminus": total - low, "color": INK},
    )
    panel.dots(x, before, ORANGE, "A year before", 9, "diamond")
    return chart
