"""Starts the real dashboard on loopback and drives it in Chromium."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlparse

from tests.support.runs import Runs

COMMAND = os.environ.get("FLOORCAST_COMMAND") or str(Path(sys.executable).with_name("floorcast"))
CHROMIUM = os.environ.get("FLOORCAST_CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"))), None
)
_WINDOW = {"viewport": {"width": 1440, "height": 900}}
PATIENCE = 90  # seconds before a wait fails


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def serve(folder, port=None, command=(COMMAND,), headless=True):
    """Runs the dashboard from `folder`, and yields its address and process."""
    port = port or free_port()
    arguments = [*command, f"--server.port={port}", f"--server.headless={headless}"]
    with subprocess.Popen(
        arguments, cwd=folder, stdout=subprocess.DEVNULL, env=os.environ | {"FLOORCAST_HOME": str(folder)}
    ) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while not is_listening(port):
                assert time.monotonic() < deadline, "the server never listened"
                with contextlib.suppress(subprocess.TimeoutExpired):
                    raise AssertionError(f"the server ended with status {process.wait(0.02)}")
            yield f"http://127.0.0.1:{port}", process
        finally:
            process.terminate()


class Visitor:
    """One browser tab, which records console errors and requests to anywhere but the dashboard."""

    def __init__(self, browser, address, beside=None, **context):
        """A tab `beside` another visitor shares its cookies."""
        self.address, self.faults = address, []
        self.page = (beside.page.context if beside else browser.new_context(**(_WINDOW | context))).new_page()
        self.page.set_default_timeout(1000 * PATIENCE)
        self.page.add_init_script(path=Path(__file__).with_name("at_rest.js"))
        self.runs = Runs(self.page)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._on_console)
        self.page.on("request", self._on_request)

    def _on_console(self, message):
        # On a deep link Streamlit first looks for its server under the page's own path.
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            self.faults.append(message.text)

    def _on_request(self, request):
        if request.url.startswith("http") and urlparse(request.url).netloc != urlparse(self.address).netloc:
            self.faults.append(f"request to {request.url}")

    def settle(self):
        """Waits until every input has been sent, answered and drawn. Fails on any error."""
        deadline = time.monotonic() + PATIENCE
        while True:
            self.runs.wait_for_answer()
            requested = self.runs.requested
            if self.page.evaluate("atRest()") and self.runs.requested == requested:
                break
            assert time.monotonic() < deadline, "the page never came to rest"
        assert not self.page.locator("[data-testid=stException]").count()
        assert not self.faults

    def open(self, path=""):
        self.page.goto(f"{self.address}/{path}")
        self.page.wait_for_selector("[data-testid=stMain] h3")
        self.settle()

    def go(self, title):
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        self.settle()

    def click(self, text):
        self.page.get_by_text(text, exact=True).first.click()
        self.settle()

    def upload(self, name, content):
        requested = self.runs.requested
        self.page.locator("input[type=file]").first.set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": content}
        )
        self.runs.wait_for_request(after=requested)
        self.settle()

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name).first.click()
        return Path(download.value.path()).read_bytes()

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text().replace("\u2060", "")
