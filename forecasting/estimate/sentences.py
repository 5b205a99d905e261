"""What an estimate, a change of law, a revision and the track record come to, in a sentence."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from forecasting.analysis.estimate import TOTAL, Estimate, Revenue
from forecasting.analysis.scenario import BASELINE
from forecasting.estimate.tables import Statement
from forecasting.models.assumption import Assumption
from forecasting.presenting.sentences import growth_words
from forecasting.projection.tax_assumptions import LAW
from forecasting.series.units import SCALES, magnitude

CAUSES_EXPLAINED = (
    "New actuals are what has come in, or been revised, against what the earlier estimate had for it. Re-forecast is "
    "the move in the baseline for the rest of the year. Assumptions are the scenario, a typed hold and the choice of "
    "sources. The causes add up to the change before rounding."
)


def _money(value: float, table: Statement) -> str:
    """Write an amount to the table's scale and decimals, as in $2,894.1M."""
    letter = magnitude(table.unit.scale)[1] if table.unit.scale in SCALES else f" × {table.unit.scale:,g}"
    return f"{'-' if value < 0 else ''}{table.unit.prefix}{abs(value):,.{table.decimals}f}{letter}"


def estimate_finding(estimate: Estimate, table: Statement) -> str:
    years = table.rows[-1].amounts[1:].reshape(-1, 4)
    known = [(year, *figures) for year, figures in enumerate(years, estimate.year) if not np.isnan(figures[0])]
    if not known and estimate.untaxed and table.unit.kind == "tax":
        taxed = [row.amounts[1] for row in table.rows if row.kind == "source" and not np.isnan(row.amounts[1])]
        known_tax = f"FY{estimate.year} tax is {_money(sum(taxed), table)}"
        return f"{known_tax} from the {len(taxed):,} sources that have rates. The others still need theirs."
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
    adopted = f"Adopted on {estimate.adopted_on}, and never recomputed. " if estimate.adopted_on else ""
    later = (
        ", and later for some sources"
        if any(line.known > estimate.sums[0].known for line in estimate.sources if not line.is_reconciliation)
        else ""
    )
    return f"{adopted}Actuals run to {estimate.last_actual}{later}. A sum's range is not the sum of its parts'."


def assumed(estimate: Estimate, measure: Revenue) -> list[Assumption]:
    return [assumption for assumption in estimate.assumptions if measure == "tax" or assumption.control != LAW]


def raised_finding(estimate: Estimate, table: Statement) -> str:
    changes = enumerate(table.rows[-1].amounts[1::2], estimate.year)
    moved = [(year, amount) for year, amount in changes if abs(round(amount, table.decimals)) > 0][:2]
    phrases = [f"{_money(abs(amount), table)} {'more' if amount > 0 else 'less'} in FY{year}" for year, amount in moved]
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
    why = ", ".join(f"{name.lower()} {'+' if step > 0 else ''}{_money(step, table)}" for name, step in moved)
    direction = "up" if change > 0 else "down"
    return f"{subject} is {direction} {_money(abs(change), table)} on “{old}”, at {_money(after, table)}: {why}."


def track_sentences(table: pd.DataFrame, name: str = TOTAL) -> Iterator[str]:
    """Sum up `track_record.as_table`: the average miss, without years of closure, and then what qualifies it."""
    years = table[table.series == name]
    usual = years[(years.closure == "no") & years.error_percent.notna()]
    if usual.empty:
        yield "There is no past year to check yet: that takes a year of data before the estimate, and the year itself."
        return
    month, count = pd.Period(usual.as_of.iloc[0]).strftime("%B"), len(usual)
    both = usual[["error_percent", "last_year_error_percent"]].dropna().abs()
    miss, benchmark = both.mean()
    against = f"against {benchmark:.1f}% for “same as last year”"
    yield (
        f"Made each {month}, the estimate{'' if name == TOTAL else f' of {name}'} has missed by "
        f"{usual.error_percent.abs().mean():.1f}% on average over {count} year{'' if count == 1 else 's'}"
        f"{f', {against}' if len(both) == count else ''}."
    )
    if closed := [f"FY{year}" for year in years.fiscal_year[years.closure == "yes"]]:
        yield f"That leaves out {' and '.join(closed)}, for closure."
    yield f"Its 80% range held in {(usual.inside_its_range == 'yes').sum()} of {count}."
    if 0 < len(both) < count:
        yield f"It missed by {miss:.1f}% in the {len(both)} that followed no closure, {against}."
    of_sources = table[table.series != TOTAL].groupby("fiscal_year").actual.sum().reindex(usual.fiscal_year).to_numpy()
    if name == TOTAL and of_sources.all() and not np.allclose(of_sources, usual.actual):
        like_for_like = 100 * np.abs(usual.estimate / of_sources - 1).mean()
        yield f"Without the sources that began after each estimate, it has missed by {like_for_like:.1f}%."


def track_finding(table: pd.DataFrame) -> str:
    return " ".join(track_sentences(table))
