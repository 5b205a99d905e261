"""Measured effects as a table that people read."""

from collections.abc import Sequence

import pandas as pd

from forecasting.planning.measured import Measured
from forecasting.presenting.columns import in_unit
from forecasting.series.periods import span_label

TITLE = "The actuals against what would have happened"
_COLUMNS = ["cause", "periods", "actual", "without_it", "difference", "difference_percent", "range_80"]


def measured(every: Sequence[Measured]) -> pd.DataFrame:
    """Of one series."""
    rows = [
        (
            each.cause,
            span_label(*each.periods[[0, -1]]),
            each.actual,
            each.expected,
            each.amount,
            each.percent,
            "{:+z.1f} to {:+z.1f}%".format(*each.range_80),
        )
        for each in every
    ]
    return in_unit(pd.DataFrame(rows, columns=_COLUMNS), every[0].series.unit)
