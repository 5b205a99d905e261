"""What a series' structure says in percent: its parts, the calendar's effects, and growth without them."""

from calendar import day_name, month_name
from itertools import compress

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.series import Series
from forecasting.series.periods import DAYS_IN_YEAR
from forecasting.series.status import Status
from forecasting.structural.model.dated import (
    CASINO_WEEK,
    CASINO_WEEKDAYS,
    DAY_OF_MONTH,
    MONTH_LENGTH,
    STANDING_DATES,
    WEEKDAY_MIX,
    WEEKDAY_UNDONE,
)
from forecasting.structural.model.fit import Structure, structure_of
from forecasting.structural.model.prospect import prospect_of
from forecasting.structural.model.terms import MARKET, Part, Term

_SHOWN = 0.002  # a smaller effect is not listed
_MOST_SHOWN = 14
_FEWEST_FOR_SLOPE = 6  # periods ahead
_CLEAR = 1.96  # deviations: a holiday is listed if its 95% range leaves out 0
_PATTERNS = (Part.YEAR, Part.WEEK, Part.CALENDAR, Part.DRIVERS, Part.SWINGS)
LUCK, ALLOWANCE = "Luck of the hold", "Allowance"
REST, CLOSURES = "One-offs and the rest", "Closures"


def _straightened(gaps: Floats) -> Floats:
    """Fit a straight line through the gaps that are known."""
    time = np.arange(len(gaps))
    known = time[~np.isnan(gaps)]
    if not len(known):
        return np.zeros(len(gaps))
    return np.polyval(np.polyfit(known, gaps[known], int(len(known) >= _FEWEST_FOR_SLOPE)), time).astype(float)


def parts(series: Series, forecast: Floats, plain: bool = False) -> pd.DataFrame:
    """Split each period into the level and what the other parts add, in the series' units. A row adds up.

    The forecast may be any method's, or a total's: where it steadily departs from the model's, the level follows it.
    Give it whole years, or a difference in their seasons would pass for a trend.
    Parts that the series does not have are left out.
    """
    structure, horizon, per_year = structure_of(series, plain), len(forecast), series.frequency.year_lag
    scale, prospect, shut = structure.scale, prospect_of(structure, series, horizon), series.shut(horizon)
    allowance = np.where(shut, 0, prospect.allowance)
    gaps = np.where(shut, np.nan, scale.apply(forecast - allowance) - scale.apply(prospect.pattern))
    ahead = prospect.parts | {Part.LEVEL: prospect.parts[Part.LEVEL] + prospect.recovered + _straightened(gaps)}
    found = {part: np.append(structure.parts[part], ahead[part]) for part in Part}
    year = prospect_of(structure, series, per_year).parts
    for part in (Part.YEAR, Part.WEEK):  # their mean over a year is part of the level
        mean = np.log(np.exp(year[part]).mean())
        found[part], found[Part.LEVEL] = found[part] - mean, found[Part.LEVEL] + mean
    shown = [Part.LEVEL, *(part for part in _PATTERNS if found[part].any())]
    sums = scale.invert(np.cumsum([found[part] for part in shown], axis=0))
    columns = dict(zip(map(str, shown), np.diff(sums, axis=0, prepend=0), strict=True))
    closed = np.append(series.recurring.shut | (series.status == Status.CLOSED), shut)
    rest = np.append(np.where(closed[: len(series)], series.amounts, series.observed), forecast) - sums[-1]
    won_by_luck = structure.hold.luck if structure.hold else np.zeros(len(series))
    for name, amounts in ((LUCK, np.pad(won_by_luck, (0, horizon))), (ALLOWANCE, np.pad(allowance, (len(series), 0)))):
        if amounts.any():
            columns[name], rest = amounts, rest - amounts
    columns[REST] = np.where(closed, 0, rest)
    if closed.any():
        columns[CLOSURES] = np.where(closed, rest, 0)
    return pd.DataFrame(columns, series.periods.append(series.future(horizon)))


def luck(win: Series) -> pd.DataFrame | None:
    """Split each period's win into what its volume gives at the usual hold, and luck. None if the volume is unknown.

    The columns are `expected`, `luck` and luck's standard `deviation`, in the win's units. They are NaN where a figure
    is missing, or too far out to be luck.
    """
    if (hold := structure_of(win).hold) is None:
        return None
    columns = {"expected": hold.volumes * hold.usual, "luck": hold.luck, "deviation": hold.deviations(hold.volumes)}
    return pd.DataFrame({name: np.where(hold.is_luck, values, np.nan) for name, values in columns.items()}, win.periods)


