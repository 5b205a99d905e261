"""The data and every setting, as one frozen value. Pages edit it, and every result is a function of it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

from pydantic import Field, InstanceOf, model_validator

from forecasting.analysis.edits import Edits, KeyEdits
from forecasting.analysis.records import Batch, Upload
from forecasting.analysis.settings import Horizon, Method, PortfolioSettings, Rivals, Tuning
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.core.frozen import Frozen
from forecasting.models import DEFAULT_METHOD
from forecasting.models.rolling import usual_horizon
from forecasting.planning.estimate import Adopted
from forecasting.planning.plan import Plan
from forecasting.series import Series
from forecasting.series.catalogue import Catalogue
from forecasting.series.context import Context
from forecasting.series.dataset import Dataset
from forecasting.series.totals import total


class Analysis(Frozen):
    dataset: InstanceOf[Dataset]
    uploads: tuple[Upload, ...] = ()  # joined in turn, they give the dataset
    base: InstanceOf[Dataset] | None = None  # what the first upload was joined to, such as a sample
    selection: tuple[str, ...] = ()  # several are added up; none means the dataset's default
    edits: tuple[Edits, ...] = ()
    own_tuning: Tuning = Tuning()
    study: Tuning | None = None  # while set, it stands in for the analyst's own, which is kept as it is
    rivals: Rivals = Rivals()
    method: Method = DEFAULT_METHOD
    own_horizon: Horizon | None = Field(None, title="horizon")  # also given as `horizon`; None goes by the frequency
    backtest_horizon: Horizon | None = None
    plan: Plan = Plan()
    issued: tuple[Batch, ...] = ()
    adopted: Adopted = ()
    portfolio: PortfolioSettings = PortfolioSettings()

    @model_validator(mode="before")
    @classmethod
    def _horizon_is_own(cls, given: dict[str, Any]) -> dict[str, Any]:
        rest = {name: value for name, value in given.items() if name != "horizon"}
        return rest | {"own_horizon": given["horizon"]} if "horizon" in given else given

    @property
    def horizon(self) -> int:
        return self.own_horizon or usual_horizon(self.dataset.bare(self.names[0]))

    @property
    def tuning(self) -> Tuning:
        """The one in force. `replace(tuning=...)` changes that one, and leaves the other."""
        return self.study or self.own_tuning

    def replace(self, **changes: Any) -> Self:
        if "tuning" in changes:
            changes["study" if self.study else "own_tuning"] = changes.pop("tuning")
        return super().replace(**changes)

    def present(self, names: Iterable[str]) -> tuple[str, ...]:
        """A choice of series outlives a reading option that hides them, so some may be absent."""
        return tuple(name for name in names if name in self.dataset)

    @property
    def names(self) -> tuple[str, ...]:
        return self.present(self.selection) or self.dataset.default or (self.dataset.series[0].name,)

    @property
    def name(self) -> str:
        if len(self.names) == 1:
            return self.names[0]
        return self.dataset.title if set(self.names) == set(self.dataset.default) else " + ".join(sorted(self.names))

    def members_of(self, name: str) -> tuple[str, ...]:
        """The inverse of `name`: what a series or total of that name is made of, if it is still here."""
        if name in self.dataset:
            return (name,)
        if name == self.name:
            return self.names
        return self.dataset.default if name == self.dataset.title else _summands(name, self.dataset)

    def as_read(self, name: str) -> Series:
        """A series or total without the values that were typed."""
        if name in self.dataset:
            return self.dataset.bare(name)
        return self.replace(
            selection=self.members_of(name), edits=[each.replace(values=()) for each in self.edits]
        ).series

    @property
    def typed_periods(self) -> set[str]:
        """The labels of the series' periods whose value was typed, for it or for one of its members."""
        return {period for name in {self.name, *self.names} for period, _ in self.edits_of(name).values}

    @cached_property
    def _edits_by_name(self) -> dict[str, Edits]:
        return {edits.name: edits for edits in self.edits}

    def edits_of(self, name: str) -> Edits:
        return self._edits_by_name.get(name) or Edits(name=name)

    @cached_property
    def catalogue(self) -> Catalogue:
        """The series under the user's keys and units."""
        unedited = KeyEdits()
        return _catalogue(self.dataset, tuple(each for each in self.edits if each.unit or each.keys != unedited))

    def with_edits(self, edits: Edits) -> Self:
        return self.replace(edits=(*(other for other in self.edits if other.name != edits.name), edits))

    def with_plan(self, **changes: Any) -> Self:
        return self.replace(plan=self.plan.replace(**changes))

    def hold_source(self, name: str) -> str:
        """The series that gives a volume's or a win's hold: as chosen, or else its partner. Empty if there is none."""
        if (chosen := dict(self.plan.hold_sources).get(name)) == "" or chosen in self.dataset:
            return chosen or ""
        if name not in self.dataset:
            return ""
        catalogue = self.catalogue
        match catalogue[name].unit.kind:
            case "volume":
                return catalogue.partner(name, "win") or catalogue.partner(name, "hold")
            case "win":
                return catalogue.partner(name, "hold")
        return ""

    @cached_property
    def _corrected(self) -> Dataset:
        """The series as they inform one another: under the user's keys, values and statuses."""
        edits = (each for each in self.edits if each.values or each.statuses)
        return _corrected(self.catalogue.dataset, tuple(edits))

    def volume_source(self, name: str) -> str:
        """A win's volume: the one that the user paired with it, or else its partner. Empty if there is none."""
        catalogue = self.catalogue
        if catalogue[name].unit.kind != "win":
            return ""
        chosen = self.present(volume for volume, source in self.plan.hold_sources if source == name)
        volumes = [each for each in chosen if catalogue[each].unit.kind == "volume"]
        volumes = volumes or [catalogue.partner(name, "volume")]
        return volumes[0] if len(volumes) == 1 and self.hold_source(volumes[0]) == name else ""

    def context(self, name: str) -> Context:
        """What the other series tell of one. See docs/series.md."""
        volume = self.volume_source(name)
        return self._corrected.context_of(self._corrected.bare(name), self.member(volume) if volume else None)

    def alone(self, name: str) -> Self:
        """Of one series, with only the data that it needs: small to send to a worker, and a key for its results."""
        needed = [name, *self.edits_of(name).drivers, self.hold_source(name)]
        needed += [self.volume_source(name)] if self.dataset.unrolled else []  # its context has only the months
        dataset = Dataset(
            tuple(map(self.dataset.bare, self.present(dict.fromkeys(needed)))),
            unrolled=tuple(each for each in self.dataset.unrolled if each.name in needed),
            context=self.context(name),
        )
        edits = [self._edits_by_name[each] for each in dataset if each in self._edits_by_name]
        return self.without_records().replace(
            dataset=dataset, selection=(name,), edits=edits, portfolio=PortfolioSettings()
        )

    def without_records(self) -> Self:
        return self.replace(uploads=(), base=None, issued=(), adopted=())

    def member(self, name: str) -> Series:
        """One of the dataset's series, with the user's edits."""
        return _edited(self.dataset.bare(name), self.edits_of(name))

    @cached_property
    def series(self) -> Series:
        """The one being worked on: the selection added up, with its edits and drivers."""
        alone, edits = self._without_drivers(), self.edits_of(self.name)
        drivers = tuple(self.member(name) for name in edits.drivers if name in self.dataset)
        return edits.drive(alone, drivers) if drivers else alone

    def _without_drivers(self) -> Series:
        if len(self.names) == 1:
            return _in_context(self.context(self.name), self.member(self.name))
        for name in self.present(self.selection):
            if inside := self.catalogue.contained_in(name).intersection(self.names):
                raise InputError(f"{name} already includes {min(inside)}. Remove one of them from the total.")
        return _edited(_total(tuple(map(self.member, self.names)), self.name), self.edits_of(self.name))


