"""A link that reproduces a sample, its tuning and its scenarios. It never holds typed figures or a saved-work id."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from forecasting.analysis import Analysis
from forecasting.analysis.samples import open_sample, sample_of
from forecasting.core.errors import InputError
from forecasting.reading.samples import SAMPLES
from forecasting.saving.migration import LINKED_1, VERSION, Settings, migrated

_PRIVATE: Any = {
    "dataset": True,
    "uploads": True,
    "base": True,
    "edits": True,
    "issued": True,
    "plan": {"budgets": True, "scenarios": {"__all__": {"overrides"}}},
}


def to_query(analysis: Analysis, view: str | None = None) -> str | None:
    """None unless the data is a sample."""
    if (sample := sample_of(analysis.dataset)) is None:
        return None
    settings = analysis.model_dump(mode="json", exclude=_PRIVATE, exclude_defaults=True)
    written = json.dumps({"version": VERSION} | settings, separators=(",", ":"))
    return urlencode({"sample": sample, "settings": written} | ({"view": view} if view else {}))


def _settings_in(query: Mapping[str, str]) -> Settings:
    """Format 1 gave each setting a parameter of its own."""
    if "settings" not in query:
        return migrated({name: json.loads(query[name]) for name in LINKED_1 if name in query}, 1)
    settings = json.loads(query["settings"])
    version = settings.pop("version")
    return migrated({name: value for name, value in settings.items() if _PRIVATE.get(name) is not True}, version)


def from_query(query: Mapping[str, str]) -> Analysis:
    try:
        if not any(name in query for name in ("settings", *LINKED_1)):
            return open_sample(query["sample"])
        analysis = Analysis(dataset=SAMPLES[query["sample"]](), **_settings_in(query))
        for path in ("selection", "portfolio.series"):
            analysis = analysis.with_setting(path, [each.name for each in analysis.dataset.select(analysis.at(path))])
        return analysis
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError("This link is damaged or out of date, so the first sample is shown instead.") from None
