"""Finds a page's controls, moves them to values that they have not had, and times each move."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
from playwright.sync_api import TimeoutError

from benchmarks.command import few, sized
from tests.support.driver import PATIENCE

MAIN, SIDEBAR = "[data-testid=stMain]", "[data-testid=stSidebar]"
NEW_VALUES = sized(2, 1)  # for each control that has so many
REACH = 5  # seconds, after which a control that takes no input is listed as not timed
# These open other data or build a scenario, rather than redraw the page that they are on.
NOT_REDRAWING = ("Data", "Scenario", "Effect", "Add an effect")
# From the last input before the first run to the frame after the last run.
STOPWATCH = """() => {
  const app = document.querySelector('[data-test-script-state]');
  let input;
  window.move = {};
  for (const kind of ['pointerup', 'keydown']) addEventListener(kind, () => { input = performance.now() }, true);
  new MutationObserver(() => {
    if (app.dataset.testScriptState != 'notRunning') move.began ??= input;
    else requestAnimationFrame(() => setTimeout(() => { move.ended = performance.now() }));
  }).observe(app, {attributeFilter: ['data-test-script-state']});
}"""


class Timing(NamedTuple):
    """A control's times in milliseconds, with NaN where there is no such move."""

    control: str
    charts: int
    new: float  # the median move to a value not seen before
    remembered: float  # the move back


def start_stopwatch(page):
    page.evaluate("window.move = {}" if page.evaluate("'move' in window") else STOPWATCH)


def finish(visitor):
    """Wait for the result, also where it is computed in the background behind a progress bar."""
    visitor.settle()
    if (bar := visitor.page.locator(f"{MAIN} [data-testid=stProgress]").first).count():
        bar.wait_for(state="detached")
        visitor.settle()


def read_stopwatch(visitor):
    """Give the move's time, or NaN if the value was refused or the page never showed a run."""
    finish(visitor)
    refused = visitor.page.get_by_test_id("stAlertContentError").count()
    return np.nan if refused else visitor.page.evaluate("move.ended - move.began")


def timed(visitor, move):
    page = visitor.page
    start_stopwatch(page)
    page.set_default_timeout(1000 * REACH)
    try:
        move()
    except TimeoutError:
        page.keyboard.press("Escape")
    page.set_default_timeout(1000 * PATIENCE)
    return read_stopwatch(visitor)


# For each kind of control: its moves to new values, and then a move back to a value that it has had.


def _spread(values):
    return values[:: max(len(values) // NEW_VALUES, 1)][:NEW_VALUES]


def _choice(widget, options):
    states = widget.get_by_role("radio").evaluate_all(
        "all => all.map((each) => [each.checked ?? each.ariaChecked == 'true', each.disabled])"
    )
    new = _spread([position for position, state in enumerate(states) if not any(state)])
    held = [position for position, (checked, _) in enumerate(states) if checked]
    return [
        options.nth(position).click for position in new + (held or new[-1:])
    ]  # a second click clears an optional choice


def _buttons(widget):
    return _choice(widget, widget.get_by_role("radio"))


def _radio(widget):
    return _choice(widget, widget.get_by_role("radiogroup").locator("label"))


def _checkbox(widget):
    return [partial(widget.locator("label").first.click, position={"x": 8, "y": 10})] * 2


def _slider(widget):
    handle = widget.get_by_role("slider").first
    low = handle.evaluate("(handle) => handle.value - handle.min < handle.max - handle.value")
    away, back = ("ArrowRight", "ArrowLeft") if low else ("ArrowLeft", "ArrowRight")
    return [partial(handle.press, key) for key in [away] * NEW_VALUES + [back]]


def enter(box, text):
    box.fill(text)
    box.press("Enter")


def _typed(widget):
    box = widget.locator("input")
    held, step, most = box.evaluate("(box) => [box.value, Number(box.step) || 1, Number(box.max || Infinity)]")
    start = 4  # for an empty box or a name: small enough for any count
    with suppress(ValueError):
        start = float(held)
    step *= 1 if start + NEW_VALUES * step <= most else -1
    new = [f"{start + count * step:.10g}" for count in range(1, NEW_VALUES + 1)]
    return [partial(enter, box, text) for text in (*new, held)]


def _select(widget):
    box, page = widget.get_by_role("combobox"), widget.page

    def choose(name):
        box.click()
        box.fill(name)
        page.get_by_role("option", name=name, exact=True).click()

    held = box.input_value()
    box.click()
    page.get_by_role("listbox").wait_for()
    new = _spread(page.locator("[role=option][aria-selected=false]").all_inner_texts())
    page.keyboard.press("Escape")
    clear = widget.get_by_role("button", name="Clear").click
    return [*(partial(choose, name) for name in new), partial(choose, held) if held else clear]


def _multiselect(widget):
    box, page = widget.get_by_role("combobox"), widget.page

    def while_open(act):
        box.click()
        act()
        page.keyboard.press("Escape")

    return [partial(while_open, act) for act in (page.get_by_role("option").last.click, lambda: box.press("Backspace"))]


MOVES = {
    "stButtonGroup": _buttons,
    "stCheckbox": _checkbox,
    "stRadio": _radio,
    "stSlider": _slider,
    "stNumberInput": _typed,
    "stSelectbox": _select,
    "stMultiSelect": _multiselect,
    "stTextInput": _typed,
}


def median(times):
    return np.nanmedian(times) if np.isfinite(times).any() else np.nan


def _charts(page):
    return page.locator(".js-plotly-plot").count()


def time_control(visitor, name, kind, widget):
    usable = widget.count() and widget.locator(":is(input, [role=radio]):enabled").count()
    *away, back = (usable and MOVES[kind](widget)) or [None]
    if not away:
        return Timing(name, 0, np.nan, np.nan)
    new, charts = median([timed(visitor, move) for move in away]), _charts(visitor.page)
    return Timing(name, charts, new, timed(visitor, back))


def time_controls(visitor, area, done):
    """Time each control whose name is not yet in `done`, folded ones included."""
    page = visitor.page
    for folded in page.locator(f"{area} details:not([open]):has([data-testid=stWidgetLabel]) > summary").all()[::-1]:
        folded.click()
        visitor.settle()
    page.wait_for_function("!document.querySelector('details[style*=height]')")  # set while one unfolds
    for kind in MOVES:
        widgets = page.locator(
            f"{area} [data-testid=stElementContainer]:not([class*=_view]) [data-testid={kind}]:visible"
        )
        for name in [text.split("\n")[0] for text in few(widgets.all_inner_texts(), 1)]:
            if name not in done and name not in NOT_REDRAWING:
                done.add(name)
                yield time_control(visitor, name, kind, widgets.filter(has=page.get_by_text(name, exact=True)).first)


def time_page(visitor):
    """The first opening of each further view, and the controls of every view."""
    views, done = visitor.page.locator("[class*=_view] [role=radio]"), set()
    yield from time_controls(visitor, MAIN, done)
    for view in views.all()[1:]:
        new, charts = timed(visitor, view.click), _charts(visitor.page)
        timed(visitor, views.first.click)
        yield Timing(view.inner_text(), charts, new, timed(visitor, view.click))
        yield from time_controls(visitor, MAIN, done)
