"""The dashboard's entry point: `streamlit run app.py`."""

from forecasting.ui import shell

shell.run()
