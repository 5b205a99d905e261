"""Something that a forecast left out or presumed. It travels with the forecast, to every page, export and command."""

from typing import NamedTuple


class Control(NamedTuple):
    """Where in the dashboard an assumption is changed."""

    page: str
    view: str = ""


class Assumption(NamedTuple):
    topic: str  # a word or two, such as "reopening"
    words: str  # whole sentences, with the size in them
    control: Control
    size: float | None = None  # the amount at stake, in the unit of the series that it is about
    series: str = ""  # within a total, the member that it is about
    confirms: str = ""  # the period of a doubted value, which the user can say is real

    def __str__(self) -> str:
        return f"{self.series}: {self.words}" if self.series else self.words
