"""Starts the dashboard for AppTest from a folder with no pages/ beside it, so that app.py's navigation applies."""

import streamlit as st

from forecasting.saving.access import new_token
from forecasting.ui.shell import frame

st.session_state.setdefault("shelf_keys", [new_token()])  # in place of the server's cookie
frame.run()
