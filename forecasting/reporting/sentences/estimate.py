"""What an estimate, a change of law and a revision come to, in a sentence."""

import numpy as np

from forecasting.analysis.taxing import LAW
from forecasting.models.assumption import Assumption
from forecasting.planning.estimate import Estimate, Measure
from forecasting.planning.scenario import BASELINE
from forecasting.presenting.sentences import growth_words
from forecasting.reporting.tables.estimate import Statement
from forecasting.series.units import SCALES, magnitude

CAUSES_EXPLAINED = (
    "New actuals are what has come in, or been revised, against what the earlier estimate had for it. Re-forecast is "
    "the move in the baseline for the rest of the year. Assumptions are the scenario, a typed hold and the choice of "
    "sources. The causes add up to the change before rounding."
)


def _money(value: float, table: Statement) -> str:
    """With the table's figures, as in $2,894.1M."""
    letter = magnitude(table.unit.scale)[1] if table.unit.scale in SCALES else f" × {table.unit.scale:,g}"
    return f"{'-' * bool(value < 0)}{table.unit.prefix}{abs(value):,.{table.decimals}f}{letter}"


def estimate_finding(estimate: Estimate, table: Statement) -> str:
    years = table.rows[-1].amounts[1:].reshape(-1, 4)
    known = [(estimate.year + at, *each) for at, each in enumerate(years) if not np.isnan(each[0])]
    if not known:
        return "No fiscal year can be totalled, as some of its periods are missing."
    (year, total, growth, low, high), *later = known
    under = "" if estimate.scenario == BASELINE else f"Under “{estimate.scenario.name}”, "
    sentence = (
        f"{under}FY{year} {table.unit.measure} is estimated at {_money(total, table)}{growth_words(growth / 100)} "
        f"(80% range {_money(low, table)} to {_money(high, table)})"
    )
    return sentence + "".join(f", and FY{year} at {_money(total, table)}" for year, total, *_ in later[:1]) + "."


def basis(estimate: Estimate) -> str:
    adopted = f"Adopted on {estimate.adopted_on}, and never recomputed. " * bool(estimate.adopted_on)
    return f"{adopted}Actuals run to {estimate.last_actual}. A sum's range is not the sum of its parts'."


def assumed(estimate: Estimate, measure: Measure) -> list[Assumption]:
    return [each for each in estimate.assumptions if measure == "tax" or each.control != LAW]


def raised_finding(estimate: Estimate, table: Statement) -> str:
    changes = enumerate(table.rows[-1].amounts[1::2], estimate.year)
    moved = [(year, each) for year, each in changes if abs(round(each, table.decimals)) > 0][:2]
    phrases = [f"{_money(abs(each), table)} {'more' if each > 0 else 'less'} in FY{year}" for year, each in moved]
    what = " and ".join(phrases) or "the same as the current law"
    return f"The law of “{estimate.scenario.name}” raises {what}."


def change_finding(table: Statement, year: int) -> str:
    (old, _), *causes, _, _ = table.columns
    _, *steps, change, after = table.rows[-1].amounts
    subject = f"FY{year} {table.unit.measure}"
    if np.isnan(change):
        return f"{subject} cannot be compared, as one of the estimates has no total for it."
    moved = [
        (name, step) for (name, _), step in zip(causes, steps, strict=True) if abs(round(step, table.decimals)) > 0
    ]
    if not moved:
        return f"{subject} is as in “{old}”, at {_money(after, table)}."
    why = ", ".join(f"{name.lower()} {'+' * bool(step > 0)}{_money(step, table)}" for name, step in moved)
    direction = "up" if change > 0 else "down"
    return f"{subject} is {direction} {_money(abs(change), table)} on “{old}”, at {_money(after, table)}: {why}."
