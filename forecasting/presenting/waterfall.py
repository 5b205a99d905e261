"""A total's steps from one figure to another."""

from textwrap import wrap

import numpy as np
import pandas as pd

from forecasting.presenting.chart import Chart, amount_axis, text
from forecasting.presenting.colours import BLUE, INK, ORANGE, VIOLET
from forecasting.series import Series
from forecasting.series.units import digits_to_show


def waterfall(amounts: pd.Series, series: Series, title: str, last: str = "Scenario") -> Chart:
    """Draw a row for each step. `amounts` has the total after each one, from the baseline on."""
    levels, scale, money = amounts.to_numpy(), series.unit.scale, series.unit.format
    steps, room = np.r_[levels[0], np.diff(levels), levels[-1]], max(np.ptp(levels), abs(levels[0]) * 0.01)
    chart = Chart("From the baseline's total to the scenario's, one effect at a time", max(260, 90 + 38 * len(steps)))
    x = amount_axis(series, "Total") | {
        "range": [(levels.min() - 0.6 * room) * scale, (levels.max() + 0.4 * room) * scale]
    }
    digits = max(digits_to_show(levels[0], step, 2) for step in (*steps, levels[-1] - levels[0]))
    changes = [f"+{money(step)}" if step > 0 else money(step) for step in steps[1:-1]]
    names = ["<br>".join(map(text, wrap(name, 26, max_lines=2, placeholder="…"))) for name in (*amounts.index, last)]
    y = {
        "tickvals": list(range(len(steps))),
        "ticktext": names,
        "autorange": "reversed",
        "showgrid": False,
        "zeroline": False,
    }
    chart.panel(text(title), x | {"showgrid": True}, y).add(
        "waterfall",
        steps * scale,
        list(range(len(steps))),
        orientation="h",
        measure=["absolute", *["relative"] * (len(steps) - 2), "total"],
        text=[text(words) for words in (money(levels[0], digits), *changes, money(levels[-1], digits))],
        textposition="outside",
        hoverinfo="skip",
        cliponaxis=False,
        connector={"line": {"color": INK, "width": 1}},
        increasing={"marker": {"color": BLUE}},
        decreasing={"marker": {"color": ORANGE}},
        totals={"marker": {"color": VIOLET}},
    )
    return chart
