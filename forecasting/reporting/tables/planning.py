"""Planning results as tables, shared by pages, the command line, the workbook and the report."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

from forecasting.planning.budget import standing
from forecasting.planning.fiscal import totals
from forecasting.planning.ledger import Ledger, against
from forecasting.planning.plan import Plan
from forecasting.presenting.columns import in_unit
from forecasting.reporting.sentences.law import terms
from forecasting.reporting.sentences.scenarios import effect_terms, opening_terms
from forecasting.series.periods import labels

_OUTLOOK = ["actual_to_date", "total", "lower_80", "upper_80", "growth_percent"]


def outlook(ledger: Ledger, fiscal_start: int, by_quarter: bool = False) -> pd.DataFrame:
    """An incomplete year or quarter keeps its row, with blanks."""
    rows = [
        (
            each.label if by_quarter else each.fiscal_year,
            each.actual_to_date,
            each.total,
            *each.range_80,
            100 * each.growth,
        )
        for each in totals(ledger, fiscal_start, by_quarter)
    ]
    return in_unit(
        pd.DataFrame(rows, columns=["quarter" if by_quarter else "fiscal_year", *_OUTLOOK]), ledger.history.unit
    )


def budgets(ledger: Ledger, plan: Plan) -> pd.DataFrame:
    """In the series' own measure, whichever the ledger is in."""
    given, ledger, rows = plan.budgets_of(ledger.history.name, ledger.history.unit.adds_up), ledger.source or ledger, []
    for total in totals(ledger, plan.fiscal_start):
        if total.fiscal_year in given:
            found = standing(total, given[total.fiscal_year], ledger.history.unit.adds_up)
            rows.append(
                (total.fiscal_year, found.budget, total.total, found.variance, 100 * found.chance, found.needed)
            )
    columns = ["fiscal_year", "budget", "outlook", "variance", "chance_percent", "average_needed"]
    return in_unit(pd.DataFrame(rows, columns=columns), ledger.history.unit)


def scenarios(ledgers: Mapping[str, Ledger], plan: Plan) -> pd.DataFrame:
    """The first ledger is the baseline. A total is its baseline's, plus the difference, plus any surprise so far."""
    first, rows = next(iter(ledgers.values())), []
    years = cache(lambda ledger: list(totals(ledger, plan.fiscal_start)))
    given = plan.budgets_of(first.history.name, first.history.unit.adds_up)
    for at, year in enumerate(each.fiscal_year for each in years(first)):
        for name, ledger in ledgers.items():
            total, usual, assumed = (years(each)[at] for each in (ledger, *against(ledger, first)))
            change, budget = assumed.total - usual.total, given.get(year)
            chance = np.nan if budget is None else 100 * standing(years(ledger.source or ledger)[at], budget).chance
            share = 100 * change / usual.total if usual.total else np.nan
            surprise = 0.0 if np.isclose(total.total, assumed.total, rtol=1e-7, atol=0) else total.total - assumed.total
            rows.append((year, name, total.total, *total.range_80, change, share, surprise, chance))
    columns = [
        "fiscal_year",
        "scenario",
        "total",
        "lower_80",
        "upper_80",
        "difference",
        "difference_percent",
        "surprise",
        "budget_chance_percent",
    ]
    table = pd.DataFrame(rows, columns=columns).drop(columns=[] if given else columns[-1])
    return in_unit(table if table.surprise.fillna(0).any() else table.drop(columns="surprise"), first.history.unit)


def by_period(ledgers: Mapping[str, Ledger]) -> pd.DataFrame:
    rows = [
        (name, *row)
        for name, ledger in ledgers.items()
        for row in zip(labels(ledger.forecast.periods), ledger.point, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["scenario", "period", "forecast"])
    return in_unit(table, next(iter(ledgers.values())).history.unit)


def waterfall(steps: Sequence[tuple[str, Ledger]], fiscal_start: int, fiscal_year: int) -> pd.Series:
    """The year's total after each step."""
    amounts = [
        next(each.total for each in totals(ledger, fiscal_start) if each.fiscal_year == fiscal_year)
        for _, ledger in steps
    ]
    return pd.Series(amounts, [name for name, _ in steps])


def steps(scenario: str, ledgers: Sequence[tuple[str, Ledger]], fiscal_start: int) -> pd.DataFrame:
    """Each fiscal year's waterfall: a row a step, with its change and the total after it."""
    baseline, rows = ledgers[0][1], []
    for year in (each.fiscal_year for each in totals(baseline, fiscal_start)):
        after = waterfall(ledgers, fiscal_start, year)
        rows += [(scenario, year, *step) for step in zip(after.index, after.diff(), after, strict=True)]
    table = pd.DataFrame(rows, columns=["scenario", "fiscal_year", "step", "change", "total"])
    return in_unit(table, baseline.history.unit)


def assumptions(plan: Plan) -> pd.DataFrame:
    """A row for each thing that a scenario assumes."""
    rows = []
    for scenario in plan.scenarios:
        rows += [
            (scenario.name, each.name, ", ".join(each.series) or "all", effect_terms(each)) for each in scenario.effects
        ]
        rows += [(scenario.name, each.name, "a new property", opening_terms(each)) for each in scenario.openings]
        rows += [
            (scenario.name, each.driver or "Typed value", each.series, f"{each.value:,.15g} in {each.period}")
            for each in scenario.overrides
        ]
        since = f" from {scenario.hold_start}" if scenario.hold_start else ""
        rows += [(scenario.name, "Hold", "all", f"{scenario.hold_change:+g} points{since}")] * bool(
            scenario.hold_change
        )
        rows += [(scenario.name, "Tax law", each.applies_to or "all", terms(each)) for each in scenario.law]
    return pd.DataFrame(rows, columns=["scenario", "assumption", "applies_to", "size_and_timing"])
