"""What the browser reports on every page: whether it is narrow, the gamma handle's last move, and what was typed.

A page's own widgets are dropped from the request that leaves the page, and input made just before would go with
them. This component belongs to the shell, so its state travels with every request.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from forecasting.ui.widgets import grid
from forecasting.ui.widgets.display import BROWSER_KEY, is_narrow

_JS = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def _reported(name: str) -> Any:
    return st.session_state.get(BROWSER_KEY, {}).get(name)


def listen(on_gamma: Callable[[float], None]) -> None:
    """Take what was typed, and confirm it. A callback would not do, as none is repeated once it is cut short."""

    def moved() -> None:
        if move := _reported("gamma"):
            on_gamma(move["value"])

    inbox, typing = grid.inbox(), _reported("typing") or {}
    if typing.get("session") == inbox.session:  # what was sent to an earlier session may have been undone since
        inbox.take(typing["entries"])
    st.components.v2.component(BROWSER_KEY, js=_JS)(
        key=BROWSER_KEY,
        data={"narrow": is_narrow(), "session": inbox.session, "taken": inbox.taken, "asked": typing.get("asked", 0)},
        on_gamma_change=moved,
        on_narrow_change=lambda: None,
        on_typing_change=lambda: None,
    )
