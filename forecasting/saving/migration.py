"""Settings as earlier formats held them, in today's shape. Each step takes one format to the next."""

from typing import Any

from forecasting.analysis.settings import STUDY, Tuning

Settings = dict[str, Any]

# Format 1 had every setting at the top. These are its names, and must not follow later renamings.
_SARIMA_1 = ("gamma", "shift", "d", "seasonal_d", "orders")
_TUNING_1 = ("holdout", "network", "average", "adjust", "one_step")
_RIVALS_1 = ("pinned", "added")
LINKED_1 = (*_SARIMA_1, *_TUNING_1, *_RIVALS_1, "selection", "horizon", "method", "plan", "portfolio", "groups")


def _from_1(old: Settings) -> Settings:
    rest = dict(old)

    def take(*names: str) -> Settings:
        return {name: rest.pop(name) for name in names if name in rest}

    tuning = Tuning(sarima=take(*_SARIMA_1), **take(*_TUNING_1))
    grouped = {
        "study" if tuning == STUDY else "own_tuning": tuning,
        "rivals": take(*_RIVALS_1),
        "portfolio": {"series": rest.pop("portfolio", ()), **take("groups")},
    }
    if issued := rest.pop("issued", None):
        rest["issued"] = [{"forecasts": issued}]
    return rest | grouped


_STEPS = (_from_1,)
VERSION = len(_STEPS) + 1


def migrated(settings: Settings, version: int) -> Settings:
    for step in _STEPS[version - 1 :]:
        settings = step(settings)
    return settings
