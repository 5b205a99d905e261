"""Charts for choosing γ, d and D."""

from dataclasses import replace

import numpy as np

from forecasting.charts.chart import MOST_POINTS, Chart, dates, time_axis
from forecasting.charts.colours import BLUE, GREY, INK, ORANGE
from forecasting.errors import InputError
from forecasting.identification.boxcox import STUDY_GAMMAS
from forecasting.identification.correlogram import Correlogram
from forecasting.identification.view import View
from forecasting.periods import Frequency, label

_HEIGHT = 640


def correlation_panel(
    chart: Chart, title: str, found: Correlogram, frequency: Frequency, partial: bool = False
) -> None:
    season = frequency.season
    values, band = (found.pacf, np.full(len(found.pacf), found.noise_band)) if partial else (found.acf, found.acf_band)
    x = {"title": f"Lag, {frequency.noun}s", "tick0": 0, "dtick": season if 1 < season < len(values) else 4}
    panel = chart.panel(title, x, {"title": "Correlation", "range": [-1, 1], "dtick": 0.5, "hoverformat": ".2f"})
    panel.band(found.lags.tolist(), -band, band, GREY, 0.25)
    panel.bars(
        found.lags, values, [ORANGE if season > 1 and lag % season == 0 else BLUE for lag in found.lags], width=0.6
    )


def _series_panel(chart: Chart, view: View, title: str) -> None:
    values, series = view.transformed, view.series
    panel = chart.panel(title, time_axis(series), {"title": "Box-Cox units", "exponentformat": "B"})
    panel.line(dates(series.periods[-MOST_POINTS:]), values[-MOST_POINTS:], INK, width=1.5)
    panel.shade_unobserved(series, since=max(0, len(series) - MOST_POINTS))


def range_mean_title(view: View) -> str:
    spread = view.range_mean
    return (
        "too few complete cycles" if np.isnan(spread.slope) else f"slope {spread.slope:.2f}, p = {spread.p_value:.3f}"
    )


def _range_mean_panel(chart: Chart, view: View) -> None:
    spread = view.range_mean
    x, y = (
        {"title": "Mean of a cycle", "exponentformat": "B"},
        {"title": "Range", "exponentformat": "B", "rangemode": "tozero"},
    )
    panel = chart.panel(range_mean_title(view).capitalize(), x, y)
    latest = slice(-MOST_POINTS // 4, None)
    panel.dots(
        spread.means[latest],
        spread.ranges[latest],
        BLUE,
        size=8,
        text=[f"from {label(view.series.start + first)}" for first in spread.firsts[latest].tolist()],
    )
    if not np.isnan(spread.slope):
        ends = np.array([spread.means.min(), spread.means.max()])
        panel.line(
            ends,
            spread.line_at(ends),
            ORANGE,
            dash="dash",
            hoverinfo="skip",
        )


def four_gammas(view: View) -> Chart:
    views = [replace(view, choice=view.choice._replace(gamma=gamma)) for gamma in STUDY_GAMMAS]
    chart = Chart("The series and its range-mean plot at γ = 0, 0.33, 0.5 and 1", _HEIGHT, 4, 2)
    for each in views:
        _series_panel(chart, each, f"γ = {each.choice.gamma:g}")
        _range_mean_panel(chart, each)
    return chart


def four_differencings(view: View) -> Chart:
    season = view.series.season
    pairs = [(0, 0), (1, 0), (0, 1), (1, 1)] if season > 1 else [(0, 0), (1, 0), (2, 0)]
    chart = Chart("The ACF and PACF for each pair of d and D", _HEIGHT, len(pairs), 2)
    for d, seasonal_d in pairs:
        for name in ("ACF", "PACF"):
            title = f"{name} at d = {d}, D = {seasonal_d}"
            try:
                found = replace(view, choice=view.choice._replace(d=d, seasonal_d=seasonal_d)).correlogram
                correlation_panel(chart, title, found, view.series.frequency, partial=name == "PACF")
            except InputError:
                chart.panel(f"{title}: too few values", {"visible": False}, {"visible": False}).dots([], [], GREY)
    return chart
