"""Times a change of tax rate with 50 made-up sources: the work alone, and from Enter to the redrawn page."""

import time
from dataclasses import replace

import numpy as np

from benchmarks.command import parser, sized
from benchmarks.common import report
from benchmarks.controls import finish, timed
from benchmarks.dashboard import RUNNING, browser, server
from forecasting.analysis import Analysis
from forecasting.estimate.estimating import adopting, estimate
from forecasting.estimate.tables import statement
from forecasting.portfolio.portfolio import Portfolio, RollUp
from forecasting.saving import file
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from tests.browser.driver import Visitor
from tests.browser.test_grid import Grid
from tests.made_up import schedule, seasonal_values, series

SOURCES, CHANGES = sized(50, 2), sized(9, 1)


def law(rate):
    """The rate that changes is in every source's brackets, which its property's two games climb together."""
    return schedule(rate, 5e7, 30, 1.5e8, 40), schedule(12, 6e7, 33, applies_to="Region 0", start="2018-04")


def made_up():
    keys = [Keys(f"Casino {at // 2}", ("slots", "tables")[at % 2], f"Region {at // 10}") for at in range(SOURCES)]
    members = [
        replace(series(1e4 * seasonal_values(seed=at), name=" ".join(each[:2])), keys=each)
        for at, each in enumerate(keys)
    ]
    analysis = Analysis(dataset=Dataset(tuple(members), title="Made-up sources"), method=sized("auto", "naive"))
    return analysis.with_setting("portfolio.series", list(analysis.dataset)).with_plan(measure="tax", law=law(10))


def work(analysis, results):
    """Processor seconds for each new rate, from the edit to the table's text."""
    estimate(RollUp(Portfolio(analysis), results))
    for rate in range(11, 11 + CHANGES):
        began, changed = time.process_time(), analysis.with_plan(law=law(rate))
        statement(estimate(RollUp(Portfolio(changed), results)), "tax", changed.plan.layout).cells()
        yield time.process_time() - began


def redraws(analysis):
    visitor = Visitor(browser(), server())
    visitor.open()
    visitor.upload("made-up.json", file.dumps(analysis))
    visitor.go("Portfolio")
    finish(visitor)
    visitor.click("Tax law")
    grid, keyboard = Grid(visitor, "Tax schedules"), visitor.page.keyboard
    grid.type(*["<ArrowRight>"] * 3)
    for rate in range(11, 11 + CHANGES):
        before = visitor.page.locator(".results").inner_text()
        keyboard.type(str(rate))
        yield timed(visitor, lambda: keyboard.press("Enter")) / 1000
        assert visitor.page.locator(".results").inner_text() != before
        grid.type("<ArrowUp>")


if __name__ == "__main__":
    parser(__doc__).parse_args()
    analysis = made_up()
    results = Portfolio(analysis).run().results
    analysis = adopting(analysis, estimate(RollUp(Portfolio(analysis), results)), "First")
    with RUNNING:
        times = {
            "The work, in processor time": list(work(analysis, results)),
            "In the browser": list(redraws(analysis)),
        }
    report(
        [f"A new rate for {SOURCES} sources", "Median", "Slowest"],
        [(name, f"{np.median(each):.2f} s", f"{max(each):.2f} s") for name, each in times.items()],
    )
