"""Measured effects as a table that people read."""

from collections.abc import Sequence

import pandas as pd

from forecasting.effects.measured import Measured
from forecasting.series.periods import span_label

TITLE = "The actuals against what would have happened"
_COLUMNS = ["cause", "periods", "actual", "without_it", "difference", "difference_percent", "range_80"]


def measured(every: Sequence[Measured]) -> pd.DataFrame:
    rows = [
        (
            found.cause,
            span_label(*found.periods[[0, -1]]),
            found.actual,
            found.expected,
            found.amount,
            found.percent,
            "{:+z.1f} to {:+z.1f}%".format(*found.range_80),
        )
        for found in every
    ]
    table = pd.DataFrame(rows, columns=_COLUMNS).assign(unit=[found.series.unit for found in every])
    if len({found.series.name for found in every}) > 1:
        table.insert(0, "series", [found.series.name for found in every])
    return table
