import json
import re
import shutil
import time
from pathlib import Path
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from forecasting.analysis.samples import open_sample
from forecasting.analysis.scenario import Scenario
from forecasting.saving import file
from forecasting.saving.access import new_token
from forecasting.saving.shelf import Shelf
from forecasting.saving.workspace import Workspace
from tests.support.driver import Visitor, free_port, serve
from tests.support.relay import relay
from tests.support.steps import button, press, reload, upload_of
from tests.support.work import own

FIRST_FORMAT = Path(__file__).parents[1] / "data" / "analysis-v1.json"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def address(browser, home):
    with serve(home) as (address, _):
        yield address


def stored(home):
    return set(home.glob("work/*/*")) | set(home.glob("analyses/*"))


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
        with visitor.page.expect_download() as download:
            button(visitor, "Download").click()
        saved = json.loads(Path(download.value.path()).read_bytes())
        assert saved["settings"]["study"]
        assert download.value.suggested_filename == f"{saved['name']}.json" == f"{names(visitor)[0]}.json"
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


def test_the_address_that_the_command_opens_admits_the_owner_and_nobody_else(browser, tmp_path, monkeypatch):
    released = new_token()
    Workspace(Shelf(released)).start(own("Released"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("BROWSER", "true")  # a program that does nothing
    with serve(tmp_path, headless=False) as (address, _):

        def visit(url, cookies=(), **context):
            visitor = Visitor(browser, address, **context)
            visitor.page.context.add_cookies([cookie | {"url": address} for cookie in cookies])
            visitor.page.goto(url)
            visitor.page.wait_for_selector("[data-testid=stMain] h3")
            visitor.settle()
            assert "token" not in visitor.page.url
            return visitor

        urlopen(address).close()  # the server has started
        (handed_over,) = tmp_path.glob("floorcast-*.html")
        opened = Path(shutil.copy(handed_over, tmp_path / "kept.html"))  # with its mode, as it is soon deleted
        first = visit(opened.as_uri())
        assert not (opened.stat().st_mode | (tmp_path / "owner").stat().st_mode) & 0o077
        first.upload("mine.csv", upload_of("Mine"))
        assert "floorcast" not in first.page.evaluate("document.cookie")
        kept = [cookie["expires"] for cookie in first.page.context.cookies() if "floorcast" in cookie["name"]]
        assert min(kept) > time.time() + 365 * 24 * 3600

        old_cookie = {"name": "floorcast_key", "value": released, "sameSite": "Strict"}
        assert visit(address, [old_cookie]).text.startswith("Released")
        second = visit(opened.as_uri(), [old_cookie])
        second.click("Your work")
        assert sorted(names(second)) == ["Released", "mine.csv"]

        with_token = re.search('url=(.*)"', opened.read_text())[1]
        wrong_cookies = [{"name": f"floorcast_{name}", "value": "owner"} for name in ("owner", "browser", "key")]
        for stranger in (
            visit(f"{first.page.url}&token={new_token()}", wrong_cookies),
            visit(with_token, extra_http_headers={"X-Forwarded-For": "127.0.0.2"}),
        ):
            assert stranger.text.startswith("Atlantic City")
    assert not handed_over.exists()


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
    with relay(visitor.address, without_cookies=True) as proxy:
        visitor.address = proxy.address
        visitor.open("?sample=macau")
        expect(visitor.page.get_by_text("refuses cookies")).to_be_visible()
        visitor.click("Study settings")
        press(visitor, "Undo")
        expect(button(visitor, "Redo")).to_be_enabled()
        assert visitor.text.startswith("Macau")
    assert stored(home) == before


def test_back_and_a_reload_keep_the_view(visitor):
    def is_on(view):
        visitor.settle()
        expect(visitor.page.get_by_role("radio", name=view)).to_be_checked()
        assert visitor.text.startswith("Airline")

    visitor.open("?sample=airline")
    visitor.click("Calendar")
    visitor.click("Study settings")
    visitor.click("Events")
    visitor.go("Identify")
    visitor.go("Data")
    reload(visitor)
    is_on("Events")
    visitor.page.go_back()
    expect(visitor.page).to_have_url(re.compile("/identify"))
    visitor.settle()
    for view in ("Events", "Calendar", "History"):
        visitor.page.go_back()
        is_on(view)


def test_a_link_opens_on_the_senders_scenario_and_says_what_it_lacks(browser, visitor):
    macau = open_sample("macau")
    second = Scenario(name="Second").with_override(macau.name, str(macau.series.end + 1), 1.0)
    visitor.open()
    visitor.upload("mine.json", file.dumps(macau.with_plan(scenarios=[Scenario(name="First"), second])))
    visitor.go("What-if")
    visitor.page.get_by_role("combobox", name="Scenario").click()
    visitor.page.get_by_role("option", name="Second").click()
    visitor.settle()
    reload(visitor)
    expect(visitor.page.get_by_role("combobox", name="Scenario")).to_have_value("Second")
    visitor.click("Your work")
    other = Visitor(browser, visitor.address)
    other.open(visitor.page.get_by_test_id("stCode").inner_text().strip().removeprefix(f"{visitor.address}/"))
    reload(other)
    expect(other.page.get_by_role("combobox", name="Scenario")).to_have_value("Second")
    assert "leaves out the sender's typed values" in other.text
    other.page.close()
