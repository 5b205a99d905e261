"""Times the dashboard in Chromium beside a Streamlit page that computes nothing: its start, and every control.

The figure for a control is its move to a value that the server has not seen. Each page gets data of its own, so that
it finds no result left by another. The move back, whose result is remembered, is shown apart.
"""

import itertools
import os
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import cache, partial
from unittest.mock import patch

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.command import chosen, few, parser, sized
from benchmarks.common import ROOT, report
from benchmarks.controls import MAIN, SIDEBAR, finish, median, time_control, time_controls, time_page, timed
from forecasting.reading.samples import SAMPLES
from forecasting.ui.places import PAGES
from tests.support.driver import CHROMIUM, COMMAND, PATIENCE, Visitor, serve
from tests.support.files import text_file
from tests.support.made_up import seasonal

IDLE = (
    sys.executable,
    "-m",
    "streamlit",
    "run",
    ROOT / "benchmarks" / "idle_page.py",
    "--server.address=127.0.0.1",
    "--browser.gatherUsageStats=false",
)
DRAG_STEP = """async (slider) => {
  const times = [];
  for (let at = 0; at <= slider.max; at++) {
    const began = performance.now();
    slider.value = at;
    slider.dispatchEvent(new Event('input'));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push(performance.now() - began);
  }
  return Math.max(...times);
}"""
SEEDS = itertools.count()  # no two uploads hold the same figures
RUNNING = ExitStack()


@cache
def browser():
    return RUNNING.enter_context(sync_playwright()).chromium.launch(executable_path=CHROMIUM)


@cache
def server(command=(COMMAND,)):
    address, _ = RUNNING.enter_context(serve(RUNNING.enter_context(tempfile.TemporaryDirectory()), command=command))
    return address


@cache
def warm_server():
    """These pages wait for all that the server does in the background after its start."""
    visitor = Visitor(browser(), server())
    visitor.open()
    for name in few(("identify", "compare", "forecast"), 1):
        visitor.go(PAGES[name].title)
    visitor.page.close()
    return server()


def visitor_with_new_data(make, names=("North", "South")):
    columns = [make(seed=next(SEEDS)) for _ in names]
    rows = zip(columns[0].to_frame().period, *(column.values.round(2) for column in columns), strict=True)
    visitor = Visitor(browser(), warm_server())
    visitor.open()
    visitor.upload("made-up.csv", text_file([["Date", *names], *rows]))
    return visitor


