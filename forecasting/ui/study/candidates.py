"""Pinned SARIMA models: pin them, and open, adopt or remove one, from Models or from Compare."""

import streamlit as st

from forecasting.analysis.settings import STUDY_CANDIDATES
from forecasting.models import Sarima
from forecasting.study import methods
from forecasting.ui import places, state


def pin_buttons() -> None:
    st.button(
        "Pin this model",
        icon=":material/push_pin:",
        width="stretch",
        on_click=state.change,
        args=(lambda old: old.replace(rivals=old.rivals.with_pinned([methods.sarima_as_fitted(old)])),),
        help="Keep it in the table below, and score it on Compare.",
    )
    st.button(
        "Pin the study's four",
        width="stretch",
        on_click=state.change,
        args=(lambda old: old.replace(rivals=old.rivals.with_pinned(STUDY_CANDIDATES)),),
        help="The candidates of the Iowa study, at γ = 0.33, on the file's values.",
    )


def _make_current(model: Sarima) -> None:
    state.change(lambda old: methods.with_sarima(old, model))
    st.session_state.pop("open_pin", None)


def _remove(model: Sarima) -> None:
    state.change(lambda old: old.replace(rivals=old.rivals.without(model)))


def picker() -> Sarima | None:
    """Offer the pinned models, and return the one that is open, if any."""
    if not (pinned := methods.pinned(state.current())):
        return None
    # A pin stays open only until the current model changes, or its plots would pass for the new model's.
    settings = state.current().tuning.sarima
    label = st.session_state.get("open_pin", {}).get(settings)
    state.bound(
        st.selectbox,
        "Pinned model",
        label if label in pinned else None,
        lambda chosen: st.session_state.update(open_pin={settings: chosen}),
        options=list(pinned),
        format_func=lambda label: label.partition("ARIMA")[2],
        index=None,
        placeholder=f"Open one of {len(pinned)}",
        help="See its residuals, make it the current model, or remove it.",
    )
    if (model := pinned.get(label or "")) is None:
        return None
    with st.container(horizontal=True, gap="xsmall"):
        if st.session_state.page != "models" and st.button("Residuals", help="Open it on the Models page."):
            st.session_state.models_view = Sarima.title
            st.switch_page(places.page("models"))
        st.button("Make current", on_click=_make_current, args=(model,), help="Set every SARIMA setting to its own.")
        st.button("Remove", on_click=_remove, args=(model,), help="Unpin it.")
    return model
