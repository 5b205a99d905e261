"""What is known of one series while its keys are guessed, and what its headings say by themselves."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, Self

from forecasting.reading.meaning.headings import LEVELS, identity
from forecasting.reading.meaning.vocabulary import FOOTFALL, Said, read_heading
from forecasting.series import Series
from forecasting.series.keys import Role
from forecasting.series.units import Kind


class Setting(NamedTuple):
    """What a file says of a series, besides its name."""

    heading: str = ""  # one that all the series of its table share
    titles: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Guess:
    series: Series
    levels: tuple[Said, ...]  # what each part of its name says, outermost first
    shared: Said  # what its table's one heading says
    titles: tuple[str, ...]
    size: float  # of its last year, in whole units
    own_level: int = -1  # which of the levels is its own heading, counted from the end
    kind: Kind = "other"
    is_told: bool = False  # a heading or a cell's format gives its measure
    is_taxed: bool = False  # a tax in the file is a fixed share of it
    property: str = ""
    game: str = ""
    group: str = ""
    role: Role = "plain"
    reasons: tuple[str, ...] = ()

    def because(self, reason: str, **keys: Any) -> Self:
        return replace(self, reasons=(*self.reasons, reason), **keys)

    def says_total(self) -> bool:
        return any(level.total for level in self.levels)

    def is_takings(self) -> bool:
        """Whether it is money staked or won, and no budget or average."""
        is_footfall = any(level.game in FOOTFALL for level in (self.shared, *self.levels))
        return self.kind in ("volume", "win") and not is_footfall and self.role != "derived"

    def reason(self) -> str:
        text = "; ".join(self.reasons)
        return f"{text[:1].upper()}{text[1:]}."


def first_guesses(members: Sequence[Series], settings: Mapping[str, Setting]) -> list[Guess]:
    """Read the headings of the series of one subject."""
    names = [series.name.split(LEVELS) for series in members]
    said = _with_whole_brands({text: read_heading(text) for text in {text for name in names for text in name}})
    by_level = texts_by_level(names)
    measures = {level: sum(bool(said[text].kind) for text in texts) for level, texts in by_level.items()}
    own_level = max(measures, key=lambda level: (measures[level], level))
    read_shared = cache(read_heading)
    guesses = []
    for series, name in zip(members, names, strict=True):
        heading, titles = settings.get(series.name, Setting())
        levels = tuple(said[text] for text in name)
        its_level = own_level if measures[own_level] > 1 and -own_level <= len(name) else -1
        guesses.append(Guess(series, levels, read_shared(heading), titles, series.last_year, its_level))
    return guesses


def texts_by_level(names: Sequence[Sequence[str]]) -> dict[int, set[str]]:
    """Return the distinct headings at each level of the names. The innermost level is -1."""
    found = defaultdict(set)
    for name in names:
        for level, text in enumerate(name, -len(name)):
            found[level].add(text)
    return found


def _with_whole_brands(headings: dict[str, Said]) -> dict[str, Said]:
    """Keep a brand such as "Rush Street Interactive" whole among plain names, unless "Rush Street" is there too."""
    uses = Counter(identity(said.name) for said in headings.values() if said.name)
    names = {
        text: said for text, said in headings.items() if said.name and not (said.kind or said.total or said.derived)
    }
    with_game = [text for text, said in names.items() if said.game]
    if 2 * len(with_game) >= len(names):
        return headings
    return headings | {text: Said(name=text) for text in with_game if uses[identity(names[text].name)] == 1}
