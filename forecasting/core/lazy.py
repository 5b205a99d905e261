"""Heavy libraries are imported on first use, so that the first page and the quick commands do not wait for them."""

from importlib import import_module
from threading import RLock
from typing import Any

# One import at a time: two threads entering a package with circular imports can each see it half loaded.
_importing = RLock()


class LazyModule:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        with _importing:
            value = getattr(import_module(self._name), attribute)
        setattr(self, attribute, value)
        return value


holidays = LazyModule("holidays")
kalman = LazyModule("forecasting.structural.model.kernel")
kernel = LazyModule("forecasting.arima.kernel")
lapack = LazyModule("scipy.linalg.lapack")
linalg = LazyModule("scipy.linalg")
optimize = LazyModule("scipy.optimize")
signal = LazyModule("scipy.signal")
smoothing_kernel = LazyModule("forecasting.models.smoothing_kernel")
special = LazyModule("scipy.special")
stattools = LazyModule("statsmodels.tsa.stattools")
weighing = LazyModule("forecasting.structural.model.weighing")
