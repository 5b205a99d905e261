"""What an analysis keeps of its past: the files that it was read from, and the forecasts that it issued."""

from datetime import date
from typing import Literal

from forecasting.analysis.settings import Tuning
from forecasting.core.frozen import Frozen
from forecasting.market.edits import Edits
from forecasting.market.totals import Subject
from forecasting.reading import File
from forecasting.reading.options import ReadOptions

# How files join the data before them: the later edition wins, their figures win, or their series stand apart.
Role = Literal["continues", "overrules", "beside"]


class Upload(Frozen):
    """Files that were read together."""

    files: tuple[File, ...]
    options: ReadOptions = ReadOptions()
    role: Role = "continues"

    @property
    def title(self) -> str:
        return self.files[0][0] + (f" and {len(self.files) - 1} more" if len(self.files) > 1 else "")


class Issued(Frozen):
    """A forecast as it stood when newer data came, with the last actual values of that time."""

    series: Subject
    cutoff: str
    actuals: tuple[float | None, ...]
    forecast: tuple[float, ...]
    lower_80: tuple[float, ...]
    upper_80: tuple[float, ...]
    # None is unknown: format 1 kept none of these.
    kept_on: date | None = None
    method: str | None = None
    description: str | None = None  # of the model as fitted
    tuning: Tuning | None = None
    edits: tuple[Edits, ...] | None = None


class Batch(Frozen):
    """The forecasts kept at one update. It never changes, so it is stored once."""

    forecasts: tuple[Issued, ...]

    def __hash__(self) -> int:
        return hash(self.forecasts[:1])  # an analysis is a cache key, and may hold thousands
