"""What an outlook, a scenario or a review comes to, in a sentence."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from forecasting.planning.budget import standing
from forecasting.planning.fiscal import totals
from forecasting.planning.ledger import Begun, Ledger, against
from forecasting.planning.plan import Plan
from forecasting.presenting.sentences import growth_words
from forecasting.series import Series
from forecasting.series.units import digits_to_show


def outlook_finding(ledger: Ledger, plan: Plan) -> str:
    series, money = ledger.history, ledger.history.unit.format
    total = next((each for each in totals(ledger, plan.fiscal_start) if not np.isnan(each.total)), None)
    if total is None:
        return "No fiscal year can be totalled, as some of its periods are missing. Fill them in on the Data page."
    digits = digits_to_show(total.total, np.ptp(total.range_80))
    low, high = (money(bound, digits) for bound in total.range_80)
    subject = f"{total.label} {series.unit.measure}"
    sentence = (
        f"{subject} should {'total' if series.unit.adds_up else 'average'} "
        f"{money(total.total, digits)}{growth_words(total.growth)} (80% range {low} to {high})."
    )
    if ledger.source or (budget := plan.budgets_of(series.name, series.unit.adds_up).get(total.fiscal_year)) is None:
        return sentence
    found = standing(total, budget, series.unit.adds_up)
    if found.needed <= 0 < total.actual_to_date:
        return f"{sentence} The actuals to date already meet the budget of {money(budget)}."
    return (
        f"{sentence} The chance of meeting the budget of {money(budget)} is {found.chance:.0%}: "
        f"the remaining {series.frequency.count(total.periods_left)} must average {money(found.needed)}."
    )


def scenario_finding(ledgers: Mapping[str, Ledger], name: str, plan: Plan) -> str:
    """The first ledger is the baseline."""
    base, assumed = against(ledgers[name], next(iter(ledgers.values())))
    money = base.history.unit.format
    pairs = zip(totals(base, plan.fiscal_start), totals(assumed, plan.fiscal_start), strict=True)
    changes = [(usual.label, change) for usual, changed in pairs if abs(change := changed.total - usual.total) > 0]
    if not changes:
        return f"“{name}” changes no fiscal year's total."
    phrases, last_verb = [], ""
    for year, change in changes[:2]:
        verb = "adds " if change > 0 else "costs "
        phrases.append(f"{verb if verb != last_verb else ''}{money(abs(change))} in {year}")
        last_verb = verb
    unit = base.history.unit
    opening = "As assumed, " * isinstance(ledgers[name], Begun)
    return f"{opening}“{name}” {' and '.join(phrases)}{f', in {unit.measure}' if unit.adds_up else ''}."


def review_finding(checked: pd.DataFrame, moved: pd.DataFrame, series: Series) -> str:
    """From `review.against_actuals` and `review.outlook_move`."""
    scored, money = checked.dropna(subset="actual"), series.unit.format
    inside = scored.actual.between(scored.lower_80, scored.upper_80).sum()
    miss = scored.forecast.sum() - scored.actual.sum()
    sentence = (
        f"Over {series.frequency.count(len(scored))} of new actuals the earlier forecast was "
        f"{money(abs(miss))} too {'high' if miss > 0 else 'low'}, "
        f"and its 80% range held in {inside} of {len(scored)}."
    )
    for year, _, now, change in moved.dropna().to_numpy()[:1]:
        sentence += (
            f" The FY{year:.0f} outlook has moved {'up' if change > 0 else 'down'} {money(abs(change))}, "
            f"to {money(now)}."
        )
    return sentence
