"""What no forecast may pass: zero, unless the series has lately been under it, and the whole, if it is a share."""

import numpy as np

from forecasting.core.arrays import Floats, bent, median, present, runs
from forecasting.series import Series
from forecasting.series.status import Status

_YEARS_SEEN, _FEWEST_SEEN = 3, 12  # in which a series must have been under zero to be forecast there


def _whole(series: Series, known: Floats) -> float:
    is_share = series.unit.share and series.unit.kind in ("hold", "rate")
    return next((whole for whole in (1.0, 100.0) if is_share and known.max() <= whole), np.inf)


def chance_closed_for_good(series: Series) -> float:
    """Give the chance that a closed series which is assumed to reopen never does: even odds after a year."""
    if not series.ends_closed or series.reopens is not None or series.closed_ahead(1):
        return 0.0
    start, stop = runs(series.status == Status.CLOSED)[-1]
    return (stop - start) / series.frequency.per_year / 2


def lowest_value(series: Series) -> float:
    """Give 0, or minus infinity for a series that has lately been negative."""
    recent = present(series.observed)[-max(_YEARS_SEEN * series.frequency.per_year, _FEWEST_SEEN) :]
    return -np.inf if recent.min(initial=0) < 0 else 0.0


def within_limits(series: Series, paths: Floats) -> Floats:
    """Keep paths within limits. A share bends toward the whole instead of hitting it, so its range keeps a width."""
    known = present(series.observed)
    if not known.any():  # or rounding would show as an amount
        return np.zeros_like(paths)
    if lowest_value(series) < 0:
        return paths
    if (whole := _whole(series, known)) < np.inf:
        usual = median(known[-series.frequency.per_year :])
        paths = np.minimum(paths, usual) + bent(np.maximum(paths - usual, 0), whole - usual)
    return np.maximum(paths, 0)
