"""Opens a saved analysis' series for use from Python."""

from os import PathLike
from pathlib import Path

from forecasting.saving.file import loads
from forecasting.series import Series


def saved_series(path: str | PathLike[str]) -> Series:
    """Return the series or total that was in view, with its events, drivers and corrections."""
    return loads(Path(path).name, Path(path).read_bytes()).series
