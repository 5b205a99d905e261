"""Changes to start a scenario from."""

from functools import cache
from itertools import count
from typing import Any

from forecasting.analysis import Analysis
from forecasting.analysis.scenario import AnyChange, Effect, HoldChange, Opening, Scenario
from forecasting.effects.event_effect import event_effect
from forecasting.effects.reusing import as_effect
from forecasting.market.totals import Subject
from forecasting.projection.projection import next_day
from forecasting.reading.samples import CHILE, SAMPLES

# Starting points to edit, not estimates.
TEMPLATES: dict[str, dict[str, Any]] = {
    "A competitor opens": {"size": -10, "ramp": 6},
    "An expansion": {"size": 12, "ramp": 12},
    "A smoking ban": {"size": -15, "duration": 12, "recovery": 24},
    "Closed for some days": {"size": -100, "duration": 7, "unit": "days"},
    "A one-off event": {"size": 8, "duration": 1},
    "A recession": {"size": -8, "ramp": 6, "duration": 12, "recovery": 18},
}
CHILES_BAN = "A smoking ban, as measured in Chile"
NEW_HOLD, NEW_PROPERTY = "A change of hold", "A new property"
FIRST_SHARE = 10.0  # percent, from a neighbour that has just been named
SPREAD = 0.2  # of a new property's size, each way
_RAMP = 12  # months


def placed(effect: Effect, analysis: Analysis, subject: Subject | None = None) -> Effect:
    """Move an effect to a subject, or else to what is in view, starting in its next period."""
    subject = subject or analysis.subject
    return effect.replace(start=next_day(analysis, subject), series=subject)


def offered(analysis: Analysis) -> list[str]:
    """List the templates that apply. A hold needs a volume, and a new property a win or a volume to follow."""
    sources, names = analysis.market.sources_of(analysis.subject), list(TEMPLATES)
    names.insert(names.index("A smoking ban") + 1, CHILES_BAN)
    if any(source.has_volume for source in sources):
        names.append(NEW_HOLD)
    if sources[0].measure in ("win", "volume"):
        names.append(NEW_PROPERTY)
    return names


@cache
def _chiles_ban() -> Effect:
    """Return what the indoor ban cost slot coin-in in its first year. The fade after that year is the template's."""
    found = event_effect(SAMPLES[CHILE]().series[0], "2013-03")
    fade = TEMPLATES["A smoking ban"]
    return as_effect(found).replace(name=CHILES_BAN, duration=fade["duration"], recovery=fade["recovery"])


def _new_property(analysis: Analysis, scenario: Scenario | None) -> Opening:
    """Start one with no size, like the middle source in view. It takes from a source that is in view alone."""
    market, subject = analysis.market, analysis.subject
    sources = market.sources_of(subject)
    trading = [source for source in sources if source.name not in market.ended] or list(sources)
    like = sorted(trading, key=lambda source: market.catalogue[source.name].last_year)[len(trading) // 2]
    follows = like.series_of("volume") if market.measure_of(subject) == "volume" else like.name
    taken = [opening.name for opening in scenario.openings] if scenario else []
    names = (NEW_PROPERTY if number == 1 else f"New property {number}" for number in count(1))
    return Opening(
        name=next(name for name in names if name not in taken),
        start=next_day(analysis, subject),
        ramp=_RAMP,
        follows=follows,
        takes=[(follows, FIRST_SHARE)] if len(sources) == 1 else [],
        counted=len(market.register.counted) > 1,
    )


def started(name: str, analysis: Analysis, scenario: Scenario | None = None) -> AnyChange:
    """Make the change that a template stands for, reaching the sources in view."""
    if name == CHILES_BAN:
        return placed(_chiles_ban(), analysis)
    if name == NEW_PROPERTY:
        return _new_property(analysis, scenario)
    start = next_day(analysis, analysis.subject)
    if name == NEW_HOLD:
        return HoldChange(name=name, start=start, size=-0.5, series=analysis.subject)
    return Effect(name=name, start=start, series=analysis.subject, **TEMPLATES[name])
