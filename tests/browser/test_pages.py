import sys
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect

from forecasting.reading.samples import SAMPLES
from forecasting.ui.places import PAGES
from tests.support.driver import Visitor, serve

BARS = "svg[aria-label^='ACF'] rect"
# The dashboard, with a backtest of two quick methods that goes on for as long as a file named "hold" exists.
HELD_BACKTEST = """
import os, time
from forecasting.cli.commands import main
from forecasting.study import methods, results

growing = results.growing_backtest

def held(analysis):
    first = next(growing(analysis))
    while os.path.exists("hold"):
        yield first
        time.sleep(0.05)

methods.compared = lambda analysis: ["naive", "sma"]
results.growing_backtest = held
main()
"""


def test_every_page_after_a_deep_link_to_a_cold_server(browser, tmp_path):
    """tests/ui/test_pages.py has every view of every sample."""
    with serve(tmp_path) as (address, _):
        visitor = Visitor(browser, address)
        visitor.open("models?sample=nevada")
        for place in PAGES.values():
            visitor.go(place.title)
            expect(visitor.page.locator("[data-testid=stMain] h5")).to_be_visible()
            expect(visitor.page.get_by_test_id("stAlert")).to_have_count(0)
        visitor.go("Estimate")
        assert visitor.text.startswith(SAMPLES["nevada"]().title)


def test_the_plots_follow_the_handle_by_mouse_touch_and_keyboard(browser, address):
    visitor = Visitor(browser, address, has_touch=True)
    visitor.open("identify?sample=airline&gamma=1&d=1&seasonal_d=1")
    page, slider, seen = visitor.page, visitor.page.get_by_label("Box-Cox gamma"), []
    box = slider.bounding_box()

    def point(share):
        return {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}

    def look():
        seen.append(page.locator(BARS).nth(11).text_content())

    page.mouse.move(**point(0.75))
    page.mouse.down()
    for share in (0.6, 0.45):
        page.mouse.move(**point(share))
        look()
    assert "analysis=" not in page.url  # nothing has reached the server yet
    page.mouse.up()
    page.wait_for_url("**analysis=*")
    touch = page.context.new_cdp_session(page)
    for kind, share in (("touchStart", 0.45), ("touchMove", 0.35), ("touchMove", 0.25)):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point(share)]})
    expect(page.locator(BARS).nth(11)).not_to_have_text(seen[-1])
    look()
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    visitor.settle()
    slider.press("End")
    look()
    assert len(set(seen)) == 4

    visitor.settle()
    visitor.click("Your work")
    link = page.get_by_test_id("stCode").inner_text().strip()
    assert "analysis=" not in link
    other = Visitor(browser, address)
    other.open(link.removeprefix(f"{address}/"))
    expect(other.page.locator(BARS).nth(11)).to_have_text(seen[-1])


def test_a_scenario_reaches_the_report(browser, address, visitor, tmp_path):
    visitor.open("whatif")
    visitor.click("A smoking ban")
    finding = visitor.page.locator("h5").inner_text()
    (tmp_path / "report.html").write_bytes(visitor.download("Report"))
    report = Visitor(browser, address, offline=True)
    report.page.goto((tmp_path / "report.html").as_uri())
    expect(report.page.locator("body")).to_contain_text(finding)
    expect(report.page.locator("body")).to_contain_text("A smoking ban")
    assert (report.page.locator(".js-plotly-plot").count(), report.faults) == (4, [])


def test_controls_in_a_popover_open_with_their_values(visitor):
    visitor.open("whatif")
    visitor.click("A recession")
    visitor.click("Waterfall")
    visitor.click("Edit")
    expect(visitor.page.get_by_role("textbox", name="Name")).to_have_value("A recession")


def test_a_link_keeps_the_view(browser, visitor):
    visitor.open("models?sample=airline&view=No+such+view")
    visitor.click("Moving average")
    visitor.click("Your work")
    link = visitor.page.get_by_test_id("stCode").inner_text().strip()
    other = Visitor(browser, visitor.address)
    other.open(link.removeprefix(f"{visitor.address}/"))
    expect(other.page.locator("h5")).to_have_text(visitor.page.locator("h5").inner_text())
    expect(other.page.locator("h5")).to_contain_text("this moving average")


def test_next_leads_from_the_data_to_the_export(visitor):
    visitor.open()
    for title in ("Identify", "Compare", "Forecast"):
        visitor.click(f"Next: {title}")
    visitor.click("CSV")
    assert visitor.download("Forecast (CSV)").decode("utf-8-sig").startswith("series,period,forecast")


def test_a_refit_shows_progress_and_leaves_the_old_chart_in_place(browser, tmp_path):
    with serve(tmp_path, command=(sys.executable, "-c", HELD_BACKTEST)) as (address, _):
        visitor = Visitor(browser, address)
        visitor.open("compare?sample=airline&view=Rolling+backtest")
        page, chart = visitor.page, visitor.page.locator(".js-plotly-plot")
        before = chart.bounding_box()
        (tmp_path / "hold").touch()
        page.get_by_text("Study settings").click()
        for progress in ("Fitting the methods…", "Backtest, best first so far"):
            expect(page.get_by_text(progress)).to_be_visible()
        assert chart.bounding_box() == before


def test_a_control_that_two_pages_share_shows_its_value_on_both(visitor):
    visitor.open("forecast?sample=strip-and-reno&method=%22theta%22")
    for title in ("Estimate", "Forecast"):
        visitor.go(title)
        expect(visitor.page.get_by_role("combobox", name="Method")).to_have_value("Theta")
    visitor.click("Each series")
    for title in ("What-if", "Forecast"):
        visitor.go(title)
        expect(visitor.page.get_by_role("radio", name="Volume")).to_be_checked()


@pytest.mark.parametrize(
    ("released", "path", "view"),
    [
        ("portfolio?portfolio_view=Tax+law", "/estimate", "Tax law"),
        ("portfolio?sample=nevada&view=Totals", "/forecast", "Each series"),
        ("?sample=nevada&view=Keys", "/", "Sources"),
    ],
)
def test_a_released_link_lands_where_its_view_is_now(visitor, released, path, view):
    visitor.open(released)
    expect(visitor.page.get_by_role("radio", name=view)).to_be_checked()
    assert urlparse(visitor.page.url).path == path


def test_a_closed_popover_renames_nothing_and_the_link_has_the_scenario(browser, visitor):
    visitor.open("whatif")
    page = visitor.page
    visitor.click("A recession")
    visitor.click("Edit")
    page.keyboard.press("Escape")
    visitor.settle()
    page.get_by_role("combobox", name="Add an effect").click()
    page.get_by_role("option", name="A smoking ban", exact=True).click()
    visitor.settle()
    visitor.click("Waterfall")
    expect(page.locator("h5")).to_contain_text("“A recession and more” costs")
    visitor.click("Your work")
    other = Visitor(browser, visitor.address)
    other.open(page.get_by_test_id("stCode").inner_text().strip().removeprefix(f"{visitor.address}/"))
    expect(other.page.locator("h5")).to_have_text(page.locator("h5").inner_text())


def test_a_reload_keeps_the_scenario_in_view(visitor):
    visitor.open("whatif")
    visitor.click("A recession")
    visitor.click("Edit")
    visitor.click("New scenario")
    visitor.open(visitor.page.url.removeprefix(f"{visitor.address}/"))
    expect(visitor.page.get_by_role("combobox", name="Scenario")).to_have_value("Scenario 1")
