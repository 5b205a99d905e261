"""Buttons that make a method the one that forecasts."""

from functools import partial
from typing import Any

import streamlit as st

from forecasting.models import DEFAULT_METHOD
from forecasting.models.forecast import Forecast
from forecasting.models.lineup import title_of
from forecasting.study import methods
from forecasting.study.alternatives import side_by_side
from forecasting.ui import places, state
from forecasting.ui.widgets import tables


def forecast_with(key: str, label: str = "Forecast with this", **options: Any) -> None:
    """Draw the button that forecasts with `key`, which is a method's name or a pinned model's label."""
    help = f"Refit {title_of(key)} on all the data, as it is set here, and open its forecast."
    if st.button(label, key=f"forecast with {key}", help=help, **options):
        state.change(lambda old: methods.forecasting_with(old, key))
        st.switch_page(places.page("forecast"))


def among(tuned: dict[str, Forecast]) -> None:
    """Set the tuned methods beside the default, with a button for each that is not the forecast."""
    analysis = state.current()
    count = analysis.series.frequency.count(analysis.horizon)
    tables.show_readable(side_by_side(analysis, tuned), f"The next {count} by the default and by what you tuned")
    with st.container(horizontal=True, gap="xsmall"):
        for method in tuned:
            if method != analysis.method:
                st.button(
                    "Back to the default" if method == DEFAULT_METHOD else f"Make {title_of(method)} the forecast",
                    on_click=state.change,
                    args=(partial(methods.forecasting_with, key=method),),
                    help="Every page, total and export then uses it.",
                )
