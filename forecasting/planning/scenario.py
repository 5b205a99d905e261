"""What a scenario assumes. Periods are held as their labels, and amounts in the file's scale."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field

from forecasting.core.frozen import Frozen
from forecasting.planning.law import Schedules

LONGEST_EFFECT = 10**9  # days or months; far beyond any use, and within the 32 bits that pandas counts them in
Length = Annotated[int, Field(ge=0, le=LONGEST_EFFECT)]


class Effect(Frozen):
    """A change in percent that builds over `ramp`, lasts `duration` from its start, and fades over `recovery`."""

    name: str
    start: date
    size: float = Field(ge=-100, le=1000)
    ramp: Length = 0
    duration: Length | None = Field(None, ge=1)  # None is for good
    recovery: Length = 0
    unit: Literal["months", "days"] = "months"
    series: str = ""  # the one property that it touches; empty for all


class Override(Frozen):
    """A typed value for one future period of a series, or of one of its drivers."""

    series: str
    period: str
    value: float
    driver: str = ""


def _named(name: str) -> str:
    if not name.strip():
        raise ValueError("A scenario needs a name. Type one.")
    return name.strip()


class Scenario(Frozen):
    name: Annotated[str, AfterValidator(_named)]
    effects: tuple[Effect, ...] = ()
    overrides: tuple[Override, ...] = ()
    hold_change: float = 0.0  # in percentage points
    law: Schedules = Field((), title="the tax law")  # overrules the current law wherever it applies
    official: bool = Field(False, title="use as the official estimate")

    def with_effect(self, effect: Effect) -> Self:
        """One that is named after its only effect says that it now has more."""
        outgrown = [each.name for each in self.effects] == [self.name]
        return self.replace(name=f"{self.name} and more" if outgrown else self.name, effects=(*self.effects, effect))

    def with_override(self, series: str, period: str, value: float | None, driver: str = "") -> Self:
        others = [old for old in self.overrides if (old.series, old.period, old.driver) != (series, period, driver)]
        added = [] if value is None else [Override(series=series, period=period, value=value, driver=driver)]
        return self.replace(overrides=others + added)


BASELINE = Scenario(name="Baseline")
