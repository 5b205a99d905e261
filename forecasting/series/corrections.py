"""What the analyst has said of a block of cells in a file. It is kept with the data, for the next edition."""

from typing import Literal, NamedTuple

# "dates" are a row or column of them, "dated by" is one cell, and "date" is typed.
Action = Literal["skip", "dates", "dated by", "date", "headings", "name"]


class Correction(NamedTuple):
    """The block is known by the words around it, without their dates, and never by its address."""

    action: Action
    sheet: str
    titles: tuple[str, ...]  # of its table
    headings: tuple[str, ...]
    rows: tuple[str, ...]  # by their labels; none means all
    columns: tuple[str, ...]  # by their headings; none means all
    text: str = ""  # the name or the date
    twin: int = 0  # among tables with the very same titles and headings
    checksum: int | None = None  # of the table's figures, if it holds for one edition only

    def __str__(self) -> str:
        said = {
            "skip": "Skip",
            "dates": "Dates from",
            "dated by": "One date, from",
            "date": f"The date {self.text} for",
            "headings": "Headings from",
            "name": f"The name “{self.text}” for",
        }[self.action]
        parts = [_few(noun, keys) for noun, keys in (("row", self.rows), ("column", self.columns)) if keys]
        title = next(filter(None, self.titles), self.sheet)
        return f"{said} {' of '.join([*parts, f'the table “{title}”' if title else 'the table'])}"


def _few(noun: str, keys: tuple[str, ...]) -> str:
    first = keys[0].rpartition("#")[0].rstrip(":")
    return f"{len(keys):,} {noun}s" if len(keys) > 1 else f"the {noun} “{first}”" if first else f"a {noun}"
