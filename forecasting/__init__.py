"""Floorcast: forecasts of casino revenue.

Names load on first use, so that the command line starts without importing the statistics libraries.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "InputError": "core.errors",
    "Series": "series",
    "Status": "series.status",
    "Unit": "series.units",
    "total": "series.totals",
    "read": "reading",
    "Advisor": "models",
    "AutoSarima": "models",
    "Combination": "models",
    "Ets": "models",
    "Theta": "models",
    "SarimaAverage": "models",
    "MovingAverage": "models",
    "Naive": "models",
    "NeuralNetwork": "models",
    "Sarima": "models",
    "SeasonalNaive": "models",
    "backtest": "evaluation.backtest",
    "compare": "evaluation.holdout",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
