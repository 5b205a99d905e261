import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from forecasting.analysis.samples import open_sample
from forecasting.planning.scenario import Scenario
from forecasting.saving import file
from tests.browser.driver import Visitor, free_port, serve
from tests.browser.test_walk import upload_of

FIRST_FORMAT = Path(__file__).parents[1] / "data" / "analysis-v1.json"
NO_COOKIES = "Object.defineProperty(document, 'cookie', { get: () => '', set: () => {} })"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def address(browser, home):
    with serve(home) as (address, _):
        yield address


def stored(home):
    return set(home.glob("work/*/*")) | set(home.glob("analyses/*"))


def button(visitor, name):
    return visitor.page.get_by_role("button", name=name).filter(visible=True).first


def press(visitor, name):
    button(visitor, name).click()
    visitor.settle()


def reload(visitor):
    visitor.open(visitor.page.url.removeprefix(f"{visitor.address}/"))


def names(visitor):
    return [box.input_value() for box in visitor.page.get_by_role("dialog").get_by_role("textbox").all()]


def test_work_and_its_versions_are_found_after_a_restart(browser, tmp_path):
    port = free_port()
    with serve(tmp_path, port) as (address, _):
        first = Visitor(browser, address)
        first.open()
        first.upload("drop.csv", upload_of("Drop"))
        first.upload("coin.csv", upload_of("Coin-in", seed=1))
        first.click("Open as a new analysis")
        first.click("Study settings")
        first.page.close()
    with serve(tmp_path, port):
        visitor = Visitor(browser, address, beside=first)
        visitor.open()
        assert visitor.text.startswith("Coin-in")
        press(visitor, "Undo: Turned the study settings on")
        expect(visitor.page.get_by_label("Study settings", exact=True)).not_to_be_checked()
        press(visitor, "Versions")
        press(visitor, "Restore")
        expect(visitor.page.get_by_label("Study settings", exact=True)).to_be_checked()

        visitor.click("Your work")
        assert len(names(visitor)) == 2
        visitor.page.get_by_role("dialog").get_by_role("textbox").last.fill("Tables")
        visitor.page.keyboard.press("Enter")
        visitor.settle()
        press(visitor, "Duplicate")
        assert (len(names(visitor)), names(visitor)[-1]) == (3, "Tables")
        assert json.loads(visitor.download("Download"))["settings"]["study"]
        visitor.page.get_by_role("button", name="Open", exact=True).last.click()
        visitor.settle()
        assert visitor.text.startswith("Drop")

        visitor.click("Your work")
        press(visitor, "Delete all")
        press(visitor, "Delete for good")
        assert visitor.text.startswith("Atlantic City")
        assert not stored(tmp_path)


def test_another_browser_gets_nothing_from_the_address_or_the_list(browser, visitor, home):
    visitor.open()
    visitor.upload("secret.csv", upload_of("Secret"))
    before, other = stored(home), Visitor(browser, visitor.address)
    other.open(visitor.page.url.removeprefix(f"{visitor.address}/"))
    assert other.text.startswith("Atlantic City")
    assert "belongs to another browser" in other.text
    other.click("Your work")
    assert (names(other), stored(home)) == ([], before)
    other.page.close()


def test_two_tabs_lose_nothing_and_a_deletion_reaches_both(browser, visitor, home):
    before = stored(home)
    visitor.open()
    visitor.upload("win.csv", upload_of("Win"))
    other = Visitor(browser, visitor.address, beside=visitor)
    other.open("forecast")
    visitor.click("Study settings")
    other.page.get_by_label("Months ahead", exact=True).fill("6")
    other.page.keyboard.press("Enter")
    other.settle()
    reload(visitor)
    expect(visitor.page.get_by_label("Study settings", exact=True)).to_be_checked()
    expect(button(visitor, "Undo")).to_contain_text("Set horizon to 6")
    visitor.click("Your work")
    press(visitor, "Delete")
    press(visitor, "Delete for good")
    other.click("Study settings")
    expect(other.page.get_by_text("deleted in another tab")).to_be_visible()
    assert stored(home) == before
    other.page.close()


def test_a_format_1_address_joins_the_list(visitor, home):
    before, ids = stored(home), ("a" * 32, "b" * 32)
    (home / "analyses").mkdir()
    for id in ids:
        shutil.copy(FIRST_FORMAT, home / "analyses" / f"{id}.json")
    visitor.open("?id={}&also={}".format(*ids))
    assert visitor.text.startswith(file.loads("saved", FIRST_FORMAT.read_bytes()).name)
    visitor.click("Your work")
    assert len(names(visitor)) == 2
    press(visitor, "Delete all")
    press(visitor, "Delete for good")
    assert stored(home) == before


def test_a_browser_that_refuses_cookies_is_told_and_can_undo(visitor, home):
    before = stored(home)
    visitor.page.add_init_script(NO_COOKIES)
    visitor.open("?sample=macau")
    expect(visitor.page.get_by_text("this browser refuses cookies")).to_be_visible()
    visitor.click("Study settings")
    press(visitor, "Undo")
    expect(button(visitor, "Redo")).to_be_enabled()
    assert visitor.text.startswith("Macau")
    assert stored(home) == before


def test_the_view_outlives_a_reload_and_a_look_at_another_page(visitor):
    visitor.open("?sample=airline")
    visitor.click("Year over year")
    visitor.go("Identify")
    visitor.go("Data")
    reload(visitor)
    expect(visitor.page.get_by_role("radio", name="Year over year")).to_be_checked()
    assert visitor.text.startswith("Airline")


def test_a_link_opens_on_the_senders_scenario_and_says_what_it_lacks(browser, visitor):
    macau = open_sample("macau")
    second = Scenario(name="Second").with_override(macau.name, str(macau.series.end + 1), 1.0)
    visitor.open()
    visitor.upload("mine.json", file.dumps(macau.with_plan(scenarios=[Scenario(name="First"), second])))
    visitor.go("What-if")
    visitor.page.get_by_role("combobox", name="Scenario").click()
    visitor.page.get_by_role("option", name="Second").click()
    visitor.settle()
    visitor.click("Your work")
    other = Visitor(browser, visitor.address)
    other.open(visitor.page.get_by_test_id("stCode").inner_text().strip().removeprefix(f"{visitor.address}/"))
    reload(other)
    expect(other.page.get_by_role("combobox", name="Scenario")).to_have_value("Second")
    assert "leaves out the sender's typed values" in other.text
    other.page.close()
