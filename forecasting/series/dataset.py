"""The series read from some files, with what the reader has to say about them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Literal, NamedTuple

from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.series.context import Context, Neighbours, index_by
from forecasting.series.corrections import Correction
from forecasting.series.series import Series

NoteKind = Literal["problem", "checked", "revision", "assumed", "skipped"]
_NAMES_SHOWN = 12  # in a message


class Note(NamedTuple):
    """A problem lost a value or needs a look; the other kinds only say what was done."""

    kind: NoteKind
    place: str
    text: str

    def __str__(self) -> str:
        return f"{self.place}: {self.text}" if self.place else self.text


class Origin(NamedTuple):
    """Where a series came from. Work that an earlier release saved has none of these."""

    file: str = ""
    title: str = ""  # the file's own
    reason: str = ""  # why its keys were guessed as they were

    def with_reason(self, clause: str) -> "Origin":
        return self._replace(reason=f"{self.reason[:-1]}; {clause}." if self.reason else f"{clause.capitalize()}.")


@dataclass(frozen=True, eq=False)
class Dataset(Mapping[str, Series]):
    """Series by name. A lookup gives one with its market and volume; `series` and `bare` have them as stored."""

    series: tuple[Series, ...]
    notes: tuple[Note, ...] = field(default=(), repr=False)
    title: str = ""
    credit: str = ""
    default: tuple[str, ...] = ()  # the series to show first, added up if there are several
    parts: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each series that is known to contain others
    unrolled: tuple[Series, ...] = field(default=(), repr=False)  # the days or weeks behind series of the same names
    full_names: tuple[tuple[str, str], ...] = field(default=(), repr=False)  # each with its short one; both find it
    context: Context | None = field(default=None, repr=False)  # in an excerpt: what the whole told of its first series
    origins: Mapping[str, Origin] = field(default_factory=dict, repr=False)
    corrections: tuple[Correction, ...] = field(default=(), repr=False)  # with which its files were read

    def __post_init__(self) -> None:
        object.__setattr__(self, "series", tuple(map(Context().around, self.series)))

    def renamed(self, names: Mapping[str, str]) -> "Dataset":
        return replace(
            self,
            series=tuple(replace(series, name=names[series.name]) for series in self.series),
            unrolled=tuple(replace(days, name=names[days.name]) for days in self.unrolled),
            default=tuple(names[name] for name in self.default),
            parts=tuple((names[whole], tuple(names[part] for part in parts)) for whole, parts in self.parts),
            full_names=tuple(names.items()),
            origins={names[name]: origin for name, origin in self.origins.items()},
        )

    def origin(self, name: str) -> Origin:
        """Say where a series came from. A sample, which alone has a credit, gives its title in place of a file."""
        stored_name = self.bare(name).name if name in self else name
        return self.origins.get(stored_name) or Origin(self.title if self.credit else "")

    @cached_property
    def _by_name(self) -> dict[str, Series]:
        found = {series.name: series for series in self.series}
        return {full: found[short] for full, short in self.full_names if short in found} | found

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.series)

    def bare(self, name: str) -> Series:
        return self._by_name[name]

    def __getitem__(self, name: str) -> Series:
        series = self.bare(name)
        return self.context_of(series, self.neighbours.partner(series, "volume")).around(series)

    def context_of(self, series: Series, volume: Series | None) -> Context:
        if self.context is None:
            return self.neighbours.context(series, volume)
        return self.context if series.name == self.series[0].name else Context()

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __iter__(self) -> Iterator[str]:
        return (series.name for series in self.series)

    def __len__(self) -> int:
        return len(self.series)

    @cached_property
    def _hash(self) -> int:
        return hash((self.series, self.context))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        # Without the remembered hash, which holds only in this process.
        return Dataset, tuple(getattr(self, part.name) for part in fields(self))

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Dataset) and _content(self) == _content(other))

    def select(self, names: Sequence[str]) -> list[Series]:
        """Find series by name, in any letter case. A unit in brackets at the end may be left out."""
        short = index_by(self.series, lambda series: re.sub(r"\s*\([^()]*\)$", "", series.name).casefold())
        folded = {text: alike[0].name for text, alike in short.items() if len(alike) == 1}
        folded |= {name.casefold(): name for name in self._by_name}
        for name in names:
            if name.casefold() not in folded:
                some = ", ".join(list(self)[:_NAMES_SHOWN]) + (", ..." if len(self) > _NAMES_SHOWN else "")
                raise InputError(f"There is no series named {name}. Choose from: {some}")
        return [self[name if name in self else folded[name.casefold()]] for name in names]


def _content(dataset: Dataset) -> tuple[object, ...]:
    return (
        dataset.series,
        dataset.notes,
        dataset.title,
        dataset.credit,
        dataset.default,
        dataset.parts,
        dataset.unrolled,
        dataset.context,
        dataset.corrections,
    )
