"""Lists of names in a sentence."""

from collections.abc import Sequence

_MOST_LISTED = 3


def and_more(names: Sequence[str]) -> str:
    """Name one or two, or else the first and a count: "A", "A and B" or "A and 5 more"."""
    return " and ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1:,} more"


def with_and(words: Sequence[str]) -> str:
    """Join all the words, as in "A, B, C and D"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def in_a_list(names: Sequence[str]) -> str:
    """Name up to three, or else two and a count: "A, B and C" or "A, B and 5 others"."""
    return with_and(names if len(names) <= _MOST_LISTED else [*names[:2], f"{len(names) - 2:,} others"])
