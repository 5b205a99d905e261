import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.driver import CHROMIUM, PATIENCE, Visitor, serve

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        pytest.skip("no Chromium found: install it, or set FLOORCAST_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="session")
def address(browser, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("server")) as (address, _):
        yield address


@pytest.fixture(autouse=True)
def tabs_closed(browser):
    """An open tab goes on costing processor time."""
    yield
    for context in browser.contexts:
        context.close()


@pytest.fixture
def visitor(browser, address):
    return Visitor(browser, address)
