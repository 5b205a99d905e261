"""An analysis as one versioned JSON file to hand on, or as named parts to store."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Self, cast
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from pydantic import Field

from forecasting.analysis import Analysis
from forecasting.analysis.estimate import Estimate
from forecasting.analysis.records import Batch
from forecasting.core.errors import InputError
from forecasting.core.frozen import Frozen
from forecasting.reading import File
from forecasting.saving.migration import VERSION, restored
from forecasting.series import Series
from forecasting.series.corrections import Correction
from forecasting.series.dataset import Dataset, Note, Origin
from forecasting.series.keys import Keys
from forecasting.series.periods import check_span, label
from forecasting.series.units import Unit

FORMAT = "floorcast-analysis"
_HEADER_BYTES = 200  # the format is named first


class _SavedSeries(Frozen):
    name: str
    frequency: str
    start: str
    unit: Unit
    keys: Keys = Keys()
    country: str
    incomplete: list[str]
    values: list[float | None]

    @classmethod
    def of(cls, series: Series) -> Self:
        return cls(
            name=series.name,
            frequency=series.start.freqstr,
            start=label(series.start),
            unit=series.unit,
            keys=series.keys,
            country=series.country,
            incomplete=[label(period) for period in series.incomplete],
            values=[None if value != value else value for value in series.values.tolist()],
        )

    def restored(self) -> Series:
        start, values = pd.Period(self.start, self.frequency), np.array(self.values, float)
        check_span(start, start + (len(values) - 1))
        if np.isnan(values).all():
            raise ValueError(f"{self.name} has no values")
        incomplete = tuple(pd.Period(text, self.frequency) for text in self.incomplete)
        return Series(self.name, start, values, self.unit, incomplete, country=self.country, keys=self.keys)


class _SavedData(Frozen):
    title: str
    credit: str
    default: tuple[str, ...]
    parts: tuple[tuple[str, tuple[str, ...]], ...]
    notes: tuple[Note, ...]
    series: tuple[_SavedSeries, ...]
    unrolled: tuple[_SavedSeries, ...] = ()
    origins: dict[str, Origin] = Field(default_factory=dict)
    corrections: tuple[Correction, ...] = ()

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        return cls(
            title=dataset.title,
            credit=dataset.credit,
            default=dataset.default,
            parts=dataset.parts,
            notes=dataset.notes,
            series=tuple(map(_SavedSeries.of, dataset.series)),
            unrolled=tuple(map(_SavedSeries.of, dataset.unrolled)),
            origins=dict(dataset.origins),
            corrections=dataset.corrections,
        )

    def restored(self) -> Dataset:
        return Dataset(
            tuple(series.restored() for series in self.series),
            self.notes,
            self.title,
            self.credit,
            self.default,
            self.parts,
            tuple(series.restored() for series in self.unrolled),
            origins=self.origins,
            corrections=self.corrections,
        )


Large = Dataset | Batch | Estimate  # these change far less than the settings
_RECORDS: dict[str, type[Batch | Estimate]] = {"issued": Batch, "adopted": Estimate}
_written: WeakKeyDictionary[Large, bytes] = WeakKeyDictionary()


def _json(large: Large) -> bytes:
    if (content := _written.get(large)) is None:
        saved = _SavedData.of(large) if isinstance(large, Dataset) else large
        content = _written[large] = saved.model_dump_json().encode()
    return content


def dumps(analysis: Analysis, name: str = "") -> bytes:
    """Write an analysis without its uploads, which may hold sheets and notes that were never meant to be handed on."""
    settings = analysis.model_dump_json(exclude={"dataset", "uploads", "base"}, indent=1)
    header = f'"format": "{FORMAT}", "version": {VERSION}, "name": {json.dumps(name)}'
    return f'{{{header},\n"settings": {settings},\n"data": '.encode() + _json(analysis.dataset) + b"}\n"


def name_in(files: Sequence[File]) -> str:
    """Return the name under which the analysis among some files was downloaded, if it has one."""
    saved = next(content for name, content in files if is_saved_analysis(name, content))
    return str(json.loads(saved).get("name", ""))


def is_saved_analysis(name: str, content: bytes) -> bool:
    return name.lower().endswith(".json") or FORMAT.encode() in content[:_HEADER_BYTES]


def saved_and_data(files: Sequence[File]) -> tuple[Analysis | None, list[File]]:
    """Return the saved analysis among some files, if there is one, and the rest."""
    saved = [file for file in files if is_saved_analysis(*file)]
    if len(saved) > 1:
        raise InputError("Give one saved analysis at a time.")
    return loads(*saved[0]) if saved else None, [file for file in files if file not in saved]


def loads(name: str, content: bytes) -> Analysis:
    with _opening(name):
        saved = json.loads(content)
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise ValueError("it is not a saved Floorcast analysis")
        version = _version(saved)
        analysis = restored(saved["settings"], version, _SavedData(**saved["data"]).restored(), has_keys=version > 1)
        for series in (*analysis.market.names_in(analysis.subject), *analysis.dataset.default):
            analysis.market.edited(series)  # fails now, rather than on a page, if the settings do not fit the data
        return analysis


def parts(analysis: Analysis) -> dict[str, bytes]:
    """Write the settings, and each large thing apart. One that is unchanged gives the very same bytes."""
    settings = analysis.model_dump(
        mode="json", exclude={**dict.fromkeys(("dataset", "base", *_RECORDS), True), "uploads": {"__all__": {"files"}}}
    )
    named = {"data": _json(analysis.dataset)} | ({"base": _json(analysis.base)} if analysis.base else {})
    for kind in _RECORDS:
        records = {f"{kind} {number}": _json(record) for number, record in enumerate(analysis.at(kind))}
        named, settings[kind] = named | records, list(records)
    for position, upload in enumerate(analysis.uploads):
        files = {f"upload {position} {number}": file for number, file in enumerate(upload.files)}
        settings["uploads"][position]["files"] = [(name, part) for part, (name, _) in files.items()]
        named |= {part: content for part, (_, content) in files.items()}
    return {"settings": json.dumps({"version": VERSION, "settings": settings}).encode()} | named


def from_parts(parts: Mapping[str, bytes]) -> Analysis:
    def large_part(part: str) -> Large:
        content = parts[part]
        for reference in _written.keyrefs():  # most versions share their data with one that is already open
            if (large := reference()) is not None and _written.get(large) == content:
                return large
        saved = json.loads(content)
        record = _RECORDS.get(part.partition(" ")[0])
        large = record(**saved) if record else _SavedData(**saved).restored()
        _written[large] = content
        return large

    with _opening("The saved work"):
        saved = json.loads(parts["settings"])
        settings, version = saved["settings"], _version(saved)
        settings["issued"] = list(map(large_part, settings.get("issued", ())))
        adopted = settings.get("adopted", ())  # those of an earlier format are migrated with the settings
        settings["adopted"] = [large_part(part) if version == VERSION else json.loads(parts[part]) for part in adopted]
        settings["base"] = large_part("base") if "base" in parts else None
        for upload in settings["uploads"]:
            upload["files"] = [(name, parts[part]) for name, part in upload["files"]]
        return restored(settings, version, cast(Dataset, large_part("data")))


def _version(saved: dict[str, Any]) -> int:
    if saved["version"] > VERSION:
        raise ValueError(f"a newer Floorcast saved it, in format {saved['version']}, so upgrade to open it")
    return saved["version"]


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError, LookupError, TypeError, AttributeError):
        raise InputError(f"{name} cannot be opened: it is damaged or cut short.") from None
    except ValueError as error:
        raise InputError(f"{name} cannot be opened: {str(error).rstrip('.')}.") from None