def in_percent(table: pd.DataFrame) -> pd.DataFrame:
    """Give what each part adds to the level in percent, in the periods that are open."""
    level = table[Part.LEVEL].where((table[Part.LEVEL] > 0) & (table.get(CLOSURES, 0) == 0))
    return 100 * table.drop(columns=[Part.LEVEL, CLOSURES], errors="ignore").div(level, axis=0)


def _with_borrowed(structure: Structure, name: str) -> Floats:
    """Give a term's coefficients, with what a young series takes of its market's."""
    own, market = structure.coefficients(name)[0], structure.series.market
    if market is None or MARKET not in structure.design.names or name in (MONTH_LENGTH, STANDING_DATES):
        return own
    lent = structure_of(market).coefficients(name)[0]
    return own + structure.coefficients(MARKET)[0] * lent if len(lent) else own


def _weekdays(structure: Structure) -> dict[str, float]:
    series = structure.series
    if series.season == 7:
        week = np.exp(np.roll(prospect_of(structure, series, 7).parts[Part.WEEK], (series.end + 1).day_of_week))
        is_open = np.isin(range(7), series.periods[series.status == 0].day_of_week)
        return dict(compress(zip(day_name, np.log(week / week[is_open].mean()), strict=True), is_open))
    if CASINO_WEEK not in structure.design.names:
        return {}
    (strength,), mix, (length,) = (_with_borrowed(structure, name) for name in (CASINO_WEEK, WEEKDAY_MIX, MONTH_LENGTH))
    days, word = DAYS_IN_YEAR / series.frequency.per_year, "A fifth" if series.season == 12 else "One more"
    slopes = strength * CASINO_WEEKDAYS + mix - mix.mean()
    return {"A leap day": length * np.log1p(1 / days)} | {
        f"{word} {name}": slope / days for name, slope in zip(day_name, slopes, strict=True)
    }


def _name_of(term: Term, peak: pd.Period) -> str:
    """Name a calendar term. One that has many dates goes by the date on which it is greatest."""
    dated = {STANDING_DATES: f"{peak.day} {month_name[peak.month]}", DAY_OF_MONTH: f"Day {peak.day} of a month"}
    return dated.get(term.name, term.name)


def _holidays(structure: Structure) -> dict[str, float]:
    """Give each holiday's effect where it is greatest, beyond what holidays share."""
    effects = {}
    system = structure.system
    for term in system.layout.terms:
        if term.part == Part.CALENDAR and term.name not in (MONTH_LENGTH, CASINO_WEEK, WEEKDAY_MIX, WEEKDAY_UNDONE):
            means, covariance = _with_borrowed(structure, term.name), structure.coefficients(term.name)[1]
            columns = system.columns[:, system.layout.states[term.name]]
            position = int(np.abs(columns @ means).argmax())
            peak = columns[position]
            effect = float(means @ peak)
            if abs(effect) > max(_SHOWN, _CLEAR * float(peak @ covariance @ peak) ** 0.5):
                effects[_name_of(term, structure.series.start + (structure.skipped + position))] = effect
    return effects


def calendar_effects(structure: Structure) -> pd.Series:
    """Give the percentage by which each effect moves a period in which it falls."""
    weekdays, holidays = _weekdays(structure), _holidays(structure)
    largest = sorted(holidays, key=lambda name: -abs(holidays[name]))[: _MOST_SHOWN - len(weekdays)]
    return 100 * np.expm1(pd.Series(weekdays | {name: holidays[name] for name in largest}, dtype=float))


def yearly_growth(structure: Structure) -> pd.DataFrame:
    """Give growth in percent on a year before, as reported and with the calendar taken out."""
    series = structure.series
    lag = series.frequency.year_lag
    without = structure.scale.moved(series.observed, -structure.parts[Part.CALENDAR])
    both = pd.DataFrame({"As reported": series.observed, "Calendar taken out": without}, series.periods)
    both = both.where(both > 0)
    return 100 * (both / both.shift(lag) - 1)[lag:]
