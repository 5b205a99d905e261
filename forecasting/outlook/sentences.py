"""What an outlook comes to, in a sentence."""

from collections.abc import Mapping, Sequence

import numpy as np

from forecasting.analysis.scenario import BASELINE
from forecasting.budget.standing import standing
from forecasting.market.ledger import Ledger
from forecasting.outlook.view import Outlook
from forecasting.presenting.sentences import amount_words, forecast_finding, growth_words
from forecasting.projection.fiscal import totals
from forecasting.projection.months import Month
from forecasting.series.units import Unit, digits_to_show


def under_its_scenario(outlook: Outlook, sentence: str) -> str:
    scenario = outlook.projection.scenario
    return sentence if scenario == BASELINE else f"Under “{scenario.name}”: {sentence}"


def period_finding(outlook: Outlook) -> str:
    return under_its_scenario(outlook, forecast_finding(outlook.history, outlook.forecast))


def fiscal_finding(ledger: Ledger, fiscal_start: int, budgets: Mapping[int, float]) -> str:
    series, money = ledger.history, ledger.history.unit.format
    total = next((total for total in totals(ledger, fiscal_start) if not np.isnan(total.total)), None)
    if total is None:
        return "No fiscal year can be totalled, as some of its periods are missing. Fill them in on the Data page."
    digits = digits_to_show(total.total, np.ptp(total.range_80))
    low, high = (money(bound, digits) for bound in total.range_80)
    sentence = (
        f"{total.label} {series.unit.measure} should {'total' if series.unit.adds_up else 'average'} "
        f"{money(total.total, digits)}{growth_words(total.growth)} (80% range {low} to {high})."
    )
    if (budget := budgets.get(total.fiscal_year)) is None:
        return sentence
    against_budget = standing(total, budget, series.unit.adds_up)
    if not against_budget.needed:
        return f"{sentence} The actuals to date already meet the budget of {money(budget)}."
    return (
        f"{sentence} The chance of meeting the budget of {money(budget)} is {against_budget.chance:.0%}: "
        f"the remaining {series.frequency.count(total.periods_left)} must average {money(against_budget.needed)}."
    )


def year_finding(outlook: Outlook) -> str:
    sentence = fiscal_finding(outlook.ledger, outlook.analysis.plan.fiscal_start, outlook.budgets)
    return under_its_scenario(outlook, sentence)


def months_finding(months: Sequence[Month], unit: Unit) -> str:
    """Sum up the first month that is all forecast, or else the one in progress."""
    known = [month for month in months if not np.isnan(month.total)]
    if not known:
        return "No month within the horizon is whole. Look further ahead."
    month = next((month for month in known if not month.actual_to_date and month.total), known[0])
    low, high = month.range_80
    digits = digits_to_show(month.total, high - low)
    return (
        f"Expect {amount_words(unit, month.total, digits)} in {month.month.strftime('%B %Y')}"
        f"{growth_words(month.growth)}. There is an 80% chance of {unit.format(low, digits)} to "
        f"{unit.format(high, digits)}."
    )