@lru_cache(maxsize=8)
def _catalogue(dataset: Dataset, edits: tuple[Edits, ...]) -> Catalogue:
    keyed = {each.name: each.keyed(dataset.bare(each.name)) for each in edits if each.name in dataset}
    return Catalogue(_with_series(dataset, keyed))


@lru_cache(maxsize=8)
def _corrected(dataset: Dataset, edits: tuple[Edits, ...]) -> Dataset:
    corrected = {}
    for each in edits:
        with suppress(InputError):  # it is that series' own fault, and must not stop the others
            if each.name in dataset:
                corrected[each.name] = _edited(dataset.bare(each.name), each)
    return _with_series(dataset, corrected)


def _with_series(dataset: Dataset, new: dict[str, Series]) -> Dataset:
    return replace(dataset, series=tuple(new.get(each.name, each) for each in dataset.series)) if new else dataset


def _summands(name: str, dataset: Dataset) -> tuple[str, ...]:
    found = tuple(each for each in dataset if f" + {each} + " in f" + {name} + ")
    return found if " + ".join(sorted(found)) == name else ()


# Keyed by whole content, so a result is shared only between identical inputs.
_edited = lru_cache(maxsize=256)(lambda series, edits: edits.apply(series))
_in_context = lru_cache(maxsize=256)(Context.around)
_total = lru_cache(maxsize=32)(total)
