"""Charts of how each method was fitted."""

import numpy as np

from forecasting.core.arrays import present
from forecasting.core.lazy import special
from forecasting.identification.correlogram import correlogram
from forecasting.models.moving_average import MovingAverageFit
from forecasting.models.network.model import NetworkFit
from forecasting.models.sarima.fit import SarimaFit
from forecasting.presenting.chart import MOST_POINTS, Chart, amount_axis, dates, season_names, time_axis
from forecasting.presenting.colours import BLUE, GREEN, GREY, INK, ORANGE, PINK, tint
from forecasting.study.charts.correlograms import draw_correlations


def residuals(fit: SarimaFit) -> Chart:
    standard = fit.residuals / (fit.sigma or 1)
    latest, thinning = standard[-MOST_POINTS:], 1 + len(standard) // MOST_POINTS
    chart = Chart(
        "The residuals over time, their ACF, and their Q-Q plot against the normal distribution", 300, columns=3
    )
    # One line of stems draws faster than bars.
    stems = np.column_stack([np.zeros(len(latest)), latest, np.full(len(latest), np.nan)])
    panel = chart.panel("Residuals", time_axis(fit.series), {"title": "Standard deviations"})
    panel.line(np.repeat(dates(latest.index), 3).tolist(), stems.ravel(), BLUE, width=1.3)
    found = correlogram(standard.to_numpy(), fit.series.season)
    draw_correlations(chart, "Residual ACF", fit.series, found.acf, found.noise_band)
    ordered = np.sort(present(standard.to_numpy()))
    normal = special.ndtri((np.arange(len(ordered)) + 0.5) / len(ordered))
    panel = chart.panel("Q-Q plot", {"title": "Normal quantile"}, {"title": "Residual"})
    panel.line(normal[[0, -1]], normal[[0, -1]], ORANGE, dash="dash")
    drawn = (np.arange(len(ordered)) % thinning == 0) | (np.abs(normal) > 2)  # the tails matter most
    panel.dots(normal[drawn], ordered[drawn], BLUE, size=5)
    return chart


def network(fit: NetworkFit) -> Chart:
    training = fit.trainings[0]
    chart = Chart(
        "Training, validation and test error by epoch, and a drawing of the network", 480, columns=2, legend="below"
    )
    panel = chart.panel(
        "Error by epoch, best start", {"title": "Epoch"}, {"title": "Mean squared error, scaled", "type": "log"}
    )
    for errors, name, colour in zip(
        training.errors.T, ("Training", "Validation", "Test"), (BLUE, ORANGE, PINK), strict=True
    ):
        panel.line(np.arange(len(errors)), errors, colour, name)
    panel.dots(
        [training.best_epoch], [training.validation_error], ORANGE, f"Kept: epoch {training.best_epoch}", 14, "star"
    )

    hidden = {"visible": False, "fixedrange": True}
    panel = chart.panel("Weights: blue +, orange −", hidden | {"range": [-0.35, 2.35]}, hidden)
    heights = [np.linspace(1, 0, count + 2)[1:-1] for count in (len(fit.lags), fit.units, 1)]
    layers = training.network.hidden[:-1], training.network.output[:-1, None]
    for layer, weights in enumerate(layers):
        strength = np.ceil(3 * weights / (np.abs(weights).max() or 1) - (weights < 0))
        for level in np.unique(strength):  # a trace for each thickness rather than for each weight
            sources, targets = np.nonzero(strength == level)
            y = np.column_stack(
                [heights[layer][sources], heights[layer + 1][targets], np.full(len(sources), np.nan)]
            ).ravel()
            colour = tint(BLUE if level > 0 else ORANGE, round(min(1, 0.25 * abs(level)), 2))
            panel.line(
                np.tile([layer, layer + 1, np.nan], len(sources)), y, colour, width=0.7 * abs(level), hoverinfo="skip"
            )
    names = [f"lag {lag} " for lag in fit.lags], [""] * fit.units, ["next value"]
    for layer, (y, words) in enumerate(zip(heights, names, strict=True)):
        where = "top center" if layer else "middle left"
        panel.dots(
            [layer] * len(y),
            y,
            INK,
            size=16,
            mode="markers+text",
            text=words,
            textposition=where,
            hoverinfo="skip",
            cliponaxis=False,
        )
    return chart


def moving_average(fit: MovingAverageFit) -> Chart:
    series, seasons = fit.series, fit.seasons
    chart = Chart("The seasonal indices, and the in-sample error for each window length", 420, columns=2)
    y = (
        amount_axis(series, "Against the trend, in")
        if seasons.additive
        else {"title": "Against the trend", "tickformat": "+.0%"}
    )
    effects = seasons.indices * series.unit.scale if seasons.additive else seasons.indices - 1
    names = season_names(series, series.periods[: series.season]) if series.season > 1 else ["No seasons"]
    chart.panel("Seasonal indices", {"type": "category"}, y).bars(names, effects[: len(names)], GREEN)
    errors = fit.errors * series.unit.scale
    panel = chart.panel(
        "Error against n", {"title": f"Window, {series.frequency.noun}s"}, amount_axis(series, "One-step RMSE of")
    )
    panel.line(np.arange(1, len(errors) + 1), errors, GREY, mode="lines+markers")
    for n, words, symbol in ((fit.n, "in use", "circle"), (fit.best_n, "best", "star"))[fit.n == fit.best_n :]:
        panel.dots(
            [n],
            [errors[n - 1]],
            GREEN,
            size=15,
            symbol=symbol,
            mode="markers+text",
            text=[f"{words}: {n}"],
            textposition="bottom right",
            cliponaxis=False,
        )
    return chart
