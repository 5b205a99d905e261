"""What a scenario assumes. Periods are held as their labels, and amounts in the file's scale."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from forecasting.core.frozen import Frozen
from forecasting.planning.law import Schedules
from forecasting.series.keys import folded

LONGEST_EFFECT = 10**9  # days or months; far beyond any use, and within the 32 bits that pandas counts them in
Length = Annotated[int, Field(ge=0, le=LONGEST_EFFECT)]
Percent = Annotated[float, Field(ge=0, le=100)]
Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: [given] * bool(given) if isinstance(given, str) else given)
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
        """The size is the range's middle, unless given."""
        size = (low + high) / 2 if size is None else size
        return self.replace(size=size, below=max(size - min(low, high), 0), above=max(max(low, high) - size, 0))


class Effect(Change):
    """A change in percent that builds over `ramp`, lasts `duration` from its start, and fades over `recovery`.

    One that was measured in the past and one that a scenario assumes differ only in `measured`.
    """

    size: float = Field(ge=-100, le=1000)
    duration: Length | None = Field(None, ge=1)  # None is for good
    recovery: Length = 0
    unit: Literal["months", "days"] = "months"
    series: Names = ()  # those that it touches; empty for all
    measured: str = ""  # where and when, such as "Saratoga, 2017-02 to 2018-01"


class Opening(Change):
    """A new property. Its size is a mature year's, in currency whatever the file's scale. Its ramp is in months."""

    name: Annotated[str, _named("A new property")]
    size: float = Field(gt=0, le=1e15)
    opens_at: Percent = Field(60, title="the opening level")  # in percent of its mature level
    follows: str = Field(
        title="the series followed"
    )  # the series whose seasons it has, and its measure, game and group
    takes: tuple[tuple[str, Percent], ...] = Field((), title="what is taken from neighbours")  # of its own amount
    counted: bool = Field(True, title="counting it in totals")  # those that hold the series followed
    figures: str = Field("", title="its real figures")  # their series, if that is not named as it is

    @model_validator(mode="after")
    def _takes_no_more_than_it_has(self) -> Self:
        if (taken := sum(share for _, share in self.takes)) > 100 + 1e-9:
            raise ValueError(f"{self.name} would take {taken:g}% of its win from neighbours. Keep that within 100%.")
        return self


class Override(Frozen):
    """A typed value for one future period of a series, or of one of its drivers."""

    series: str
    period: str
    value: float
    driver: str = ""


def _distinct(openings: tuple[Opening, ...]) -> tuple[Opening, ...]:
    if len({folded(each.name) for each in openings}) < len(openings):
        raise ValueError("Another new property has that name. Choose a different one.")
    return openings


class Scenario(Frozen):
    name: Annotated[str, _named("A scenario")]
    effects: tuple[Effect, ...] = ()
    openings: Annotated[tuple[Opening, ...], AfterValidator(_distinct)] = ()
    overrides: tuple[Override, ...] = ()
    hold_change: float = 0.0  # in percentage points
    law: Schedules = Field((), title="the tax law")  # overrules the current law wherever it applies
    official: bool = Field(False, title="use as the official estimate")
    hold_start: date | None = Field(None, title="when it starts")  # None is always the first forecast period

    @property
    def changes(self) -> list[Effect | Opening]:
        return [*self.effects, *self.openings]

    def with_effect(self, effect: Effect | Opening) -> Self:
        """One that is named after its only effect says that it now has more."""
        outgrown = [each.name for each in self.changes] == [self.name]
        field = "effects" if isinstance(effect, Effect) else "openings"
        return self.replace(name=self.name + " and more" * outgrown, **{field: (*self.at(field), effect)})

    def with_swapped(self, at: int, *new: Effect | Opening) -> Self:
        """Of its effects and then its new properties. A scenario that is named after one is renamed with it."""
        changes = self.changes
        name = new[0].name if new and [each.name for each in changes] == [self.name] else self.name
        changes[at : at + 1] = new
        effects, openings = ([each for each in changes if isinstance(each, kind)] for kind in (Effect, Opening))
        return self.replace(name=name, effects=effects, openings=openings)

    def with_override(self, series: str, period: str, value: float | None, driver: str = "") -> Self:
        others = [old for old in self.overrides if (old.series, old.period, old.driver) != (series, period, driver)]
        added = [] if value is None else [Override(series=series, period=period, value=value, driver=driver)]
        return self.replace(overrides=others + added)


BASELINE = Scenario(name="Baseline")
