"""Charts of fiscal totals and scenarios."""

from collections.abc import Mapping
from itertools import cycle
from textwrap import wrap

import numpy as np
import pandas as pd

from forecasting.adjustment.seasonal import centred_average
from forecasting.core.arrays import Floats, interpolate
from forecasting.planning.fiscal import totals
from forecasting.planning.ledger import Ledger
from forecasting.reporting.charts.chart import Chart, amount_axis, dates, past_title, text, time_axis
from forecasting.reporting.charts.colours import BLUE, INK, ORANGE, PALETTE, VIOLET, tint
from forecasting.series import Series
from forecasting.series.units import digits_to_show


def scenarios(ledgers: Mapping[str, Ledger]) -> Chart:
    """The first ledger is the baseline."""
    base = next(iter(ledgers.values()))
    series, scale, bounds = base.history, base.history.unit.scale, base.forecast.bounds
    chart = Chart("Each scenario drawn over the baseline and its 80% range", 330, legend="above")
    chart.layout["hovermode"] = "x unified"
    panel, x = chart.panel(x=time_axis(series), y=amount_axis(series)), dates(series.future(base.horizon))
    daily = series.season == 7

    def drawn(values: Floats) -> Floats:
        """The weekly swing of daily data would hide the differences."""
        return (centred_average(values, 7) if daily else values) * scale

    if daily:
        panel.line(
            dates(series.periods[-365:]),
            drawn(series.values[-365:]),
            INK,
            f"{past_title(series)} (all lines are 7-day means)",
        )
    else:
        panel.actuals(series, since=max(0, len(series) - max(base.horizon * 3 // 4, 8)))
    lower, upper = (interpolate(drawn(bounds[side])) for side in ("lower_80", "upper_80"))
    panel.band(x, lower, upper, VIOLET, 0.2, "Baseline's 80% range")
    for (name, ledger), colour in zip(ledgers.items(), cycle((VIOLET, *PALETTE[1:])), strict=False):
        panel.line(x, drawn(ledger.point), colour, name, 2.5)
    return chart


def waterfall(amounts: pd.Series, series: Series, title: str) -> Chart:
    """`amounts` has the total after each step, from the baseline on."""
    chart, levels = Chart("From the baseline's total to the scenario's, one effect at a time", 300), amounts.to_numpy()
    steps = np.r_[levels[0], np.diff(levels), levels[-1]]
    room = max(np.ptp(levels), abs(levels[0]) * 0.01)
    y = amount_axis(series, "Total") | {
        "range": [(levels.min() - room) * series.unit.scale, (levels.max() + 0.4 * room) * series.unit.scale]
    }
    digits, money = (
        max(digits_to_show(levels[0], step, 2) for step in (*steps, levels[-1] - levels[0])),
        series.unit.format,
    )
    changes = ["+" * bool(step > 0) + money(step) for step in steps[1:-1]]
    names = ["<br>".join(map(text, wrap(name, 14))) for name in (*amounts.index, "Scenario")]
    chart.panel(text(title), {"tickvals": list(range(len(steps))), "ticktext": names, "tickangle": 0}, y).add(
        "waterfall",
        list(range(len(steps))),
        steps * series.unit.scale,
        measure=["absolute", *["relative"] * (len(steps) - 2), "total"],
        text=[text(each) for each in (money(levels[0], digits), *changes, money(levels[-1], digits))],
        textposition="outside",
        hoverinfo="skip",
        cliponaxis=False,
        connector={"line": {"color": INK, "width": 1}},
        increasing={"marker": {"color": BLUE}},
        decreasing={"marker": {"color": ORANGE}},
        totals={"marker": {"color": VIOLET}},
    )
    return chart


def quarters(ledger: Ledger, fiscal_start: int) -> Chart:
    series, scale = ledger.history, ledger.history.unit.scale
    found = list(totals(ledger, fiscal_start, by_quarter=series.season > 1))
    chart = Chart(
        "Each fiscal quarter's actuals to date and forecast, with its 80% range and the year before",
        300,
        legend="above",
    )
    chart.layout["barmode"] = "relative"
    x = [each.label.replace(" ", "<br>") for each in found]
    panel = chart.panel(x={"type": "category"}, y=amount_axis(series, "Total" if series.unit.adds_up else "Average"))
    actual, total, before, low, high = (
        np.reshape([(each.actual_to_date, each.total, each.year_before, *each.range_80) for each in found], (-1, 5)).T
        * scale
    )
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
