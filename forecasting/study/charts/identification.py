"""The Identify page's views, each as JSON for ui/study/gamma.js: a list of plots, or the reason why there are none."""

import json
from collections.abc import Callable
from contextlib import suppress

from forecasting.core.caching import remembered
from forecasting.core.errors import InputError
from forecasting.identification.boxcox import STUDY_GAMMAS
from forecasting.identification.correlogram import partial_autocorrelations
from forecasting.identification.suggest import Choice
from forecasting.identification.view import View
from forecasting.series import Series
from forecasting.study.charts import sketches
from forecasting.study.charts.sketches import Sketch
from forecasting.study.identifying import Outcome
from forecasting.study.sentences.accuracy import miss

GAMMAS = {step / 20 for step in range(-10, 31)} | set(STUDY_GAMMAS)
Plots = Callable[[View], list[Sketch]]


def this_choice(view: View) -> list[Sketch]:
    title = f"Series at d = {view.choice.d}, D = {view.choice.seasonal_d}"
    return [
        *sketches.correlations(view),
        sketches.range_mean(view),
        sketches.over_time(title, view.series, view.differenced),
    ]


def four_gammas(view: View) -> list[Sketch]:
    plots = []
    for gamma in STUDY_GAMMAS:
        moved = view.at(gamma=gamma)
        plots += [
            sketches.over_time(f"Series at γ = {gamma:g}", view.series, moved.transformed),
            sketches.range_mean(moved),
        ]
    return plots


def four_differencings(view: View) -> list[Sketch]:
    plots = []
    for differenced in view.differencings:
        _, d, seasonal_d = differenced.choice
        plots += sketches.correlations(differenced, f" at d = {d}, D = {seasonal_d}")
    return plots


@remembered(1024)
def _frame(plots: Plots, series: Series, choice: Choice, shift: float | None) -> str:
    try:
        return json.dumps({"plots": plots(View(series, choice, shift))}, separators=(",", ":"))
    except InputError as error:
        return json.dumps({"plots": [], "problem": str(error)})


def frames(plots: Plots, view: View, suggested: float) -> dict[str, object]:
    """Return the handle's stops and the main view's frame at each, so that a drag needs no server."""
    gammas = sorted(GAMMAS | {view.choice.gamma, suggested})
    drawn = gammas if plots is this_choice else [view.choice.gamma]
    made = (_frame(plots, view.series, view.choice._replace(gamma=gamma), view.shift) for gamma in drawn)
    return {
        "subject": _subject(view),
        "caption": f"{view.series.unit.label(scaled=True)} · d = {view.choice.d}, D = {view.choice.seasonal_d}",
        "gamma": view.choice.gamma,
        "gammas": gammas,
        "suggested": suggested,
        "presets": STUDY_GAMMAS,
        "frames": f"[{','.join(made)}]",
    }


def _subject(view: View) -> str:
    """Return what a curve must have been worked out for to be drawn with these frames."""
    return str(hash((view.series, view.choice._replace(gamma=0), view.shift)))


def overlays(view: View, outcome: Outcome | None, with_theory: bool) -> dict[str, object]:
    """Return the slow parts, which need fits: the error against γ, and the model's own ACF and PACF."""
    if outcome is None:
        return {"subject": _subject(view), "curve": []}
    curve = [(gamma, error, miss(error, outcome.record.split)) for gamma, error in outcome.curve.items()]
    found: dict[str, object] = {"subject": _subject(view), "curve": curve}
    if with_theory:
        with suppress(InputError):
            implied = outcome.fit.estimate.autocorrelations(len(view.correlogram.acf))
            both = {"ACF": sketches.rounded(implied[1:]), "PACF": sketches.rounded(partial_autocorrelations(implied))}
            found["theory"] = {"gamma": outcome.model.gamma, **both}
    return found
