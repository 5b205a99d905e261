"""What a result table's columns hold and are called, on every page and in every file.

A table with amounts has a column `unit` that holds each row's `Unit`, so no figure is shown under another's label.
"""

from collections.abc import Callable
from typing import Literal, TypeVar

import numpy as np
import pandas as pd

from forecasting.core.errors import InputError
from forecasting.evaluation.metrics import METRICS
from forecasting.models.lineup import title_of
from forecasting.series import Series
from forecasting.series.periods import labels
from forecasting.series.units import Unit

Holds = Literal["amount", "squared", "percent", "share", "ratio"]  # 81% is 81 as a percent, and 0.81 as a share
Subject = TypeVar("Subject")
DIFFERENCES = ("difference", "variance", "change", "surprise")
_HOLDS: dict[str, Holds] = {
    "mse": "squared",
    "mape": "percent",
    "smape": "percent",
    "backtest_mape": "percent",
    "holdout_mape": "percent",
    "probability": "share",
    "mase": "ratio",
    "p_value": "ratio",
}
_TITLES = METRICS | {
    "backtest_mape": "Backtest",
    "backtest_mae": "Backtest",
    "holdout_mape": "Holdout",
    "holdout_mae": "Holdout",
    "error": "Average miss",
    "coverage_80_percent": "Inside 80% range",
    "coverage_95_percent": "Inside 95% range",
    "forecasts": "Forecasts scored",
    "p_value": "p-value",
    "surprise": "Actuals against assumed",
    "range_80": "80% range",
    "difference_percent": "Difference (%)",
    "chance_percent": "Chance of meeting it",
    "budget_chance_percent": "Chance of meeting budget",
    "variance_from_volume": "From volume",
    "variance_from_hold": "From hold",
    "change_in_volume": "Volume",
    "change_in_win": "Win",
    "change_in_tax": "Tax",
    "error_percent": "Miss",
    "last_year_error_percent": "Miss of “same as last year”",
    "variance_other": "Other",
    "variance_percent": "Variance (%)",
    "seasonal_naive_percent": "Seasonal naive's error",
}
_WITH_MEASURE = {"forecast": "Forecast {}", "next_year": "Next year's {}", "value": "{}"}


def in_unit(table: pd.DataFrame, unit: Unit) -> pd.DataFrame:
    return table.assign(unit=pd.Categorical.from_codes(np.zeros(len(table), int), [unit]))


def units_of(table: pd.DataFrame) -> list[Unit]:
    return list(table.unit.unique()) if "unit" in table else []


def unit_caption(unit: Unit, scaled: bool = False) -> str:
    """Caption a table with its unit. Amounts of no one measure, such as a scenario's costs, have only a currency."""
    if unit.kind == "other" and (unit.currency or not scaled):
        return unit.denomination if scaled else unit.currency
    return unit.label(scaled)


def with_unit_words(table: pd.DataFrame) -> pd.DataFrame:
    """Replace the column of units with two of text, `measure` and `unit`."""
    if "unit" not in table:
        return table
    codes, units = pd.factorize(table.unit.array)
    worded = table.assign(unit=np.array([unit.denomination or "units" for unit in units], object)[codes])
    worded.insert(table.columns.get_loc("unit"), "measure", np.array([unit.kind for unit in units], object)[codes])
    return worded


def for_people(table: pd.DataFrame, unit_words: bool = False) -> pd.DataFrame:
    """Give methods their titles, and put the units in words or drop them."""
    plain = with_unit_words(table) if unit_words else table.drop(columns="unit", errors="ignore")
    return plain.assign(method=plain.method.map(title_of)) if "method" in plain else plain


def holds(name: str) -> Holds:
    """Say what kind of figure a column of floats holds, going by its name."""
    return _HOLDS.get(name, "percent" if name.endswith("_percent") else "amount")


def is_signed(name: str) -> bool:
    return name.startswith(
        ("growth", "miss", "error_percent", "last_year_error", "bias", "assumed_percent", "seen_percent", *DIFFERENCES)
    )


def column_title(name: str, *units: Unit) -> str:
    """Turn a column's name into a heading: lower_80 is "Lower 80%", and the forecast of a tax "Forecast tax"."""
    if name in _WITH_MEASURE and len({unit.kind for unit in units}) == 1:
        return _WITH_MEASURE[name].format(units[0].measure).capitalize()
    words = name[:1].upper() + name[1:].removesuffix("_percent").replace("_", " ")
    return _TITLES.get(name, f"{words}%" if name.endswith(("_80", "_95")) else words)


def named(series: Series, table: pd.DataFrame) -> pd.DataFrame:
    """Add the series' name as the first column and its unit as the last, and write periods as labels."""
    result = in_unit(table, series.unit)
    for name, dtype in zip(table.columns, table.dtypes, strict=True):
        if isinstance(dtype, pd.PeriodDtype):
            result[name] = labels(pd.PeriodIndex(table[name]))
    result.insert(0, "series", series.name)
    return result


def or_reason(table: Callable[[Subject], pd.DataFrame], subject: Subject) -> pd.DataFrame:
    """Make the table, or say why it cannot be made."""
    try:
        return table(subject)
    except InputError as error:
        return pd.DataFrame({"not available": [str(error)]})
