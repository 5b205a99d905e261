"""A ledger of days or weeks, by calendar month."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.core.errors import InputError
from forecasting.market.ledger import Ledger
from forecasting.projection.fiscal import Outturn
from forecasting.series import Series


@dataclass(frozen=True, eq=False)
class Month(Outturn):
    """The outturn of a calendar month, which is NaN if the month began before the series."""

    month: pd.Period


def is_finer_than_months(series: Series) -> bool:
    return series.frequency.per_year > 12


def _weights(ledger: Ledger, month: pd.Period) -> Floats:
    """Weigh each period's part in a month. A week bears its last day's date, and is spread evenly over its days."""
    history = ledger.history
    length = 365 // history.frequency.per_year
    days = month.asfreq("D", how="start").ordinal + np.arange(month.days_in_month)
    periods = (days - history.start.asfreq("D", how="start").ordinal) // length
    if periods[0] < 0 or periods[-1] >= len(ledger.values):
        return np.full(len(ledger.values), np.nan)
    return np.bincount(periods, minlength=len(ledger.values)) / (length if history.unit.adds_up else len(days))


def _weighted(values: Floats, weights: Floats) -> Floats:
    """Take a weighted sum along the last axis, which a gap outside the month does not spoil."""
    return values[..., weights != 0] @ weights[weights != 0]


def months(ledger: Ledger, horizon: int) -> Iterator[Month]:
    """Total each month that the first `horizon` periods of the forecast reach, and that ends within the ledger."""
    history, known = ledger.history, len(ledger.history)
    if not is_finer_than_months(history):
        raise InputError(f"{history.name} is {history.frequency.name}, and only days or weeks add up to months.")
    first, reached = (history.end + 1).asfreq("D", how="start"), (history.end + horizon).asfreq("D", how="end")
    beyond = (history.end + ledger.horizon + 1).asfreq("D", how="start").asfreq("M")
    for month in pd.period_range(first.asfreq("M"), min(reached.asfreq("M"), beyond - 1)):
        weights = _weights(ledger, month)
        actual = float(_weighted(history.values, weights[:known]))
        yield Month(
            float(_weighted(ledger.reported(*ledger.span), weights)),
            float(_weighted(ledger.values, weights)),
            actual + _weighted(ledger.paths, weights[known:]),
            float(_weighted(ledger.values, _weights(ledger, month - 12))),
            month,
        )