def first_start(command=(COMMAND,), pause=None, **environment):
    """Seconds from the command to the first chart and, after a pause, from each click to that page's sentence."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, environment):
        page = browser().new_page()
        page.set_default_timeout(1000 * PATIENCE)
        began = time.perf_counter()
        with serve(folder, command=command) as (address, _):
            page.goto(address)
            page.wait_for_selector(".js-plotly-plot .scatterlayer path")
            times = [time.perf_counter() - began]
            time.sleep(pause or 0)  # the visitor's pause is part of what is measured
            for name in list(PAGES)[1:] if pause is not None else ():
                began = time.perf_counter()
                page.get_by_test_id("stSidebarNav").get_by_role("link", name=PAGES[name].title).click()
                page.wait_for_selector(f".st-key-lead-{name} h5")
                times.append(time.perf_counter() - began)
            page.close()
    return times


def uncompiled(**options):
    with tempfile.TemporaryDirectory() as empty:
        return first_start(NUMBA_CACHE_DIR=empty, **options)


def start_up():
    runs = [first_start(IDLE) + first_start() + uncompiled(pause=sized(5, None))[:1] for _ in range(sized(5, 1))]
    idle, usual, cold = np.median(runs, axis=0)
    print(f"Command to first chart: {usual:.2f} s, or {cold:.2f} s with nothing compiled; the idle page {idle:.2f} s")
    print(f"Ratios {usual / idle:.2f} and {cold / idle:.2f}\n")


def first_visits():
    visits = [
        ("At once", first_start, 0),
        ("After 2 s", first_start, 2),
        ("Nothing compiled, at once", uncompiled, 0),
        ("Nothing compiled, after 5 s", uncompiled, 5),
    ]
    rows = [(name, *(f"{took:.1f} s" for took in start(pause=pause)[1:])) for name, start, pause in few(visits, 1)]
    report(["First visits", *(page.title for page in list(PAGES.values())[1:])], rows)


@cache
def idle_time(charts, points):
    idle = Visitor(browser(), server(IDLE))
    idle.open(f"?charts={charts}&points={points}")
    other = idle.page.locator("[role=radio][aria-checked=false]")
    times = [timed(idle, other.click) for _ in range(sized(12, 3))]
    idle.page.close()
    return median(times[2:])


def timings_by_page(make):
    areas = [(PAGES[name].title, name, time_page) for name in sized(PAGES, ["forecast"])]
    areas.append(("Sidebar, on Compare", "compare", partial(time_controls, area=SIDEBAR, done=set())))
    for title, name, time_all in areas:
        visitor = visitor_with_new_data(make)
        visitor.go(PAGES[name].title)
        finish(visitor)
        found = list(time_all(visitor))
        visitor.page.close()
        if missed := [timing.control for timing in found if np.isnan(timing.new)]:
            print(f"Not timed on {title}: {', '.join(missed)}\n")
        if found := [timing for timing in found if np.isfinite(timing.new)]:
            yield title, found


def slowest_drag_step(make):
    visitor = visitor_with_new_data(make)
    visitor.go("Identify")
    slowest = visitor.page.get_by_label("Box-Cox gamma").evaluate(DRAG_STEP)
    visitor.page.close()
    return slowest


def report_controls(name, make):
    points, by_page = len(make()), dict(timings_by_page(make))
    assert by_page, "no control was timed"

    def ratio(timing):
        return timing.new / idle_time(max(timing.charts, 1), points)

    def figures(found):
        new, remembered = median([timing.new for timing in found]), median([timing.remembered for timing in found])
        return f"{new:.0f} ms", f"{median(list(map(ratio, found))):.2f}", f"{remembered:.0f} ms"

    def summary(title, found):
        worst = max(found, key=ratio)
        return title, len(found), *figures(found), f"{ratio(worst):.2f} ({worst.control})"

    columns = "New value", "Ratio", "Remembered value"
    if "--each" in sys.argv:
        rows = [(title, timing.control, *figures([timing])) for title, found in by_page.items() for timing in found]
        report([name, "Control", *columns], rows)
    by_page["All controls"] = [timing for found in by_page.values() for timing in found]
    report([name, "Controls", *columns, "Worst ratio"], itertools.starmap(summary, by_page.items()))
    print(
        f"Idle page with one chart {idle_time(1, points):.0f} ms; slowest drag step {slowest_drag_step(make):.0f} ms\n"
    )


def controls():
    sets = [("180 months", partial(seasonal, 180)), ("Ten years of days", partial(seasonal, 3652, "D", growth=1e-4))]
    for name, make in sized(sets, [("36 months", partial(seasonal, 36))]):
        report_controls(name, make)


def estimate():
    sample = SAMPLES[name := sized("atlantic-city", "macau")]()
    visitor = Visitor(browser(), warm_server())
    visitor.open(f"compare?sample={name}")
    took = timed(visitor, visitor.page.get_by_test_id("stSidebarNav").get_by_role("link", name="Estimate").click)
    visitor.page.get_by_text("is estimated at").wait_for()
    print(f"The estimate of {sample.title}, {len(sample)} series, on a warm server: {took / 1000:.1f} s\n")
    visitor.page.close()


def many_series():
    """The same controls with one series loaded and with a thousand."""
    for count in sized((1, 1000), (3,)):
        visitor, times = (
            visitor_with_new_data(partial(seasonal, sized(180, 36)), [f"Machine {number}" for number in range(count)]),
            [],
        )
        for title, kind in (("Identify", "stButtonGroup"), ("Forecast", "stNumberInput"), ("What-if", "stSlider")):
            visitor.go(title)
            if title == "What-if":
                visitor.click("A recession")
            widget = visitor.page.locator(f"{MAIN} [data-testid=stElementContainer]:not([class*=_view])")
            took = time_control(visitor, title, kind, widget.get_by_test_id(kind).first).new
            times.append(f"{took:.0f} ms on {title}")
        print(f"With {count:,} series loaded, a control moved to a new value: {', '.join(times)}\n")
        visitor.page.close()


if __name__ == "__main__":
    command = parser(__doc__)
    command.add_argument("--each", action="store_true", help="give every control a row")
    with RUNNING:
        for part in chosen((start_up, first_visits, estimate, many_series, controls), command):
            part()
