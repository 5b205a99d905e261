"""Whether a scenario stays right as actuals arrive, and how long its slider takes."""

import time
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.command import chosen, few, parser, sized
from benchmarks.common import report
from forecasting.analysis import Analysis
from forecasting.analysis.law import Bracket, Schedule
from forecasting.analysis.scenario import Scenario
from forecasting.outlook.view import Outlook
from forecasting.projection import project
from forecasting.reading.samples import SAMPLES
from forecasting.scenarios import comparing, tables
from forecasting.scenarios.templates import NEW_PROPERTY, TEMPLATES, started

LAW = [Schedule(brackets=[Bracket(rate=5), Bracket(above=1e6, rate=10), Bracket(above=3e6, rate=22)])]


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


def steadiness():
    borgata, rows = Analysis(dataset=SAMPLES["atlantic-city"](), selection=["Borgata"]), []
    for method in sized(["combination", "sarima", "ets", "ann", "sma", "seasonal_naive"], ["naive"]):
        analysis = borgata.replace(method=method)
        found = [drift(planning(analysis, started(name, analysis)), sized(20, 1)) for name in few(list(TEMPLATES))]
        found.append(drift(analysis.with_plan(scenarios=[Scenario(name="Empty")]), sized(20, 1)))
        rows.append((method, *(f"{moved:.1%}" for moved, _ in found), sum(turned for _, turned in found)))
    report(["Method", *few(list(TEMPLATES)), "No effect", "Signs changed"], rows)


def slider_time(analysis, change, *others):
    """The median processor time from a new size to What-if's totals and costs. The first move also forecasts."""
    times = []
    for step in range(sized(30, 2)):
        moved = planning(analysis, *others, change.replace(size=change.size * (1 + step / 50)))
        began = time.process_time()
        totals(moved)
        comparing.costs(first_scenario(moved))
        times.append(time.process_time() - began)
    return f"{1000 * np.median(times[1:]):.0f} ms"


def slider():
    market = Analysis(dataset=SAMPLES["atlantic-city"]())
    borgata = market.replace(selection=["Borgata"], method="naive")
    cases = {
        "One volume, through hold and tax": Analysis(dataset=SAMPLES["strip-and-reno"]()).with_plan(
            measure="tax", law=LAW
        ),
        "Nine casinos": market,
        "Nine casinos, taxed": market.with_plan(measure="tax", law=LAW),
    }
    rows = []
    for name, analysis in sized(cases, {"One casino": borgata}).items():
        effect = started("A recession", analysis).with_range(-4, -12)
        earlier = [effect.replace(start=(effect.start - pd.DateOffset(months=months)).date()) for months in (3, 18, 40)]
        opening = started(NEW_PROPERTY, analysis).replace(size=3e8).with_range(2.4e8, 3.6e8)
        changes = [[effect], [opening], earlier[:1], earlier[1:2], earlier[1:]]
        rows.append((name, *(slider_time(analysis, *case) for case in changes)))
    report(["Slider", "To come", "A new property", "Begun 3 months ago", "18 months ago", "18 and 40 months ago"], rows)


if __name__ == "__main__":
    for part in chosen((slider, steadiness), parser(__doc__)):
        part()
