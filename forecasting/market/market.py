"""The market: which sources each series or total stands for, and their figures under the user's edits."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date

import pandas as pd

from forecasting.core.caching import cached_property, remembered
from forecasting.core.errors import InputError
from forecasting.market.edits import Edits
from forecasting.market.endings import Renaming, ended_among, renamings
from forecasting.market.sources import Pairings, Register, Source, register_of
from forecasting.market.tax_paid import TaxPaid
from forecasting.market.totals import WHOLE_MARKET, Subject, Total
from forecasting.market.typed_totals import shared_values
from forecasting.reading.rollup import to_months
from forecasting.series import Series
from forecasting.series.catalogue import Catalogue
from forecasting.series.context import Context
from forecasting.series.dataset import Dataset
from forecasting.series.totals import check_addable, total
from forecasting.series.units import Kind, Unit
from forecasting.structural.drivers import with_growth


@dataclass(frozen=True, eq=False)
class Market:
    dataset: Dataset  # as read
    edits: tuple[Edits, ...]
    pairings: Pairings
    _names: dict[Total, tuple[str, ...]] = field(default_factory=dict, init=False)
    _sources: dict[Subject, tuple[Source, ...]] = field(default_factory=dict, init=False)
    _series: dict[Subject, Series] = field(default_factory=dict, init=False)

    @cached_property
    def register(self) -> Register:
        of_keys = (edits.of_keys for edits in self.edits)
        return register_of(self.dataset, tuple(edits for edits in of_keys if not edits.is_empty), self.pairings)

    @property
    def catalogue(self) -> Catalogue:
        return self.register.catalogue

    # Who is in a subject

    def has(self, subject: Subject | None) -> bool:
        """Whether a subject stands for anything here. A choice outlives the data that it was made in, so it may not."""
        if isinstance(subject, Total):
            return bool(self.names_in(subject))
        return subject in self.catalogue.dataset

    def is_total(self, subject: Subject) -> bool:
        return isinstance(subject, Total) or subject in self.register.columns

    def _answering(self, question: Total) -> Iterator[str]:
        register = self.register
        is_revenue = question.measure == register.revenue_measure
        for source in (register.counted if is_revenue else register.sources).values():
            if question.matches(source.keys) and (is_revenue or source.keys.role == "plain"):
                yield source.name if is_revenue else source.series_of(question.measure)

    def names_in(self, subject: Subject) -> tuple[str, ...]:
        """Return the series that a subject adds up, at the finest level, each once and in the data's order."""
        if isinstance(subject, str):
            return self.register.columns.get(subject, (subject,)) if self.has(subject) else ()
        if subject not in self._names:
            picked = {name for picked in subject.picked for name in self.names_in(picked)}
            in_order = filter(picked.__contains__, self.catalogue.dataset)
            found = in_order if subject.picked else filter(None, self._answering(subject))
            self._names[subject] = tuple(dict.fromkeys(found))
        return self._names[subject]

    def sources_of(self, subject: Subject) -> tuple[Source, ...]:
        """Give the sources behind a subject. A series of tax paid stands for the sources that paid it."""
        if subject not in self._sources:
            names = self.names_in(subject)
            if any(self.catalogue[name].unit.kind == "tax" for name in names):
                names = tuple(win for name in names for win in self.tax_paid.wins_under.get(name, [name]))
            self._sources[subject] = tuple(dict.fromkeys(self.register.source_of[name] for name in names))
        return self._sources[subject]

    def aliases(self, subject: Subject, among: Sequence[Subject]) -> list[Subject]:
        """Pick the subjects that are the same figures by another name, as a total column and all properties may be."""
        names = set(self.names_in(subject))
        return [other for other in among if other == subject or (names and set(self.names_in(other)) == names)]

    def lead(self, subject: Subject) -> Series:
        """Return the series that gives a subject its unit and kind of period: a total's first longest part."""
        if isinstance(subject, str):
            return self.catalogue[subject]
        return min(
            (self.catalogue[name] for name in self.names_in(subject)), key=lambda series: series.frequency.per_year
        )

    def unit_of(self, subject: Subject) -> Unit:
        unit = self.edits_of(subject).unit or self.lead(subject).unit
        return unit.replace(kind=subject.measure) if isinstance(subject, Total) and not subject.picked else unit

    def measure_of(self, subject: Subject) -> Kind:
        return self.unit_of(subject).kind

    def title_of(self, subject: Subject, plain: bool = False) -> str:
        """Give a subject's title. The whole of a sample goes by the sample's title, unless asked to be `plain`."""
        if isinstance(subject, str):
            return subject
        if subject.picked:
            first, *others = subject.picked
            return f"{first} and {others[0] if len(others) == 1 else f'{len(others):,} others'}"
        if subject == WHOLE_MARKET and len(self.dataset.default) > 1 and not plain:
            return self.dataset.title
        owner = subject.property or subject.group
        if not owner:
            owner = "All properties" if self.has_several_properties(self.sources_of(subject)) else "All games"
        return ", ".join(filter(None, [owner, subject.game, "" if subject.measure == "win" else subject.measure]))

    def has_several_properties(self, sources: Sequence[Source]) -> bool:
        return len({source.owner for source in sources}) > 1

    @cached_property
    def whole(self) -> Total:
        return Total(measure=self.register.revenue_measure)

    @cached_property
    def default(self) -> Subject:
        """What the data opens on."""
        names = self.dataset.default
        if len(names) > 1 and self.has(WHOLE_MARKET):
            return WHOLE_MARKET
        return names[0] if names else self.dataset.series[0].name

    @cached_property
    def ended(self) -> frozenset[str]:
        """The sources that have stopped while the others go on. Every total counts them as 0 from then on."""
        stopped = ended_among(self.register, self._edited_or_keyed)
        return frozenset(name for name in stopped if self._entries(name).reopens in (None, "never"))

    @cached_property
    def renamings(self) -> list[Renaming]:
        return renamings(self.register)

    @cached_property
    def last_day(self) -> date:
        """The last day of the latest whole period of any source that is counted."""
        names = self.register.counted or self.register.sources
        return max(self._edited_or_keyed(name).completed.end.end_time for name in names).date()

    @cached_property
    def tax_paid(self) -> TaxPaid:
        return TaxPaid(self.register, self._edited_or_keyed)

    # Their figures

    @cached_property
    def _own_edits(self) -> dict[Subject, Edits]:
        return {edits.name: edits for edits in self.edits}

    def edits_of(self, subject: Subject) -> Edits:
        return self._own_edits.get(subject) or Edits(name=subject)

    @cached_property
    def _inherited(self) -> dict[str, list[Edits]]:
        """The entries on totals that reach each series, the narrowest total's first."""
        found = defaultdict(list)
        on_totals = [edits for edits in self.edits if self.is_total(edits.name) and edits != edits.of_keys]
        for edits in sorted(on_totals, key=lambda edits: len(self.names_in(edits.name))):
            for name in self.names_in(edits.name):
                found[name].append(edits)
        return dict(found)

    @cached_property
    def _shared_values(self) -> dict[str, dict[str, float | None]]:
        """Each series' share of the values that were typed over totals."""
        found: dict[str, dict[str, float | None]] = defaultdict(dict)
        on_totals = [edits for edits in self.edits if edits.values and self.is_total(edits.name)]
        for edits in sorted(on_totals, key=lambda edits: len(self.names_in(edits.name))):
            if not (names := self.names_in(edits.name)):
                continue
            typed = {name: dict(self.edits_of(name).values) | found[name] for name in names}
            parts = [Edits(name=name, values=typed[name].items()).apply(self.catalogue[name]) for name in names]
            for name, period, value in shared_values(edits.values, self.unit_of(edits.name).scale, parts, typed):
                found[name][period] = value
        return dict(found)

    def _entries(self, name: str) -> Edits:
        """Return a series' own edits, and those that reach it from totals."""
        edits = self.edits_of(name)
        for whole in self._inherited.get(name, ()):
            edits = edits.under(whole)
        if shared := self._shared_values.get(name):
            edits = edits.replace(values=(*edits.values, *shared.items()))
        return edits

    def edited(self, name: str) -> Series:
        """Return one of the data's series with the user's edits, but without its drivers or its neighbours."""
        if name in self._own_edits or name in self._inherited:
            return _edited(self.catalogue[name], self._entries(name))
        return self.catalogue[name]

    def _edited_or_keyed(self, name: str) -> Series:
        """Give a series with its edits or, if they do not fit, without them, so that it does not stop the others."""
        with suppress(InputError):
            return self.edited(name)
        return self.catalogue[name]

    @cached_property
    def _neighbourhood(self) -> Dataset:
        """The file's series as they inform one another."""
        dataset = self.register.as_keyed.dataset
        corrected = {name for name in (*self._own_edits, *self._inherited) if name in dataset}
        if not corrected:
            return dataset
        return _with_series(dataset, tuple(self._edited_or_keyed(series.name) for series in dataset.series))

    def _in_context(self, name: str) -> Series:
        """Give a series with what the other series tell of it. See docs/internals/default-forecast.md."""
        series, volume = self.edited(name), self.register.volumes.get(name)
        if name in self.register.rests:
            return series
        return _in_context(self._neighbourhood.context_of(series, self.edited(volume) if volume else None), series)

    def added_up(self, subject: Total, series_of: Sequence[Series]) -> Series:
        """Add up a total's series. Days and weeks that are added to months are rolled up first."""
        members = [replace(series, reopens="never") if self._is_over(series.name) else series for series in series_of]
        if len({series.start.freqstr for series in members}) > 1:
            members = [to_months(series) if series.frequency.per_year > 12 else series for series in members]
        if not subject.picked:  # a source with only a volume has no win until it has a hold
            members = [series for series in members if series.unit.kind == subject.measure] or members
        return _total(tuple(members), self.title_of(subject))

    def _is_over(self, name: str) -> bool:
        return self.register.source_of[name].name in self.ended

    def as_read(self, subject: Subject) -> Series:
        """Give a subject's figures without any value that was typed."""
        if isinstance(subject, str):
            return self.catalogue[subject]
        return self.added_up(subject, [self.catalogue[name] for name in self.names_in(subject)])

    def driven_by(self, drivers: Collection[str]) -> list[str]:
        """Return the sources' volumes and wins that any of those drivers explains."""
        edited = {name for name in (*self._own_edits, *self._inherited) if isinstance(name, str)}
        names = (name for source in self.register.sources.values() for name in (source.name, source.volume))
        return [name for name in names if name in edited and not set(drivers).isdisjoint(self._entries(name).drivers)]

    def driver(self, name: str, after: pd.Period, growth: Mapping[int, float] | None = None) -> Series:
        """Give a driver with its future as the user has set it, and with any other `growth` by year on top."""
        driver = self.edited(name).at_frequency_of(after)  # first, or a step ahead would be smoothed into the past
        last_known = min(after, driver.end, key=lambda period: period.end_time)
        return with_growth(driver, dict(self.edits_of(name).growth) | dict(growth or {}), last_known)

    def series(self, subject: Subject) -> Series:
        """Return a series or a total as the models see it: with its edits, its drivers and its neighbours."""
        if subject not in self._series:
            if isinstance(subject, str):
                series, edits = self._in_context(subject), self._entries(subject)
            else:
                edits = self.edits_of(subject)
                series = _edited(self.added_up(subject, list(map(self.edited, self.names_in(subject)))), edits)
            if drivers := tuple(self.driver(name, series.end) for name in edits.drivers if self.has(name)):
                series = edits.drive(series, drivers)
            self._series[subject] = series
        return self._series[subject]

    def check_addable(self, subject: Subject) -> None:
        """Refuse a total of unlike series before any of them is forecast."""
        if isinstance(subject, Total) and (subject.picked or subject.measure != self.register.revenue_measure):
            check_addable([self.catalogue[name] for name in self.names_in(subject)])


# Keyed by whole content, so a result is shared only between identical inputs.
market_of = remembered(16)(Market)
_edited = remembered(2048)(lambda series, edits: edits.apply(series))
_in_context = remembered(2048)(Context.around)
_with_series = remembered(8)(lambda dataset, series: replace(dataset, series=series))
_total = remembered(32)(total)
