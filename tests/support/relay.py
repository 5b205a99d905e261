"""A network between the browser and the dashboard, on loopback, that can fail."""

import contextlib
import socket
from threading import Thread
from urllib.parse import urlparse


class Relay:
    def __init__(self, listener, port, without_cookies):
        self.address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.is_up = True  # while it is down, whatever is sent vanishes and neither end is told
        self._listener, self._port, self._without_cookies, self._sockets = listener, port, without_cookies, []
        Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if not self.is_up:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self._port))
                self._sockets += [near, far]
                for ends in ((near, far), (far, near)):
                    Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if self.is_up:
                    target.sendall(data.replace(b"\r\nCookie:", b"\r\nX-Gone:") if self._without_cookies else data)
            target.shutdown(socket.SHUT_WR)

    def hang_up(self):
        while self._sockets:
            with self._sockets.pop() as end, contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


@contextlib.contextmanager
def relay(address, without_cookies=False):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        network = Relay(listener, urlparse(address).port, without_cookies)
        try:
            yield network
        finally:
            network.hang_up()
