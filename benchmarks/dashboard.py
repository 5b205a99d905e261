"""Times the dashboard in Chromium beside a Streamlit page that computes nothing: its start, and every control.

Each control is moved to and fro. The first move may refit or search, and is shown apart; the rest give the median.
With --each, every control gets a row.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from playwright.sync_api import TimeoutError, sync_playwright

from benchmarks.common import ROOT, report, seconds
from forecasting.analysis import Analysis
from forecasting.analysis.templates import from_template
from forecasting.analysis.whatif import what_if
from forecasting.planning.plan import Scenario
from forecasting.reading.samples import SAMPLES
from forecasting.reporting.tables import planning as tables
from forecasting.ui.shell import PAGES
from tests.browser.driver import CHROMIUM, COMMAND, Visitor, serve
from tests.made_up import seasonal
from tests.reading.files import text_file

IDLE = (
    sys.executable,
    "-m",
    "streamlit",
    "run",
    ROOT / "benchmarks" / "idle_page.py",
    "--server.address=127.0.0.1",
    "--browser.gatherUsageStats=false",
)
MOVES = 4
# From the last input before a run to the frame after it.
STOPWATCH = """() => {
  const app = document.querySelector('[data-test-script-state]'), state = () => app.dataset.testScriptState;
  let input, began;
  const noteInput = () => { input = performance.now() };
  const finish = () => { window.took = performance.now() - began; began = null };
  for (const kind of ['pointerup', 'keydown']) addEventListener(kind, noteInput, true);
  new MutationObserver(() => {
    if (state() != 'notRunning') began ??= input;
    else if (began) requestAnimationFrame(() => setTimeout(finish));
  }).observe(app, {attributeFilter: ['data-test-script-state']});
}"""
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
CONTROLS = {
    "stButtonGroup": lambda widget, move: widget.locator("[role=radio][aria-checked=false]").first.click(),
    "stCheckbox": lambda widget, move: widget.locator("label").first.click(position={"x": 8, "y": 10}),
    "stRadio": lambda widget, move: widget.get_by_role("radiogroup").locator("label").nth(1 - move % 2).click(),
    "stSlider": lambda widget, move: widget.get_by_role("slider").press("ArrowRight" if move % 2 else "ArrowLeft"),
    "stNumberInput": lambda widget, move: (
        widget.locator("input").fill(str(5 + move % 2)),
        widget.locator("input").press("Enter"),
    ),
    "stSelectbox": lambda widget, move: (
        widget.get_by_role("combobox").click(),
        widget.page.locator("[role=option][aria-selected=false]").first.click(timeout=2000),
    ),
    "stMultiSelect": lambda widget, move: (
        widget.get_by_role("combobox").click(),
        widget.get_by_role("combobox").press("Backspace")
        if move % 2
        else widget.page.get_by_role("option").last.click(timeout=2000),
        widget.page.keyboard.press("Escape"),
    ),
    "stTextInput": lambda widget, move: (
        widget.locator("input").fill(str(5 + move % 2)),
        widget.locator("input").press("Enter"),
    ),
}
# These open other data or build a scenario, rather than redraw the page that they are on.
NOT_TO_AND_FRO = ("Data", "Scenario", "Effect", "Add an effect")


def timed(page, act):
    page.evaluate("window.took = null")
    with suppress(TimeoutError):
        act()
        return answered(page)
    page.keyboard.press("Escape")
    return np.nan


def answered(page):
    """NaN for a run so brief that the page never showed it as running."""
    with suppress(TimeoutError):
        page.wait_for_function(
            "window.took || document.querySelector('[data-test-script-state=running]')", timeout=1500
        )
        return page.wait_for_function("window.took", timeout=90_000).json_value()
    return np.nan


def upload_of(data):
    rows = [[period, value, 0.7 * value] for period, value in data.to_frame()[["period", "value"]].to_numpy()]
    return text_file([["Date", "North", "South"], *rows])


def first_start(browser, command=(COMMAND,), pause=None, **environment):
    """Seconds from the command to the first chart and, after a pause, from each click to that page's sentence."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, environment):
        page, began = browser.new_page(), time.perf_counter()
        with serve(folder, command=command) as (address, _):
            page.goto(address)
            page.wait_for_selector(".js-plotly-plot .scatterlayer path")
            times = [time.perf_counter() - began]
            time.sleep(pause or 0)
            for name in list(PAGES)[1:] if pause is not None else ():
                began = time.perf_counter()
                page.get_by_test_id("stSidebarNav").get_by_role("link", name=PAGES[name].title).click()
                page.wait_for_selector(f".st-key-lead-{name} h5")
                times.append(time.perf_counter() - began)
            page.close()
    return times


