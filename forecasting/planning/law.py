"""Tax schedules, and which of them a source is under. Amounts are in currency, whatever the file's scale."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, Field

from forecasting.core.caching import cached_property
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


def _distinct(schedules: tuple[Schedule, ...]) -> tuple[Schedule, ...]:
    if len({each.subject for each in schedules}) < len(schedules):
        raise ValueError("Two schedules apply to the same thing from the same month. Change one.")
    return tuple(sorted(schedules, key=lambda each: each.subject))


Schedules = Annotated[tuple[Schedule, ...], AfterValidator(_distinct)]


def matching(target: str) -> str:
    """What must agree for two spellings to be one, as with “Rivers, slots” and “rivers / Slots”."""
    return folded(target.replace(",", " ").replace("/", " "))


def target(owner: str, game: str) -> str:
    return ", ".join(filter(None, (owner, game)))


@lru_cache(maxsize=4096)
def targets(name: str, keys: Keys) -> dict[str, str]:
    """What a schedule for this source may apply to, the most specific first, each under its `matching` form."""
    words = keys.game.split()
    games = [" ".join(words[at:]) for at in range(len(words))]  # online sports, and then sports
    of_property, of_group = ([target(each, game) for game in games if each] for each in (keys.property, keys.group))
    found = filter(None, [*of_property, name, keys.property, *of_group, *games, keys.group])
    return {matching(each): each for each in (*found, "")}


@dataclass(frozen=True)
class Law:
    """Sets of schedules, each of which overrules the later ones wherever it applies."""

    layers: tuple[tuple[Schedule, ...], ...]

    @cached_property
    def schedules(self) -> list[Schedule]:
        return [each for layer in self.layers for each in layer]

    @cached_property
    def _latest_first(self) -> list[dict[str, list[Schedule]]]:
        indexes: list[dict[str, list[Schedule]]] = [{} for _ in self.layers]
        for index, layer in zip(indexes, self.layers, strict=True):
            for each in sorted(layer, key=lambda each: each.start, reverse=True):
                index.setdefault(matching(each.applies_to), []).append(each)
        return indexes

    def of(self, name: str, keys: Keys) -> list[Schedule]:
        """In any month, the first of these that has begun is in force."""
        return [each for index in self._latest_first for own in targets(name, keys) for each in index.get(own, ())]


def in_force(schedules: list[Schedule], month: str) -> Schedule | None:
    return next((each for each in schedules if each.start <= month), None)
