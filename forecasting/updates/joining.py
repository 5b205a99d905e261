"""Joins a new file's series to the data at hand, by name and period."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from forecasting.analysis.records import Role
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.reading.meaning.subjects import properties_of
from forecasting.reading.rollup import to_months
from forecasting.series import Series
from forecasting.series.continuation import Continuation
from forecasting.series.dataset import Dataset, Note
from forecasting.series.periods import labels
from forecasting.series.revisions import revision_note
from forecasting.updates.matching import matches

_LEFT_BEHIND = "The new file has nothing for"  # as the warning also begins in work that version 0.2.0 saved
_MOST_NOTES = 1000  # of revisions, for one file


class Pair(NamedTuple):
    """A series' continuation in its finest periods and as shown. They differ only if both sides were rolled up."""

    finest: Continuation
    shown: Continuation


class Difference(NamedTuple):
    series: str
    period: str
    old: float
    new: float
    taken: bool
    was_partial: bool


@dataclass(frozen=True, eq=False)
class Join:
    old: Dataset
    new: Dataset
    role: Role
    scales: Mapping[str, float]  # of old series, where the user has set one

    @cached_property
    def matches(self) -> dict[str, str]:
        return {} if self.role == "beside" else matches(self.old, self.new)

    @property
    def renamed(self) -> dict[str, str]:
        return {old: new for old, new in self.matches.items() if old.casefold() != new.casefold()}

    @cached_property
    def clash(self) -> str:
        """Why the two cannot be joined at all, if so."""
        for old, new in ((self.old.bare(old), self.new.bare(new)) for old, new in self.matches.items()):
            if old.start.freq != new.start.freq:
                alike = old.frequency == new.frequency
                theirs = f"{new.frequency.noun}s end at other dates" if alike else f"is {new.frequency.name}"
                return f"{old.name} is {old.frequency.name}, but the file's {theirs}, so they cannot be joined."
        return ""

    @cached_property
    def pairs(self) -> dict[str, Pair]:
        if self.clash:
            raise InputError(self.clash)
        olds, news = ({series.name: series for series in dataset.unrolled} for dataset in (self.old, self.new))
        return {
            name: self._pair(self.old.bare(name), self.new.bare(theirs), olds.get(name), news.get(theirs))
            for name, theirs in self.matches.items()
        }

    def _pair(self, old: Series, new: Series, old_days: Series | None, new_days: Series | None) -> Pair:
        # A file that states no scale has the old one's.
        factor = 1.0 if new.unit.scale == 1 else new.unit.scale / self.scales.get(old.name, old.unit.scale)
        if old.unit.kind == "hold" and old.unit.suffix != new.unit.suffix:  # one may be in fractions
            ours, theirs = np.nanmedian(old.values), np.nanmedian(new.values)
            factor = min(
                (1.0, 0.01, 100.0),
                key=lambda factor: abs(ours - factor * theirs) / (abs(ours) + factor * abs(theirs) or 1),
            )
        overrules = self.role == "overrules"
        if old_days is None or new_days is None or old_days.start.freq != new_days.start.freq:
            direct = Continuation(old, new, factor, overrules)
            return Pair(direct, direct)
        days = Continuation(old_days, new_days, factor, overrules)
        months = to_months(days.joined)
        touched = np.where(months.periods.isin(new.periods), months.values, np.nan)
        return Pair(days, Continuation(old, replace(months, values=touched), overrules=overrules))

    @property
    def is_older(self) -> bool:
        """Whether the file ends before the series that it matches do."""
        ends = [(pair.finest.new.end.end_time, pair.finest.old.end.end_time) for pair in self.pairs.values()]
        return bool(ends) and max(new for new, _ in ends) < max(old for _, old in ends)

    @cached_property
    def added(self) -> dict[str, str]:
        """The name that each unmatched series of the file takes."""
        matched, names = set(self.matches.values()), {}
        for name in (name for name in self.new if name not in matched):
            free = name
            while free in self.old or (free != name and free in self.new):
                free = f"{PurePath(self.new.title).stem} / {free}"
            names[name] = free
        return names

    @cached_property
    def absent(self) -> list[str]:
        """The series that were up to date, and that the file leaves behind."""
        latest = max(series.end.end_time for series in self.old.series)
        if not any(self.new.bare(name).end.end_time > latest for name in self.matches.values()):
            return []
        return [
            series.name
            for series in self.old.series
            if series.name not in self.matches and series.end.end_time == latest
        ]

    @cached_property
    def differences(self) -> list[Difference]:
        found = []
        for name, (_, pair) in self.pairs.items():
            differs = pair.differing
            if differs.any():
                columns = (pair.before.values, pair.offered.values, pair.taken, pair.before.partial)
                rows = zip(
                    labels(pair.periods[differs]), *(column[differs].tolist() for column in columns), strict=True
                )
                found += [Difference(name, *row) for row in rows]
        return found

    @cached_property
    def cautions(self) -> list[Note]:
        """What was guessed or left out in matching the two."""
        texts = [f"“{new}” is taken to be “{old}”. Check that it is." for old, new in self.renamed.items()]
        if self.matches:
            advice = "If it is an old one renamed, spell them alike, or it counts twice."
            texts += [f"“{name}” is added as a new series. {advice}" for name in self.added]
        absent = [Note("problem", name, f"{_LEFT_BEHIND} it. Add its figures.") for name in self.absent]
        return [Note("problem", "", text) for text in texts] + absent

    @cached_property
    def conversions(self) -> list[Note]:
        factors = sorted({pair.finest.factor for pair in self.pairs.values()} - {1.0})
        hows = [f"multiplied by {factor:,.0f}" if factor > 1 else f"divided by {1 / factor:,.0f}" for factor in factors]
        return [Note("assumed", "", f"Figures in another scale are {how} to match the data at hand.") for how in hows]

    @cached_property
    def notes(self) -> list[Note]:
        revised = islice((change for change in self.differences if change.taken), _MOST_NOTES)
        revisions = [revision_note(change.series, change.period, change.old, change.new) for change in revised]
        return [*self.new.notes, *self.cautions, *self.conversions, *revisions]

    @cached_property
    def _names(self) -> dict[str, str]:
        """The name that each series of the file has once it is joined."""
        return self.added | {theirs: name for name, theirs in self.matches.items()}

    @cached_property
    def dataset(self) -> Dataset:
        kept = [self.pairs[old.name].shown.joined if old.name in self.pairs else old for old in self.old.series]
        added = [replace(self.new.bare(theirs), name=name) for theirs, name in self.added.items()]
        origins = {name: self.old.origin(name) for name in self.old}
        origins |= {name: self.new.origin(theirs) for theirs, name in self.added.items()}
        series = []
        for members, (owner, reason) in zip((kept, added), self._properties(kept, added), strict=True):
            for member in members:
                if owner and not member.keys.property:
                    member = replace(member, keys=member.keys._replace(property=owner))
                    origins[member.name] = origins[member.name].with_reason(reason)
                series.append(member)
        latest = max(member.end.end_time for member in series)
        behind = {member.name for member in series if member.end.end_time < latest}
        still_true = (note for note in self.old.notes if note.place in behind or not note.text.startswith(_LEFT_BEHIND))
        notes = tuple(dict.fromkeys((*self.notes, *still_true)))
        return replace(
            self.old,
            series=tuple(series),
            notes=notes,
            unrolled=self._unrolled(),
            parts=self._parts(),
            origins=origins,
            corrections=tuple(dict.fromkeys((*self.old.corrections, *self.new.corrections))),
        )

    def _properties(self, kept: list[Series], added: list[Series]) -> list[tuple[str, str]]:
        """Return the property, and its reason, for the old and for the added series that have none."""
        if self.matches:
            unnamed = (name for name, theirs in self.matches.items() if not self.new.bare(theirs).keys.property)
            owners = {self.old.bare(name).keys.property for name in unnamed}
            return [("", ""), (owners.pop() if len(owners) == 1 else "", "its file continues that property")]
        first = next((series for series in kept if not series.keys.property), kept[0])
        ours = self.old.origin(first.name)
        ours = ours._replace(file=ours.file or self.old.title)
        return properties_of([(ours, kept), (self.new.origin(self.new.series[0].name), added)])

    def _parts(self) -> tuple[tuple[str, tuple[str, ...]], ...]:
        """Give each total's parts, with the series that the file adds to it. An old series' place is already known."""
        parts = dict(self.old.parts)
        for whole, theirs in self.new.parts:
            name = self._names[whole]
            if name in parts:
                parts[name] += tuple(self.added[part] for part in theirs if part in self.added)
            elif whole in self.added:
                parts[name] = tuple(self._names[part] for part in theirs)
        return tuple(parts.items())

    def _unrolled(self) -> tuple[Series, ...]:
        unrolled = {days.name: days for days in self.old.unrolled}
        for days in self.new.unrolled:
            pair = self.pairs.get(name := self._names[days.name])
            if pair is None:
                unrolled[name] = replace(days, name=name)
            elif pair.finest is not pair.shown:
                unrolled[name] = pair.finest.joined
            elif not pair.shown.is_older:
                unrolled[name] = replace(
                    days, name=name, values=days.values * pair.shown.factor, unit=self.old.bare(name).unit
                )
        return tuple(unrolled.values())
