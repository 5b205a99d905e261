"""Puts sentences, charts and errors on the page. Whatever may hold a user's text goes through `literal`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import local

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecasting.core.errors import InputError
from forecasting.presenting.chart import Chart

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_LINK_OR_ICON = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?=@)", re.I)
PUBLISHING_CSS, _PUBLISHING_JS = (
    Path(__file__).with_name(f"publishing.{kind}").read_text("utf-8") for kind in ("css", "js")
)
BROWSER_KEY = "browser"  # of the component in browser.py
_run = local()  # each script run has its own thread


def is_narrow() -> bool:
    return bool(st.session_state.get(BROWSER_KEY, {}).get("narrow"))


def literal(text: str) -> str:
    """Escape text so that Markdown shows exactly it.

    Backslashes do not stop bare links or :icons:, which are found after unescaping; an invisible joiner does.
    """
    return _PUNCTUATION.sub(r"\\\g<0>", _LINK_OR_ICON.sub("\u2060", " ".join(text.split())))


def offer_saving_and_copying() -> None:
    """Put buttons on every chart and table that the page will draw."""
    st.html(f"<style>{PUBLISHING_CSS}</style>")
    st.html(f"<script>{_PUBLISHING_JS}</script>", unsafe_allow_javascript=True)


def make_room_for_finding(page: str) -> None:
    _run.lead = st.container(key=f"lead-{page}")


def finding(sentence: str) -> None:
    """Write the page's finding at its top, from wherever this is called."""
    _run.lead.markdown(f"##### {literal(sentence)}", anchors=False)


def beside() -> tuple[DeltaGenerator, DeltaGenerator]:
    """Make a narrow column for controls, and a wide one for what they move."""
    return st.columns((1, 2.9), gap="medium")


def caption(*sentences: str) -> None:
    st.caption(literal(" ".join(sentences)))


def show(chart: Chart, key: str) -> None:
    st.plotly_chart(
        (chart.stacked() if is_narrow() else chart).figure(), key=key, alt=chart.alt, config={"displayModeBar": False}
    )


@contextmanager
def explained() -> Iterator[None]:
    """Show a mendable error in place of the section that raised it."""
    try:
        yield
    except InputError as error:
        st.warning(literal(str(error)), icon=":material/info:")
