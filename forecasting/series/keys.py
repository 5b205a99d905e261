"""Whose figures a series holds, and how it stands to the others. What it measures is its unit's `kind`."""

from typing import Literal, NamedTuple

Role = Literal["plain", "total", "derived"]  # derived: an average, last year's figures, a budget


class Keys(NamedTuple):
    """Whose figures a series holds. They are guessed once on reading, and nothing later looks for meaning in a name."""

    property: str = ""  # empty in a file that is all about one
    game: str = ""  # empty for all games together
    group: str = ""
    role: Role = "plain"


def is_within(game: str, wider: str) -> bool:
    """Whether one game is part of another. Every game is within all games, and "online sports" is within "sports"."""
    return game != wider and (not wider or game.endswith(f" {wider}"))


def folded(text: str) -> str:
    """Reduce a name to what must match for two spellings to be one property, game or group."""
    return " ".join(text.casefold().split())
