"""Buttons that make a method the one that forecasts."""

from typing import Any

import streamlit as st

from forecasting.models.lineup import title_of
from forecasting.study import methods
from forecasting.ui import shell, state


def forecast_with(key: str, label: str = "Forecast with this", **options: Any) -> None:
    """`key` is a method's name or a pinned model's label."""
    help = f"Refit {title_of(key)} on all the data, as it is set here, and open its forecast."
    if st.button(label, key=f"forecast with {key}", help=help, **options):
        state.change(lambda old: methods.forecasting_with(old, key))
        st.switch_page(shell.page("forecast"))
