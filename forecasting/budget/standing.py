"""Which budget a series or a total has, and how its outlook stands against that. Amounts are in the file's scale."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from forecasting.analysis import Analysis
from forecasting.market.sources import Source
from forecasting.market.totals import Subject
from forecasting.projection.fiscal import FiscalTotal
from forecasting.series.units import Kind

When = TypeVar("When", int, str)


def account_of(analysis: Analysis, subject: Subject) -> Subject:
    """Find the name that a subject's budget is kept under: its own, unless the same figures have one by another."""
    market, budgeted = analysis.market, analysis.plan.budgeted
    if subject in budgeted or not market.has(subject):
        return subject
    unit = market.unit_of(subject)
    for alias in market.aliases(subject, budgeted):
        alias_unit = market.unit_of(alias)
        if (alias_unit.kind, alias_unit.scale) == (unit.kind, unit.scale):
            return alias
    return subject


def source_account(analysis: Analysis, source: Source, measure: Kind) -> tuple[str, float]:
    """Give the name and scale of a source's budget. It is kept under its series, so every page compares with it."""
    market, name = analysis.market, source.series_of(measure)
    if market.has(name):
        return name, market.unit_of(name).scale
    return f"{source.name}: {measure}", market.unit_of(source.name).scale if market.has(source.name) else 1.0


def source_budgets(analysis: Analysis, source: Source, measure: Kind) -> dict[str, float]:
    """Give a source's budgets by month, in currency."""
    name, scale = source_account(analysis, source, measure)
    return {month: amount * scale for month, amount in analysis.plan.monthly_budgets_of(name).items()}


def _own_or_added(
    analysis: Analysis, subject: Subject, budgets_of: Callable[[Subject], Mapping[When, float]]
) -> dict[When, float]:
    """Return a subject's budgets. A total with none of its own has its parts', wherever all of them have one."""
    market, entered = analysis.market, dict(budgets_of(account_of(analysis, subject)))
    if not market.has(subject) or not market.is_total(subject):
        return entered
    unit, source_of = market.unit_of(subject), market.register.source_of
    scales = dict(  # by account; a volume in a total of win has another for its win
        (name, market.unit_of(name).scale)
        if market.measure_of(name) == unit.kind
        else source_account(analysis, source_of[name], unit.kind)
        for name in market.names_in(subject)
        if name not in market.ended
    )
    if not scales or not set(analysis.plan.budgeted).issuperset(scales):
        return entered
    parts = {name: budgets_of(name) for name in scales}
    shared = set.intersection(*map(set, parts.values()))
    added = {when: sum(parts[name][when] * scale for name, scale in scales.items()) / unit.scale for when in shared}
    return added | entered


def yearly_budgets(analysis: Analysis, subject: Subject) -> dict[int, float]:
    adds_up = analysis.market.unit_of(subject).adds_up
    return _own_or_added(analysis, subject, lambda account: analysis.plan.budgets_of(account, adds_up))


def monthly_budgets(analysis: Analysis, subject: Subject) -> dict[str, float]:
    return _own_or_added(analysis, subject, analysis.plan.monthly_budgets_of)


class Standing(NamedTuple):
    budget: float
    variance: float
    chance: float
    needed: float  # what each remaining period must average; 0 once the budget is met


def standing(total: FiscalTotal, budget: float, adds_up: bool = True) -> Standing:
    needed = (budget - total.actual_to_date) * (1 if adds_up else total.periods) / total.periods_left
    variance = 0.0 if np.isclose(total.total, budget, rtol=1e-9, atol=0) else total.total - budget
    return Standing(budget, variance, total.chance(budget), max(needed, 0) if total.actual_to_date > 0 else needed)
