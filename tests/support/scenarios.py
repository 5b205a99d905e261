"""Builds scenarios, and lets actuals arrive as they predict."""

from dataclasses import replace

import numpy as np

from forecasting.analysis.scenario import Scenario
from forecasting.outlook.view import Outlook
from forecasting.projection import project
from forecasting.scenarios import comparing, tables


def planning(analysis, *changes, **settings):
    return analysis.with_plan(scenarios=[Scenario(name="S", **settings).with_changes(changes)])


def first_scenario(analysis):
    return Outlook(analysis, project(analysis, analysis.plan.scenarios[0]), analysis.subject)


def totals(analysis):
    """What-if's table of fiscal totals, in the plan's measure."""
    outlook = first_scenario(analysis)
    courses = comparing.courses(outlook, outlook.planned_measure()[0])
    return tables.by_year(courses, outlook.budgets, analysis.plan.fiscal_start).set_index(["fiscal_year", "scenario"])


def extended(analysis, values):
    """Add actuals to an analysis, by series."""
    old = analysis.dataset
    longer = (replace(series, values=np.append(series.values, values.get(series.name, []))) for series in old.series)
    return analysis.replace(dataset=replace(old, series=tuple(longer)))


def as_predicted(analysis, periods=1):
    """Add the next periods as actuals, just as the first scenario has them."""
    projection, names = first_scenario(analysis).projection, analysis.market.names_in(analysis.subject)
    return extended(analysis, {name: projection.ledger(name).point[:periods] for name in names})


def drift(analysis, steps, periods=1):
    """The furthest that any fiscal total moves from its first forecast, and how many differences change sign."""
    first, furthest, turned = totals(analysis), 0.0, 0
    for _ in range(steps):
        analysis = as_predicted(analysis, periods)
        both = first.join(totals(analysis).add_suffix("_now"), how="inner")
        furthest = max(furthest, np.abs(both.total_now / both.total - 1).to_numpy().max())
        turned += (np.sign(both.difference_now) != np.sign(both.difference)).sum()
    return furthest, turned
