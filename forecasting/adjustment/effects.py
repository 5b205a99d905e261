"""What a series' structure says in percent: its parts, the calendar's effects, and growth without them."""

from calendar import day_name

import numpy as np
import pandas as pd

from forecasting.adjustment.structure.dated import CASINO_WEEK, CASINO_WEEKDAYS, MONTH_LENGTH, WEEKDAY_MIX
from forecasting.adjustment.structure.fit import Structure, structure_of
from forecasting.adjustment.structure.terms import Part
from forecasting.series import Series
from forecasting.series.periods import DAYS_IN_YEAR

_SHOWN = 0.002  # a smaller effect is not listed
_MOST_SHOWN = 14
_CLEAR = 1.28  # deviations: a holiday is listed if its 80% range leaves out 0
_PATTERNS = (Part.YEAR, Part.WEEK, Part.CALENDAR, Part.DRIVERS)


def parts(series: Series, horizon: int) -> pd.DataFrame:
    """Over the past and the horizon: the level in the series' units, and what each other part adds to it in percent.

    Parts that the series does not have are left out. The last column is what none of them explains.
    """
    structure = structure_of(series)
    ahead = structure.ahead(series, horizon)
    ahead[Part.LEVEL] += structure.learnt.recovery.ahead(np.zeros((1, horizon)))[0]
    found = {part: np.append(structure.parts[part], ahead[part]) for part in Part}
    for part in (Part.YEAR, Part.WEEK):  # their mean over a season is part of the level
        mean = structure.parts[part][-series.frequency.year_lag :].mean() * (len(series) >= series.frequency.year_lag)
        found[part], found[Part.LEVEL] = found[part] - mean, found[Part.LEVEL] + mean
    rest = np.append(structure.scale.apply(series.observed), np.full(horizon, np.nan)) - sum(found.values())
    shares = {str(part): found[part] for part in _PATTERNS if found[part].any()}
    shares |= {str(Part.SWINGS): found[Part.SWINGS], "Noise and events": rest}
    columns = {name: 100 * np.expm1(values) for name, values in shares.items()}
    periods = series.periods.append(series.future(horizon))
    return pd.DataFrame({str(Part.LEVEL): structure.scale.invert(found[Part.LEVEL]), **columns}, periods)


def _weekdays(structure: Structure) -> dict[str, float]:
    series = structure.series
    if series.season == 7:
        week = np.exp(np.roll(structure.ahead(series, 7)[Part.WEEK], (series.end + 1).day_of_week))
        return dict(zip(day_name, np.log(week / week.mean()), strict=True))
    if CASINO_WEEK not in structure.design.names:
        return {}
    (strength,), mix, (length,) = (structure.coefficients(name)[0] for name in (CASINO_WEEK, WEEKDAY_MIX, MONTH_LENGTH))
    days, word = DAYS_IN_YEAR / series.frequency.per_year, "A fifth" if series.season == 12 else "One more"
    slopes = strength * CASINO_WEEKDAYS + mix - mix.mean()
    return {"A leap day": length * np.log1p(1 / days)} | {
        f"{word} {name}": slope / days for name, slope in zip(day_name, slopes, strict=True)
    }


def _holidays(structure: Structure) -> dict[str, float]:
    """Each where it is greatest, beyond what holidays share."""
    effects = {}
    for term in structure.system.terms:
        if term.part == Part.CALENDAR and term.name not in (MONTH_LENGTH, CASINO_WEEK, WEEKDAY_MIX):
            means, covariance = structure.coefficients(term.name)
            peak = term.columns[:, np.abs(means @ term.columns).argmax()]
            if abs(effect := float(means @ peak)) > max(_SHOWN, _CLEAR * np.sqrt(peak @ covariance @ peak)):
                effects[term.name] = effect
    return effects


def calendar_effects(structure: Structure) -> pd.Series:
    """How much each effect moves a period in which it falls."""
    weekdays, holidays = _weekdays(structure), _holidays(structure)
    largest = sorted(holidays, key=lambda name: -abs(holidays[name]))[: _MOST_SHOWN - len(weekdays)]
    return 100 * np.expm1(pd.Series(weekdays | {name: holidays[name] for name in largest}, dtype=float))


def yearly_growth(structure: Structure) -> pd.DataFrame:
    """In percent on a year before, as reported and with the calendar taken out."""
    series = structure.series
    lag = series.frequency.year_lag
    without = structure.scale.moved(series.observed, -structure.parts[Part.CALENDAR])
    both = pd.DataFrame({"As reported": series.observed, "Calendar taken out": without}, series.periods)
    both = both.where(both > 0)
    return 100 * (both / both.shift(lag) - 1)[lag:]
