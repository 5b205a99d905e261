"""What new files would do to an analysis, worked out before anything changes. Every setting is kept."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.records import Role, Upload
from forecasting.analysis.samples import sample_of
from forecasting.core.caching import cached_property, remembered
from forecasting.core.errors import InputError
from forecasting.market.totals import Subject
from forecasting.reading import File, Reading, examine, read_files
from forecasting.reading.options import ReadOptions
from forecasting.series import Series
from forecasting.series.dataset import Dataset
from forecasting.series.periods import labels
from forecasting.updates.doubts import doubts
from forecasting.updates.joining import Join
from forecasting.updates.matching import matches

Verdict = Literal["continues", "older", "nothing new", "doubtful", "unrelated"]


class Replaced(NamedTuple):
    """A typed value that gives way to a file's."""

    series: Subject
    period: str
    typed: float | None
    real: float


@dataclass(frozen=True, eq=False)
class Update:
    before: Analysis
    upload: Upload
    incoming: Dataset
    asked: ReadOptions  # as the user gave them; the upload's may be those of the last one

    def as_role(self, role: Role) -> Self:
        return self if role == self.upload.role else replace(self, upload=self.upload.replace(role=role))

    def onto(self, analysis: Analysis) -> Self:
        return self if analysis == self.before else replace(self, before=analysis)

    @cached_property
    def join(self) -> Join:
        return Join(self.before.dataset, self.incoming, self.upload.role, _scales(self.before))

    @cached_property
    def doubts(self) -> list[str]:
        return list(doubts(self.join, {period for edits in self.before.edits for period, _ in edits.values}))

    @cached_property
    def verdict(self) -> Verdict:
        if self.doubts:
            return "doubtful" if self.join.matches and not sample_of(self.before.dataset) else "unrelated"
        if self.join.is_older:
            return "older"
        return "continues" if self.changes_data else "nothing new"

    @property
    def changes_data(self) -> bool:
        return self.join.dataset.series != self.before.dataset.series

    @cached_property
    def replaced(self) -> list[Replaced]:
        """The typed values that give way to a new or revised whole figure. A correction outlives the same mistake."""
        found = []
        for edits in self.before.edits:
            with suppress(InputError):  # a total that can no longer be added up keeps what was typed
                if edits.values and self.before.market.has(edits.name):
                    old, new = (whole_figures(side.market.as_read(edits.name)) for side in (self.before, self._joined))
                    brought = new[new != old.reindex(new.index)]
                    real = dict(zip(labels(brought.index), brought.tolist(), strict=True))
                    found += [
                        Replaced(edits.name, period, typed, real[period])
                        for period, typed in edits.values
                        if period in real
                    ]
        return found

    @cached_property
    def _joined(self) -> Analysis:
        before = self.before
        base = before.base if before.uploads else before.dataset
        return before.replace(dataset=self.join.dataset, uploads=(*before.uploads, self.upload), base=base)

    @cached_property
    def after(self) -> Analysis:
        if not self.changes_data:
            return self.before
        gone = {(value.series, value.period) for value in self.replaced}
        edits = [
            typed.replace(values=[row for row in typed.values if (typed.name, row[0]) not in gone])
            for typed in self.before.edits
        ]
        return self._joined.replace(edits=edits)

    def alone(self) -> Analysis:
        """Return the files as an analysis of their own."""
        corrections = tuple(dict.fromkeys((*self.incoming.corrections, *self.asked.corrections)))
        options = self.asked.replace(corrections=corrections)
        stands_alone = self.incoming.default and all(len(series) > 1 for series in self.incoming.series)
        if self.upload.options == self.asked and stands_alone:  # as already read
            return Analysis(dataset=self.incoming, uploads=[Upload(files=self.upload.files, options=options)])
        return opened(self.upload.files, options)


def whole_figures(series: Series) -> pd.Series:
    return series.to_pandas()[~np.isnan(series.values) & ~series.periods.isin(series.incomplete)]


def opened(files: Sequence[File], options: ReadOptions) -> Analysis:
    return Analysis(dataset=read_files(files, options), uploads=[Upload(files=files, options=options)])


def proposed(analysis: Analysis, files: Sequence[File], options: ReadOptions | None = None) -> Update:
    """Propose an update. With no options, files are read as the last were, if that shows them to continue the data."""
    asked = options or ReadOptions()

    def reading(how: ReadOptions) -> Update:
        return Update(analysis, *_read_for(analysis.dataset, Upload(files=files, options=how)), asked)

    if options is None and analysis.uploads and (last := analysis.uploads[-1].options.replace(corrections=())) != asked:
        with suppress(InputError):
            if (update := reading(last)).verdict == "continues":
                return update
    return reading(asked)


def reread(analysis: Analysis, position: int, options: ReadOptions) -> Analysis:
    """Read one upload with other options. Edits and choices that no longer fit wait, unused, until they do again."""
    uploads = list(analysis.uploads)
    if options.monthly != uploads[position].options.monthly:  # days and months cannot be joined, so it holds for all
        uploads = [upload.with_setting("options.monthly", options.monthly) for upload in uploads]
    uploads[position] = uploads[position].replace(options=options)
    return analysis.replace(dataset=_joined_in_turn(analysis.base, uploads, _scales(analysis)), uploads=uploads)


def as_read(analysis: Analysis, position: int) -> Reading:
    """Return what was made of each cell of one upload."""
    return _as_read(analysis.uploads[: position + 1], analysis.base)


def as_it_would_be_read(analysis: Analysis, files: Sequence[File], options: ReadOptions) -> Reading:
    return _as_read((Upload(files=files, options=options),), analysis.dataset)


@remembered(2)  # a page asks again at each click on a cell
def _as_read(uploads: tuple[Upload, ...], base: Dataset | None) -> Reading:
    *earlier, last = uploads
    before = _joined_in_turn(base, earlier, {}) if earlier else base
    return examine(last.files, last.options, known=before)


def _joined_in_turn(base: Dataset | None, uploads: Sequence[Upload], scales: Mapping[str, float]) -> Dataset:
    dataset = base or read_files(uploads[0].files, uploads[0].options)
    for upload in uploads[0 if base else 1 :]:
        dataset = Join(dataset, _read_for(dataset, upload)[1], upload.role, scales).dataset
    return dataset


def _scales(analysis: Analysis) -> dict[str, float]:
    return {str(edits.name): edits.unit.scale for edits in analysis.edits if edits.unit}


def _read_for(dataset: Dataset, upload: Upload) -> tuple[Upload, Dataset]:
    """Read an upload to join a dataset. Days and weeks that continue months are rolled up, and it then says so."""
    new = read_files(upload.files, upload.options, known=dataset)
    finer = {series.name for series in new.series if series.frequency.per_year > 12}
    pairs = matches(dataset, new).items() if finer else ()
    if any(theirs in finer and dataset.bare(ours).frequency.name == "monthly" for ours, theirs in pairs):
        return _read_for(dataset, upload.with_setting("options.monthly", True))
    return upload, new
