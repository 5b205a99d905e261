"""Ready-to-draw frames for a grid of gammas, so that the plots can follow a drag with no call to the server.

Positions run from 0 to 1000 across a panel. Every statistic is computed here; ui/gamma.js only draws.
"""

import json
from functools import lru_cache
from math import floor, log10
from typing import Any

import numpy as np

from forecasting.arrays import Floats, present
from forecasting.charts.chart import MOST_POINTS
from forecasting.charts.identification import range_mean_title
from forecasting.errors import InputError
from forecasting.identification.boxcox import STUDY_GAMMAS
from forecasting.identification.suggest import Choice
from forecasting.identification.view import View
from forecasting.periods import label
from forecasting.series import Series
from forecasting.units import magnitude

GAMMAS = {step / 20 for step in range(-10, 31)} | set(STUDY_GAMMAS)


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
        """-1 for a gap."""
        return np.nan_to_num((values - self.low) * (1000 / self.span), nan=-1).astype(int).tolist()

    def ticks(self) -> list[tuple[int, str]]:
        power = 10.0 ** floor(log10(self.span / 4))
        step = next(size * power for size in (1, 2, 5, 10) if size * power >= self.span / 4.5)
        values = np.arange(np.ceil(self.low / step), (self.low + self.span) / step) * step
        fine = step < 0.02 * np.abs(values).max(initial=0)  # three figures would not tell these apart
        return list(
            zip(self.place(values), (f"{value:.5g}" if fine else _short(value) for value in values), strict=True)
        )


@lru_cache(maxsize=1024)
def _frame(series: Series, choice: Choice, shift: float | None) -> str:
    view = View(series, choice, shift)
    try:
        found, spread, values = view.correlogram, view.range_mean, view.differenced[-MOST_POINTS:]
    except InputError as error:
        return json.dumps({"gamma": choice.gamma, "problem": str(error)})
    means, ranges = spread.means[-MOST_POINTS // 4 :], spread.ranges[-MOST_POINTS // 4 :]
    along, up, level = _Axis(means), _Axis(np.append(ranges, 0)), _Axis(values)
    ends = np.zeros(0) if np.isnan(spread.slope) else np.array([means.min(), means.max()])
    fitted = spread.line_at(ends) if len(ends) else ends
    frame: dict[str, Any] = {
        "gamma": choice.gamma,
        "acf": {"bars": found.acf.round(3).tolist(), "band": found.acf_band.round(3).tolist()},
        "pacf": {"bars": found.pacf.round(3).tolist(), "band": [round(found.noise_band, 3)] * len(found.pacf)},
        "spread": {
            "title": range_mean_title(view),
            "x": along.place(means),
            "y": up.place(ranges),
            "line": [along.place(ends), up.place(fitted)],
            "xTicks": along.ticks(),
            "yTicks": up.ticks(),
        },
        "series": {"y": level.place(values), "yTicks": level.ticks()},
    }
    return json.dumps(frame, separators=(",", ":"))


def live_plots(view: View, also: float) -> dict[str, Any]:
    """For every gamma of the grid, the view's own and one more."""
    series, (gamma, d, seasonal_d) = view.series, view.choice
    frames = (_frame(series, Choice(each, d, seasonal_d), view.shift) for each in sorted(GAMMAS | {gamma, also}))
    shown = max(min(len(series) - d - seasonal_d * series.season, MOST_POINTS), 2)
    first = len(series) - shown
    return {
        "frames": f"[{','.join(frames)}]",
        "gamma": gamma,
        "presets": STUDY_GAMMAS,
        "season": series.season,
        "noun": series.frequency.noun,
        "seriesTitle": f"Series at d = {d}, D = {seasonal_d}",
        "dates": [
            (1000 * at // (shown - 1), label(series.start + (first + at)))
            for at in (shown // 10, shown // 2, shown * 9 // 10)
        ],
    }
