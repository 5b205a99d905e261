"""The one gamma control. Streamlit's slider reports only on release, so this component draws the plots itself."""

from pathlib import Path

import streamlit as st

from forecasting.ui.widgets.display import PUBLISHING_CSS

_HELP = "1 leaves the values as they are, and 0 takes logarithms. Lower it when the swings grow with the level."
_HTML = f"""
<div class="control">
  <div class="name" title="{_HELP}"><label for="gamma">Box-Cox gamma</label><output for="gamma"></output></div>
  <input id="gamma" type="range" min="0" step="1" title="{_HELP}" aria-description="{_HELP}">
  <div class="presets" role="group" aria-label="Gamma presets"></div>
  <div class="about">Backtest error by gamma, at this model's orders</div>
  <div class="errors"><svg class="curve" role="img"></svg></div>
  <div class="key"><span class="current">●</span> in use<br><span class="suggested">◆</span> suggested</div>
</div>
<p class="problem" role="status"></p>
<div class="figure"><div class="plots"></div></div>
"""
_CSS, _JS = (Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".css", ".js"))
_OVERLAYS_JS = """
export default function ({ data }) {
  window.floorcastOverlays = data;
  window.floorcastRedraw?.();
}
"""


def control(frames: dict[str, object]) -> None:
    """Draw the gamma handle and its plots. A move goes to the server through `browser.listen`."""
    st.components.v2.component("gamma", html=_HTML, css=_CSS + PUBLISHING_CSS, js=_JS)(key="gamma", data=frames)


def overlay(overlays: dict[str, object]) -> None:
    """Send what the plots must not wait for in a second, unseen component, as each is drawn once a run."""
    st.components.v2.component("overlays", js=_OVERLAYS_JS)(key="overlays", data=overlays)
