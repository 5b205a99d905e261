"""Year-to-date figures are left out beside each period's own. Where they stand alone, they are differenced."""

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.reading.grid import Records
from forecasting.reading.meaning.headings import WITHIN_YEAR_TOTAL, identity, is_running, words
from forecasting.reading.meaning.vocabulary import measure_in

_NEW_YEAR_FALL = 0.5  # a rule of thumb: a running total that falls below this share of itself has started again
_USUAL_FIRST_MONTHS = (0, 6)  # January and July


def repeats_others(heading: str, others: list[str]) -> bool:
    """Whether a column holds running totals, and has its periods' own figures beside it."""
    if WITHIN_YEAR_TOTAL.search(words(heading)):  # in a monthly report, this is the month's own figure
        return identity(WITHIN_YEAR_TOTAL.sub("", words(heading))) in map(identity, others)
    if not is_running(heading):
        return False
    plain, kind = [other for other in others if not is_running(other)], measure_in(heading)
    return bool(plain) and (kind is None or bool({kind, None}.intersection(map(measure_in, plain))))


def is_month_so_far(heading: str, dates: Records) -> bool:
    """Whether a column is headed "month to date", and has a figure a day."""
    if not (mark := WITHIN_YEAR_TOTAL.search(words(heading))) or mark[0][0] not in "mM":
        return False
    steps = np.diff(np.unique(dates[~np.isnat(dates)]).astype("M8[D]")).astype(int)
    return bool(len(steps) and np.median(steps) == 1)


def differenced(dates: Records, totals: Floats, is_monthly: bool = False) -> Floats:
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
    if is_monthly:
        starts = days == days.astype("M8[M]")
    figures[starts] = running[starts]
    return figures[np.argsort(order)]
