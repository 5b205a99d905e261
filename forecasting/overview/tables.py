"""A dataset at a glance: a row a series."""

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.core.arrays import interpolate
from forecasting.core.caching import remembered
from forecasting.presenting.columns import named
from forecasting.series import Series
from forecasting.series.dataset import Dataset
from forecasting.series.periods import label

_SPARK_POINTS = 48


@remembered(4096)
def sparkline(series: Series) -> list[float]:
    values = interpolate(series.values)
    edges = np.linspace(0, len(values), min(len(values), _SPARK_POINTS) + 1).astype(int)
    return (np.add.reduceat(values, edges[:-1]) / np.diff(edges)).tolist()


@remembered(4)
def _all(dataset: Dataset) -> pd.DataFrame:
    rows = [
        (
            series.name,
            sparkline(series),
            series.frequency.name,
            label(series.start),
            label(series.end),
            series.unit.format(series.values[-1]),
        )
        for series in dataset.series
    ]
    return pd.DataFrame(rows, columns=["Series", "Shape", "Frequency", "From", "To", "Latest"])


def overview(dataset: Dataset, query: str = "") -> pd.DataFrame:
    """Return the series whose names hold every word of the query."""
    table = _all(dataset)
    for word in query.split():
        table = table[table.Series.str.contains(word, case=False, regex=False)]
    return table


def values(analysis: Analysis) -> pd.DataFrame:
    """Return the figures in view, with each period's status."""
    return named(analysis.series, analysis.series.to_frame())