def start_up(browser):
    def uncompiled(**options):
        with tempfile.TemporaryDirectory() as empty:
            return first_start(browser, NUMBA_CACHE_DIR=empty, **options)

    runs = [first_start(browser, IDLE) + first_start(browser) + uncompiled(pause=5)[:1] for _ in range(5)]
    idle, usual, cold = np.median(runs, axis=0)
    print(f"Command to first chart: {usual:.2f} s, or {cold:.2f} s with nothing compiled; the idle page {idle:.2f} s")
    print(f"Ratios {usual / idle:.2f} and {cold / idle:.2f}\n")
    visits = {
        "At once": first_start(browser, pause=0),
        "After 2 s": first_start(browser, pause=2),
        "Nothing compiled, at once": uncompiled(pause=0),
        "Nothing compiled, after 5 s": uncompiled(pause=5),
    }
    rows = [(name, *(f"{took:.1f} s" for took in times[1:])) for name, times in visits.items()]
    report(["First visits", *(each.title for each in list(PAGES.values())[1:])], rows)


def widget_times(page, area, seen):
    """Of each control that is not yet `seen`, folded ones included."""
    for folded in page.locator(f"{area} details:not([open]):has([data-testid=stWidgetLabel]) > summary").all()[::-1]:
        folded.click()
        page.wait_for_timeout(600)
    for kind, act in CONTROLS.items():
        widgets = page.locator(
            f"{area} [data-testid=stElementContainer]:not([class*=_view]) [data-testid={kind}]:visible"
        )
        for name in [text.split("\n")[0] for text in widgets.all_inner_texts()]:
            if name not in seen and name not in NOT_TO_AND_FRO:
                seen.add(name)
                widget = widgets.filter(has=page.get_by_text(name, exact=True)).first
                times = [timed(page, partial(act, widget, move)) for move in range(MOVES + 2)]
                yield name, page.locator(".js-plotly-plot").count(), times[0], times[2:]


def control_times(visitor):
    """(page, control, charts on the page, first move, later moves)."""
    page = visitor.page
    for title, *_ in PAGES.values():
        visitor.go(title)
        page.wait_for_selector("[data-testid=stMain] h5:not(:has-text('Forecasting'))")
        views, seen = page.locator("[class*=_view] [role=radio]"), set()
        for view in range(views.count()):
            if views.nth(view).get_attribute("aria-checked") == "false":
                first = timed(page, views.nth(view).click)
                later = [timed(page, views.nth(at).click) for at in (0, view) * 3][1::2]
                yield title, views.nth(view).inner_text(), page.locator(".js-plotly-plot").count(), first, later
            yield from ((title, *found) for found in widget_times(page, "[data-testid=stMain]", seen))
    visitor.go("Compare")
    page.get_by_role("radio", name="Holdout").click()
    visitor.settle()
    yield from (("Sidebar, on Compare", *found) for found in widget_times(page, "[data-testid=stSidebar]", set()))


