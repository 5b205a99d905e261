"""Tax schedules, and which of them a source is under. Amounts are in currency, whatever the file's scale."""

from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from forecasting.core.caching import remembered
from forecasting.core.frozen import Frozen
from forecasting.series.keys import Keys, folded


class Bracket(Frozen):
    above: float = Field(0, ge=0)  # of the fiscal year's taxable win so far
    rate: float = Field(ge=0, le=100)


def _rising(brackets: tuple[Bracket, ...]) -> tuple[Bracket, ...]:
    if len({bracket.above for bracket in brackets}) < len(brackets):
        raise ValueError("Two brackets of one schedule start at the same amount. Change one.")
    return tuple(sorted(brackets, key=lambda bracket: bracket.above))


class Schedule(Frozen):
    applies_to: str = ""  # one of a source's `targets`; empty for all
    start: str = Field("", pattern=r"^([0-9]{4}-(0[1-9]|1[0-2]))?$")  # a month; empty for always
    brackets: Annotated[tuple[Bracket, ...], AfterValidator(_rising)] = Field(min_length=1)
    apart: bool = False  # each of a property's games climbs the brackets alone
    deducts: tuple[str, ...] = ()  # series, such as promotional credits
    allowance: float = Field(0, ge=0, le=100)  # the percentage of win that is not taxed

    @property
    def is_flat(self) -> bool:
        return self.brackets[-1].above == 0

    @property
    def subject(self) -> tuple[str, str]:
        return matching(self.applies_to), self.start

    @property
    def terms(self) -> str:
        """The schedule in words, such as "5%, 10% above 1,000,000, from 2027-01"."""
        words = [
            f"{bracket.rate:g}% above {bracket.above:,.0f}" if bracket.above else f"{bracket.rate:g}%"
            for bracket in self.brackets
        ]
        deducted = [*self.deducts, f"{self.allowance:g}% of win"] if self.allowance else self.deducts
        if self.apart:
            words.append("each game apart")
        if deducted:
            words.append(f"less {' and '.join(deducted)}")
        if self.start:
            words.append(f"from {self.start}")
        return ", ".join(words)


def _distinct(schedules: tuple[Schedule, ...]) -> tuple[Schedule, ...]:
    if len({schedule.subject for schedule in schedules}) < len(schedules):
        raise ValueError("Two schedules apply to the same thing from the same month. Change one.")
    return tuple(sorted(schedules, key=lambda schedule: schedule.subject))


Schedules = Annotated[tuple[Schedule, ...], AfterValidator(_distinct)]


def matching(target: str) -> str:
    """Return what must agree for two spellings to be one, as with “Rivers, slots” and “rivers / Slots”."""
    return folded(target.replace(",", " ").replace("/", " "))


def target(owner: str, game: str) -> str:
    return ", ".join(filter(None, (owner, game)))


@remembered(4096)
def targets(name: str, keys: Keys) -> dict[str, str]:
    """Return what a schedule for this source may apply to, the most specific first, each under its `matching` form."""
    words = keys.game.split()
    games = [" ".join(words[first:]) for first in range(len(words))]  # online sports, and then sports
    of_property = [target(keys.property, game) for game in games if keys.property]
    of_group = [target(keys.group, game) for game in games if keys.group]
    found = filter(None, [*of_property, name, keys.property, *of_group, *games, keys.group])
    return {matching(text): text for text in (*found, "")}


class Law(NamedTuple):
    """Sets of schedules, each of which overrules the later ones wherever it applies."""

    proposed: tuple[Schedule, ...] = ()  # a scenario's
    current: tuple[Schedule, ...] = ()
    effective: tuple[Schedule, ...] = ()  # the rates that the file's tax paid comes to

    def of(self, name: str, keys: Keys) -> list[Schedule]:
        """List a source's schedules. In any month, the first of them that has begun is in force."""
        found = []
        for layer in map(_latest_first, self):
            found += [schedule for text in targets(name, keys) for schedule in layer.get(text, ())]
        return found


@remembered(32)
def _latest_first(schedules: tuple[Schedule, ...]) -> dict[str, list[Schedule]]:
    by_target: dict[str, list[Schedule]] = {}
    for schedule in sorted(schedules, key=lambda schedule: schedule.start, reverse=True):
        by_target.setdefault(matching(schedule.applies_to), []).append(schedule)
    return by_target


def in_force(schedules: list[Schedule], month: str) -> Schedule | None:
    return next((schedule for schedule in schedules if schedule.start <= month), None)
