"""The unguessable key that a browser's saved work hangs on. It lives in a cookie, which the first run can read."""

from collections.abc import Callable

import streamlit as st

from forecasting.saving.shelf import is_token, new_token

_COOKIE = "floorcast_key"
_DAYS = 400  # the longest that browsers allow; each visit starts it again
_JS = """
export default function ({ data: { name, key, seconds }, setTriggerValue }) {
  const read = () => document.cookie.match(`(?:^|; )${name}=([0-9a-f]{32})(?:;|$)`)?.[1];
  let kept;
  try {
    const secure = location.protocol === "https:" ? "; secure" : "";
    document.cookie = `${name}=${read() ?? key}; max-age=${seconds}; path=/; samesite=strict${secure}`;
    kept = read();
  } catch {}  // a browser may throw rather than ignore the cookie
  if (kept !== key) setTriggerValue("kept", kept ?? "refused");
}
"""


def current() -> str | None:
    """None once the browser has refused to keep one."""
    if "browser_key" not in st.session_state:
        sent = st.context.cookies.get(_COOKIE)
        st.session_state.browser_key = sent if is_token(sent) else new_token()
    return st.session_state.browser_key


def keep(on_change: Callable[[], None]) -> None:
    """The browser answers only if it refuses, or has another key: from a second tab, or one that a proxy held back."""

    def answered() -> None:
        if (kept := st.session_state.cookie.kept) and kept != current():
            st.session_state.browser_key = kept if is_token(kept) else None
            on_change()

    if key := current():
        component = st.components.v2.component("browser_key", js=_JS)
        data = {"name": _COOKIE, "key": key, "seconds": _DAYS * 24 * 3600}
        component(key="cookie", data=data, on_kept_change=answered)
