from typing import Literal

from pydantic import Field

from forecasting.core.frozen import Frozen
from forecasting.series.corrections import Correction


class ReadOptions(Frozen):
    """Overrides for the reader. Whatever is None is worked out from the file."""

    sheet: str | None = None
    header_row: int | None = Field(None, ge=1)  # as a spreadsheet numbers it
    date_column: str | None = None  # its heading or its letter
    day_first: bool | None = None
    decimal: Literal[".", ","] | None = None
    monthly: bool = False  # roll days and weeks up to months
    corrections: tuple[Correction, ...] = ()  # made by pointing at cells
