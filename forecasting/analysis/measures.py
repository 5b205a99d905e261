"""The hold that turns an analysis' volume into win, and what stands in the way of a measure."""

from forecasting.analysis.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.planning.hold import Hold, hold_in, hold_of_win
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
