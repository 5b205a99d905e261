"""Whose figures a series holds, and how it stands to the others. What it measures is its unit's `kind`."""

from typing import Literal, NamedTuple

Role = Literal["plain", "total", "derived"]  # derived: an average, last year's figures, a budget


class Keys(NamedTuple):
    """Guessed once on reading, and editable. Nothing after the reader looks for meaning in a name."""

    property: str = ""  # empty in a file that is all about one
    game: str = ""  # empty for all games together
    group: str = ""
    role: Role = "plain"


def is_within(game: str, wider: str) -> bool:
    """Every game is within all games, and "online sports" is within "sports"."""
    return game != wider and (not wider or game.endswith(f" {wider}"))


def folded(text: str) -> str:
    """What must match for two spellings to name one property, game or group."""
    return " ".join(text.casefold().split())
