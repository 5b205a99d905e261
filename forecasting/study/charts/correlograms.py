"""Correlograms and range-mean plots as charts. The Identify page has quicker sketches of the same figures."""

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.identification.boxcox import STUDY_GAMMAS
from forecasting.identification.view import View
from forecasting.presenting.chart import Chart
from forecasting.presenting.colours import BLUE, GREY, ORANGE
from forecasting.series import Series

_ROW_HEIGHT = 215  # pixels: four rows fit a printed page


def draw_correlations(chart: Chart, title: str, series: Series, correlations: Floats, band: Floats) -> None:
    lags, season = list(range(1, len(correlations) + 1)), series.season
    every = season if 1 < season <= len(lags) / 2 else -(-len(lags) // 6)
    x = {"title": f"Lag, {series.frequency.noun}s", "tick0": 0, "dtick": every}
    panel = chart.panel(title, x, {"title": "Correlation", "range": [-1, 1], "dtick": 0.5, "hoverformat": ".2f"})
    panel.band(lags, -band, band, GREY, 0.25)
    panel.bars(lags, correlations, [ORANGE if season > 1 and lag % season == 0 else BLUE for lag in lags], width=0.6)


def by_differencing(view: View) -> Chart:
    views = view.differencings
    chart = Chart("The ACF and PACF at each d and D", _ROW_HEIGHT * len(views), rows=len(views), columns=2)
    for differenced in views:
        found, (_, d, seasonal_d) = differenced.correlogram, differenced.choice
        draw_correlations(chart, f"ACF at d = {d}, D = {seasonal_d}", view.series, found.acf, found.acf_band)
        draw_correlations(chart, f"PACF at d = {d}, D = {seasonal_d}", view.series, found.pacf, found.pacf_band)
    return chart


def range_means(view: View) -> Chart:
    """Draw each cycle's range against its mean, at the study's four γ and at the one in use."""
    gammas = sorted({*STUDY_GAMMAS, view.choice.gamma})
    rows = (len(gammas) + 1) // 2
    chart = Chart("Each cycle's range against its mean, by γ", _ROW_HEIGHT * rows, rows=rows, columns=2)
    for gamma in gammas:
        spread = view.at(gamma=gamma).range_mean
        panel = chart.panel(f"γ = {gamma:g}: {spread}", {"title": "Mean of a cycle, Box-Cox units"}, {"title": "Range"})
        panel.dots(spread.means, spread.ranges, BLUE)
        if not np.isnan(spread.slope):
            ends = np.array([spread.means.min(), spread.means.max()])
            panel.line(ends, spread.line_at(ends), ORANGE, dash="dash")
    return chart
