"""Year-to-date figures are left out beside each period's own. Where they stand alone, they are differenced."""

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.reading.grid import Records
from forecasting.reading.meaning.headings import is_running
from forecasting.reading.meaning.vocabulary import measure_in

_NEW_YEAR_FALL = 0.5  # a rule of thumb: a running total that falls below this share of itself has started again
_USUAL_FIRST_MONTHS = (0, 6)  # January and July


def repeats_others(heading: str, others: list[str]) -> bool:
    """Whether a column of running totals has its periods' own figures beside it."""
    plain, kind = [other for other in others if not is_running(other)], measure_in(heading)
    return bool(plain) and (kind is None or bool({kind, None}.intersection(map(measure_in, plain))))


def differenced(dates: Records, totals: Floats) -> Floats:
    """Turn running totals into each period's figure, which is missing where the total before it is."""
    order = np.argsort(dates)
    days, running = dates[order].astype("M8[D]"), totals[order]
    steps, months = np.diff(days).astype(int), days.astype("M8[M]").astype(int) % 12
    figures = np.r_[np.nan, np.where(steps < 1.5 * np.median(steps), np.diff(running), np.nan) if len(steps) else []]
    first_months = months[1:][running[1:] < _NEW_YEAR_FALL * running[:-1]]
    if len(first_months):
        first_month = int(np.bincount(first_months).argmax())
    else:
        first_month = months[0] if months[0] in _USUAL_FIRST_MONTHS else -1
    starts = (months == first_month) & np.r_[True, np.diff(months) != 0]
    figures[starts] = running[starts]
    return figures[np.argsort(order)]
