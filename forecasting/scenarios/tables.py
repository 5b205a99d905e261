"""Scenarios as tables, shared by What-if, the workbook and the report."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.scenario import Opening
from forecasting.budget.standing import standing
from forecasting.market.ledger import Ledger
from forecasting.outlook.view import Outlook
from forecasting.presenting.columns import in_unit
from forecasting.projection.fiscal import totals
from forecasting.scenarios.comparing import Course, change_between
from forecasting.scenarios.sentences import reach_words, terms
from forecasting.scenarios.tracking import Opened, Seen, together
from forecasting.series.periods import labels, span_label
from forecasting.series.units import Kind, Unit

SO_FAR = "What was assumed, against what has been seen so far"
NEW_PROPERTIES = "What each new property brings, and takes from its neighbours"
COSTS = "What it adds or costs"


def by_year(courses: Sequence[Course], budgets: Mapping[int, float], fiscal_start: int) -> pd.DataFrame:
    """Tabulate the fiscal totals. Each is its baseline's, plus the difference, plus any surprise so far."""
    years = cache(lambda ledger: {total.fiscal_year: total for total in totals(ledger, fiscal_start)})
    rows = []
    for year in years(courses[0].ledger):
        for course in (course for course in courses if year in years(course.ledger)):
            total, usual, assumed = (years(ledger)[year] for ledger in (course.ledger, course.without, course.assumed))
            change = change_between(usual.total, assumed.total)
            row = {"fiscal_year": year, "scenario": course.name, "total": total.total}
            row |= dict(zip(("lower_80", "upper_80"), total.range_80, strict=True))
            row |= {"difference": change, "difference_percent": 100 * change / (usual.total or np.nan)}
            row["surprise"] = change_between(assumed.total, total.total)
            if budgets:
                chance = standing(years(course.budgeted)[year], budgets[year]).chance if year in budgets else np.nan
                row["budget_chance_percent"] = 100 * chance
            rows.append(row)
    table = pd.DataFrame(rows)
    if rows and not table.surprise.fillna(0).any():
        table = table.drop(columns="surprise")
    return in_unit(table, courses[0].ledger.history.unit)


def costs(by_measure: Mapping[Kind, Mapping[int, float]], outlook: Outlook) -> pd.DataFrame:
    """Tabulate a scenario's cost, with a row for each fiscal year and a column for each measure."""
    unit = outlook.projection.without.ledger(outlook.subject, list(by_measure)[-1]).history.unit
    columns = {f"change_in_{measure}": years for measure, years in by_measure.items() if measure != "hold"}
    return in_unit(pd.DataFrame(columns).rename_axis("fiscal_year").reset_index(), unit.replace(kind="other"))


def by_period(courses: Sequence[Course]) -> pd.DataFrame:
    rows = [
        (course.name, *row)
        for course in courses
        for row in zip(labels(course.ledger.forecast.periods), course.ledger.point, strict=True)
    ]
    return in_unit(pd.DataFrame(rows, columns=["scenario", "period", "forecast"]), courses[0].ledger.history.unit)


def waterfall(steps: Sequence[tuple[str, Ledger]], fiscal_start: int) -> pd.DataFrame:
    """Return each fiscal year's total after each step: a row a step, and a column a year."""
    rows = [{total.fiscal_year: total.total for total in totals(ledger, fiscal_start)} for _, ledger in steps]
    return pd.DataFrame(rows, [name for name, _ in steps]).dropna(axis=1)


def steps_by_year(scenario: str, steps: Sequence[tuple[str, Ledger]], fiscal_start: int) -> pd.DataFrame:
    """Tabulate each step's change in each year, and the total after it."""
    rows = [
        (scenario, year, *step)
        for year, after in waterfall(steps, fiscal_start).items()
        for step in zip(after.index, after.diff(), after, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["scenario", "fiscal_year", "step", "change", "total"])
    return in_unit(table, steps[0][1].history.unit)


def assumed(analysis: Analysis) -> pd.DataFrame:
    market, rows = analysis.market, []
    for scenario in analysis.plan.scenarios:
        entries = [
            (
                change.name,
                "a new property" if isinstance(change, Opening) else reach_words(market, change),
                terms(change),
            )
            for change in scenario.changes
        ]
        entries += [
            (typed.driver or "Typed value", market.title_of(typed.series), f"{typed.value:,.15g} in {typed.period}")
            for typed in scenario.overrides
        ]
        entries += [
            (entry.driver, "all that it drives", f"{entry.percent:+g}% in {entry.year}") for entry in scenario.growth
        ]
        entries += [("Tax law", schedule.applies_to or "all", schedule.terms) for schedule in scenario.law]
        rows += [(scenario.name, *row) for row in entries]
    return pd.DataFrame(rows, columns=["scenario", "assumption", "applies_to", "size_and_timing"])


def so_far(sources: Sequence[Seen]) -> pd.DataFrame:
    """Tabulate assumed against seen, by source and for all of them but the new properties."""
    if sum(not seen.is_new for seen in sources) > 1:
        sources = [*sources, together(sources)]
    rows = [
        (
            f"{seen.name}, against its assumption" if seen.is_new else seen.name,
            span_label(*seen.amounts.index[[0, -1]]),
            0.0 if seen.is_new else seen.amounts.expected.sum(),
            seen.amounts.assumed.sum(),
            seen.amounts.actual.sum(),
            seen.assumed_percent,
            seen.percent,
            "{:+z.1f} to {:+z.1f}%".format(*seen.range_80),
            seen.unit,
        )
        for seen in sources
    ]
    columns = ["series", "periods", "without_it", "as_assumed", "actual", "assumed_percent", "seen_percent", "range_80"]
    return pd.DataFrame(rows, columns=[*columns, "unit"])


def new_properties(properties: Iterable[Opened], fiscal_start: int, unit: Unit) -> pd.DataFrame:
    """Tabulate gross, taken and net by year. The range is the net's or, for a rival, that of what it takes."""
    rows = []
    for opened in properties:
        unit = opened.gross.history.unit
        years = (totals(ledger, fiscal_start) for ledger in (opened.gross, opened.taken, opened.net or opened.taken))
        for gross, taken, last in zip(*years, strict=True):
            net = last.total if opened.net else np.nan
            rows.append((gross.fiscal_year, opened.name, gross.total, taken.total, net, *last.range_80))
    table = pd.DataFrame(rows, columns=["fiscal_year", "new_property", "gross", "taken", "net", "lower_80", "upper_80"])
    return in_unit(table.drop(columns="net") if table.net.isna().all() else table, unit)
