"""What the web server adds to Streamlit's: the cookies that saved work hangs on, and the address that admits the owner.

Every browser gets a random key. Whoever starts the server also gets an address with a token, as in Jupyter, and each
browser that opens it shares the owner's work.
"""

import asyncio
import html
import secrets
import sys
import tempfile
import webbrowser
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from threading import Thread

import streamlit as st
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.web.server.server_util import get_display_address, get_url

from forecasting.saving.access import OWNER, is_token, new_token, owner_secret

_BROWSER, _OWNER = "floorcast_browser", "floorcast_owner"
_RELEASED = "floorcast_key"  # a script set this one, and it is only ever read
_SECONDS_KEPT = 400 * 24 * 3600  # the longest that browsers allow; each visit starts it again
_SECONDS_TO_OPEN = 60  # for a browser to start and read the page that leads it to the owner's address
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_PROXIES_HEADERS = {"forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip"}
_TOKEN = new_token()  # lasts as long as the server


def _matches(given: str | None, secret: str | None) -> bool:
    return bool(given and secret and secrets.compare_digest(given.encode(errors="replace"), secret.encode()))


def shelf_keys(cookies: Mapping[str, str]) -> list[str]:
    """List the keys that a browser holds. Its work is saved under the first."""
    keys = [cookies[name] for name in (_BROWSER, _RELEASED) if is_token(cookies.get(name))]
    return [OWNER, *keys] if _matches(cookies.get(_OWNER), owner_secret()) else keys


def _admits_the_owner(request: Request) -> bool:
    is_direct = request.url.hostname in _LOOPBACK and _PROXIES_HEADERS.isdisjoint(request.headers)
    return is_direct and _matches(request.query_params.get("token"), _TOKEN)


def _cookie_headers(request: Request) -> list[tuple[bytes, bytes]]:
    held = request.cookies
    cookies = {
        _BROWSER: next(key for key in (held.get(_BROWSER), held.get(_RELEASED), new_token()) if is_token(key)),
        _OWNER: owner_secret(create=True) if _admits_the_owner(request) else held.get(_OWNER),
    }
    response = Response(headers={"cache-control": "private"})
    for name, value in cookies.items():
        if is_token(value):
            # A strict cookie is not sent on a link from elsewhere, and a new key would then replace it.
            secure = request.url.scheme == "https"
            response.set_cookie(name, value, _SECONDS_KEPT, httponly=True, samesite="lax", secure=secure)
    return [(name, value) for name, value in response.raw_headers if name != b"content-length"]


def with_cookies(app: ASGIApp) -> ASGIApp:
    """Set the cookies with each page, as Safari and Brave keep a script's for only a week. Drop the address' token."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in (request := Request(scope)).headers.get("accept", ""):
            return await app(scope, receive, send)

        async def send_with_cookies(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_cookie_headers(request)]
            await send(message)

        if "token" in request.query_params:
            rest = request.url.remove_query_params("token").query
            without_token = RedirectResponse(f"/{request.url.path.lstrip('/')}?{rest}".removesuffix("?"), 303)
            return await without_token(scope, receive, send_with_cookies)
        return await app(scope, receive, send_with_cookies)

    return answer


async def _open_in_browser(address: str, plain_address: str) -> None:
    """Open an address through a private file, since other accounts can read a browser's command line."""
    try:
        # Sandboxed browsers, such as Ubuntu's, read neither the temporary folder nor a hidden one.
        with tempfile.NamedTemporaryFile(dir=Path.home(), prefix="floorcast-", suffix=".html", delete=False) as file:
            file.write(f'<meta http-equiv="refresh" content="0; url={html.escape(address)}">'.encode())
    except OSError:
        Thread(target=webbrowser.open, args=(plain_address,), daemon=True).start()
        return
    try:
        Thread(target=webbrowser.open, args=(Path(file.name).as_uri(),), daemon=True).start()
        await asyncio.sleep(_SECONDS_TO_OPEN)
    finally:
        with suppress(OSError):
            Path(file.name).unlink()


@asynccontextmanager
async def inviting_the_owner(_: object) -> AsyncIterator[None]:
    """Open the owner's address, and print it to a terminal but never to a log."""
    host = st.get_option("browser.serverAddress")
    if host in _LOOPBACK:
        host = get_display_address(st.get_option("server.address") or host)
    plain_address = get_url(host)
    address = f"{plain_address}/?token={_TOKEN}"
    if host in _LOOPBACK and sys.stdout and sys.stdout.isatty():
        print(f"  To find your saved work in any browser on this computer: {address}\n", flush=True)
    opening = (
        None if st.get_option("server.headless") else asyncio.create_task(_open_in_browser(address, plain_address))
    )
    yield
    if opening:
        opening.cancel()
        await asyncio.wait([opening])
