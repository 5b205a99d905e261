"""What a budget sheet and its variance come to, in sentences."""

import numpy as np

from forecasting.analysis.scenario import BASELINE
from forecasting.budget.sheet import Sheet
from forecasting.presenting.sentences import growth_words
from forecasting.series.periods import FREQUENCIES, span_label
from forecasting.series.units import digits_to_show

_MONTHS = FREQUENCIES["M"].count
_ROUNDING = 1e-9  # of the budget


def sheet_finding(sheet: Sheet) -> str:
    """Sum up a budget sheet, leading with the variance once there is any."""
    money, win, before = sheet.unit.format, float(sheet.win.sum()), float(sheet.last_year.sum())
    if sheet.without_hold:
        return f"There is no win yet, as the file gives no hold for {sheet.without_hold[0].title}. Type it by month."
    if np.isnan(win):
        return f"{sheet.label} cannot be totalled, as some of its months are missing. Fill them in on the Data page."
    verb = "came to" if sheet.is_actual.all() else "comes to"
    growth = growth_words(win / before - 1 if before > 0 else np.nan)
    budget = float(sheet.budget.sum())
    digits = max(digits_to_show(win, win - other) for other in (budget, sheet.official))
    sentence = f"{sheet.title}: {sheet.label} win {verb} {money(win, digits)}"
    if sheet.has_typed_hold:
        sentence += " at the hold typed here"
    elif sheet.scenario != BASELINE.name and not sheet.is_actual.all():
        sentence += f" under “{sheet.scenario}”"
    sentences = [_variance(sheet), f"{sentence}{growth}."]
    if sheet.has_typed_hold and not np.isnan(sheet.official):
        sentences.append(f"The forecast is {money(sheet.official, digits)}.")
    if not np.isnan(budget):
        sentences.append(f"The budget is {money(budget, digits)}.")
    return " ".join(filter(None, sentences))


def _variance(sheet: Sheet) -> str:
    if not (variances := [variance for _, variance in sheet.variances()]):
        return ""
    budget, actual, *parts = np.nansum(variances, axis=(0, 2))
    months, money = int(np.isfinite([variance.actual for variance in variances]).any(axis=0).sum()), sheet.unit.format
    phrases = [
        f"{'+' if amount > 0 else ''}{money(amount)} {words}"
        for amount, words in zip(parts, ("from volume", "from hold", "other"), strict=True)
        if abs(amount) > _ROUNDING * abs(budget)
    ]
    if not phrases:
        return ""
    causes = f": {', '.join(phrases)}" if any(parts[:2]) else ""
    side = "ahead of" if actual > budget else "behind"
    return f"After {_MONTHS(months)}, win is {money(abs(actual - budget))} {side} budget{causes}."


def sheet_notes(sheet: Sheet) -> list[str]:
    actual, notes = sheet.months[sheet.is_actual], []
    if len(actual):
        notes.append(f"Actuals: {span_label(actual[0], actual[-1])}.")
    if sheet.last_year_left:
        notes.append(f"Last year includes {_MONTHS(sheet.last_year_left)} of forecast.")
    if any(line.has_volume for line in sheet.lines) and not sheet.is_actual.all():
        whose = "baseline" if sheet.scenario == BASELINE.name else "official"
        notes.append(f"Where no hold is typed, win is the {whose} forecast.")
    return notes
