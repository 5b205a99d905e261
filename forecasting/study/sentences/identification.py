"""A reading of the Identify page's plots. Whatever it says of γ is said beside the backtest's figures."""

import numpy as np

from forecasting.analysis import Analysis
from forecasting.analysis.methods import sarima_of
from forecasting.core.errors import InputError
from forecasting.identification.correlogram import SIGNIFICANT
from forecasting.identification.view import View
from forecasting.structural.model.terms import Part
from forecasting.study import methods
from forecasting.study.identifying import Outcome
from forecasting.study.sentences.accuracy import WORTHWHILE, miss

_LEVEL_SPAN_THAT_MATTERS = 1.5  # below this ratio of highest to lowest cycle, every γ is nearly a straight line
# Box and Jenkins read these by eye; the figures are conventions.
_EARLY_LAGS = 4  # orders seldom pass 3
_STRONG, _LINGERING, _FAINT, _OVERDIFFERENCED = 0.5, 0.3, 0.15, -0.6


def values_drawn(analysis: Analysis) -> str:
    if cleaning := methods.cleaning(analysis):
        left_out = cleaning.source.observed_count - cleaning.series.observed_count
        made = {
            f"{cleaning.source.frequency.count(left_out)} of events left out": left_out,
            "level shifts evened out": cleaning.structure.shifts.any(),
            "the calendar taken out": cleaning.structure.parts[Part.CALENDAR].any(),
            "the drivers' effect taken out": cleaning.structure.parts[Part.DRIVERS].any(),
        }
        changes = [change for change, was_made in made.items() if was_made]
        return f"Adjusted values are drawn: {', '.join(changes) or 'nothing was found to adjust'}."
    if sarima_of(analysis.tuning).adjust:
        return "The file's values are drawn, as leaving out the events would leave too few."
    return "The file's values are drawn."


def _usual_errors(outcome: Outcome | None) -> dict[float, float]:
    """Return the error for each γ from 0 to 1, where suggestions lie too, and for the γ in use."""
    if outcome is None:
        return {}
    return {gamma: error for gamma, error in outcome.curve.items() if 0 <= gamma <= 1 or gamma == outcome.model.gamma}


def hardly_matters(view: View, outcome: Outcome | None) -> bool:
    errors = _usual_errors(outcome).values()
    flat = not errors or min(errors) >= (1 - WORTHWHILE) * max(errors)
    return flat and view.level_span < _LEVEL_SPAN_THAT_MATTERS


def disagreement(outcome: Outcome | None, suggested: float) -> str:
    """Explain why the suggested γ is not the one with the least error. Empty if it is."""
    errors = _usual_errors(outcome)
    if outcome is None or suggested not in errors:
        return ""
    best, split = min(errors, key=errors.__getitem__), outcome.record.split
    if miss(errors[best], split) == miss(errors[suggested], split):
        return ""
    return (
        f"The suggested γ of {suggested:g} misses by {miss(errors[suggested], split)} and γ = {best:g} by "
        f"{miss(errors[best], split)}: the range-mean rule only evens out the swings, while the error also turns on "
        "how γ bends the trend, and on the luck of a few cutoffs."
    )


def reading(view: View, outcome: Outcome | None = None) -> str:
    try:
        return f"{read_gamma(view, outcome)} {read_correlations(view)}"
    except InputError:
        return "There is no pattern to read at these settings. The reason is under the handle."


def read_gamma(view: View, outcome: Outcome | None) -> str:
    spread, gamma = view.range_mean, view.choice.gamma
    if hardly_matters(view, outcome):
        return f"Gamma hardly matters here: the level varies by {view.level_span - 1:.0%}, too little for it to tell."
    if np.isnan(spread.p_value):
        way, seen = 0, "There are too few complete cycles to judge gamma by the swings"
    elif spread.p_value >= SIGNIFICANT:
        way, seen = 0, "At this gamma the swings do not follow the level"
    elif spread.slope < 0:
        way, seen = 1, "The swings shrink as the level rises, which points to a higher gamma"
    elif gamma > 0:
        way, seen = -1, "The swings grow with the level, which points to a lower gamma"
    else:
        way, seen = 0, "The swings grow with the level, so a gamma this low suits them"
    if outcome is None:
        return f"{seen}."
    errors = _usual_errors(outcome)
    best = min(errors, key=errors.__getitem__)
    if errors[best] >= (1 - WORTHWHILE) * errors[gamma]:
        if not way:
            return f"{seen}, and no other usual gamma backtests much better."
        helps = any(error < errors[gamma] for other, error in errors.items() if np.sign(other - gamma) == way)
        return f"{seen}; that would even the ranges, but {'barely helps' if helps else 'does not help'} the backtest."
    gain = (
        f"{miss(errors[best], outcome.record.split)} at {best:g}, against {miss(errors[gamma], outcome.record.split)}"
    )
    if way == np.sign(best - gamma):
        return f"{seen}; the backtest agrees ({gain})."
    return f"{seen}, but forecasts test better at another ({gain})."


def read_correlations(view: View) -> str:
    found, season, (_, d, seasonal_d) = view.correlogram, view.series.season, view.choice
    acf, in_acf, in_pacf = found.acf, np.abs(found.acf) > found.acf_band, np.abs(found.pacf) > found.pacf_band
    fades_slowly = len(acf) >= _EARLY_LAGS and acf[0] > _STRONG and acf[:_EARLY_LAGS].min() > _LINGERING
    if fades_slowly and d < 2 and view.stationarity.verdict != "stationary":
        if view.stationarity.verdict == "not stationary":
            return "The ACF fades slowly, so a trend remains: raise d."
        return "The ACF fades slowly, but the tests are not sure that a trend remains."
    has_season = 1 < season <= len(acf)
    if has_season and not seasonal_d and acf[season - 1] > _STRONG:
        return f"The ACF peaks at lag {season}, so the seasons remain: set D to 1."
    if d and acf[0] < _OVERDIFFERENCED:
        return "The ACF is sharply negative at lag 1, which points to MA(1) or to one difference too many."
    q, p = (int(np.argmin(np.append(outside[:_EARLY_LAGS], False))) for outside in (in_acf, in_pacf))
    if not p and not q:
        words = "No early lag stands out, so few terms are needed"
    elif min(p, q) >= _EARLY_LAGS:
        words = "The ACF and PACF both tail off, which points to a mix of AR and MA terms"
    elif q and (q <= p or not p):
        words = f"The ACF cuts off after lag {q}, which points to MA({q})"
    else:
        words = f"The PACF cuts off after lag {p}, which points to AR({p})"
    # A short memory alone carries the ACF to the seasonal lag, so the PACF must show it too, unless gaps hide it.
    faint_in_pacf = np.abs(found.pacf) <= np.maximum(found.pacf_band, _FAINT)
    if has_season and in_acf[season - 1] and not faint_in_pacf[season - 1]:
        words += f"; lag {season} points to a seasonal {'MA' if acf[season - 1] < 0 else 'AR'} term"
    return f"{words}."
