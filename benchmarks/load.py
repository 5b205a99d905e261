"""Ten browser tabs at once, each with its own upload; then the server's memory over many changes and tabs."""

import tempfile

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.dashboard import STOPWATCH, answered, timed
from benchmarks.portfolio import memory
from tests.browser.driver import CHROMIUM, Visitor, serve
from tests.made_up import seasonal
from tests.reading.files import text_file

VISITORS, ROUNDS, CHANGES, TABS = 10, 12, 2000, 200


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
        visitor.page.evaluate(STOPWATCH)
    times = []
    for _ in range(ROUNDS):  # every move is to a value not seen before, so nothing is answered from memory
        for number, visitor in enumerate(visitors):
            visitor.page.evaluate("window.took = null")
            visitor.page.get_by_role("slider", name="Box-Cox gamma" if number % 2 else "Size").press("ArrowLeft")
        times += [answered(visitor.page) for visitor in visitors]
    for number, visitor in enumerate(visitors):
        visitor.settle()  # fails on any error
        assert visitor.text.startswith(f"Casino {number}")
        visitor.page.close()
    print(
        f"{VISITORS} tabs, {np.isfinite(times).sum()} moves timed, no errors: median {np.nanmedian(times):.0f} ms, "
        f"95% within {np.nanquantile(times, 0.95):.0f} ms"
    )


def endurance(browser, address, server):
    visitor = Visitor(browser, address)
    visitor.open("forecast")
    visitor.page.evaluate(STOPWATCH)
    horizon, readings = visitor.page.get_by_test_id("stMain").get_by_test_id("stNumberInput").locator("input"), []
    for change in range(1, CHANGES + 1):
        horizon.fill(str(13 + change % 40))
        timed(visitor.page, lambda: horizon.press("Enter"))
        readings += [memory(server)] * (change % (CHANGES // 4) == 0)
    print(f"Server memory in MB, after each {CHANGES // 4} changes: {readings}")
    readings = []
    for tab in range(1, TABS + 1):
        page = visitor.page.context.new_page()
        page.goto(address)
        page.wait_for_selector("[data-testid=stMain] h5")
        page.close()
        readings += [memory(server)] * (tab % (TABS // 4) == 0)
    print(f"After each {TABS // 4} opened and closed tabs: {readings}")


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch, serve(scratch) as (url, process):
        chromium = playwright.chromium.launch(executable_path=CHROMIUM)
        together(chromium, url)
        endurance(chromium, url, psutil.Process(process.pid))
