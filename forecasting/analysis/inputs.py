"""All that a forecast depends on, as one value. The plan, the records and what is in view are no part of it."""

from dataclasses import replace
from typing import Self

from pydantic import InstanceOf

from forecasting.analysis.methods import model_of
from forecasting.analysis.settings import Method, Tuning
from forecasting.core.caching import cached_property, remembered
from forecasting.core.frozen import Frozen
from forecasting.market.edits import Edits
from forecasting.market.market import Market, market_of
from forecasting.market.sources import Pairings
from forecasting.market.totals import Subject
from forecasting.models import DEFAULT_METHOD
from forecasting.models.base import Fit, Model
from forecasting.series import Series
from forecasting.series.catalogue import Catalogue
from forecasting.series.dataset import Dataset
from forecasting.series.periods import is_label, label, parse_period


class Inputs(Frozen):
    dataset: InstanceOf[Dataset]
    edits: tuple[Edits, ...] = ()
    pairings: Pairings = ()
    own_tuning: Tuning = Tuning()
    study: Tuning | None = None  # while set, it stands in for the analyst's own, which is kept as it is
    method: Method = DEFAULT_METHOD
    chosen_on: Subject | None = None  # the total that the method was chosen or tuned on, if it was

    @property
    def tuning(self) -> Tuning:
        return self.study or self.own_tuning

    @cached_property
    def market(self) -> Market:
        return market_of(self.dataset, self.edits, self.pairings)

    @property
    def catalogue(self) -> Catalogue:
        """The series under the user's keys and units."""
        return self.market.catalogue

    def edits_of(self, subject: Subject) -> Edits:
        return self.market.edits_of(subject)

    def with_edits(self, edits: Edits) -> Self:
        others = [other for other in self.edits if other.name != edits.name]
        return self.replace(edits=others if edits.is_empty else [*others, edits])

    @cached_property
    def forecast_whole(self) -> Subject | None:
        """The total that the method forecasts as one series, to be shared down. The default only adds sources up."""
        market, total = self.market, self.chosen_on
        if self.method == DEFAULT_METHOD or total is None or not market.has(total) or not market.is_total(total):
            return None
        parts = [market.catalogue[name] for name in market.names_in(total)]
        is_of_one_kind = len({(part.start.freqstr, part.unit.kind) for part in parts}) == 1
        return total if is_of_one_kind and len(parts) > 1 and parts[0].unit.kind != "tax" else None

    @cached_property
    def _shared_among(self) -> set[str]:
        sources = self.market.sources_of(self.forecast_whole) if self.forecast_whole else ()
        return {name for source in sources for name in (source.name, source.volume, source.hold)}

    def model_for(self, subject: Subject) -> Model[Fit]:
        """Give a subject's model. The sources of a total that is forecast whole take the default, for their shares."""
        return model_of(self.tuning, DEFAULT_METHOD if subject in self._shared_among else self.method)

    @cached_property
    def days(self) -> dict[str, Series]:
        """The days behind the series that were rolled up to months."""
        return {series.name: series for series in self.dataset.unrolled if series.frequency.name == "daily"}

    def in_days(self) -> Self:
        """Put the days in place of the months that they were rolled up to, and drop what was tuned on months."""
        if not self.days:
            return self
        day = next(iter(self.days.values())).start

        def last_day(text: str) -> str:
            return text if is_label(text, day) else label(parse_period(text, day).asfreq("M").asfreq("D", how="end"))

        def for_days(edits: Edits) -> Edits:
            if not self.days.keys() & self.market.names_in(edits.name):
                return edits
            events = [
                (name, kind, first, first if kind == "shift" else last_day(last))
                for name, kind, first, last in edits.events
            ]
            return edits.replace(events=events, drivers=[name for name in edits.drivers if name in self.days])

        return self.replace(
            dataset=_with_days(self.dataset),
            edits=list(map(for_days, self.edits)),
            own_tuning=Tuning(adjust=self.tuning.adjust),
            study=None,
            chosen_on=None,
        )


@remembered(4)
def _with_days(dataset: Dataset) -> Dataset:
    days = {series.name: series for series in dataset.unrolled if series.frequency.name == "daily"}
    series = tuple(
        replace(days[months.name], keys=months.keys, unit=months.unit) if months.name in days else months
        for months in dataset.series
    )
    return replace(dataset, series=series, unrolled=())
