"""The one gamma control. Streamlit's slider reports only on release, so this component draws the plots itself."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from forecasting.identification.view import View
from forecasting.reporting.charts.identification import Plots, frames

_HELP = "1 leaves the values as they are, and 0 takes logarithms. Lower it when the swings grow with the level."
_HTML = f"""
<div class="control" title="{_HELP}">
  <label for="gamma">Box-Cox gamma</label><output for="gamma"></output>
  <input id="gamma" type="range" min="0" step="1" aria-description="{_HELP}">
  <div class="presets" role="group" aria-label="Gamma presets"></div>
</div>
<p class="problem" role="status"></p>
<div class="plots"></div>
"""
_CSS, _JS = (Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".css", ".js"))


def gamma_control(plots: Plots, view: View, suggested: float, on_release: Callable[[float], None]) -> None:
    component = st.components.v2.component("gamma", html=_HTML, css=_CSS, js=_JS)
    component(
        key="gamma",
        data=frames(plots, view, suggested),
        on_chosen_change=lambda: on_release(st.session_state.gamma.chosen),
    )
