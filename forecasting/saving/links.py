"""A link that reproduces a sample, its tuning and its scenarios. It never holds typed figures or a saved-work id."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from forecasting.analysis.analysis import STUDY, Analysis
from forecasting.core.errors import InputError
from forecasting.reading.samples import SAMPLES

_SHARED = {*STUDY, "selection", "pinned", "added", "horizon", "method", "plan", "portfolio", "groups"}
_TYPED: Any = {"plan": {"budgets": True, "scenarios": {"__all__": {"overrides"}}}}


def sample_of(analysis: Analysis) -> str | None:
    return next((name for name, load in SAMPLES.items() if load() == analysis.dataset), None)


def to_query(analysis: Analysis, view: str | None = None) -> str | None:
    """None unless the data is a sample."""
    if (sample := sample_of(analysis)) is None:
        return None
    tuning = analysis.model_dump(mode="json", include=_SHARED, exclude=_TYPED, exclude_defaults=True)
    query = {"sample": sample} | {
        name: json.dumps(value, separators=(",", ":")) for name, value in tuning.items() if value != {}
    }
    return urlencode(query | ({"view": view} if view else {}))


def from_query(query: Mapping[str, str]) -> Analysis:
    try:
        tuning = {name: json.loads(query[name]) for name in _SHARED if name in query}
        analysis = Analysis(dataset=SAMPLES[query["sample"]](), **tuning)
        named = {name: analysis.dataset.select(getattr(analysis, name)) for name in ("selection", "portfolio")}
        return analysis.replace(**{name: [series.name for series in found] for name, found in named.items()})
    except (ValueError, KeyError, RecursionError):
        raise InputError("This link is damaged or out of date, so the first sample is shown instead.") from None
