"""Times the track record of nine casinos, and a change of tax rate with 50 made-up sources."""

import time
from dataclasses import replace

import numpy as np

from benchmarks.command import parser, sized
from benchmarks.common import report
from benchmarks.controls import finish, timed
from benchmarks.dashboard import RUNNING, browser, server
from forecasting.analysis import Analysis
from forecasting.analysis.samples import open_sample
from forecasting.estimate.estimating import adopting, estimate
from forecasting.estimate.tables import statement
from forecasting.estimate.track_record import past_years
from forecasting.saving import file
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from tests.support.driver import Visitor
from tests.support.grid import Grid
from tests.support.made_up import schedule, seasonal_values, series

SOURCES, CHANGES = sized(50, 2), sized(9, 1)


def law(rate):
    """The rate that changes is in every source's brackets, which its property's two games climb together."""
    return schedule(rate, 5e7, 30, 1.5e8, 40), schedule(12, 6e7, 33, applies_to="Region 0", start="2018-04")


def made_up():
    keys = [
        Keys(f"Casino {number // 2}", ("slots", "tables")[number % 2], f"Region {number // 10}")
        for number in range(SOURCES)
    ]
    members = [
        replace(series(1e4 * seasonal_values(seed=number), name=" ".join(source_keys[:2])), keys=source_keys)
        for number, source_keys in enumerate(keys)
    ]
    analysis = Analysis(dataset=Dataset(tuple(members), title="Made-up sources"), method=sized("auto", "naive"))
    return analysis.with_plan(measure="tax", law=law(10))


def track_record():
    """Time the track record as on the page, where the estimate is made and no past year has been fitted."""
    analysis = open_sample("atlantic-city").replace(method=sized("auto", "naive"))
    estimate(analysis)
    began, on_the_clock = time.process_time(), time.perf_counter()
    rows = past_years(analysis)
    taken = time.process_time() - began, time.perf_counter() - on_the_clock
    counts = len(analysis.market.register.counted), len({row.fiscal_year for row in rows})
    report(
        ["The track record", "Processor time", "On the clock"],
        [("{} casinos, {} years".format(*counts), *(f"{seconds:.2f} s" for seconds in taken))],
    )


def work(analysis):
    """Processor seconds for each new rate, from the edit to the table's text."""
    for rate in range(11, 11 + CHANGES):
        began, changed = time.process_time(), analysis.with_plan(law=law(rate))
        statement(estimate(changed), "tax", changed.plan.layout).cells()
        yield time.process_time() - began


def redraws(analysis):
    visitor = Visitor(browser(), server())
    visitor.open()
    visitor.upload("made-up.json", file.dumps(analysis))
    visitor.go("Estimate")
    finish(visitor)
    visitor.click("Tax law")
    grid, keyboard = Grid(visitor, "Tax schedules"), visitor.page.keyboard
    grid.type(*["<ArrowRight>"] * 2)
    for rate in range(11, 11 + CHANGES):
        before = visitor.page.locator(".results").inner_text()
        keyboard.type(str(rate))
        yield timed(visitor, lambda: keyboard.press("Enter")) / 1000
        assert visitor.page.locator(".results").inner_text() != before
        grid.type("<ArrowUp>")


if __name__ == "__main__":
    parser(__doc__).parse_args()
    track_record()
    analysis = made_up()
    analysis = adopting(analysis, estimate(analysis), "First")
    with RUNNING:
        times = {
            "The work, in processor time": list(work(analysis)),
            "In the browser": list(redraws(analysis)),
        }
    report(
        [f"A new rate for {SOURCES} sources", "Median", "Slowest"],
        [(name, f"{np.median(taken):.2f} s", f"{max(taken):.2f} s") for name, taken in times.items()],
    )
