"""An analysis as one versioned JSON file. docs/planning.md describes it."""

import json
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.core.frozen import Frozen
from forecasting.saving.migration import VERSION, migrated
from forecasting.series import Series
from forecasting.series.dataset import Dataset, Note
from forecasting.series.periods import check_span, label
from forecasting.series.units import Unit

FORMAT = "floorcast-analysis"
_HEADER_BYTES = 200  # the format is named first


class _SavedSeries(Frozen):
    name: str
    frequency: str
    start: str
    unit: Unit
    country: str
    incomplete: list[str]
    values: list[float | None]

    def restored(self) -> Series:
        start, values = pd.Period(self.start, self.frequency), np.array(self.values, float)
        check_span(start, start + (len(values) - 1))
        if np.isnan(values).all():
            raise ValueError(f"{self.name} has no values")
        incomplete = tuple(pd.Period(text, self.frequency) for text in self.incomplete)
        return Series(self.name, start, values, self.unit, incomplete, country=self.country)


class _SavedData(Frozen):
    title: str
    credit: str
    default: tuple[str, ...]
    parts: tuple[tuple[str, tuple[str, ...]], ...]
    notes: tuple[Note, ...]
    series: list[_SavedSeries]


@lru_cache(maxsize=2)  # the data changes far less often than the settings
def _data_json(dataset: Dataset) -> str:
    series = [
        _SavedSeries(
            name=each.name,
            frequency=each.start.freqstr,
            start=label(each.start),
            unit=each.unit,
            country=each.country,
            incomplete=[label(period) for period in each.incomplete],
            values=[None if value != value else value for value in each.values.tolist()],
        )
        for each in dataset.series
    ]
    return _SavedData(
        **{name: getattr(dataset, name) for name in _SavedData.model_fields} | {"series": series}
    ).model_dump_json()


def dumps(analysis: Analysis) -> bytes:
    settings = analysis.model_dump_json(exclude={"dataset"}, indent=1)
    header = f'"format": "{FORMAT}", "version": {VERSION}'
    return f'{{{header},\n"settings": {settings},\n"data": {_data_json(analysis.dataset)}}}\n'.encode()


def is_saved_analysis(name: str, content: bytes) -> bool:
    return name.lower().endswith(".json") or FORMAT.encode() in content[:_HEADER_BYTES]


def loads(name: str, content: bytes) -> Analysis:
    try:
        saved = json.loads(content)
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise ValueError("it is not a saved Floorcast analysis")
        if saved["version"] > VERSION:
            raise ValueError(f"a newer Floorcast saved it, in format {saved['version']}, so upgrade to open it")
        return _restored(saved)
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError, LookupError, TypeError, AttributeError):
        raise InputError(f"{name} cannot be opened: it is damaged or cut short.") from None
    except ValueError as error:
        raise InputError(f"{name} cannot be opened: {str(error).rstrip('.')}.") from None


def _restored(saved: dict[str, Any]) -> Analysis:
    data = _SavedData(**saved["data"])
    series = tuple(each.restored() for each in data.series)
    dataset = Dataset(series, data.notes, data.title, data.credit, data.default, data.parts)
    analysis = Analysis(dataset=dataset, **migrated(saved["settings"], saved["version"]))
    for name in {*analysis.names, *analysis.portfolio.series, *dataset.default}:
        analysis.member(name)  # fails now, rather than on a page, if the settings do not fit the data
    return analysis
