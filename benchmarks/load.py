"""Ten browser tabs at once, each with its own upload; then the server's memory over many changes and tabs."""

import tempfile

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.command import parser, sized
from benchmarks.controls import enter, read_stopwatch, start_stopwatch
from benchmarks.portfolio import memory
from tests.support.driver import CHROMIUM, PATIENCE, Visitor, serve
from tests.support.files import text_file
from tests.support.made_up import seasonal

VISITORS, ROUNDS, CHANGES, TABS = sized((10, 12, 2000, 200), (2, 1, 4, 1))
READINGS = sized(4, 1)  # of the server's memory


def together(browser, address):
    visitors = [Visitor(browser, address) for _ in range(VISITORS)]
    for number, visitor in enumerate(visitors):
        visitor.open()
        visitor.upload(
            "win.csv",
            text_file(
                [["Month", f"Casino {number}"], *seasonal(180, seed=number).to_frame()[["period", "value"]].to_numpy()]
            ),
        )
        visitor.go("Identify" if number % 2 else "What-if")
        if not number % 2:
            visitor.click("A recession")
    times = []
    for _ in range(ROUNDS):  # every move is to a value not seen before, so nothing is answered from memory
        for number, visitor in enumerate(visitors):
            start_stopwatch(visitor.page)
            visitor.page.get_by_role("slider", name="Box-Cox gamma" if number % 2 else "Size").press("ArrowLeft")
        times += [read_stopwatch(visitor) for visitor in visitors]  # fails on any error
    for number, visitor in enumerate(visitors):
        assert visitor.text.startswith(f"Casino {number}")
        visitor.page.close()
    print(
        f"{VISITORS} tabs, {np.isfinite(times).sum()} moves timed, no errors: median {np.nanmedian(times):.0f} ms, "
        f"95% within {np.nanquantile(times, 0.95):.0f} ms"
    )


def endurance(browser, address, server):
    visitor = Visitor(browser, address)
    visitor.open("forecast")
    horizon, readings = visitor.page.get_by_test_id("stMain").get_by_test_id("stNumberInput").locator("input"), []
    for change in range(1, CHANGES + 1):
        enter(horizon, str(13 + change % 40))
        visitor.settle()
        if change % (CHANGES // READINGS) == 0:
            readings.append(memory(server))
    print(f"Server memory in MB, after each {CHANGES // READINGS} changes: {readings}")
    readings = []
    for tab in range(1, TABS + 1):
        page = visitor.page.context.new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(address)
        page.wait_for_selector("[data-testid=stMain] h5")
        page.close()
        if tab % (TABS // READINGS) == 0:
            readings.append(memory(server))
    print(f"After each {TABS // READINGS} opened and closed tabs: {readings}")


if __name__ == "__main__":
    parser(__doc__).parse_args()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch, serve(scratch) as (url, process):
        chromium = playwright.chromium.launch(executable_path=CHROMIUM)
        together(chromium, url)
        endurance(chromium, url, psutil.Process(process.pid))