def controls(browser, folder):
    with serve(folder) as (address, _), serve(folder, command=IDLE) as (idle_address, _):

        @cache
        def idle_time(charts, points):
            idle = Visitor(browser, idle_address)
            idle.open(f"?charts={charts}&points={points}")
            idle.page.evaluate(STOPWATCH)
            control = idle.page.get_by_test_id("stButtonGroup")
            times = [timed(idle.page, lambda: CONTROLS["stButtonGroup"](control, 0)) for _ in range(12)]
            idle.page.close()
            return np.nanmedian(times[2:])

        for name, data in (("180 months", seasonal(180)), ("Ten years of days", seasonal(3652, "D", growth=1e-4))):
            visitor = Visitor(browser, address)
            visitor.open()
            visitor.upload("made-up.csv", upload_of(data))
            visitor.go("Compare")  # lets the server finish warming up
            visitor.page.evaluate(STOPWATCH)
            by_page = defaultdict(list)
            for title, control, charts, first, later in list(control_times(visitor)):
                if np.isnan(later).all():
                    print(f"Not timed: {title}, {control}")
                    continue
                by_page[title].append(
                    (np.nanmedian(later) / idle_time(max(charts, 1), len(data)), np.nanmedian(later), first, control)
                )
            if "--each" in sys.argv:
                report(
                    [name, "Control", "Ratio", "Median", "First move"],
                    [
                        (title, control, f"{ratio:.2f}", f"{took:.0f} ms", f"{first:.0f} ms")
                        for title, found in by_page.items()
                        for ratio, took, first, control in found
                    ],
                )
            rows = []
            for title, found in by_page.items():
                ratio, took, first = np.nanmedian([each[:3] for each in found], axis=0)
                rows.append(
                    (
                        title,
                        len(found),
                        f"{took:.0f} ms",
                        f"{ratio:.2f}",
                        f"{max(found)[0]:.2f} ({max(found)[3]})",
                        f"{first:.0f} ms",
                    )
                )
            report([name, "Controls", "Median", "Ratio", "Worst ratio", "Median first move"], rows)
            overall = np.median([each[0] for found in by_page.values() for each in found])
            visitor.go("Identify")
            visitor.click("This choice")
            drag = visitor.page.get_by_label("Box-Cox gamma").evaluate(DRAG_STEP)
            print(
                f"Median ratio {overall:.2f}; idle page with one chart {idle_time(1, len(data)):.0f} ms; "
                f"slowest drag step {drag:.0f} ms\n"
            )
            visitor.page.close()


def portfolio(browser, folder):
    with serve(folder) as (address, _):
        visitor = Visitor(browser, address)
        visitor.open("compare")
        visitor.page.wait_for_timeout(3000)
        began = time.perf_counter()
        visitor.page.get_by_role("link", name="Portfolio").click()
        visitor.page.wait_for_selector("text=Together the 9")
        print(f"Atlantic City's nine casinos on a warm server: {time.perf_counter() - began:.1f} s\n")
        visitor.page.close()


def many_series(browser, folder):
    """The same controls with one series loaded and with a thousand."""
    with serve(folder) as (address, _):
        for count in (1, 1000):
            columns = [seasonal(180, seed=seed).values.round(2) for seed in range(count)]
            rows = zip(seasonal(180).to_frame().period, *columns, strict=True)
            visitor, times = Visitor(browser, address), []
            visitor.open()
            visitor.upload("made-up.csv", text_file([["Month", *(f"Machine {at}" for at in range(count))], *rows]))
            visitor.go("Compare")
            visitor.page.evaluate(STOPWATCH)
            for title, kind in (("Identify", "stButtonGroup"), ("Forecast", "stNumberInput"), ("What-if", "stSlider")):
                visitor.go(title)
                widget = visitor.page.get_by_test_id("stMain").get_by_test_id(kind).first
                times += [timed(visitor.page, partial(CONTROLS[kind], widget, move)) for move in range(10)][2:]
            print(
                f"With {count:,} series loaded, a control on Identify, Forecast or What-if: "
                f"{np.nanmedian(times):.0f} ms"
            )
            visitor.page.close()


def scenario_slider():
    analysis, times = Analysis(dataset=SAMPLES["strip-and-reno"]()), []
    for size in range(20):
        effect = from_template("A recession", analysis.series).replace(size=-size)
        moved = analysis.with_plan(measure="tax", scenarios=[Scenario(name="Recession", effects=[effect])])
        times.append(seconds(lambda moved=moved: tables.scenarios(what_if(moved).scenarios(), moved.plan)))
    print(f"A scenario recomputed through hold and tax to its table: {1000 * np.median(times):.0f} ms\n")


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM)
        start_up(chromium)
        portfolio(chromium, Path(scratch))
        many_series(chromium, Path(scratch))
        scenario_slider()
        controls(chromium, Path(scratch))
