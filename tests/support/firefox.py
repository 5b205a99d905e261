"""Drives a stock Firefox over WebDriver BiDi, as Playwright can drive only its own build."""

import contextlib
import json
import shutil
import subprocess
from itertools import count

from websockets.sync.client import connect

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
UNTIL = """new Promise((done) => {
  const root = () => [...document.querySelectorAll('.st-key-gamma *')].find((each) => each.shadowRoot)?.shadowRoot;
  const find = (selector) => root()?.querySelector(selector);
  const look = () => { const found = %s; found ? done(JSON.stringify(found)) : setTimeout(look, 50) };
  look();
})"""


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers = socket, count()
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        answer = next(message for message in map(json.loads, self._socket) if message.get("id") == number)
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.send("browsingContext.setViewport", context=self.context, viewport={"width": 1440, "height": 900})
        self.send("browsingContext.navigate", context=self.context, url=url, wait="interactive")

    def until(self, expression):
        """The expression's first true value. In it, `find` looks inside the gamma control."""
        found = self.send(
            "script.evaluate", expression=UNTIL % expression, target={"context": self.context}, awaitPromise=True
        )
        return json.loads(found["result"]["value"])

    def mouse(self, *actions):
        self.send(
            "input.performActions",
            context=self.context,
            actions=[{"type": "pointer", "id": "mouse", "actions": actions}],
        )


@contextlib.contextmanager
def firefox(profile):
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')  # it has no other host to reach
    command = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if "BiDi listening" in line).split()[-1]
            with connect(f"{address}/session", proxy=None, ping_interval=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
