"""A link that reproduces a sample, its tuning and its scenarios. It never holds typed figures or a saved-work id."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any
from urllib.parse import urlencode

from forecasting.analysis import Analysis
from forecasting.analysis.samples import open_sample, sample_of
from forecasting.core.errors import InputError
from forecasting.market.edits import Edits
from forecasting.reading.samples import SAMPLES
from forecasting.saving.migration import LINKED_1, VERSION, Settings, restored

_BUDGETS = ("budgets", "monthly_budgets", "typed_holds")
_PRIVATE: Any = {
    "dataset": True,
    "uploads": True,
    "base": True,
    "edits": {"__all__": set(Edits.model_fields) - {"name", "keys", "counted", "formerly"}},
    "issued": True,
    "adopted": True,
    "plan": {**dict.fromkeys(_BUDGETS, True), "scenarios": {"__all__": {"overrides"}}},
}


def _shared(edits: Edits) -> Edits:
    """Keep the edits that a link may carry: keys, such as groups, which hold no figures."""
    return edits.of_keys.replace(unit=None)


_LEFT_OUT: dict[str, tuple[str, Callable[[Analysis], object]]] = {
    "typed": ("typed values", lambda analysis: any(scenario.overrides for scenario in analysis.plan.scenarios)),
    "budgets": ("budgets", lambda analysis: any(analysis.plan.at(name) for name in _BUDGETS)),
    "adopted": ("adopted estimates", lambda analysis: analysis.adopted),
    "edits": ("edits to the data", lambda analysis: any(edits != _shared(edits) for edits in analysis.edits)),
}


def left_out(analysis: Analysis) -> list[str]:
    return [code for code, (_, is_there) in _LEFT_OUT.items() if is_there(analysis)]


def missing_from(codes: Collection[str]) -> str:
    """Name what a link left out, such as "typed values and budgets"."""
    return " and ".join(words for code, (words, _) in _LEFT_OUT.items() if code in codes)


def to_query(analysis: Analysis, view: str | None = None, scenario: int = 0) -> str | None:
    """Write a link's query, or None unless the data is a sample. `scenario` is the position of the one in view."""
    if (sample := sample_of(analysis.dataset)) is None:
        return None
    analysis = analysis.replace(edits=[edits for edits in analysis.edits if not _shared(edits).is_empty])
    settings = analysis.model_dump(mode="json", exclude=_PRIVATE, exclude_defaults=True)
    written = json.dumps({"version": VERSION} | settings, separators=(",", ":"))
    scenario = min(scenario, max(len(analysis.plan.scenarios) - 1, 0))
    query = {"sample": sample, "settings": written, "view": view, "scenario": scenario, "without": left_out(analysis)}
    return urlencode({name: value for name, value in query.items() if value}, doseq=True)


def scenario_in(query: Mapping[str, str]) -> int:
    position = query.get("scenario", "")
    return int(position) if re.fullmatch("[0-9]{1,4}", position) else 0


def _settings_in(query: Mapping[str, str]) -> tuple[Settings, int]:
    """Return the settings and their format. Format 1 gave each setting a parameter of its own."""
    if "settings" not in query:
        return {name: json.loads(query[name]) for name in LINKED_1 if name in query}, 1
    settings = json.loads(query["settings"])
    version = settings.pop("version")
    return {name: value for name, value in settings.items() if _PRIVATE.get(name) is not True}, version


def from_query(query: Mapping[str, str]) -> Analysis:
    try:
        if not any(name in query for name in ("settings", *LINKED_1)):
            return open_sample(query["sample"])
        analysis = restored(*_settings_in(query), SAMPLES[query["sample"]]())
        analysis = analysis.replace(edits=list(map(_shared, analysis.edits)))
        if not all(map(analysis.market.has, filter(None, [analysis.selection, *analysis.portfolio.series]))):
            raise KeyError("it names a series that the sample lacks")
        return analysis
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError("This link is damaged or out of date, so the first sample is shown instead.") from None
