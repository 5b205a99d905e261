"""The calendar's effects in percent, and growth with them taken out."""

from calendar import day_name

import numpy as np
import pandas as pd

from forecasting.adjustment.calendar import MONTH_LENGTH, calendar_terms
from forecasting.adjustment.cleaning import Cleaning
from forecasting.adjustment.robust import recent_seasons
from forecasting.series.periods import DAYS_IN_YEAR


def calendar_effects(cleaning: Cleaning) -> pd.Series:
    """How much each effect moves a period in which it falls."""
    series, effects = cleaning.source, {}
    days = DAYS_IN_YEAR / series.frequency.per_year
    if series.season == 7 and series.is_positive:
        indices = recent_seasons(cleaning.series).indices
        effects = dict(zip(day_name, np.roll(indices / indices.mean() - 1, series.start.day_of_week), strict=True))
    for name, slope in cleaning.calendar.slopes.items():
        if name == MONTH_LENGTH:
            effects["A leap day"] = np.expm1(slope * np.log1p(1 / days))
        elif name in day_name:
            effects[f"{'A fifth' if series.season == 12 else 'One more'} {name}"] = np.expm1(slope / days)
        else:
            effects[name] = np.expm1(slope * calendar_terms(series, len(series))[name].max())
    return 100 * pd.Series(effects, dtype=float)


def yearly_growth(cleaning: Cleaning) -> pd.DataFrame:
    """In percent on a year before, as reported and with the calendar taken out."""
    series = cleaning.source
    lag = series.frequency.year_lag
    values = pd.Series(np.where(series.observed > 0, series.observed, np.nan), series.periods)
    both = pd.DataFrame(
        {"As reported": values, "Calendar taken out": values / cleaning.calendar.factors(series, len(series))}
    )
    return 100 * (both / both.shift(lag) - 1)[lag:]
