"""Lists of names in a sentence."""

from collections.abc import Sequence

_MOST_LISTED = 3


def and_more(names: Sequence[str]) -> str:
    """As in "A", "A and B" or "A and 5 more"."""
    return " and ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1:,} more"


def in_a_list(names: Sequence[str]) -> str:
    """As in "A, B and C" or "A, B and 5 others"."""
    shown = list(names) if len(names) <= _MOST_LISTED else [*names[:2], f"{len(names) - 2:,} others"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
