"""What only the browser knows, on every page: whether the screen is narrow, and the last move of the gamma handle.

A page's own widgets are dropped from the request that leaves the page, and a move made just before would go with
them. This component belongs to the shell, so its state travels with every request.
"""

from collections.abc import Callable

import streamlit as st

_KEY = "browser"
_JS = """
export default function ({ data, setStateValue }) {
  const narrow = matchMedia("(max-width: 640px)");  // where Streamlit stacks its columns
  const report = () => narrow.matches !== data.narrow && setStateValue("narrow", narrow.matches);
  window.floorcastMoveGamma = (gamma) => setStateValue("gamma", { value: gamma, at: Date.now() });
  window.floorcastNarrow = Object.assign(window.floorcastNarrow ?? narrow, { onchange: report });
  report();
}
"""


def is_narrow() -> bool:
    return bool(st.session_state.get(_KEY, {}).get("narrow"))


def listen(on_gamma: Callable[[float], None]) -> None:
    def moved() -> None:
        if move := st.session_state.get(_KEY, {}).get("gamma"):
            on_gamma(move["value"])

    component = st.components.v2.component(_KEY, js=_JS)
    component(key=_KEY, data={"narrow": is_narrow()}, on_gamma_change=moved, on_narrow_change=lambda: None)
