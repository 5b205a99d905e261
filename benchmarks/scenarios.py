"""Whether a scenario stays right as actuals arrive, and how long its slider takes."""

import time

import numpy as np
import pandas as pd

from benchmarks.command import chosen, few, parser, sized
from benchmarks.common import report
from forecasting.analysis import Analysis
from forecasting.analysis.law import Bracket, Schedule
from forecasting.analysis.scenario import Scenario
from forecasting.reading.samples import SAMPLES
from forecasting.scenarios import comparing
from forecasting.scenarios.templates import NEW_PROPERTY, TEMPLATES, started
from tests.support.scenarios import drift, first_scenario, planning, totals

LAW = [Schedule(brackets=[Bracket(rate=5), Bracket(above=1e6, rate=10), Bracket(above=3e6, rate=22)])]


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
