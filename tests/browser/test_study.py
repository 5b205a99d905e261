from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.support.driver import Visitor
from tests.support.firefox import FIREFOX, firefox

CONTRAST = """(node) => {
  const parts = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const paper = parts(getComputedStyle(document.querySelector('.stApp')).backgroundColor);
  const ink = parts(getComputedStyle(node).color);
  let opacity = ink[3] ?? 1;
  for (let at = node; at; at = at.parentElement) opacity *= getComputedStyle(at).opacity;
  const linear = (part) => (part <= 10 ? part / 3294.6 : ((part / 255 + 0.055) / 1.055) ** 2.4);
  const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const ratio = light(paper) / light(paper.map((part, at) => part + opacity * (ink[at] - part)));
  return Math.max(ratio, 1 / ratio);
}"""


def test_a_move_made_while_leaving_the_page_is_kept(visitor):
    visitor.open("identify?sample=airline")
    for key, gamma in (("End", "1.50"), ("Home", "-0.50")):
        slider = visitor.page.get_by_label("Box-Cox gamma")
        slider.press(key)
        visitor.page.get_by_text("Next: Compare").dispatch_event("click")
        visitor.settle()
        expect(visitor.page.locator("h5")).to_contain_text("backtest")
        visitor.go("Identify")
        expect(visitor.page.locator("output")).to_have_text(gamma)
    expect(visitor.page.locator("svg.curve .title")).to_have_text(
        visitor.page.get_by_test_id("stMetricValue").inner_text()
    )


def test_a_phone_gets_a_wide_handle_and_panels_one_under_another(browser, address):
    visitor = Visitor(browser, address, viewport={"width": 390, "height": 800}, color_scheme="dark")
    visitor.open("identify?sample=airline")
    assert visitor.page.get_by_label("Box-Cox gamma").bounding_box()["width"] > 300
    visitor.open("models?sample=airline")
    panels = [panel.bounding_box() for panel in visitor.page.locator(".nsewdrag").all()]
    assert [panel["width"] > 250 for panel in panels] == [True] * 3
    for width in (768, 390):
        visitor.page.set_viewport_size({"width": width, "height": 800})
        visitor.settle()
        unfold, undo = (
            visitor.page.locator(selector).bounding_box()
            for selector in ("[data-testid=stExpandSidebarButton]", ".st-key-undoing")
        )
        assert unfold["x"] + unfold["width"] < min(undo["x"], 230)
    visitor.page.close()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_captions_have_enough_contrast(browser, address, theme):
    visitor = Visitor(browser, address, color_scheme=theme)
    visitor.open("compare?sample=airline")
    assert (
        visitor.page.get_by_test_id("stMain").locator("[data-testid=stCaptionContainer] p").first.evaluate(CONTRAST)
        >= 4.5
    )
    visitor.page.close()


@pytest.mark.skipif(not FIREFOX, reason="no Firefox found")
def test_the_plots_follow_the_handle_in_firefox(address, tmp_path):
    bar, error = "find('svg[aria-label^=ACF] rect').textContent", "find('svg.curve .title')?.textContent"
    with firefox(tmp_path) as tab:
        tab.open(f"{address}/identify?sample=airline")
        first_error, first_bar, box = (
            tab.until(error),
            tab.until(bar),
            tab.until("find('input').getBoundingClientRect()"),
        )

        def to(share):
            return {
                "type": "pointerMove",
                "x": int(box["x"] + share * box["width"]),
                "y": int(box["y"] + box["height"] / 2),
            }

        tab.mouse(to(0.25), {"type": "pointerDown", "button": 0}, to(0.6), to(1))
        assert tab.until(bar) != first_bar
        assert tab.until(error) == first_error  # nothing has reached the server yet
        tab.mouse({"type": "pointerUp", "button": 0})
        assert tab.until(f"{error} != {first_error!r} && {error} && find('output').textContent") == "1.50"


def test_charts_save_and_tables_copy_and_the_view_outlasts_back(browser, address):
    visitor = Visitor(browser, address, permissions=["clipboard-read", "clipboard-write"], color_scheme="dark")
    page = visitor.page

    def saved_words(host):
        with page.expect_download() as download:
            page.locator(host).get_by_role("button", name="SVG").click()
        return set(ElementTree.parse(Path(download.value.path())).getroot().itertext())

    visitor.open("identify?sample=chile")
    assert {"Identification at γ = 1", "ACF", "PACF"} <= saved_words(".figure")
    visitor.go("Compare")
    page.get_by_role("radio", name="Holdout").click()
    visitor.settle()
    assert {"Chile / slot coin-in", "Volume a month", "CLP 400B", "SARIMA"} <= saved_words(".stPlotlyChart")
    assert visitor.download("PNG").startswith(b"\x89PNG")

    page.get_by_role("combobox", name="Error measure").click()
    page.get_by_role("option", name="MASE").click()
    visitor.settle()
    visitor.go("Models")
    for move in (page.go_back, page.reload):
        move()
        expect(page.locator("caption")).to_contain_text("MASE by horizon")
    visitor.settle()
    page.get_by_role("button", name="Copy").click()
    rows = [line.split("\t") for line in page.evaluate("navigator.clipboard.readText()").splitlines()]
    assert [cell for row in rows[1:] for cell in row] == [
        cell.removeprefix("★ ") for cell in page.locator("td").all_text_contents()
    ]
    page.close()
