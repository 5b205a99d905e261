"""The sentences that pages lead with, in words that a finance reader follows."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from forecasting.models.forecast import Forecast
from forecasting.models.sarima.fit import SarimaFit
from forecasting.periods import label, span_label
from forecasting.planning.budget import standing
from forecasting.planning.fiscal import totals
from forecasting.planning.ledger import Ledger
from forecasting.planning.plan import Plan
from forecasting.series import Series


def growth_words(growth: float) -> str:
    if abs(growth) < 0.0005:
        return ", level with a year earlier"
    return "" if np.isnan(growth) else f", {'up' if growth >= 0 else 'down'} {abs(growth):.1%} on a year earlier"


def _growth(series: Series, amount: float, earlier: np.ndarray, length: int) -> float:
    """Against the same periods a year before, if all of them were observed."""
    return (
        amount / base - 1 if len(earlier) == length and (base := float(series.unit.combined(earlier))) > 0 else np.nan
    )


def _year_before(series: Series, first: int, length: int) -> np.ndarray:
    start = first - series.frequency.per_year
    return series.observed[start : start + length] if start >= 0 else np.zeros(0)


def history_finding(series: Series) -> str:
    length = min(series.frequency.per_year, len(series))
    latest = series.values[-length:]
    if np.isnan(latest).any() or length == 1:
        length, latest = 1, series.values[-1:]
    amount = float(series.unit.combined(latest))
    growth = growth_words(_growth(series, amount, _year_before(series, len(series) - length, length), length))
    when = f"the {series.frequency.count(length)} to {label(series.end)}" if length > 1 else label(series.end)
    average = "" if series.unit.adds_up or length == 1 else " on average"
    return f"{series.unit.format(amount)}{average} in {when}{'' if series.status[-length:].any() else growth}."


def unobserved_summary(series: Series) -> str:
    spans = [f"{span_label(first, last)} {why.name.lower()}" for first, last, why in series.spans()]
    return "; ".join(spans[:8]) + (f"; and {len(spans) - 8} more" if len(spans) > 8 else "")


def forecast_finding(series: Series, forecast: Forecast) -> str:
    horizon, money = len(forecast.point), series.unit.format
    amount = float(series.unit.combined(forecast.point))
    low, high = np.quantile(series.unit.combined(forecast.paths), [0.1, 0.9])
    growth = growth_words(_growth(series, amount, _year_before(series, len(series), horizon), horizon))
    return (
        f"Expect {money(amount)}{'' if series.unit.adds_up else ' on average'} over the next "
        f"{series.frequency.count(horizon)}{growth}. "
        f"There is an 80% chance of {money(low)} to {money(high)}."
    )


def closure_assumption(series: Series) -> str:
    """For a series that ends closed."""
    closed = series.closed_ahead(10**6)
    then = "to stay closed" if closed == 10**6 else f"to reopen in {label(series.end + closed + 1)}"
    return f"The series ends closed, and is assumed {then}."


def residual_finding(fit: SarimaFit) -> str:
    test = fit.ljung_box
    if np.isnan(test.p_value):
        return f"{fit.description}. There are too few residuals to test."
    left = (
        "leaves no pattern in its errors"
        if test.p_value >= 0.05
        else "leaves a pattern in its errors, so other orders may do better"
    )
    return (
        f"{fit.description} {left} (Ljung-Box p = {test.p_value:.2f} at lag {test.lag}, "
        f"{test.degrees_of_freedom} degrees of freedom)."
    )


def year_ahead(ledger: Ledger) -> tuple[float, float]:
    """The next year's amount, and its growth on the last."""
    series = ledger.history
    year = series.frequency.per_year
    amount = float(series.unit.combined(ledger.point[:year]))
    return amount, _growth(series, amount, series.values[-year:], year)


def outlook_finding(ledger: Ledger, plan: Plan) -> str:
    series, money = ledger.history, ledger.history.unit.format
    total = next((each for each in totals(ledger, plan.fiscal_start) if not np.isnan(each.total)), None)
    if total is None:
        return "No fiscal year can be totalled, as some of its periods are missing. Fill them in on the Data page."
    low, high = map(money, total.range_80)
    sentence = (
        f"{total.label} should {'total' if series.unit.adds_up else 'average'} "
        f"{money(total.total)}{growth_words(total.growth)} (80% range {low} to {high})."
    )
    if (budget := plan.budgets_of(series.name).get(total.fiscal_year)) is None:
        return sentence
    found = standing(total, budget, series.unit.adds_up)
    return (
        f"{sentence} The chance of meeting the budget of {money(budget)} is {found.chance:.0%}: "
        f"the remaining {series.frequency.count(total.periods_left)} must average {money(found.needed)}."
    )


def scenario_finding(ledgers: Mapping[str, Ledger], name: str, plan: Plan) -> str:
    """The first ledger is the baseline."""
    base = next(iter(ledgers.values()))
    money = base.history.unit.format
    pairs = zip(totals(base, plan.fiscal_start), totals(ledgers[name], plan.fiscal_start), strict=True)
    changes = [
        (
            f"{'adds' if changed.total > usual.total else 'costs'} {money(abs(changed.total - usual.total))} in "
            f"{usual.label}"
        )
        for usual, changed in pairs
        if abs(changed.total - usual.total) > 0
    ]
    measure = "" if plan.measure == "series" else f", in {plan.measure}"
    return f"“{name}” {' and '.join(changes[:2])}{measure}." if changes else f"“{name}” changes no fiscal year's total."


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
