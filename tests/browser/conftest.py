import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.driver import CHROMIUM, PATIENCE, Visitor, serve

expect.set_options(timeout=1000 * PATIENCE)

# Every new tab loads Streamlit and Plotly, and would collect garbage again and again while its heap grew.
ROOMY_HEAP = "--js-flags=--min-semi-space-size=64 --max-semi-space-size=64 --initial-old-space-size=512"


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        pytest.skip("no Chromium found: install it, or set FLOORCAST_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[ROOMY_HEAP])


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
