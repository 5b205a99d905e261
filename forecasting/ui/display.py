"""Puts sentences, charts and errors on the page. Whatever may hold a user's text goes through `literal`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import streamlit as st

from forecasting.charts.chart import Chart
from forecasting.errors import InputError
from forecasting.models import METHODS

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_LINK_OR_ICON = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?=@)", re.I)


def literal(text: str) -> str:
    """Markdown that shows as exactly this text.

    Backslashes do not stop bare links or :icons:, which are found after unescaping; an invisible joiner does.
    """
    return _PUNCTUATION.sub(r"\\\g<0>", _LINK_OR_ICON.sub("\u2060", " ".join(text.split())))


def heading(text: str) -> None:
    st.subheader(literal(text if len(text) < 120 else f"{text[:117]}…"), anchor=False)


def finding(sentence: str) -> None:
    st.markdown(f"##### {literal(sentence)}", anchors=False)


def caption(text: str) -> None:
    st.caption(literal(text))


def failures(reasons: Mapping[str, str]) -> None:
    for method, reason in reasons.items():
        caption(f"{METHODS[method].title} could not run. {reason}")


def show(chart: Chart, key: str) -> None:
    st.plotly_chart(chart.figure(), key=key, alt=chart.alt, config={"displayModeBar": False})


@contextmanager
def explained() -> Iterator[None]:
    """Shows a mendable error in place of the section that raised it."""
    try:
        yield
    except InputError as error:
        st.warning(literal(str(error)), icon=":material/info:")
