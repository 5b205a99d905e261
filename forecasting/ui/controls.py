"""Controls that several pages share."""

from typing import Any

import streamlit as st

from forecasting.models import DEFAULT_METHOD, METHODS
from forecasting.models.base import MAX_HORIZON
from forecasting.ui import state


def method(**options: Any) -> None:
    titles = {name: model.title + " (default)" * (name == DEFAULT_METHOD) for name, model in METHODS.items()}
    state.setting(
        st.selectbox,
        "Method",
        "method",
        options=list(METHODS),
        format_func=titles.get,
        help="Refitted on all the data, with your settings.",
        **options,
    )


def horizon() -> None:
    noun = state.current().series.frequency.noun
    state.setting(
        st.number_input,
        f"{noun.capitalize()}s ahead",
        "horizon",
        min_value=1,
        max_value=MAX_HORIZON,
        help="How far to forecast.",
    )


def measure() -> None:
    analysis = state.current()
    titles = {"series": analysis.dataset[analysis.names[0]].unit.kind.capitalize(), "win": "Win", "tax": "Tax"}
    if analysis.member(analysis.names[0]).unit.kind != "volume":
        del titles["win"]
    else:
        titles["series"] = "Volume"
    shown = analysis.plan.measure if analysis.plan.measure in titles else "series"
    state.setting(
        st.segmented_control,
        "Measure",
        "plan.measure",
        shown,
        options=list(titles),
        format_func=titles.get,
        required=True,
        help="Volume × hold is win, and win is taxed by brackets.",
    )
