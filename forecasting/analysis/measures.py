"""The hold that turns an analysis' volume into win, and what stands in the way of a measure."""

from contextlib import suppress

import numpy as np

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.own import final_fit
from forecasting.core.errors import InputError
from forecasting.market.correlation import correlated_shocks
from forecasting.models.base import MAX_HORIZON, Fit
from forecasting.models.forecast import standard_shocks
from forecasting.planning.hold import Hold, hold_in, hold_of_win, implied
from forecasting.planning.ledger import Ledger
from forecasting.planning.plan import Measure


def without_hold(analysis: Analysis) -> list[str]:
    """The selected volumes for which the file gives no hold, or for which the user would rather type it."""
    if analysis.hold_source(analysis.name):
        return []
    volumes = (name for name in analysis.names if analysis.catalogue[name].unit.kind == "volume")
    return [name for name in volumes if not analysis.hold_source(name)]


def hold_of(analysis: Analysis) -> Hold:
    """The file's, or else the typed one. A total has none unless one is chosen for it: each member has its own."""
    series, plan = analysis.series, analysis.plan
    if source := analysis.hold_source(analysis.name):
        return (hold_of_win if series.unit.kind == "win" else hold_in)(series, analysis.member(source))
    if plan.hold is None:
        raise InputError(_no_hold(analysis.name))
    return Hold(plan.hold / 100, plan.hold_deviation / 100, typed=True)


def fit_of_win(analysis: Analysis, volume: str) -> Fit | None:
    """Of the win that gives a volume's hold, if that can be forecast and is less than a year behind."""
    source, catalogue = analysis.hold_source(volume), analysis.catalogue
    if (
        volume in analysis.dataset
        and source
        and (catalogue[volume].unit.kind, catalogue[source].unit.kind) == ("volume", "win")
    ):
        with suppress(InputError):
            fit, own = final_fit(analysis.alone(source)), analysis.member(volume).completed
            if (
                fit.source.frequency == own.frequency
                and fit.source.position(own.end) - len(fit.source) < own.frequency.per_year
            ):
                return fit
    return None


def hold_ahead(hold: Hold, volume: Fit, win: Fit, horizon: int, is_part: bool) -> Hold:
    """With it, the volume's forecast comes to the win's own, path by path. The win may end sooner or later."""
    shocks = correlated_shocks(volume.source, horizon) if is_part else standard_shocks(horizon)
    played, past = volume.forecast(horizon), volume.source
    lag = past.end.ordinal - win.source.end.ordinal
    known, skipped = min(max(-lag, 0), horizon), max(lag, 0)
    steps = min(horizon + skipped, MAX_HORIZON)
    won = win.forecast(steps)
    rows = np.vstack([won.point, won.simulate(np.pad(shocks, ((0, 0), (steps - horizon, 0))))])
    actuals = np.tile(np.nan_to_num(win.source.amounts[len(win.source) + lag :][:known]), (len(rows), 1))
    rows = np.pad(np.hstack([actuals, rows[:, skipped:]]), ((0, 0), (0, skipped)), "edge")[:, :horizon]
    rows *= win.source.unit.scale / past.unit.scale
    return implied(hold, Ledger(past, rows[0], rows[1:]), Ledger(past, played.point, played.simulate(shocks)))


def _no_hold(name: str) -> str:
    return f"The file has no win or hold for {name}. Type its hold on What-if, or pair it with a series on Data."


def measures(analysis: Analysis) -> list[Measure]:
    """Those that the selection can be put in, if need be once a hold is typed."""
    match analysis.catalogue[analysis.names[0]].unit.kind:
        case "volume":
            return ["series", "win", "tax"]
        case "win" if all(map(analysis.hold_source, analysis.names)):
            return ["series", "volume", "tax"]
        case "win":
            return ["series", "tax"]
    return ["series"]


def obstacle(analysis: Analysis) -> str:
    """Why the series cannot be put in the plan's measure, if so."""
    measure, kind = analysis.plan.measure, analysis.series.unit.kind
    if measure in ("series", kind):
        return ""
    if measure == "volume" and measure not in measures(analysis):
        return f"Volume is worked out from a win and its hold, which the file does not have for {analysis.name}."
    if kind not in ("volume", "win"):
        return f"{analysis.name} is no volume or win, so it has no {measure}. If it is one, say so on Data."
    lacking = without_hold(analysis)
    return _no_hold(lacking[0]) if lacking and analysis.plan.hold is None else ""
