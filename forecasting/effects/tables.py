"""Measured effects as a table that people read."""

from collections.abc import Sequence

import pandas as pd

from forecasting.effects.measured import Measured
from forecasting.series.periods import span_label

TITLE = "The actuals against what would have happened"
_COLUMNS = ["cause", "periods", "actual", "without_it", "difference", "difference_percent", "range_80"]


def measured(effects: Sequence[Measured]) -> pd.DataFrame:
    rows = [
        (
            effect.cause,
            span_label(*effect.periods[[0, -1]]),
            effect.actual,
            effect.expected,
            effect.amount,
            effect.percent,
            "{:+z.1f} to {:+z.1f}%".format(*effect.range_80),
        )
        for effect in effects
    ]
    table = pd.DataFrame(rows, columns=_COLUMNS).assign(unit=[effect.series.unit for effect in effects])
    if len({effect.series.name for effect in effects}) > 1:
        table.insert(0, "series", [effect.series.name for effect in effects])
    return table
