"""Why a forecast is what it is, from the table of its parts."""

import numpy as np
import pandas as pd

from forecasting.presenting.sentences import amount_words, growth_words, year_before
from forecasting.series import Series
from forecasting.series.periods import label
from forecasting.structural.effects import CLOSURES, LUCK
from forecasting.structural.model.terms import Part

_CAUSES: dict[str, str] = {
    Part.LEVEL: "the underlying level",
    Part.YEAR: "the time of year",
    Part.WEEK: "weekdays",
    Part.CALENDAR: "the calendar",
    Part.DRIVERS: "drivers",
    LUCK: "the luck of the year before",
    CLOSURES: "closures",
}
_PASSING = "one-offs and the rest"
_WORTH_NAMING = 0.25  # points; a smaller cause goes with the rest


def growth_by_cause(series: Series, table: pd.DataFrame) -> pd.Series:
    """Split the forecast's growth on a year earlier into points by cause. It is empty if the growth is unknown."""
    horizon = len(table) - len(series)
    span = year_before(series, len(series), horizon)
    earlier, ahead = table.iloc[: len(series)].iloc[span], table.iloc[len(series) :]
    base = earlier.to_numpy().sum()
    if len(earlier) < horizon or not base > 0:
        return pd.Series(dtype=float)
    points = 100 * (ahead.sum() - earlier.sum()) / base
    named = {
        part: cause
        for part, cause in _CAUSES.items()
        if part == Part.LEVEL or abs(points.get(part, 0)) >= _WORTH_NAMING
    }
    return points.groupby(lambda part: named.get(part, _PASSING), sort=False).sum()


def _level(series: Series, table: pd.DataFrame) -> str:
    now, then = (series.unit.format(table[Part.LEVEL].iloc[row]) for row in (len(series) - 1, -1))
    per_period = (
        f" {'an open' if series.recurring.when else 'a'} {series.frequency.noun}" if series.unit.adds_up else ""
    )
    course = "stays there to" if now == then else f"goes to {then} by"
    return f"The level is {now}{per_period} now, and {course} {label(table.index[-1])}."


def parts_finding(series: Series, table: pd.DataFrame) -> str:
    horizon, points = len(table) - len(series), growth_by_cause(series, table)
    amount = float(series.unit.combined(table.iloc[len(series) :].to_numpy().sum(axis=1)))
    words = f"Expect {amount_words(series.unit, amount)} over the next {series.frequency.count(horizon)}"
    if len(points):
        largest = points.round(1).sort_values(key=np.abs, ascending=False)
        causes = [
            f"{size:+.1f}{'' if rank else ' points'} from {cause}"
            for rank, (cause, size) in enumerate(largest[largest != 0].items())
        ]
        words += growth_words(points.sum() / 100) + (f": {', '.join(causes)}" if causes else "")
    return f"{words}. {_level(series, table)}"
