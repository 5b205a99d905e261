"""What a scenario assumes. Periods are held as their labels, and amounts in the file's scale."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Literal, Self

import pandas as pd
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from forecasting.analysis.law import Schedules
from forecasting.core.frozen import Frozen
from forecasting.market.totals import Subject, Total
from forecasting.series.keys import folded

LONGEST_EFFECT = 10**9  # days or months; far beyond any use, and within the 32 bits that pandas counts them in
Length = Annotated[int, Field(ge=0, le=LONGEST_EFFECT)]
Percent = Annotated[float, Field(ge=0, le=100)]
# The series and totals whose sources a change reaches. None at all means every win and volume.
Reach = Annotated[
    tuple[Subject, ...], BeforeValidator(lambda given: [given] if isinstance(given, str | Total) else given)
]


def _named(what: str) -> AfterValidator:
    def checked(name: str) -> str:
        if not name.strip():
            raise ValueError(f"{what} needs a name. Type one.")
        return name.strip()

    return AfterValidator(checked)


class Change(Frozen):
    """Something that starts on a day and builds to its `size`, which may be uncertain."""

    name: str
    start: date
    size: float
    below: float = Field(0, ge=0)  # how far the size's 80% range reaches each way
    above: float = Field(0, ge=0)
    ramp: Length = 0

    @property
    def range_80(self) -> tuple[float, float]:
        return self.size - self.below, self.size + self.above

    def with_range(self, low: float, high: float, size: float | None = None) -> Self:
        """Set the 80% range. The size becomes the range's middle, unless it is given."""
        size = (low + high) / 2 if size is None else size
        return self.replace(size=size, below=max(size - min(low, high), 0), above=max(max(low, high) - size, 0))


class Effect(Change):
    """A change in percent that builds over `ramp`, lasts `duration` from its start, and fades over `recovery`.

    It moves volume and win alike. One that was measured and one that is assumed differ only in `measured`.
    """

    size: float = Field(ge=-100, le=1000)
    duration: Length | None = Field(None, ge=1)  # None is for good
    recovery: Length = 0
    unit: Literal["months", "days"] = "months"
    series: Reach = Field((), title="what it applies to")
    measured: str = ""  # where and when, such as "Saratoga, 2017-02 to 2018-01"


class HoldChange(Change):
    """A lasting change of hold, in percentage points. It moves win, and leaves volume as it is."""

    size: float = Field(ge=-100, le=100)
    series: Reach = Field((), title="what it applies to")


class Opening(Change):
    """A new property. Its size is a mature year's, in currency whatever the file's scale. Its ramp is in months."""

    name: Annotated[str, _named("A new property")]
    size: float = Field(0, ge=0, le=1e15)  # 0 until it is given, and then it changes nothing
    opens_at: Percent = Field(60, title="the opening level")  # in percent of its mature level
    follows: str = Field(title="the series followed")  # it has that series' seasons, measure and hold
    game: str | None = None  # None is that of the series followed
    group: str = ""  # one of the keys' groups, or a total column that will hold it
    takes: tuple[tuple[str, Percent], ...] = Field((), title="what is taken from neighbours")  # of its own amount
    counted: bool = Field(True, title="counting it in totals")  # False for a rival outside the data
    figures: str = Field("", title="its real figures")  # their series, if that is not named as it is

    @model_validator(mode="after")
    def _takes_no_more_than_it_has(self) -> Self:
        if (taken := sum(share for _, share in self.takes)) > 100 + 1e-9:
            raise ValueError(f"{self.name} would take {taken:g}% of its win from neighbours. Keep that within 100%.")
        return self


AnyChange = Effect | HoldChange | Opening


class Override(Frozen):
    """A typed value for one future period of a series or a total, or of one of its drivers."""

    series: Subject
    period: str
    value: float
    driver: str = ""


class Growth(Frozen):
    """A driver's growth on the year before, in percent, in place of what the baseline assumes."""

    driver: str
    year: int
    percent: float = Field(gt=-100)


def _distinct(openings: tuple[Opening, ...]) -> tuple[Opening, ...]:
    if len({folded(opening.name) for opening in openings}) < len(openings):
        raise ValueError("Another new property has that name. Choose a different one.")
    return openings


class Scenario(Frozen):
    name: Annotated[str, _named("A scenario")]
    effects: tuple[Effect, ...] = ()
    holds: tuple[HoldChange, ...] = ()
    openings: Annotated[tuple[Opening, ...], AfterValidator(_distinct)] = ()
    overrides: tuple[Override, ...] = ()
    growth: tuple[Growth, ...] = Field((), title="the drivers' growth")
    law: Schedules = Field((), title="the tax law")  # overrules the current law wherever it applies
    official: bool = Field(False, title="use as the official estimate")

    @property
    def changes(self) -> list[AnyChange]:
        return [*self.effects, *self.holds, *self.openings]

    def with_changes(self, changes: Sequence[AnyChange]) -> Self:
        return self.replace(
            effects=[change for change in changes if isinstance(change, Effect)],
            holds=[change for change in changes if isinstance(change, HoldChange)],
            openings=[change for change in changes if isinstance(change, Opening)],
        )

    @property
    def _is_named_after_its_change(self) -> bool:
        return [change.name for change in self.changes] == [self.name]

    def with_effect(self, change: AnyChange) -> Self:
        """Add a change. A scenario that is named after its only change says that it now has more."""
        name = f"{self.name} and more" if self._is_named_after_its_change else self.name
        return self.with_changes([*self.changes, change]).replace(name=name)

    def with_swapped(self, position: int, *new: AnyChange) -> Self:
        """Replace or remove one of its `changes`. A scenario that is named after it is renamed with it."""
        changes = self.changes
        changes[position : position + 1] = new
        name = new[0].name if new and self._is_named_after_its_change else self.name
        return self.with_changes(changes).replace(name=name)

    def with_override(self, series: Subject, period: str, value: float | None, driver: str = "") -> Self:
        others = [old for old in self.overrides if (old.series, old.period, old.driver) != (series, period, driver)]
        added = [] if value is None else [Override(series=series, period=period, value=value, driver=driver)]
        return self.replace(overrides=others + added)

    def later_by(self, months: int) -> Self:
        """Start every change so many months later."""
        moved = [change.replace(start=months_after(change.start, months)) for change in self.changes]
        return self.with_changes(moved)


def months_after(day: date, months: int) -> date:
    return (pd.Timestamp(day) + pd.DateOffset(months=months)).date()


BASELINE = Scenario(name="Baseline")
