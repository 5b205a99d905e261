"""Tables as people read them: titles for column names, money as $2.89B, percentages with their sign."""

import pandas as pd

from forecasting.evaluation.metrics import METRICS
from forecasting.reporting.tables.html import to_html
from forecasting.series.units import Unit

_SIGNED = ("growth", "difference", "miss", "bias")


def is_percent(name: str) -> bool:
    return name.endswith("_percent") or name in ("mape", "smape")


def column_title(name: str) -> str:
    """lower_80 reads "Lower 80%"."""
    title = METRICS.get(name, name[:1].upper() + name[1:].removesuffix("_percent").replace("_", " "))
    return title + (" (%)" if is_percent(name) else "%" if name.endswith(("_80", "_95")) else "")


def written(value: float, name: str, unit: Unit) -> str:
    """A number from the column of that name."""
    if pd.isna(value):
        return "n/a"
    if name in ("mape", "smape", "mase", "p_value"):
        return f"{value:.2f}" + "%" * is_percent(name)
    if is_percent(name) and name.startswith(_SIGNED) and value:
        return f"{value:+z.1f}%"
    if is_percent(name):
        return f"{value:.{0 if 'chance' in name else 1}f}%"
    return f"{value * unit.scale**2:.2e}" if name == "mse" else unit.format(value)


def readable(table: pd.DataFrame, unit: Unit, alt: str = "") -> str:
    """As HTML."""
    cells, figures = {}, set()
    for name, column in table.items():
        title = column_title(name).removesuffix("" if name == "difference_percent" else " (%)")
        cells[title] = column.tolist()
        if column.dtype.kind == "f":
            cells[title] = [written(value, name, unit) for value in cells[title]]
            figures.add(title)
    return to_html(pd.DataFrame(cells, dtype=object), figures, alt)
