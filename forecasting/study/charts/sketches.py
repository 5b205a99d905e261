"""Small plots as plain numbers, which ui/study/gamma.js draws far faster than Plotly could.

Positions run from 0 to 1000 across a plot. Every statistic is computed in Python; the browser only draws.
"""

from math import floor, log10
from typing import Any

import numpy as np

from forecasting.core.arrays import Floats, present
from forecasting.identification.view import View
from forecasting.presenting.chart import MOST_POINTS
from forecasting.series import Series
from forecasting.series.periods import label
from forecasting.series.units import magnitude

Sketch = dict[str, Any]


def _short(value: float) -> str:
    size, suffix = magnitude(abs(value))
    return f"{value / size:z.3g}{suffix}"


class _Axis:
    def __init__(self, values: Floats) -> None:
        known = present(values)
        low, high = (known.min(), known.max()) if len(known) else (0.0, 1.0)
        margin = 0.06 * (high - low) if high - low > 1e-9 * abs(high) else abs(high) or 1.0
        self.low, self.span = low - margin, high - low + 2 * margin

    def place(self, values: Floats) -> list[int]:
        """Place values along the axis from 0 to 1000, with -1 for a gap."""
        return np.nan_to_num((values - self.low) * (1000 / self.span), nan=-1).astype(int).tolist()

    def ticks(self) -> list[tuple[int, str]]:
        power = 10.0 ** floor(log10(self.span / 4))
        step = next(size * power for size in (1, 2, 5, 10) if size * power >= self.span / 4.5)
        values = np.arange(np.ceil(self.low / step), (self.low + self.span) / step) * step
        fine = step < 0.02 * np.abs(values).max(initial=0)  # three figures would not tell these apart
        return list(
            zip(self.place(values), (f"{value:.5g}" if fine else _short(value) for value in values), strict=True)
        )


def rounded(correlations: Floats) -> list[float | None]:
    """Round correlations for JSON, which has no NaN, so an unknown one becomes None."""
    return [None if value != value else value for value in correlations.round(3).tolist()]


def correlations(view: View, suffix: str = "") -> list[Sketch]:
    """Sketch the ACF and the PACF."""
    found, frequency = view.correlogram, view.series.frequency
    both = {"ACF": (found.acf, found.acf_band), "PACF": (found.pacf, found.pacf_band)}
    return [
        {
            "kind": "correlations",
            "title": name + suffix,
            "xTitle": f"Lag, {frequency.noun}s",
            "season": frequency.season,
            "bars": rounded(bars),
            "band": band.round(3).tolist(),
        }
        for name, (bars, band) in both.items()
    ]


def range_mean(view: View) -> Sketch:
    spread, latest = view.range_mean, slice(-MOST_POINTS // 4, None)
    means, ranges = spread.means[latest], spread.ranges[latest]
    along, up = _Axis(means), _Axis(np.append(ranges, 0))
    line = [list[int](), list[int]()]
    if not np.isnan(spread.slope):
        ends = np.array([means.min(), means.max()])
        line = [along.place(ends), up.place(spread.line_at(ends))]
    return {
        "kind": "spread",
        "title": f"Range-mean: {spread}",
        "x": along.place(means),
        "y": up.place(ranges),
        "line": line,
        "xTicks": along.ticks(),
        "yTicks": up.ticks(),
    }


def over_time(title: str, series: Series, values: Floats) -> Sketch:
    """Sketch values over time. They end in the same period as the series."""
    values = values[-MOST_POINTS:]
    level, last = _Axis(values), max(len(values) - 1, 1)
    marked = sorted({last // 10, last // 2, last * 9 // 10})
    dates = [(1000 * position // last, label(series.end - (last - position))) for position in marked]
    return {"kind": "series", "title": title, "y": level.place(values), "xTicks": dates, "yTicks": level.ticks()}
