"""Tables as people read them: titles for column names, money as $2.89B, percentages with their sign."""

from math import floor, log10

import numpy as np
import pandas as pd

from forecasting.presenting.columns import (
    DIFFERENCES,
    column_title,
    for_people,
    holds,
    is_signed,
    unit_caption,
    units_of,
)
from forecasting.presenting.html import to_html
from forecasting.series.units import DIGITS, Unit, digits_to_show, magnitude


def written(value: float, name: str, unit: Unit, digits: int = DIGITS) -> str:
    """Format a number as suits the column of that name."""
    if pd.isna(value):
        return "n/a"
    match holds(name):
        case "ratio":
            return f"{value:.2f}" if name != "p_value" else "< 0.001" if value < 0.001 else f"{value:.3f}"
        case "share":
            return f"{value:.0%}"
        case "squared":
            return f"{value * unit.scale**2:.3g}"
        case "percent":
            places = 2 if "mape" in name else 0 if "chance" in name or "coverage" in name else 1
            sign = "+" if round(value, places) and is_signed(name) else ""
            return f"{value:{sign}z.{places}f}%"
    if unit.suffix:
        return f"{value:z.2f}{unit.suffix}"
    if name.startswith(DIFFERENCES):
        return f"+{unit.format(value)}" if value > 0 else unit.format(value)
    return unit.format(value, digits)


def _column(values: pd.Series, name: str, units: list[Unit], digits: int) -> list[str]:
    """Format a column. Amounts of one unit share a letter and decimals, which are chosen for the middle one."""
    unit = units[0]
    sizes = values[values.abs() > 0].abs() * unit.scale
    if holds(name) != "amount" or len(set(units)) > 1 or unit.suffix or len(sizes) < 2:
        return [written(value, name, row_unit, digits) for value, row_unit in zip(values, units, strict=True)]
    is_difference, middle = name.startswith(DIFFERENCES), sizes.quantile(interpolation="lower")
    digits = DIGITS if is_difference else digits
    size, letter = magnitude(middle if digits == DIGITS else middle / 10)
    for_middle, for_smallest = (digits - 1 - floor(log10(middle / size)), -floor(log10(sizes.min() / size)))
    places = max(for_middle, min(for_smallest, for_middle + 2), 0)

    def amount(value: float) -> str:
        if pd.isna(value) or not value:
            return unit.format(value)
        sign = "-" if value < 0 else "+" if is_difference else ""
        return f"{sign}{unit.prefix}{abs(value) * unit.scale / size:,.{places}f}{letter}"

    return list(map(amount, values))


def _digits(table: pd.DataFrame) -> int:
    """Count the digits needed to show, in every row, two figures of its difference and one of its range's width."""
    gaps = [(table[name], 2) for name in DIFFERENCES if name in table]
    gaps += [(table.upper_80 - table.lower_80, 1)] if "upper_80" in table else []
    amounts = [name for name in table.select_dtypes(float) if holds(name) == "amount"]
    sizes = table[amounts].abs().max(axis=1)
    needed = (digits_to_show(*pair, figures) for gap, figures in gaps for pair in zip(sizes, gap, strict=True))
    return max(needed, default=DIGITS)


def readable(table: pd.DataFrame, title: str, totals: int = 0) -> str:
    """Write a table as HTML, under its title and its unit. The last rows may be `totals`."""
    units, digits, cells, figures = units_of(table), _digits(table), {}, set()
    for name, column in for_people(table).items():
        heading = column_title(name, *units)
        cells[heading] = column.tolist()
        if column.dtype.kind == "f" and len(table):
            texts = _column(column, name, list(table.unit), digits)
            is_blank = column.isna().to_numpy() & (np.arange(len(table)) >= len(table) - totals)
            cells[heading] = np.where(is_blank, "", texts).tolist()
        if column.dtype.kind == "f" or name == "forecasts":
            figures.add(heading)
    has_amounts = any(holds(name) in ("amount", "squared") for name in table.select_dtypes("number"))
    caption = " · ".join([title, *filter(None, dict.fromkeys(map(unit_caption, units if has_amounts else ())))])
    return to_html(pd.DataFrame(cells, dtype=object), figures, title, caption, totals)
