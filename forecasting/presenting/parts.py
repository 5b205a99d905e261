"""What the workbook and the report are both made of."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple

import pandas as pd

_ADVICE = re.compile(r"(?<=\.) (Add|Change|Choose|Enter|Fill|Lengthen|Load|Mark|Set|Shorten|Try|Type|Use) .*")


class Plot(NamedTuple):
    """A workbook's own chart of some of a table's columns."""

    kind: Literal["line", "column", "bar"]
    along: str
    columns: Sequence[str]


class Table(NamedTuple):
    title: str
    rows: pd.DataFrame
    notes: Sequence[str] = ()
    totals: int = 0  # how many of the last rows
    plot: Plot | None = None


class Wide(NamedTuple):
    """A report's table of figures that are written already, set small to fit the page."""

    title: str
    cells: pd.DataFrame  # the first column names the rows
    strong: Sequence[int] = ()  # rows
    notes: Sequence[str] = ()


class Code(NamedTuple):
    text: str


def statement(message: object) -> str:
    """Remove a message's closing advice, which is for someone at the dashboard."""
    return _ADVICE.sub("", str(message))


def today() -> str:
    day = date.today()
    return f"{day.day} {day:%B %Y}"
